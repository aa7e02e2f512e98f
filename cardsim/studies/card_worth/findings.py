"""The findings on a game's cards and options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from cardsim.analysis import analyse
from cardsim.analysis.options import statements_of
from cardsim.engine import Game
from cardsim.engine.worth import side_name
from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.suggestions import listed
from cardsim.report.finding import FLAW, GRAVE_FLAW, REMARK, Finding, Watch
from cardsim.report.grading import graded
from cardsim.report.words import percent
from cardsim.studies.card_worth import words
from cardsim.studies.card_worth.kinds import kinds_of
from cardsim.studies.card_worth.measures import BALANCE, CARD_BALANCE
from cardsim.studies.card_worth.result import DEAD, DEALT, GIVEN, TOO_STRONG, Appraisal, Judged

SECTION = "card_worth"
_MOST_NAMED = 5


def card_findings(game: Game, found: Appraisal) -> Iterator[Finding]:
    strong = [one for one in (*found.cards, *found.options) if one.verdict == TOO_STRONG]
    yield from (_too_strong(game, found, one) for one in strong)
    dead = [one for one in (*reversed(found.cards), *found.options) if one.verdict == DEAD]
    if dead:
        yield _dead(game, found, dead)
    if not (strong or dead) and (found.obstacle or found.balance.value is not None):
        claim = "The cards cannot be judged" if found.obstacle else "No card is clearly too strong or dead"
        evidence = " ".join(one for one in words.verdict(found) if not one.startswith("No card is clearly"))
        yield Finding(claim, evidence, SECTION, False, graded(REMARK, 0.2), "cards", CARD_BALANCE)


def _too_strong(game: Game, found: Appraisal, one: Judged) -> Finding:
    worth, players = found.judged(one.worth), found.experts.words
    gain, usage = words.gain(found, worth), one.choosing
    if one.method == DEALT:
        evidence = f"Between {players}, being dealt it is worth {gain}, far more than any other card."
    elif one.method == GIVEN:
        evidence = f"The {players} overlook it, yet a seat that is made to take it gains {gain}."
    else:
        evidence = (
            f"Being allowed it is worth {gain}, even against a seat that was trained to do without it. "
            if one.unadapted
            else f"Being allowed it is worth {gain}. "
        ) + f"The {players} choose it at {words.rate(usage)} of their chances."
    size = (worth.value or 0) / (2 * found.bar)
    return Finding(
        f"{_subject(one)} is too strong",
        evidence,
        SECTION,
        True,
        graded(GRAVE_FLAW if size > 0.75 else FLAW, size),
        f"{'card' if one.played else 'option'} {one.name}",
        _measure(one),
        _lines(game.rules, found, [one]),
        _watch(game, one, "{seat} win with {title}"),
    )


def _dead(game: Game, found: Appraisal, some: Sequence[Judged]) -> Finding:
    one, titles = some[0], listed((each.title for each in some), most=_MOST_NAMED)
    usage, gain, shown = (
        one.choosing,
        words.gain(found, found.judged(one.worth)),
        "a game that leaves {title} aside",
    )
    if one.method == DEALT:
        evidence = f"Being dealt {one.title} is worth {gain}, which is less than the usual card."
        evidence += f" It is played at {words.rate(usage)} of its chances." * (usage.rate is not None)
        shown = "{seat} lose with {title}"
    elif usage.by_chance is None:
        evidence = (
            f"In {found.games:,} games between {found.experts.words}, nobody could ever choose {one.title}."
        )
    else:
        evidence = (
            f"The {found.experts.words} choose {one.title} at {words.rate(usage)} of their chances, "
            f"where random play would at {percent(usage.by_chance)}. Being allowed it is worth {gain}."
        )
        if one.given:
            evidence += f" Being made to take it is worth {words.gain(found, found.judged(one.given))}."
    claim = f"{titles} are dead" if some[1:] else f"{_subject(one)} is dead"
    return Finding(
        claim,
        evidence + " The table has the others." * bool(some[1:]),
        SECTION,
        True,
        graded(FLAW, len(some) / max(len(found.cards), 1)),
        "dead cards",
        CARD_BALANCE if some[1:] else _measure(one),
        _lines(game.rules, found, some),
        _watch(game, one, shown),
    )


def _subject(one: Judged) -> str:
    return one.title if one.played else f"The option {one.title}"


def _measure(one: Judged) -> str:
    """An option has none."""
    return BALANCE + one.name if one.played else ""


def _watch(game: Game, one: Judged, what: str) -> Watch | None:
    if not (example := one.example):
        return None
    told = what.format(seat=side_name(game, [example.seat]), title=one.title)
    return Watch(told, recall=partial(example.recall, game, f"{game.name}/counted"))


def _lines(rules: t.Rules, found: Appraisal, some: Sequence[Judged]) -> list[Position]:
    """An option's statement; a card's row in its table; or else its deck."""
    cards, lines = {kind.name: kind.cards[0] for kind in kinds_of(rules, found.by)}, []
    for one in some:
        if not one.played:
            lines += [each.node.position for each in statements_of(rules) if one.name in each.names][:1]
        elif (card := cards.get(one.name)) is not None:
            decks = (deck for deck in analyse(rules).places.every(t.Create) if card in deck.cards)
            lines.append(rules.cards[card].row or next(decks).position)
    return list(dict.fromkeys(line._replace(also=()) for line in lines))
