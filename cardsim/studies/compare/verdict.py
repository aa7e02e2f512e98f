"""A comparison's verdict: a few sentences on how fair, skilful and dramatic its games are."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cardsim.measures.experiments import RANDOM
from cardsim.measures.footing import MC
from cardsim.report.finding import Finding
from cardsim.report.grading import is_flaw
from cardsim.report.words import percent
from cardsim.studies.compare.course_findings import LEAD, STAYS_OPEN, WINNERS_LEAD, has_leads
from cardsim.studies.compare.seat_findings import SEATS, in_brief
from cardsim.studies.compare.skill_findings import COUNTS, DEAL, EXPERTS, MOSTLY_DEAL, NO_EFFECT, SKILL
from cardsim.studies.compare.strength import PLAYERS
from cardsim.studies.measuring.measured_game import MeasuredGame

_MOST_NAMED = 4  # games in one list
_MOST_FLAWS = 3


class Judged(NamedTuple):
    game: MeasuredGame
    findings: Sequence[Finding]  # worst first

    def on(self, topic: str) -> Finding | None:
        return next((finding for finding in self.findings if finding.topic == topic), None)

    def claims(self, topic: str, start: str = "") -> bool:
        return bool((finding := self.on(topic)) and finding.found and finding.claim.startswith(start))


class Mention(NamedTuple):
    """A game's name within a sentence, which a page links to the finding."""

    game: MeasuredGame
    finding: Finding | None


Words = list[str | Mention]


class Answer(NamedTuple):
    question: str
    words: Words

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.game.label for part in self.words)


def verdict(games: Sequence[Judged]) -> list[Answer]:
    """Each sentence rests on findings, so the verdict claims no more than the games' pages do."""
    answers = []
    for question, answer in _QUESTIONS.items():
        sentences = [part for sentence in answer(games) for part in (" ", *sentence)]
        answers.append(Answer(question, sentences[1:] or ["Too few games were played, or ended, to say."]))
    return answers


def _fair(games: Sequence[Judged]) -> Iterator[Words]:
    if all(len(one.game.sides) == 1 for one in games):
        yield ["With one side, there are no seats to compare."]
    judged = [(one, finding) for one in games if (finding := one.on(SEATS))]
    uneven = sorted((pair for pair in judged if pair[1].found), key=lambda pair: -pair[1].severity)
    for one, finding in uneven[:2]:
        mention = Mention(one.game, finding)
        yield ["In ", mention, f", {_uncapitalised(finding.claim)}: {in_brief(one.game)}."]
    if rest := [one for one, _ in uneven[2:]]:
        yield ["The seats are also uneven in ", *_named(rest, games, SEATS), "."]
    if even := [one for one, finding in judged if finding.claim.startswith("No ")]:
        others = len(even) > 1 and len(even) + len(uneven) == len(games) > len(even)
        where = [f"the other {len(even)} games"] if others else _named(even, games, SEATS)
        if len(even) == len(games) > 1:
            where = ["either game" if len(games) == 2 else f"any of the {len(games)} games"]
        yield ["No seat shows a clear advantage in ", *where, "."]
    for basis in RANDOM, MC:
        if weak := [one for one, _ in judged if one.game.basis == basis]:
            where = [] if len(weak) == len(judged) else [" in ", *_named(weak, games, SEATS)]
            yield [f"That is between {PLAYERS[basis]}", *where, ", and experts may find otherwise."]


def _skilful(games: Sequence[Judged]) -> Iterator[Words]:
    counting = [one for one in games if one.claims(SKILL, COUNTS) or one.claims(EXPERTS)]
    if counting:
        yield ["Skill counts in ", *_named(counting, games, SKILL), "."]
    climbs = [one for one in counting if one.claims(SKILL, COUNTS) and len(one.game.sides) > 1]
    if figures := _range(climbs, SKILL, lambda one: one.game.measures["skill_gain"].value):
        yield [
            "Among random players, a thinking one climbs ",
            figures[0],
            " of the way to first place",
            *figures[1:],
            ".",
        ]
    if flat := [one for one in games if (found := one.on(SKILL)) and found.claim == NO_EFFECT]:
        yield [f"{NO_EFFECT} in ", *_named(flat, games, SKILL), "."]
    if lucky := [one for one in games if one.claims(DEAL, MOSTLY_DEAL)]:
        yield [f"{MOSTLY_DEAL} in ", *_named(lucky, games, DEAL), "."]


def _dramatic(games: Sequence[Judged]) -> Iterator[Words]:
    if all(len(one.game.sides) == 1 for one in games):
        yield ["With one side, there is no lead to win or lose."]
    for claim in STAYS_OPEN, WINNERS_LEAD:
        if some := [one for one in games if one.claims(LEAD, claim)]:
            yield [f"{claim} in ", *_named(some, games, LEAD), "."]
    if unclear := [one for one in games if has_leads(one.game) and not one.on(LEAD)]:
        yield [
            "Neither a steady lead nor an open result is clearly the rule in ",
            *_named(unclear, games, LEAD),
            ".",
        ]

    def security(one: Judged) -> float | None:
        finding = one.on(LEAD)
        return one.game.value_of(finding.measure if finding else "security").value

    if figures := _range([one for one in games if has_leads(one.game)], LEAD, security):
        yield ["The eventual winner looks set to win at ", figures[0], " of the decisions", *figures[1:], "."]


def _to_fix(games: Sequence[Judged]) -> Iterator[Words]:
    flaws = [(finding, one.game) for one in games for finding in one.findings if is_flaw(finding)]
    by_claim: dict[str, list[Mention]] = {}
    for finding, game in sorted(flaws, key=lambda flaw: -flaw[0].severity):
        by_claim.setdefault(finding.claim, []).append(Mention(game, finding))
    quoted: list[Words] = [
        [f"“{claim}”", *([" in ", *_listed([[one] for one in where])] if len(games) > 1 else [])]
        for claim, where in list(by_claim.items())[:_MOST_FLAWS]
    ]
    if quoted:
        yield ["The worst finding is ", *quoted[0], "."]
    if quoted[1:]:
        yield ["Next comes ", *quoted[1], *([", and then ", *quoted[2]] if quoted[2:] else []), "."]
    if not quoted and any(finding.found for one in games for finding in one.findings):
        yield ["No finding is a clear flaw."]


def _range(some: Sequence[Judged], topic: str, share: Callable[[Judged], float | None]) -> Words:
    """The least share, and then what follows its unit: where that is, and the greatest."""
    known = [(value, Mention(one.game, one.on(topic))) for one in some if (value := share(one)) is not None]
    if not known:
        return []
    (low, least), (high, most) = (pick(known, key=lambda pair: pair[0]) for pick in (min, max))
    if percent(low) == percent(high):
        return [percent(low)]
    return [percent(low), " in ", least, f", and up to {percent(high)} in ", most]


def _named(some: Sequence[Judged], games: Sequence[Judged], topic: str) -> Words:
    if len(some) == len(games) > 1:
        return ["both games" if len(games) == 2 else f"all {len(games)} games"]
    return _listed([[Mention(one.game, one.on(topic))] for one in some])


def _listed(items: list[Words]) -> Words:
    if len(items) > _MOST_NAMED:
        items = [*items[: _MOST_NAMED - 1], [f"{len(items) - _MOST_NAMED + 1} more"]]
    joints = ["", *[", "] * (len(items) - 2), " and "]
    return [part for joint, item in zip(joints, items, strict=False) for part in (joint, *item)]


def _uncapitalised(claim: str) -> str:
    return claim[0].lower() + claim[1:]


_QUESTIONS = {
    "How fair?": _fair,
    "How skilful?": _skilful,
    "How dramatic?": _dramatic,
    "What most needs fixing?": _to_fix,
}
