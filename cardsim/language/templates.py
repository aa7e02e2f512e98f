"""The table of forms that begin with a keyword, and the matching of a list against its templates.

A template is written as the user would write the form, and is quoted in messages:

- a lower-case word or `..` stands for itself, and `top|bottom` for either word;
- a placeholder in TYPED is checked to be of that type, and reaches the builder as an `Expr`;
- any other placeholder reaches the builder unchecked, as an `Item`;
- a final `...` allows more of the placeholder before it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, get_args

from cardsim.language.findings import Mistake
from cardsim.language.suggestions import listed
from cardsim.language.syntax import Atom, Form, Item, sketch
from cardsim.language.tree import Expr, PileKind, Stmt, Type

PILE_KINDS: tuple[PileKind, ...] = get_args(PileKind)
TURNS = ("current", "next", "previous")
CELL_TYPES = {"sto": Type.INT, "str": Type.STR, "points": Type.MAP}
TYPED = {
    "NUMBER": Type.INT,
    "TEST": Type.BOOL,
    "NAME": Type.STR,
    "MAP": Type.MAP,
    "CARD": Type.CARD,
    "CARDS": Type.CARDS,
    "PILE": Type.PILE,
    "PLAYER": Type.PLAYER,
    "TEAM": Type.TEAM,
}

Built = TypeVar("Built", covariant=True)


@dataclass(frozen=True)
class Template(Generic[Built]):
    head: str
    parts: tuple[str, ...]
    repeats: bool
    build: Callable[..., Built] | None  # None for a shorthand, which is expanded instead

    def __str__(self) -> str:
        return f"({' '.join([self.head, *self.parts, *['...'] * self.repeats])})"

    @classmethod
    def each_of(cls, text: str, build: Callable[..., Built] | None) -> list[Template[Built]]:
        """One for each of its first words."""
        heads, *parts = text.strip("()").removesuffix(" ...").split()
        return [cls(head, tuple(parts), text.endswith(" ...)"), build) for head in heads.split("|")]

    def pairs(self, form: Form) -> list[tuple[str, Item]]:
        """Each operand with its part of the template, as far as both go."""
        more = self.parts[-1:] or ("ITEM",)
        extra = more * (len(form.items) - 1 - len(self.parts)) if self.repeats else ()
        return list(zip(self.parts + extra, form.items[1:], strict=False))

    def wrong_word(self, form: Form) -> tuple[str, Item] | None:
        for part, item in self.pairs(form):
            if is_literal(part) and not (isinstance(item, Atom) and item.text in part.split("|")):
                return part, item
        return None

    def fits(self, form: Form) -> bool:
        return len(self.parts) <= len(form.items) - 1 == len(self.pairs(form)) and not self.wrong_word(form)


EXPRESSIONS: dict[str, list[Template[Expr]]] = {}
STATEMENTS: dict[str, list[Template[Stmt]]] = {}

_Builder = TypeVar("_Builder", bound=Callable[..., object])
_Node = TypeVar("_Node")


def expression_form(*templates: str) -> Callable[[_Builder], _Builder]:
    """Register `builder(checker, form, *operands)` for forms that give a value."""
    return _registrar(EXPRESSIONS, templates)


def statement_form(*templates: str) -> Callable[[_Builder], _Builder]:
    """Register `builder(checker, form, *operands)` for actions and the forms that control them."""
    return _registrar(STATEMENTS, templates)


def _registrar(
    table: dict[str, list[Template[_Node]]], templates: Sequence[str]
) -> Callable[[_Builder], _Builder]:
    def register(build: _Builder) -> _Builder:
        for text in templates:
            for template in Template.each_of(text, build):
                table.setdefault(template.head, []).append(template)  # type: ignore[arg-type]
        return build

    return register


def is_literal(part: str) -> bool:
    return part.islower() or part == ".."


def fitting(form: Form, templates: Sequence[Template[Built]]) -> Template[Built]:
    """The first template of the form's shape; if there is none, say what is wrong with the nearest."""
    for template in templates:
        if template.fits(form):
            return template
    count = len(form.items) - 1
    nearest = min(templates, key=lambda one: (abs(len(one.parts) - count), bool(one.wrong_word(form))))
    usage = f"write {listed(templates, 'or')}"
    if wrong := nearest.wrong_word(form):
        part, item = wrong
        words = listed(part.split("|"), "or")
        raise Mistake(item.position, f"{form.head} needs {words} here, not {sketch(item)}; {usage}")
    if count < len(nearest.parts):
        raise Mistake(form.position, f"{sketch(form)} is incomplete; {usage}")
    surplus = form.items[len(nearest.parts) + 1]
    if nearest.parts[-1] in ("ACTION", "BODY") and isinstance(surplus, Form):
        usage += ", joining several actions with (do (ACTION ...))"
    raise Mistake(surplus.position, f"{sketch(surplus)} is one item too many for {form.head}; {usage}")
