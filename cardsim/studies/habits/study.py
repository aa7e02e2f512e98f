"""Which rules of thumb describe the moves of a recorded player."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cardsim.errors import CardsimError, Cause, NotKept, UsageError
from cardsim.measures.habits import Fit
from cardsim.measures.intervals import Unknown, Value
from cardsim.players.habits.candidates import general_rules, particular_habits
from cardsim.players.habits.compiled import Compiled
from cardsim.players.habits.player import HabitPlayer
from cardsim.players.habits.rule import RuleOfThumb
from cardsim.records.files import path_of
from cardsim.runs.archive import Archive, with_moves
from cardsim.runs.compatibility import name_other_searches
from cardsim.runs.plan import MAX_GAMES, whole_number
from cardsim.studies.habits.reading import Reader

if TYPE_CHECKING:
    import pandas as pd

GAMES, DECISIONS = 300, 4_000  # by default, a player's games are read until it has either many
FEWEST_GAMES = 6  # however long they are
HELD_OUT = 3  # one deal in so many
LONGEST = 6
MOST_PARTICULAR = 10


class RuleFit(NamedTuple):
    rule: str
    fit: Fit
    thresholds: dict[str, Fit]  # the rule at each other threshold


class BestList(NamedTuple):
    player: HabitPlayer
    searched: Fit
    held_out: Fit
    lift: Value  # on the held-out games

    def to_json(self) -> dict[str, Any]:
        return {
            "player": self.player.name,
            "rules": list(map(str, self.player.rules)),
            "searched": self.searched.to_json(),
            "held_out": {**self.held_out.to_json(), "lift_low": self.lift.low, "lift_high": self.lift.high},
        }


class Portrait(NamedTuple):
    """One recorded player."""

    games: int
    unfinished: int  # among them; they are read as far as they go
    decisions: int  # those that were not forced
    rules: list[RuleFit]  # by falling lift
    best: BestList | None  # None without two deals: one to search and one to hold out


@dataclass(frozen=True, repr=False)
class Habits:
    """The rules of thumb of each player of one experiment."""

    game: str
    experiment: str
    portraits: Mapping[str, Portrait]

    @property
    def best(self) -> dict[str, HabitPlayer]:
        """By recorded player, the best list, ready to sit down."""
        return {name: each.best.player for name, each in self.portraits.items() if each.best}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each player and rule."""
        import pandas as pd

        portraits = self.portraits.items()
        rows = [
            (name, rule.rule, *rule.fit, rule.fit.lift) for name, each in portraits for rule in each.rules
        ]
        return pd.DataFrame(rows, columns=["player", "rule", *Fit._fields, "lift"])

    def to_json(self) -> dict[str, Any]:
        def rule(found: RuleFit) -> dict[str, Any]:
            others = [{"rule": name, **fit.to_json()} for name, fit in found.thresholds.items()]
            return {"rule": found.rule, **found.fit.to_json(), "thresholds": others}

        players = [
            {
                "player": name,
                "games": each.games,
                "unfinished": each.unfinished,
                "decisions": each.decisions,
                "rules": list(map(rule, each.rules)),
                "best": each.best and each.best.to_json(),
            }
            for name, each in self.portraits.items()
        ]
        return {"game": self.game, "experiment": self.experiment, "players": players}

    def __repr__(self) -> str:
        return f"<Habits of {', '.join(self.portraits)} in {self.experiment}>"


def habits(
    folder: str | PathLike[str],
    *,
    experiment: str | int | None = None,
    player: str | None = None,
    seat: int | None = None,
    rules: Iterable[str | RuleOfThumb] = (),
    games: int | None = None,
    length: int = 3,
) -> Habits:
    """Fit the general rules of thumb, and `rules`, to the players of a stored run.

    `experiment` is a name or an index; by default it is a skilled one. `player` and `seat` narrow the moves
    that are read. `games` is how many games to read of each player: by default 300, or fewer once it has made
    4,000 unforced decisions. The best list of rules has at most `length` of them.
    """
    return habits_in(Archive(path_of(folder), experiment), player, seat, rules, games, length)


def habits_in(
    archive: Archive,
    player: str | None,
    seat: int | None,
    rules: Iterable[str | RuleOfThumb],
    games: int | None,
    length: int,
) -> Habits:
    length = whole_number("the length of a list", length, 1, LONGEST)
    if games is not None:
        games = whole_number("the number of games", games, 1, MAX_GAMES)
    if seat is not None:
        seat = whole_number("the seat", seat, 0, archive.game.seats - 1)
    name, names = archive.experiment.name, list(dict.fromkeys(map(str, archive.experiment.players)))
    if player is not None and player not in names:
        raise UsageError(f"{name} has no player {player!r}; its players are: {', '.join(names)}")
    asked = HabitPlayer(rules)
    asked._check(archive.game.rules)
    every = {str(rule): rule for rule in (*general_rules(archive.game), *asked.rules)}
    leading = len(every)
    every |= {str(rule): rule for rule in map(Compiled, particular_habits(archive.game.rules))}
    readers = {each: Reader(list(every.values())) for each in names if player in (None, each)}
    _read(archive, readers, seat, games)
    portraits = {each: _portrait(reader, leading, length) for each, reader in readers.items() if len(reader)}
    if not portraits:
        who = (player or "any player") + ("" if seat is None else f" in seat {seat}")
        raise CardsimError(f"{name} holds no decision by {who} that had more than one option")
    return Habits(archive.game.name, name, portraits)


def _read(archive: Archive, readers: Mapping[str, Reader], seat: int | None, games: int | None) -> None:
    def wants_more(reader: Reader) -> bool:
        if games is not None:
            return len(reader.games) < games
        return len(reader.games) < FEWEST_GAMES or (len(reader.games) < GAMES and len(reader) < DECISIONS)

    experiment = archive.experiment
    if seat is not None and not experiment.rotate and archive.kind != "play":
        readers = {name: each for name, each in readers.items() if name == experiment.players[seat]}
    archive.name_gaps()
    name_other_searches({archive.folder: replace(archive.manifest, experiments=[experiment])})
    for record in archive.games():
        if not (wanting := {name: reader for name, reader in readers.items() if wants_more(reader)}):
            return
        players = enumerate(record.players)
        if not (
            seated := {at: wanting[name] for at, name in players if name in wanting and seat in (None, at)}
        ):
            continue
        try:
            record = with_moves(record)
        except NotKept:
            if any(map(len, readers.values())):
                return  # the games that keep their moves come first
            raise
        for reader in set(seated.values()):
            reader.games.append((record.deal, record.ending.cause is not Cause.NONE))
        for decision, (state, move) in enumerate(record.walk()):
            if move.options > 1 and move.seat in seated:
                seated[move.seat].read(record, decision, state.view(move.seat))


def _portrait(reader: Reader, leading: int, length: int) -> Portrait:
    """The rules after the `leading` ones name options and cards. Only the best of those are listed."""
    rows, proposals = reader.proposals(leading)
    found: dict[int, RuleFit] = {}
    for row, (index, rule) in enumerate(rows):
        if index in found:
            found[index].thresholds[str(rule)] = proposals.fit([row])
        else:
            found[index] = RuleFit(str(rule), proposals.fit([row]), {})
    order = sorted(found, key=lambda index: -(found[index].fit.lift or 0))
    listed = [index for index in order if index >= leading and found[index].fit.answers][:MOST_PARTICULAR]
    fits = [found[index] for index in order if index < leading or index in listed]

    # By deal, since a tournament plays each several times.
    deals, best = np.unique(proposals.deals), None
    played, unfinished = np.array(reader.games, np.int64).T
    if len(deals) > 1:
        held = np.isin(proposals.deals, deals[1::HELD_OUT])
        searched, fresh = proposals.where(~held), proposals.where(held)
        chosen = searched.best_list(length)
        player = HabitPlayer(rows[row][1] for row in chosen)
        is_fresh = np.isin(played, fresh.deals)
        unknown = Unknown.of(played[is_fresh & (unfinished > 0)], int(is_fresh.sum()))
        best = BestList(player, searched.fit(chosen), fresh.fit(chosen), fresh.lift(chosen, unknown))
    return Portrait(len(played), int(unfinished.sum()), len(reader), fits, best)
