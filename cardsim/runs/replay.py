"""A recalled game, told from one seat's view or with all cards shown."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from cardsim.core.streams import deal_key
from cardsim.engine import Random, State
from cardsim.engine.chronicled import ChronicledGame
from cardsim.engine.snapshot import Estimate
from cardsim.engine.worth import is_typical, is_won, side_name
from cardsim.errors import Cause, GameStopped, Position, UsageError
from cardsim.narration.chronicle import Step
from cardsim.runs.archive import Recalled
from cardsim.runs.play import forfeit
from cardsim.runs.referee import FORFEITS
from cardsim.runs.rollouts import failures

ROLLOUTS = 10  # for a point of a lead history that no player recorded
_MOST_POINTS = 200
_MOST_BLANKS = 5  # points in a row without a finished rollout; rules that never end make each one slow


class Point(NamedTuple):
    decision: int
    estimate: Estimate  # of the option chosen


class Replay:
    """`notes` are by decision. Only the first `most` decisions are told.

    Without `playouts`, it has no lead history unless its players recorded one. Making one compiles a sampler.
    """

    def __init__(
        self,
        record: Recalled,
        seat: int | None = None,
        notes: Mapping[int, str] | None = None,
        most: int | None = None,
        playouts: bool = True,
    ) -> None:
        game = record.game
        if seat is not None and seat not in range(game.seats):
            raise UsageError(f"there is no seat {seat}; the seats are 0 to {game.seats - 1}")
        self.record, self.seat, self.playouts = record, seat, playouts
        self.chronicle = ChronicledGame(game, record.seed, record.deal, record.choices[:most])
        self.is_cut = len(self.chronicle) <= len(record.moves)
        self.notes = {
            at: note
            for at, note in (notes or {}).items()
            if 0 <= at < len(record.moves) and seat in (None, record.moves[at].seat)
        }

    @cached_property
    def steps(self) -> list[Step]:
        return self.chronicle.steps(self.seat)

    @property
    def viewpoint(self) -> str:
        return "all cards shown" if self.seat is None else f"as seat {self.seat} saw it"

    @property
    def scores(self) -> tuple[int, ...] | None:
        return self.record.ending.scores if self.record.ending.cause is Cause.NONE else None

    @property
    def ranks(self) -> tuple[int, ...] | None:
        return self.record.ending.ranks if self.scores else None

    @property
    def result(self) -> str:
        """How it ended, in a sentence, or with the place of its fault."""
        record, (cause, position, *_) = self.record, self.record.ending
        if self.scores and self.ranks:
            winners = [seat for seat, rank in enumerate(self.ranks) if rank == 1]
            score = self.scores[winners[0]]
            if not any(record.game.sides):
                won = is_won(record.game, score)
                return (
                    f"The score is {score}{'' if won is None else ', a win' if won else ', which is no win'}."
                )
            how = f"with a score of {score}{', on a tie-break' * (self.scores.count(score) > len(winners))}."
            if len(winners) == 1:
                return f"Seat {winners[0]} ({record.players[winners[0]]}) wins {how}"
            is_shared = len({record.game.sides[seat] for seat in winners}) > 1
            name = side_name(record.game, winners)
            verb = "share the win" if is_shared else "wins" if name.startswith("team") else "win"
            return f"{name.capitalize()} {verb} {how}"
        if cause is Cause.LEFT:
            return "The game was left unfinished."
        if self.is_cut:
            line = record.game.rules.bundle.line_of(position)
            return f"The game stopped at {line} ({cause.name.lower().replace('_', ' ')})."
        if cause.is_forfeit:
            seat = self.chronicle.state.seat
            return str(forfeit(record.game, position, record.players[seat], seat, FORFEITS[cause]))
        return str(self.chronicle.stopped)

    @property
    def has_estimates(self) -> bool:
        return any(move.estimates for move in self.record.moves)

    def history(self) -> list[Point]:
        """The players' own estimates; or, if they recorded none, some made now from each mover's view.

        A point is left out if the rollouts that did not finish could have moved it much.
        """
        if self.has_estimates or not self.playouts:
            return [
                Point(at, estimates[choice])
                for at, (seat, _, choice, estimates) in enumerate(self.record.moves)
                if estimates
                and is_typical(
                    estimates[choice], failures(self.record.players[seat], estimates).counts[choice]
                )
            ]
        points, blanks = [], 0
        rng = Random(~deal_key(self.record.seed, self.record.deal))
        every = -(-len(self.record.moves) // _MOST_POINTS)
        for at, (state, move) in enumerate(self.record.walk()):
            if at % every == 0 and blanks < _MOST_BLANKS:
                estimate = _estimate(state, move.choice, rng)
                blanks = 0 if estimate.rollouts else blanks + 1
                points += [Point(at, estimate)] * is_typical(estimate, ROLLOUTS - estimate.rollouts)
        return points

    def lines(self) -> list[str]:
        record = self.record
        again = ["Its moves were not kept, so it was played again. The result matches the record."]
        return [
            f"{record.experiment}: game {record.number} with seed {record.seed}, {self.viewpoint}",
            "players: " + ", ".join(record.players),
            *again * record.played_again,
            *self.chronicle.lines(self.seat, self.notes),
            self.result,
        ]

    def to_json(self) -> dict[str, Any]:
        record, (deal, *steps) = self.record, self.steps

        def place(at: Position | None) -> dict[str, Any]:
            return {"line": at.line, **record.game.rules.bundle.file_entry(at)} if at else {"line": None}

        def events(step: Step) -> list[dict[str, Any]]:
            return [
                {"text": event.text, **place(event.at), "heading": event.is_heading}
                for event in step.consequences
            ]

        return {
            "game": record.game.name,
            "experiment": record.experiment,
            "number": record.number,
            "seed": record.seed,
            "players": list(record.players),
            "seat": self.seat,
            "played_again": record.played_again,
            "deal": events(deal),
            "moves": [
                {
                    "seat": step.seat,
                    "stage": self.steps[at].stage,
                    "text": step.text,
                    **place(step.at),
                    "options": step.option_count,
                    "choice": step.choice,
                    "note": self.notes.get(at),
                    "events": events(step),
                }
                for at, step in enumerate(steps)
            ],
            "cause": record.ending.cause.name.lower() if record.ending.cause else "finished",
            "scores": self.scores and list(self.scores),
            "ranks": self.ranks and list(self.ranks),
            "result": self.result,
        }


def _estimate(state: State, choice: int, rng: Random) -> Estimate:
    view, option = state.view(state.seat), state.options[choice]
    finished = []
    for _ in range(ROLLOUTS):
        world = view.sample(rng)
        if option.key in world.snapshot.keys:
            with suppress(GameStopped):
                world.apply(option)
                world.playout(rng)
                finished.append((world.scores[state.seat], world.ranks))
    rank_sums = [sum(ranks[seat] for _, ranks in finished) for seat in range(state.game.seats)]
    return Estimate(len(finished), rank_sums, sum(score for score, _ in finished))
