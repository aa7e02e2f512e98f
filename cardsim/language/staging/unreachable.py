"""Statements that follow an `end`. Splitting drops them, so no later lint could find them."""

from __future__ import annotations

from itertools import pairwise

from cardsim.language import tree as t
from cardsim.language.findings import Findings
from cardsim.language.surface import Nested


def warn_of_unreachable(rules: t.Rules, findings: Findings) -> None:
    for node in t.walk(rules):
        if isinstance(node, t.Rules | t.Stage) or (isinstance(node, t.Do) and not node.is_exclusive):
            for first, second in pairwise(node.body if isinstance(node, t.Do) else node.blocks):
                if leave := _sure_end(first):
                    cause = (
                        f"the (end {leave.what}) at {rules.bundle.line_of(leave.position)} always comes first"
                    )
                    remedy = "move it before that, or put the end under a test"
                    findings.warn(second.position, f"this never runs, since {cause}; {remedy}")
                    break


def _sure_end(node: t.Node) -> t.Leave | None:
    match node:
        case Nested(block=t.Leave() as leave):
            return leave
        case t.Let():
            return _sure_end(node.body)
        case t.Do(is_exclusive=False):
            return next(filter(None, map(_sure_end, node.body)), None)
    return None
