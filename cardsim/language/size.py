"""A bound on the work of analysing a game, taken before that work starts."""

from __future__ import annotations

from cardsim.language import tree as t
from cardsim.language.findings import Findings
from cardsim.language.limits import Limits

_PAIRS_PER_PILE = 15


def refuse_vast_naming(rules: t.Rules, findings: Findings) -> None:
    """The analysis tries every name for every computed key, so the product of the two must be modest."""
    names = {value for card in rules.cards for value in card.attributes.values()}
    computed = []
    for node in t.walk(rules):
        match node:
            case t.Name():
                names.add(node.value)
            case t.Names():
                names.update(node.values)
            case t.Cell(key=name) | t.Pile(name=name) | t.Indexed(name=name) | t.SetCell(value=name):
                if name.type is t.Type.STR and not isinstance(name, t.Name):
                    computed.append(name)
    if len(computed) * len(names) > _PAIRS_PER_PILE * max(rules.limits.piles, Limits().piles):
        cause = f"{len(computed):,} names are computed in play, and each may be any of {len(names):,}"
        remedy = "use fewer, or raise the limit with --limit piles=N"
        raise findings.fatal(
            computed[0].position, f"the rules can name too many piles and cells: {cause} ({remedy})"
        )
