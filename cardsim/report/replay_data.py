"""What `replay.js` is told of one game. Each text is kept once, in `words`, and goes by its index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

from cardsim.engine import Game, worth
from cardsim.engine.snapshot import Estimate
from cardsim.errors import Position
from cardsim.measures.leads import threshold
from cardsim.measures.sides import members
from cardsim.narration.chronicle import Step
from cardsim.narration.scenes import Scene
from cardsim.report import words
from cardsim.report.replay_table import Table, Words
from cardsim.report.text import counted
from cardsim.runs.replay import ROLLOUTS, Replay
from cardsim.runs.rollouts import failures

_MOST_OPTIONS = 200  # a longer menu is only counted
_MOST_EVENTS, _LAST_HEADINGS = 40, 3
_MOST_POINTS = 600
_RULE_LINES, _RULE_WIDTH = 3, 160


class Frame(NamedTuple):
    """One stop of a replay, in one view: the deal, a move, or what a move set off."""

    seat: int | None  # the mover; None for what happened by itself
    text: str
    at: Position | None
    events: list[str]
    scene: Scene
    stage: str  # the named stages that the scene lies in


def replay_data(replay: Replay, *, menus: bool) -> dict[str, Any]:
    """A frame is `[mover, stage, told, changes, views, menu]`, and what is told is `[line, text, *events]`.

    `views` has what is told to a seat, where that differs. One seat's replay has none.
    """
    record, game = replay.record, replay.record.game
    seats = range(game.seats) if replay.seat is None else ()
    bundle, index = game.rules.bundle, Words()
    table, files = Table(game.rules, index), [one.text.split("\n") for one in bundle.files]
    frames, rules, stage = [], {}, ""

    def told(frame: Frame) -> list[int]:
        line = bundle.line_of(frame.at) if frame.at else ""
        if frame.at and index[line] not in rules:
            rules[index[line]] = _rule(files[frame.at.file], frame.at.line)
        return [index[text] for text in (line, frame.text, *frame.events)]

    for step in replay.steps:
        others = [list(_frames(replay.chronicle.step(step.number, seat), stage)) for seat in seats]
        for frame, *views in zip(_frames(step, stage), *others, strict=True):
            first, is_move = told(frame), frame.seat is not None
            frames.append(
                [
                    frame.seat,
                    index[frame.stage],
                    first,
                    table.changes(frame.scene, [view.scene for view in views]),
                    {seat: own for seat, view in enumerate(views) if (own := told(view)) != first},
                    _menu(replay, step, index) if menus and is_move else [],
                ]
            )
        stage = step.stage
    again = ["played again, with the result on record"] * record.played_again
    return {
        "about": [record.experiment, f"seed {record.seed}", counted(len(record.moves), "decision"), *again],
        "number": record.number,
        "seat": replay.seat,
        "players": record.players,
        "sides": game.sides,
        "teams": _teams(game),
        "decisions": len(record.moves),
        "notes": replay.notes,
        "headings": sorted({index[text] for step in replay.steps for text in step.headings}),
        "places": table.places,
        "frames": frames,
        "rules": rules,
        "words": list(index),
        **_lead_history(replay),
        **_ending(replay),
    }


def _teams(game: Game) -> list[dict[str, Any]]:
    return [{"name": worth.team_name(game, number), "seats": team} for number, team in enumerate(game.teams)]


def _frames(step: Step, before: str) -> Iterator[Frame]:
    """A move whose consequences move cards takes two frames, so that a full trick is there to see.

    `before` is the stage in which the move was made.
    """
    after = step.consequences
    texts = [event.text for event in after]
    if len(texts) > _MOST_EVENTS:
        headings = [event.text for event in after[_MOST_EVENTS - 1 :] if event.is_heading][-_LAST_HEADINGS:]
        texts[_MOST_EVENTS - 1 :] = [
            f"and {len(texts) - len(headings) - _MOST_EVENTS + 1:,} more changes",
            *headings,
        ]
    chosen = [event for event in step.events if event.chosen]
    moving = next((event for event in after if event.piles), None)
    if not step.number:
        yield Frame(None, "The deal", moving.at if moving else None, texts, step.scene, step.stage)
    elif chosen and moving:
        yield Frame(step.seat, step.text, step.at, [], chosen[-1].scene, before)
        yield Frame(None, "Then", moving.at, texts, step.scene, step.stage)
    else:
        yield Frame(step.seat, step.text, step.at, texts, step.scene, before)


def _menu(replay: Replay, step: Step, index: Words) -> list[tuple[int, int, int]]:
    """The mover's options: their words, its estimate of each, and whether it took that one."""
    if step.seat is None or not 1 < (step.option_count or 0) <= _MOST_OPTIONS:
        return []
    record, figures = replay.record, [""] * len(step.options)
    if estimates := record.moves[step.number - 1].estimates:
        counts, are_exact = failures(record.players[step.seat], estimates)
        if are_exact:
            figures = [
                _worth(record.game, one, step.seat, count)
                for one, count in zip(estimates, counts, strict=True)
            ]
    return [(index[text], index[figures[at]], int(at == step.choice)) for at, text in enumerate(step.options)]


def _worth(game: Game, estimate: Estimate, seat: int, failed: int) -> str:
    told = [f"{failed:,} of {failed + estimate.rollouts:,} unfinished"] * bool(failed)
    if estimate.rollouts and (not failed or worth.has_worst(game)):
        mean = worth.sign(game) * worth.cost(game, estimate, seat, failed)
        told.insert(0, f"{game.payoff} {words.fixed(mean, 2 if any(game.sides) else 1)}")
    return ", ".join(told)


def _rule(lines: Sequence[str], line: int) -> str:
    shown = [text.expandtabs(2) for text in lines[line - 1 : line - 1 + _RULE_LINES] if text.strip()]
    indent = min((len(text) - len(text.lstrip()) for text in shown), default=0)
    return "\n".join(text[indent : indent + _RULE_WIDTH] for text in shown)


def _ending(replay: Replay) -> dict[str, Any]:
    record, scores = replay.record, replay.scores
    cut = (
        f"This replay is cut short after {len(replay.chronicle) - 1:,} of "
        f"{counted(len(record.moves), 'decision')}. The command cardsim replay prints them all."
    )
    listed = f"Scores by seat: {', '.join(map(str, scores))}." if scores and any(record.game.sides) else ""
    return {"cut": cut * replay.is_cut, "finished": bool(scores), "result": replay.result, "scores": listed}


def _lead_history(replay: Replay) -> dict[str, Any]:
    chart, unit = _chart(replay), worth.outlook_unit(replay.record.game)
    if not chart:
        why = "too few playouts of this game finished" if replay.record.moves else "the game had no decision"
        if replay.record.moves and not (replay.has_estimates or replay.playouts):
            why = "its players recorded no estimates"
        return {"chart": None, "key": f"There is none, as {why}."}
    source = (
        "as its mover judged it"
        if replay.has_estimates
        else f"from {ROLLOUTS} random playouts in the mover's view, as the players recorded none"
    )
    key = f"Expected {unit} after each move, {source}."
    if replay.scores:
        key += " The last point is the result."
        key += " Thick lines win, and the dashes part first place from second." * (unit == "rank")
    return {"chart": chart, "key": key}


def _chart(replay: Replay) -> dict[str, Any] | None:
    """A line for each side, with heights from 0 to 100: its place or, if there is one side, its score."""
    game, length, points = replay.record.game, len(replay.record.moves), replay.history()
    if not points:
        return None
    rows = [(at, worth.outlook(game, one)) for at, one in points[:: -(-len(points) // _MOST_POINTS)]]
    if replay.scores and replay.ranks:
        rows.append((length, worth.outlook(game, Estimate(1, list(replay.ranks), replay.scores[0]))))
    sides, values = members(game.sides), [row[0] for _, row in rows]
    count = len(sides)
    # Where the losers all tie, nobody is ever last. A chart down to that place would show all as ahead.
    worst = max(ceil(max(max(row) for _, row in rows) - 1e-6), 2)
    top, bottom = (1, worst) if count > 1 else sorted([min(values), max(values)], reverse=game.higher_wins)

    def height(value: float) -> int:
        return round(100 * (value - top) / (bottom - top)) if top != bottom else 50

    return {
        "decisions": [at for at, _ in rows],
        "lines": [
            {
                "name": worth.side_name(game, seats).capitalize(),
                "heights": [height(row[side]) for _, row in rows],
                "wins": bool(replay.ranks and replay.ranks[seats[0]] == 1),
            }
            for side, seats in enumerate(sides)
        ],
        "top": "1st" if count > 1 else words.fixed(top, 1),
        "bottom": words.ordinal(worst) if count > 1 else words.fixed(bottom, 1),
        "threshold": round(100 * (1 - threshold(worst)), 1) if count > 1 else None,
    }
