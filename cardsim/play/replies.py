"""All that the page is told, as plain data. Each card in it comes from the viewer's side of the chronicle."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import takewhile
from typing import Any
from weakref import WeakKeyDictionary

from cardsim.engine import Card, Game, Option, State
from cardsim.engine.worth import is_won, outlook_unit, places, team_name, team_of
from cardsim.language.surface import OUT
from cardsim.measures.sides import members
from cardsim.narration.marks import Mark
from cardsim.narration.scenes import Scene
from cardsim.play import advice
from cardsim.play.layout import Layout
from cardsim.play.match import Match
from cardsim.play.notes import Note
from cardsim.play.session import Session
from cardsim.play.story import addressed, aftermath, glimpses, seat_name, stoppage

Json = dict[str, Any]

_MOST_STEPS_SHOWN = 24  # played out on the page after a move; earlier ones are only in the log
_MOST_STEPS_LOGGED = 200
_PLAYING_CARD = re.compile(r"(\S{1,3})([♠♥♦♣])")


class Replies:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._layout = Layout(session.game)
        self._indexed = {
            title for area in self._layout.areas if area.marks[0] for spot in area.spots for title in spot
        }
        self._logs: WeakKeyDictionary[Match, dict[int, list[Json]]] = WeakKeyDictionary()  # by viewer
        self._has_backs = len({card.back for card in session.game.cards}) > 1

    def setup(self) -> Json:
        """What stays the same all through the sitting. Not the seed, which would give away the deal."""
        session, game = self._session, self._session.game
        return {
            "name": game.name,
            "about": _about(game),
            "teams": game.teams if len(game.teams) < game.seats else [],
            "teamOf": [team_of(game, seat) for seat in range(game.seats)],
            "teamNames": [team_name(game, team).capitalize() for team in range(len(game.teams))],
            "higherWins": game.higher_wins,
            "unit": outlook_unit(game),
            "payoff": game.payoff,
            "hasTieBreaks": bool(game.rules.tie_breaks),
            "sides": members(game.sides),
            "winningScore": game.winning_score,
            "areas": [area._asdict() for area in self._layout.areas],
            "roster": session.roster,
            "folder": str(session.ledger.folder),
        }

    def state(self, since: int | None = None) -> Json:
        """The table now, and as `frames` how it came about from step `since`."""
        session, match, viewer = self._session, self._session.match, self._session.viewer
        reply: Json = {
            "version": session.version,
            "game": match.number,
            "players": [player.name for player in match.lineup],
            "names": [seat_name(match, seat) for seat in range(match.game.seats)],
            "viewer": viewer,
            "awaited": session.awaited,
            "curtain": session.has_curtain,
            "stored": session.is_stored,
        }
        if viewer is None:
            return reply
        count = len(match.chronicle)
        steps = [match.chronicle.step(n, viewer) for n in range(max(0, count - _MOST_STEPS_SHOWN), count)]
        frames = []
        for step in steps:
            if since is not None and step.number >= since:
                for scene in glimpses(step) if step.number else ():
                    frames.append(self._frame(scene, step.number, step.seat, passing=True))
                frames.append(self._frame(step.scene, step.number, step.turn))
        options = session.options
        finished = match.is_over and not match.fault
        own = [at for at, (snapshot, _) in enumerate(match.moves) if snapshot.seat == viewer]
        return reply | {
            "frames": frames[:-1],
            "now": self._frame(steps[-1].scene, count - 1, None if match.is_over else match.state.seat),
            "log": self._log(viewer),
            "options": self._options(options),
            "holders": _holders(steps[-1].scene, options),
            "question": addressed(steps[-1].question, viewer),
            "lastNote": match.notes.get(own[-1], Note()).text if own else "",
            "over": match.is_over,
            "stoppage": stoppage(match),
            "result": _result(match.state) if finished else None,
        }

    def hint(self) -> Json:
        game, worths = self._session.game, self._session.hint()
        return {"best": advice.best_of(game, worths), "worths": [advice.figures(game, one) for one in worths]}

    def leads(self) -> Json:
        return {"leads": [lead._asdict() for lead in self._session.leads()]}

    def reviews(self) -> Json:
        return {"reviews": [asdict(review) for review in self._session.reviews()]}

    def _log(self, viewer: int) -> list[Json]:
        match = self._session.match
        log = self._logs.setdefault(match, {}).setdefault(viewer, [])
        for number in range(len(log), len(match.chronicle)):
            step = match.chronicle.step(number, viewer)
            text, then = addressed(step.text, viewer), aftermath(step, viewer)
            log.append(
                {
                    "step": number,
                    "seat": step.seat,
                    "text": text,
                    "then": then,
                    "stage": step.stage,
                    "headings": step.headings,
                    "revealed": {seat: addressed(words, viewer) for seat, words in step.revealed},
                }
            )
        return log[-_MOST_STEPS_LOGGED:]

    def _frame(self, scene: Scene, step: int, turn: int | None, *, passing: bool = False) -> Json:
        piles = {
            laid.pile.title: {
                "cards": laid.pile.cards and list(map(_face, laid.pile.cards)),
                "backs": laid.pile.backs if self._has_backs else [""] * laid.pile.size,
                "sorted": laid.is_sorted,
                "caveat": laid.caveat,
                **({"marks": list(map(_mark, laid.marks))} if laid.marks else {}),
            }
            for laid in scene.laid()
        }
        cells = [
            {"name": cell.name, "seat": cell.seat, "team": cell.team, "value": cell.value, "scored": scored}
            for cell in scene.cells
            if ((scored := cell.name in self._layout.scored) or cell.value) and cell.name != OUT
        ]
        out = [cell.seat for cell in scene.cells if cell.name == OUT and cell.value]
        return {"step": step, "turn": turn, "passing": passing, "piles": piles, "cells": cells, "out": out}

    def _options(self, options: Sequence[Option]) -> list[Json]:
        """Each with the things on the table that stand for it: its cards, and the piles that set it apart."""
        spots = [list(dict.fromkeys(self._spots(option))) for option in options]
        shared = set.intersection(*map(set, spots)) if len(spots) > 1 else set()
        replies = []
        for option, own in zip(options, spots, strict=True):
            telling = [spot for spot in own if spot not in shared]
            # An option that only sends the common card elsewhere is chosen by that pile.
            telling = telling or [f"pile:{pile.title}" for pile in option.piles[-1:] if pile.kind != "iloc"]
            common = [spot for spot in own if spot in shared and spot.startswith("card:")]
            replies.append({"text": str(option), "spots": telling + common})
        return replies

    def _spots(self, option: Option) -> Iterator[str]:
        yield from (f"card:{card.name}" for card in option.cards)
        yield from (f"place:{pile.title}:{position}" for pile, position in option.places)
        picked = {pile.title for pile, _ in option.places}
        for pile in option.piles:
            is_drawn_from = pile is option.piles[0] and pile.cards is None and pile.title not in picked
            if pile.title in self._indexed or is_drawn_from:
                yield f"pile:{pile.title}"


def _holders(scene: Scene, options: Sequence[Option]) -> list[str]:
    """The piles that hold a card of some option. A card of the same name elsewhere stands for none."""
    cards = {card for option in options for card in option.cards}
    return [pile.title for pile in scene.piles if not cards.isdisjoint(pile.cards or ())]


def _result(end: State) -> Json:
    """`scores` are by seat, and `places` by side."""
    game = end.game
    return {"scores": end.scores, "places": places(game, end.ranks), "won": is_won(game, end.scores[0])}


def _face(card: Card) -> Json:
    if parts := _PLAYING_CARD.fullmatch(card.name):
        return {"name": card.name, "rank": parts[1], "suit": parts[2]}
    return {"name": card.name, "kind": card["COLOR"] or card["SUIT"]}


def _mark(mark: Mark) -> Json:
    return {"card": mark.card and _face(mark.card), "hints": mark.hints}


def _about(game: Game) -> list[str]:
    """The paragraphs of the comment that opens the rules."""
    lines = takewhile(lambda line: line.startswith(";"), game.rules.source.text.lstrip().split("\n"))
    text = "\n".join(line.lstrip(";").strip() for line in lines)
    return [" ".join(part.split()) for part in re.split(r"\n\n|\n(?=[A-Z][a-z]+: )", text) if part.strip()]
