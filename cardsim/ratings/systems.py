"""Ratings that change as games are played, behind one interface."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar, NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from cardsim.ratings import daily, elo


class Slot(NamedTuple):
    entrant: int
    side: int
    place: int
    win: float  # its side's share


class Meeting(NamedTuple):
    first: int
    second: int
    score: float  # of the first
    weight: float


class Contest(NamedTuple):
    """One game, both as its players and as their pairs."""

    slots: Sequence[Slot]
    meetings: Sequence[Meeting]
    forfeit: bool


class RatingSystem(ABC):
    """Holds a rating for each entrant. It is told of each game in order, and of each change of day."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    start: ClassVar[float] = 0.0

    def __init__(self, entrants: int) -> None:
        self.ratings = [self.start] * entrants

    @abstractmethod
    def play(self, contest: Contest) -> None: ...

    def turn_day(self, ended: int, begun: int) -> None:  # noqa: B027 - most systems ignore the calendar
        """One day is over, and the next games are on a later one."""

    def chance(self, first: int, second: int) -> float | None:
        """The first's expected score against the second, if the system has such a notion."""
        return None


class Elo(RatingSystem):
    name, title = "elo", "Elo"
    summary = "Moves by up to 32 points a game, and most after a surprise."
    start = elo.START

    def __init__(self, entrants: int, k: float = 32) -> None:
        super().__init__(entrants)
        self._k = k

    def k(self, entrant: int) -> float:
        return self._k

    def play(self, contest: Contest) -> None:
        surprises = [
            weight * (score - self.chance(first, second)) for first, second, score, weight in contest.meetings
        ]
        for meeting, surprise in zip(contest.meetings, surprises, strict=True):
            self.ratings[meeting.first] += self.k(meeting.first) * surprise
            self.ratings[meeting.second] -= self.k(meeting.second) * surprise

    def chance(self, first: int, second: int) -> float:
        return elo.expected(self.ratings[first], self.ratings[second])


class Dynamo(Elo):
    name, title = "dynamo", "Dynamo"
    summary = "Elo whose step falls from 40 to 10 over a player's first 60 games."

    def __init__(self, entrants: int) -> None:
        super().__init__(entrants)
        self.games = [0] * entrants

    def k(self, entrant: int) -> float:
        return elo.dynamo_k(self.games[entrant])

    def play(self, contest: Contest) -> None:
        super().play(contest)
        for entrant in {slot.entrant for slot in contest.slots}:
            self.games[entrant] += 1


class WinRatio(RatingSystem):
    name, title = "win_ratio", "Win ratio"
    summary = "Wins over games so far, whoever the opponents were."

    def __init__(self, entrants: int) -> None:
        super().__init__(entrants)
        self._games, self._wins = [0] * entrants, [0.0] * entrants

    def play(self, contest: Contest) -> None:
        for entrant, _, _, win in contest.slots:
            self._games[entrant] += 1
            self._wins[entrant] += win
            self.ratings[entrant] = self._wins[entrant] / self._games[entrant]


def weighted_win_ratio(ratio: float, rating: float, opponents: float) -> float:
    return ratio * opponents / max(rating, 1.0)  # an Elo rating can sink to 0 and below


class WeightedWinRatio(RatingSystem):
    name, title = "weighted_win_ratio", "Weighted win ratio"
    summary = "The win ratio, times the opponents' mean Dynamo rating over the player's own."

    def __init__(self, entrants: int) -> None:
        super().__init__(entrants)
        self._ratios, self._dynamo = WinRatio(entrants), Dynamo(entrants)
        self._met, self._opposition = [0.0] * entrants, [0.0] * entrants

    def play(self, contest: Contest) -> None:
        strength = self._dynamo.ratings
        for first, second, _, weight in contest.meetings:
            for entrant, opponent in (first, second), (second, first):
                self._met[entrant] += weight
                self._opposition[entrant] += weight * strength[opponent]
        self._ratios.play(contest)
        self._dynamo.play(contest)
        for entrant, *_ in contest.slots:
            if self._met[entrant]:
                opponents = self._opposition[entrant] / self._met[entrant]
                self.ratings[entrant] = weighted_win_ratio(
                    self._ratios.ratings[entrant], strength[entrant], opponents
                )


class DailySystem(RatingSystem):
    """Rates each entrant's day against the day's field."""

    def __init__(self, entrants: int) -> None:
        super().__init__(entrants)
        self._today: dict[int, list[float]] = defaultdict(list)
        self.form: list[tuple[int, int, float]] = []  # day, entrant, performance

    def play(self, contest: Contest) -> None:
        for slot in contest.slots:
            self._today[slot.entrant].append(slot.win)

    def turn_day(self, ended: int, begun: int) -> None:
        if len(self._today) >= daily.FEWEST_ENTRANTS:
            times = [daily.solve_time(len(wins), sum(wins)) for wins in self._today.values()]
            for entrant, performance in zip(self._today, self.performances(times), strict=True):
                self.form.append((ended, entrant, performance))
                self.perform(entrant, performance)
        self._today.clear()

    def performances(self, times: Sequence[float]) -> list[float]:
        return daily.croco_performances(times)

    @abstractmethod
    def perform(self, entrant: int, performance: float) -> None: ...


class Croco(DailySystem):
    name, title = "croco", "Croco"
    summary = "Starts at 0, and each day moves a sixtieth of the way to that day's form."

    def perform(self, entrant: int, performance: float) -> None:
        self.ratings[entrant] += daily.CROCO_GAIN * (performance - self.ratings[entrant])


class PuzzleDuel(DailySystem):
    name, title = "puzzle_duel", "Puzzle Duel"
    summary = "Starts at 0, and moves once a week, by less than in proportion to the week's surplus."

    def __init__(self, entrants: int) -> None:
        super().__init__(entrants)
        self._week: dict[int, list[float]] = defaultdict(list)

    def performances(self, times: Sequence[float]) -> list[float]:
        return daily.duel_performances(times)

    def perform(self, entrant: int, performance: float) -> None:
        self._week[entrant].append(performance)

    def turn_day(self, ended: int, begun: int) -> None:
        super().turn_day(ended, begun)
        if begun // 7 > ended // 7:
            for entrant, week in self._week.items():
                self.ratings[entrant] += daily.duel_change(self.ratings[entrant], week)
            self._week.clear()


class FormSensitive(DailySystem):
    name, title = "form_sensitive", "Form-sensitive"
    summary = "Croco that speeds up while a player's days keep falling on one side of the rating."

    def __init__(self, entrants: int) -> None:
        super().__init__(entrants)
        self._forms = [daily.Form()] * entrants

    def perform(self, entrant: int, performance: float) -> None:
        error = performance - self.ratings[entrant]
        self.ratings[entrant] += self._forms[entrant].gain * error
        self._forms[entrant] = self._forms[entrant].after(error)


class OpenSkill(RatingSystem):
    name, title = "openskill", "OpenSkill"
    summary = "Keeps an uncertainty beside each rating, and moves less as that shrinks."
    start = 25.0

    def __init__(self, entrants: int) -> None:
        super().__init__(entrants)
        self._model = PlackettLuce(mu=self.start)
        self._sigmas = [self._model.sigma] * entrants

    def play(self, contest: Contest) -> None:
        sides: dict[int, list[Slot]] = defaultdict(list)
        for slot in contest.slots:
            sides[slot.side].append(slot)
        if contest.forfeit:
            *others, last = sorted(sides.values(), key=lambda side: side[0].place)
            for side in others:
                if side[0].entrant != last[0].entrant:
                    self._rate([side, last])
        elif contest.meetings:
            self._rate(list(sides.values()))

    def chance(self, first: int, second: int) -> float:
        return float(self._model.predict_win([[self._player(first)], [self._player(second)]])[0])

    def _player(self, entrant: int) -> PlackettLuceRating:
        return self._model.rating(self.ratings[entrant], self._sigmas[entrant])

    def _team(self, side: Sequence[Slot], size: int) -> list[PlackettLuceRating]:
        """Filled up with its average player, or the library would take a larger side for a stronger one."""
        team = [self._player(slot.entrant) for slot in side]
        for _ in range(size - len(side)):
            mu, sigma = fmean([each.mu for each in team]), fmean([each.sigma for each in team])
            team.append(self._model.rating(mu, sigma))
        return team

    def _rate(self, sides: Sequence[Sequence[Slot]]) -> None:
        """Tied sides take turns at the places that they share, and each gets the mean of its outcomes.

        The library's own rule for ties can leave them below the sides that they beat.
        """
        ties: dict[int, deque[int]] = defaultdict(deque)
        for number, side in sorted(enumerate(sides), key=lambda each: each[1][0].place):
            ties[side[0].place].append(number)
        outcomes: list[list[list[PlackettLuceRating]]] = [[] for _ in sides]
        size = max(map(len, sides))
        for turn in range(max(map(len, ties.values()))):
            order = [number for tie in ties.values() for number in tie]
            rated = self._model.rate([self._team(sides[number], size) for number in order])
            for number, team in zip(order, rated, strict=True):
                if turn < len(ties[sides[number][0].place]):
                    outcomes[number].append(team)
            for tie in ties.values():
                tie.rotate()
        # As changes, since an entrant may hold several of the sides.
        changes = [
            (
                slot.entrant,
                fmean([each.mu for each in new]) - self.ratings[slot.entrant],
                fmean([each.sigma for each in new]) / self._sigmas[slot.entrant],
            )
            for side, teams in zip(sides, outcomes, strict=True)
            for slot, *new in zip(side, *teams, strict=False)
        ]
        for entrant, step, shrinkage in changes:
            self.ratings[entrant] += step
            self._sigmas[entrant] *= shrinkage


SYSTEMS: tuple[type[RatingSystem], ...] = (
    Elo,
    Dynamo,
    WinRatio,
    WeightedWinRatio,
    Croco,
    PuzzleDuel,
    FormSensitive,
    OpenSkill,
)
