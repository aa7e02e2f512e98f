"""What can be checked of any one file, even without the game that it belongs to."""

from __future__ import annotations

from cardsim.errors import RulesError
from cardsim.language import outline
from cardsim.language.bundle import SourceBundle
from cardsim.language.decoding import text_source
from cardsim.language.findings import Findings
from cardsim.language.limits import Limits
from cardsim.language.parentheses import Tracer
from cardsim.language.syntax import tokenise

LIMITS = Limits(nesting=Limits.ceiling("nesting"))


def refuse_unsound(text: str, path: str) -> None:
    """Raises RulesError unless the text is whole lists, made of the language's own tokens."""
    source = text_source(text, path, LIMITS)
    findings = Findings(SourceBundle(source))
    tokens = outline.without_strays(list(tokenise(source.text)), findings)
    if tokens:
        outline.check_outline(tokens, findings, LIMITS)
    if findings.errors:
        raise findings.failure()
    if sum(map(outline.depth_change, tokens)):
        raise RulesError(Tracer(source, lambda tokens: []).unbalanced(tokens))
    if tokens and not outline.is_balanced(tokens):
        raise RulesError([outline.outside_game(tokens, source)])
