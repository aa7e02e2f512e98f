"""A page that steps through one game beside its lead history."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from cardsim.engine import Cell, Game, Pile, worth
from cardsim.engine.snapshot import Estimate
from cardsim.errors import Position
from cardsim.language.surface import OUT
from cardsim.measures.leads import threshold
from cardsim.measures.sides import members
from cardsim.narration.chronicle import Step
from cardsim.narration.scenes import Laid, Scene
from cardsim.records.outputs import write_file
from cardsim.report import words
from cardsim.report.page import templates
from cardsim.report.preface import preface
from cardsim.runs.archive import Recalled
from cardsim.runs.replay import ROLLOUTS, Replay
from cardsim.runs.rollouts import failures

MOST_DECISIONS = 2_000
_MOST_OPTIONS = 200  # a longer menu is only counted
_MOST_EVENTS, _LAST_HEADINGS = 40, 3
_MOST_POINTS = 600
_RULE_LINES, _RULE_WIDTH = 3, 160
_COLOURS = ("#0072b2", "#d55e00", "#00805c", "#a3478a", "#8a6d00", "#3f4a56", "#5b4bc4", "#00808f")


class Frame(NamedTuple):
    """One stop of the page: the deal, a move, or what a move set off."""

    decision: int  # -1 for the deal
    seat: int | None  # the mover; None for what happened by itself
    text: str
    at: Position | None
    events: list[str]
    scene: Scene
    step: Step
    stage: str  # the named stages that the scene lies in


def write_replay(
    record: Recalled, path: Path, seat: int | None = None, notes: Mapping[int, str] | None = None
) -> Path:
    return write_file(path, replay_page(Replay(record, seat, notes, MOST_DECISIONS)))


def replay_page(replay: Replay, *, kind: str = "", back: str = "", menus: bool = True) -> str:
    """`kind` says why the game is notable and `back` links to its report. `menus` doubles the cost."""
    record, source = replay.record, replay.record.game.rules.source
    stages = ["", *(step.stage for step in replay.steps)]
    frames = [frame for step in replay.steps for frame in _frames(step, stages[step.number])]
    bundle = record.game.rules.bundle
    files = [one.text.split("\n") for one in bundle.files]
    data = {
        "decisions": len(record.moves),
        **_tables(frames),
        "frames": [
            {
                "decision": frame.decision,
                "seat": frame.seat,
                "line": frame.at and bundle.line_of(frame.at),
                "stage": frame.stage,
                "menu": _menu(replay, frame) if menus else [],
            }
            for frame in frames
        ],
        "rules": {bundle.line_of(at): _rule(files[at.file], at.line) for frame in frames if (at := frame.at)},
    }
    template, script = _template()
    return template.render(
        replay=replay,
        record=record,
        title=preface(record.game.name, source.text).title,
        frames=frames,
        data=data,
        chart=_chart(replay),
        colours=[_colour(side) for side in record.game.sides],
        unit=worth.outlook_unit(record.game),
        rollouts=ROLLOUTS,
        kind=kind,
        back=back,
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


@cache
def _template() -> tuple[jinja2.Template, str]:
    environment = templates()
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    script = Path(__file__).with_name("templates").joinpath("replay.js").read_text(encoding="utf-8")
    return environment.get_template("replay.html"), script


def _frames(step: Step, before: str) -> Iterator[Frame]:
    """A move whose consequences move cards takes two frames, so that a full trick is there to see.

    `before` is the stage in which the move was made.
    """
    after, decision = step.consequences, step.number - 1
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
        yield Frame(
            decision, None, "The deal", moving.at if moving else None, texts, step.scene, step, step.stage
        )
    elif chosen and moving:
        yield Frame(decision, step.seat, step.text, step.at, [], chosen[-1].scene, step, before)
        yield Frame(decision, None, "Then", moving.at, texts, step.scene, step, step.stage)
    else:
        yield Frame(decision, step.seat, step.text, step.at, texts, step.scene, step, before)


def _tables(frames: Sequence[Frame]) -> dict[str, Any]:
    """Each pile and cell that ever holds anything, and for each frame those that were seen to change."""
    places: dict[tuple[str, str], dict[str, Any]] = {}
    latest: dict[tuple[str, str], object] = {}
    changes: list[dict[int, object]] = []
    earlier = None
    for frame in frames:
        changes.append({})
        pieces: list[tuple[str, Pile | Cell, object]] = [
            *(("pile", laid.pile, _contents(laid)) for laid in frame.scene.laid(earlier)),
            *(
                ("cell", cell, "yes" * bool(cell.value) if cell.name == OUT else cell.value)
                for cell in frame.scene.cells
            ),
        ]
        for kind, piece, held in pieces:
            key = kind, piece.title
            if (held or None) != (latest.get(key) or None):
                if key not in places:
                    name = piece.title.partition("'s ")[2] or piece.title
                    owner = {"seat": piece.seat, "team": piece.team}
                    blank = "–" if isinstance(held, str) else 0
                    places[key] = {"id": len(places), "kind": kind, "name": name, "blank": blank, **owner}
                changes[-1][places[key]["id"]] = latest[key] = held
        earlier = frame.scene
    return {"places": list(places.values()), "changes": changes}


def _contents(laid: Laid) -> dict[str, object] | int:
    pile = laid.pile
    if laid.marks:
        return {"cards": list(map(str, laid.marks)), "sorted": False, "caveat": " (face down)"}
    if not pile.cards:
        return pile.size
    return {"cards": [card.name for card in pile.cards], "sorted": laid.is_sorted, "caveat": laid.caveat}


def _menu(replay: Replay, frame: Frame) -> list[tuple[str, str, bool]]:
    """The mover's options: their words, its estimate of each, and whether it took that one."""
    step = frame.step
    if frame.seat is None or not 1 < (step.option_count or 0) <= _MOST_OPTIONS:
        return []
    record, figures = replay.record, [""] * len(step.options)
    if estimates := record.moves[frame.decision].estimates:
        counts, are_exact = failures(record.players[frame.seat], estimates)
        if are_exact:
            figures = [
                _worth(record.game, one, frame.seat, count)
                for one, count in zip(estimates, counts, strict=True)
            ]
    return [(text, figures[at], at == step.choice) for at, text in enumerate(step.options)]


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


def _chart(replay: Replay) -> dict[str, Any] | None:
    """A line for each side in a box of 100 by 100: its place or, if there is one side, its score."""
    game, length, points = replay.record.game, len(replay.record.moves), replay.history()
    if not points:
        return None
    rows = [(at, worth.outlook(game, one)) for at, one in points[:: -(-len(points) // _MOST_POINTS)]]
    if replay.scores and replay.ranks:
        rows.append((length, worth.outlook(game, Estimate(1, list(replay.ranks), replay.scores[0]))))
    sides, values = members(game.sides), [row[0] for _, row in rows]
    count = len(sides)
    top, bottom = (1, count) if count > 1 else sorted([min(values), max(values)], reverse=game.higher_wins)

    def height(value: float) -> float:
        return 100 * (value - top) / (bottom - top) if top != bottom else 50

    return {
        "lines": [
            {
                "name": worth.side_name(game, seats).capitalize(),
                "colour": _colour(side),
                "points": " ".join(f"{100 * at / length:.2f},{height(row[side]):.1f}" for at, row in rows),
                "wins": bool(replay.ranks and replay.ranks[seats[0]] == 1),
            }
            for side, seats in enumerate(sides)
        ],
        "top": "1st" if count > 1 else words.fixed(top, 1),
        "bottom": words.ordinal(count) if count > 1 else words.fixed(bottom, 1),
        "threshold": round(100 * (1 - threshold(count)), 1) if count > 1 else None,
    }


def _colour(side: int) -> str:
    return _COLOURS[side % len(_COLOURS)]
