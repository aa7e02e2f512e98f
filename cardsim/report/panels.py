"""A game's four figures, each with its title and caption, or the reason why there is none."""

from __future__ import annotations

from base64 import b64encode
from typing import NamedTuple

import numpy as np

from cardsim.measures.options import OptionCurve
from cardsim.measures.wins import NONE_FINISHED, ONE_PLAYER
from cardsim.report.figures import Easel
from cardsim.report.words import counted, fixed, ordinal, percent
from cardsim.studies.profile import Profile


class Panel(NamedTuple):
    title: str
    svg: str = ""
    finding: str = ""  # what this game's figure shows, or why it is missing
    key: str = ""  # how to read any such figure

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()


def panels(game: Profile, easel: Easel) -> list[Panel]:
    return [draw(game, easel) for draw in (_lead_histories, _trend, _win_shares, _options)]


def _lead_histories(game: Profile, easel: Easel) -> Panel:
    title, security = "Lead histories", game.measures["security"]
    if not game.skilled or not game.skilled.histories or security.value is None:
        return Panel(title, finding=security.reason or "none of the first games finished")
    return Panel(
        title,
        easel.lead_histories(sorted(game.skilled.histories, key=lambda history: history.game), game.seats),
        f"Winners spend {percent(1 - security.value)} of the game below the threshold.",
        "Each line is one player's expected place in a sample game between thinking players: winners in "
        "orange, one of them in bold, the rest in grey. Below the dashed line, midway between first and "
        "second place, a player counts as behind.",
    )


def _trend(game: Profile, easel: Easel) -> Panel:
    title = "Average trend by final place"
    if not game.skilled or not game.skilled.trend.games:
        return Panel(title, finding=game.measures["security"].reason or NONE_FINISHED)
    curves = game.skilled.trend.curves()
    halfway = np.interp(0.5, np.linspace(0, 1, len(curves)), curves[:, 0])
    return Panel(
        title,
        easel.trend(curves),
        f"The winner starts at {fixed(curves[0, 0])} and stands at {fixed(halfway)} by halfway.",
        f"The lead histories of {counted(game.skilled.trend.games, 'game')}, averaged by where each player "
        "finished. The sooner the lines part, the sooner the game is decided. Ties lift the lines, as tied "
        "players share the better place.",
    )


def _win_shares(game: Profile, easel: Easel) -> Panel:
    title, wins = "Win share by seat", game.random.wins
    if game.seats == 1 or not wins.games:
        return Panel(title, finding=ONE_PLAYER if game.seats == 1 else NONE_FINISHED)
    shared = "A shared win is split." if game.convention.split_wins else "A shared win counts whole for each."
    return Panel(
        title,
        easel.win_shares(game.win_shares),
        _seat_finding(game),
        f"Wins in {counted(wins.games, 'game')} of random play. {shared} The upright marks are 95% intervals "
        "that hold for all seats at once.",
    )


def _seat_finding(game: Profile) -> str:
    # Only split wins add up to 1, so only they can be held against an even share.
    shares, even = game.random.wins.shares(split=True), 1 / game.seats
    uneven = [
        (abs(share.value - even), seat, share.value)
        for seat, share in enumerate(shares)
        if share.value is not None and not (share.low or 0) <= even <= (share.high or 0)
    ]
    if not uneven:
        return "No seat is clearly better or worse than an even share."
    _, seat, value = max(uneven)
    opening = "The" if game.convention.split_wins else "With shared wins split, the"
    return (
        f"{opening} {ordinal(seat + 1)} seat wins {percent(value, 1)}; an even share is {percent(even, 1)}."
    )


def _options(game: Profile, easel: Easel) -> Panel:
    title, curve = "Options over time", game.random.options.curve()
    if not len(curve.games):
        return Panel(title, finding="the game has no decisions" if game.random.wins.games else NONE_FINISHED)
    # The few longest games would stretch the axis and fill it with noise.
    length = np.count_nonzero(curve.games * 20 >= curve.games[0])
    cut = " The figure stops where fewer than one game in twenty is still going." * bool(
        length < len(curve.games)
    )
    forced = game.random.options.forced_share()
    return Panel(
        title,
        easel.options(OptionCurve(*(column[:length] for column in curve))),  # type: ignore[arg-type]
        f"{percent(forced)} of decisions offer just one option."
        if forced
        else "Every decision offers a choice.",
        f"The options at each decision in {counted(curve.games[0], 'game')} of random play. The band holds "
        f"the middle 80% of games.{cut}",
    )
