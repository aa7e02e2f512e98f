"""A fixed numbering of everything that a game's choices can offer.

Most options are one action: a statement with the member taken at each `any`. Where those are too many to
number, as are the subsets of a hand, an option is spelt in several: the statement, then each member, a group
card by card and a large number digit by digit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.forks import Key
from cardsim.analysis.options import PASS
from cardsim.errors import UsageError
from cardsim.language import tree as t
from cardsim.spaces.members import Members, Spelt
from cardsim.spaces.owners import Owners
from cardsim.spaces.paths import Path, paths_of
from cardsim.spaces.sharing import any_copy_will_do, can_share, is_dead, offers_one_of_a_kind

MOST_ACTIONS = 20_000
NONE = -1
_MOST_WHOLE = 3_000  # options of one statement that each get a number: two cards of a pack still do
_MOST_IN_A_KEY = 64  # in a larger deck, the key of a group does not say which cards it holds


class StatementRow(NamedTuple):
    begin: int  # if it is spelt, the action that begins it, which the one that ends it follows; else NONE
    first_path: int
    last_path: int  # and one more
    is_traced: int  # whether its keys alone do not tell its picks


class PathRow(NamedTuple):
    picks: int
    first_action: int
    first_fork: int  # in `Actions.path_forks`


class ForkRow(NamedTuple):
    breadth: int = 0
    low: int = 0  # the least key, if it picks a number
    first_code: int = NONE  # else where its part of `Actions.codes` begins
    codes_each: int = 0  # for each seat
    spelt: int = Spelt.WHOLE
    places: int = 0
    first_part: int = 0


@dataclass(eq=False)
class Actions:
    """The names of the actions, and the tables from which a `Menu` finds an option's."""

    names: list[str] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)  # the actions that can be only a part of an option
    longest: int = 1  # no option takes more actions than this
    first_statements: list[int] = field(default_factory=list)  # by choice
    statements: list[StatementRow] = field(default_factory=list)
    paths: list[PathRow] = field(default_factory=list)
    path_forks: list[int] = field(default_factory=list)
    forks: list[ForkRow] = field(default_factory=list)
    codes: list[int] = field(default_factory=list)
    # For an action that names cards: each card, with how far the action lies from that of the card before.
    cards: dict[int, list[tuple[int, int]]] = field(default_factory=dict)

    def with_cards(self, action: int, becomes: Mapping[int, int]) -> int:
        """The same move, with other cards in the places of these."""
        named = self.cards.get(action, ())
        return action + sum(stride * (becomes.get(card, card) - card) for card, stride in named)

    @property
    def count(self) -> int:
        """A space cannot be empty."""
        return max(1, len(self.names))

    @property
    def needs_tracing(self) -> bool:
        return any(statement.is_traced for statement in self.statements)


@t.once_per_game
def literal_actions(rules: t.Rules) -> Actions:
    """Each statement has numbers of its own."""
    return _Numbering(rules, is_compact=False).actions


@t.once_per_game
def compact_actions(rules: t.Rules) -> Actions:
    """Statements share numbers where they can, and owners are counted from the mover."""
    return _Numbering(rules, is_compact=True).actions


class _Block(NamedTuple):
    """The actions of one path, which others with the same members may use too."""

    first: int
    users: list[tuple[t.Choice, t.Stmt]]


class _Numbering:
    def __init__(self, rules: t.Rules, *, is_compact: bool) -> None:
        self._rules, self._facts, self._is_compact = rules, analyse(rules), is_compact
        self._owners, self._uses = Owners(rules, is_relative=is_compact), Counter[str]()
        self._numbers = {fork: number for number, fork in enumerate(self._facts.places.every(t.Fork))}
        self._blocks: dict[Hashable, list[_Block]] = {}
        self.actions = actions = Actions(forks=[ForkRow()] * len(self._numbers))
        for choice in self._facts.places.every(t.Choice):
            actions.first_statements.append(len(actions.statements))
            actions.statements += [self._statement(choice, statement) for statement in choice.statements]

    def _statement(self, choice: t.Choice, statement: t.Stmt) -> StatementRow:
        actions, first = self.actions, len(self.actions.paths)
        if self._is_compact and is_dead(statement):
            return StatementRow(NONE, first, first, False)
        paths, begin = paths_of(self._facts, statement), NONE
        members = self._members(statement, paths if self._is_compact else None)
        if paths is None or sum(prod(_breadth(members[fork]) for fork in one) for one in paths) > _MOST_WHOLE:
            members, begin = self._members(statement, None), len(actions.names)
            self._add_parts(statement, members.values(), is_looped=paths is None)
        else:
            for one in members.values():
                self._note(one, 0)
        for path in paths or ():
            block = (
                self._block(choice, statement, [members[fork] for fork in path]) if begin == NONE else NONE
            )
            actions.paths.append(PathRow(len(path), block, len(actions.path_forks)))
            actions.path_forks += [self._numbers[fork] for fork in path]
        has_groups = any(one.key is Key.CONTENT for one in members.values())
        is_traced = paths is None or len(set(map(len, paths))) < len(paths)
        is_traced |= has_groups and len(self._rules.cards) > _MOST_IN_A_KEY
        return StatementRow(begin, first, len(actions.paths), is_traced)

    def _members(self, statement: t.Stmt, merged_on: list[Path] | None) -> dict[t.Fork, Members]:
        """Given the statement's paths, copies of a card are merged wherever any will do."""
        rules, found = self._rules, {}
        for fork in (node for node in t.walk(statement) if isinstance(node, t.Fork)):
            by_kind = offers_one_of_a_kind(rules, fork)
            by_kind |= merged_on is not None and any_copy_will_do(rules, fork, merged_on)
            found[fork] = Members(rules, fork, self._owners, by_kind=by_kind)
        return found

    def _block(self, choice: t.Choice, statement: t.Stmt, path: list[Members]) -> int:
        title, is_card = self._title(statement), [one.type for one in path] == [t.Type.CARD]
        picks = tuple((one.key, one.type, one.all) for one in path)
        blocks = self._blocks.setdefault((picks, is_card or title), []) if self._is_compact else []
        for block in blocks:
            rivals = (other for within, other in block.users if within is choice)
            if all(can_share(self._rules, statement, other) for other in rivals):
                block.users.append((choice, statement))
                return block.first
        is_bare, first = self._is_compact and is_card and not blocks, len(self.actions.names)
        blocks.append(_Block(first, [(choice, statement)]))
        strides = [prod(len(later.all) for later in path[place + 1 :]) for place in range(len(path))]
        for keys in product(*(one.all for one in path)):
            if cards := [
                (key, at) for one, key, at in zip(path, keys, strides, strict=True) if one.is_by_card
            ]:
                self.actions.cards[len(self.actions.names)] = cards
            words = ", ".join(map(Members.name, path, keys))
            self._add(words if is_bare else f"{title}: {words}" if words else title, statement)
        return first

    def _add_parts(self, statement: t.Stmt, forks: Iterable[Members], *, is_looped: bool) -> None:
        actions, title, first = self.actions, self._title(statement), len(self.actions.names)
        self._add(f"{title}: begin", statement)
        self._add(f"{title}: end", statement)
        for members in forks:
            self._note(members, len(actions.names))
            if members.is_by_card:
                actions.cards |= {len(actions.names) + card: [(card, 1)] for card in members.all}
            for words in members.parts():
                self._add(f"{title}: '{members.fork.binding.name} {words}", statement)
        actions.parts += range(first, len(actions.names))
        rounds = self._rules.limits.picks if is_looped else 1
        actions.longest = max(actions.longest, rounds * (len(actions.names) - first))

    def _note(self, members: Members, first_part: int) -> None:
        row, codes = ForkRow(len(members.all), 0, NONE, 0, members.spelt, members.places, first_part), []
        if members.type is t.Type.INT:
            row = row._replace(low=members.all[0] if members.all else 0)
        else:
            has_owners = self._is_compact and members.type in (t.Type.PLAYER, t.Type.TEAM, t.Type.PILE)
            codes = [members.codes(seat) for seat in range(self._rules.seats if has_owners else 1)]
            row = row._replace(first_code=len(self.actions.codes), codes_each=len(codes[0]) * has_owners)
        self.actions.forks[self._numbers[members.fork]] = row
        self.actions.codes += [code for of_seat in codes for code in of_seat]

    def _title(self, statement: t.Stmt) -> str:
        line = f"line {self._rules.bundle.spot(statement.position)}"
        nodes = list(t.walk(statement))
        labels = "/".join(dict.fromkeys(filter(None, map(self._rules.labels.get, nodes))))  # type: ignore[arg-type]
        if not self._is_compact:
            return f"{line} {labels}" if labels else line
        only_passes = all(isinstance(node, t.Pass) for node in nodes if isinstance(node, t.Action))
        return labels or (PASS if only_passes else line)

    def _add(self, name: str, statement: t.Stmt) -> None:
        if len(self.actions.names) == MOST_ACTIONS:
            raise UsageError(
                f"{self._rules.name} is too wide for a fixed action space: with the choice at "
                f"{self._rules.bundle.line_of(statement.position)} it needs more than "
                f"{MOST_ACTIONS:,} actions"
            )
        self._uses[name] += 1  # copies of a card, or two ways through a statement, read alike
        self.actions.names.append(name if self._uses[name] == 1 else f"{name} ({self._uses[name]})")


def _breadth(members: Members) -> int:
    return _MOST_WHOLE + 1 if members.key is Key.CONTENT else len(members.all)
