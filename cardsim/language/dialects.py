"""Which dialect a file is in, and whether it counts seats from 0 or from 1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cardsim.language.findings import Findings
from cardsim.language.syntax import Atom, Form, forms_within, head_of, is_atom
from cardsim.language.templates import PILE_KINDS

_YEARS = ("2019", "2025", "2026")
_WORDS_OF_2026 = ("swap", "pid", "tid", "scoremax", "scoremin", "indexed")


@dataclass(frozen=True)
class Dialect:
    year: int
    base: int  # the number of the first player or team
    settled_by: str | None  # what fixes the base, in words; None if it is only a guess from the year
    stores_seats: bool  # it uses pid or tid


def find_dialect(roots: Sequence[Form], findings: Findings) -> Dialect:
    forms = list(forms_within(roots))
    stores_seats = any(form.head in ("pid", "tid") for form in forms)
    if stated := _stated_year(forms, findings):
        return Dialect(stated, int(stated == 2026), f"(dialect {stated})", stores_seats)

    team_bases = [team_base(form) for form in forms if form.head == "create" and form.word(1) == "teams"]
    # In a named rule, `using 'M` may mean a parameter.
    in_rules = set(map(id, forms_within(form for form in forms if form.head == "define")))
    if any(_is_of_2019(form) for form in forms if id(form) not in in_rules):
        year = 2019
    else:
        year = 2026 if any(team_bases) or any(map(_is_of_2026, forms)) else 2025
    if team_bases:
        return Dialect(year, team_bases[0], "the team list", stores_seats)
    for form in forms:
        if _is_zero(form.head) and form.word(1) in ("player", "team"):
            return Dialect(
                year, 0, f"(0 {form.word(1)}) on {findings.bundle.line_of(form.position)}", stores_seats
            )
    return Dialect(year, int(year == 2026), None, stores_seats)


def team_base(teams: Form) -> int:
    """A team list counts from 0 if it holds a 0, whatever the dialect."""
    members = (member for team in teams.items if isinstance(team, Form) for member in team.items)
    return 0 if any(isinstance(member, Atom) and _is_zero(member.text) for member in members) else 1


def _is_zero(text: str) -> bool:
    return set(text) == {"0"}


def _stated_year(forms: Sequence[Form], findings: Findings) -> int | None:
    year = None
    for form in reversed([form for form in forms if form.head == "dialect"]):
        if len(form.items) != 2 or form.word(1) not in _YEARS:
            findings.error(form.position, "write (dialect 2019), (dialect 2025) or (dialect 2026)")
        elif year is not None:
            findings.error(form.position, "the dialect is stated twice; remove one")
        else:
            year = int(form.word(1))
    return year


def _is_of_2019(form: Form) -> bool:
    return form.head == "put" or any(
        isinstance(word, Atom) and word.text == "using" and is_atom(following, "VARIABLE")
        for word, following in pairwise(form.items)
    )


def _is_of_2026(form: Form) -> bool:
    size, last = len(form.items), form.items[-1] if form.items else form
    return (
        form.head in _WORDS_OF_2026
        or (form.head in ("inc", "dec") and size == 2)
        or (form.head in ("+", "*") and size > 3)
        or (form.word(1) in PILE_KINDS and size == 4)
        or (form.head == "cycle" and isinstance(last, Form) and head_of(last) != "owner")
    )
