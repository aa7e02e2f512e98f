"""Rewriting lists, from the inside out, until only core forms are left.

A shorthand is a form with a template of its own, which messages quote. A respelling is another way to
write a core form. Whatever either makes has the position of what the user wrote, and is quoted as that.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

from cardsim.language.findings import Findings
from cardsim.language.syntax import DEMAND, Atom, Form, Item, Role, nest, tokenise
from cardsim.language.templates import EXPRESSIONS, STATEMENTS, TYPED, Template, is_literal

Respelling = Callable[[Findings, Form], Form | None]
_Rewrite = TypeVar("_Rewrite", bound=Callable[..., Form])


class Shorthand(NamedTuple):
    template: Template[Any]
    role: Role
    rewrite: Callable[..., Form]


SHORTHANDS: dict[str, list[Shorthand]] = {}
RESPELLINGS: list[Respelling] = []
_TEMPLATES: dict[Role, dict[str, list[Template[Any]]]] = {"statement": STATEMENTS, "value": EXPRESSIONS}


def shorthand(role: Role, text: str) -> Callable[[_Rewrite], _Rewrite]:
    """Register `rewrite(findings, form, *operands)`, which gives the meaning of a list that fits."""

    def register(rewrite: _Rewrite) -> _Rewrite:
        for template in Template[Any].each_of(text, None):
            if any(other.role != role for other in SHORTHANDS.get(template.head, ())):
                raise ValueError(f"{template.head} cannot be a shorthand for both a statement and a value")
            SHORTHANDS.setdefault(template.head, []).append(Shorthand(template, role, rewrite))
            _TEMPLATES[role].setdefault(template.head, []).append(template)
        return rewrite

    return register


def respelling(rewrite: Respelling) -> Respelling:
    """Register `rewrite(findings, form)`, which sees every list and gives None for those it leaves alone."""
    RESPELLINGS.append(rewrite)
    return rewrite


def shorthand_words() -> list[str]:
    """The words that begin only shorthands, whose operands the grammar takes as they come."""
    return [
        word
        for word, (first, *_) in SHORTHANDS.items()
        if not any(template.build for template in _TEMPLATES[first.role][word])
    ]


def meaning(written: Item, text: str, **operands: Item | Sequence[Item]) -> Form:
    """The list in `text`, standing where `written` does. A name among `operands` gives way to its items.

    An operand that is used twice is evaluated twice; to prevent that, bind it with `let`.
    """

    def filled(form: Form) -> Form:
        end = written.end if isinstance(written, Form) else written.position
        return Form(
            tuple(item for part in form.items for item in items(part)), written.position, end, written
        )

    def items(part: Item) -> Sequence[Item]:
        if isinstance(part, Form):
            return [filled(part)]
        given = operands.get(part.text, Atom(part.type, part.text, written.position, written))
        return [given] if isinstance(given, Item) else given

    return filled(_pattern(text))


def expand(roots: Sequence[Form], findings: Findings) -> list[Form]:
    return [_expanded(root, findings) for root in roots]


def _expanded(form: Form, findings: Findings, done: Container[int] = ()) -> Form:
    """`done` has the ids of operands that are expanded already, and need not be gone through again."""
    if id(form) in done:
        return form
    items = [_expanded(item, findings, done) if isinstance(item, Form) else item for item in form.items]
    if any(new is not old for new, old in zip(items, form.items, strict=True)):
        form = replace(form, items=tuple(items))
    with findings.recovering():
        for respell in RESPELLINGS:
            form = respell(findings, form) or form
        for template, role, rewrite in SHORTHANDS.get(form.head, ()):
            if template.fits(form):
                meant = rewrite(findings, form, *_operands(template, form))
                return replace(_expanded(meant, findings, set(map(id, items))), written=form, role=role)
    return form


def _operands(template: Template[Any], form: Form) -> Iterator[Item]:
    """One with a typed placeholder is wrapped, so that a wrong type is reported for the form as written."""
    for part, item in template.pairs(form):
        if part in TYPED:
            demand = Atom(DEMAND, part, item.position), form.items[0], item
            yield Form(demand, item.position, form.end, item)
        elif not is_literal(part):
            yield item


@cache
def _pattern(text: str) -> Form:
    [form] = nest(tokenise(text))
    return form
