"""What memory and tree search cost, and what they gain."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np

from benchmarks.bench import Bench, Row, figure, measured
from benchmarks.timing import Side, race
from cardsim.engine import Game, load
from cardsim.players import parse_player
from cardsim.runs.play import play_batch, prepare

GAMES = (
    "agram",
    "hearts",
    "euchre",
    "oh-hell",
    "briscola",
    "lama",
    "stealing-bundles",
    "go-fish",
    "scopa",
    "goofspiel",
)
# Four trick-taking games, where there are voids to infer, and six in which seen cards go out of sight.
MEMORY_GAMES = (
    "agram",
    "hearts",
    "euchre",
    "german-whist",
    "go-fish",
    "golf",
    "pairs",
    "cuckoo",
    "thirty-one",
    "old-maid",
)
FORGETFUL = "mc:memory=none"


def costs(bench: Bench) -> Iterator[Row]:
    """CPU time for each rollout, over whole games in which every seat is the same player."""
    games = [load(name) for name in GAMES[: bench.size(None, 2)]]
    for measure, player, baseline in (
        ("Memory `seen`, cost against `none`", "mc:memory=seen", FORGETFUL),
        ("Memory `infer`, cost against `none`", "mc:memory=infer", FORGETFUL),
        ("An `ismcts` iteration, cost against a rollout", "ismcts", "mc:playouts=1000"),
    ):
        ratios = {}
        for game in games:
            own, other = race(bench, _rollouts(game, player), _rollouts(game, baseline), turns=5)
            ratios[game.name] = own / other
        worst = max(ratios, key=ratios.__getitem__)
        detail = ", ".join(f"{name} {figure(ratio)}" for name, ratio in ratios.items())
        yield measured(f"{measure}: geometric mean", geometric_mean(ratios.values()), detail)
        yield measured(f"{measure}: worst", ratios[worst], worst)


def strength(bench: Bench) -> Iterator[Row]:
    """A side's gain in scaled rank over an even match, with every deal played from every side."""
    for measure, player, rival, names, games in (
        ("`seen` against `none`", "mc:memory=seen", FORGETFUL, MEMORY_GAMES, 6000),
        ("`infer` against `none`", "mc:memory=infer", FORGETFUL, MEMORY_GAMES, 6000),
        ("`ismcts` against `mc`, 1,000 playouts a move", "ismcts", "mc:playouts=1000", GAMES, 1600),
    ):
        for name in names[: bench.size(None, 2)]:
            gain, margin = advantage(load(name), player, rival, bench.size(games, 40))
            verdict = "stronger" if gain > margin else "weaker" if gain < -margin else "no clear difference"
            if not gain and not margin:
                verdict = "the same in every deal"
            yield Row(f"{measure}: {name}", f"{gain:+.3f} ± {margin:.3f}", verdict)


def advantage(game: Game, player: str, rival: str, games: int) -> tuple[float, float]:
    """The mean gain and its 95% margin. Ties are averaged, so an even match gives 0."""
    teams = game.rules.teams
    sides = np.array([[seat not in team for seat in range(game.seats)] for team in teams], np.int16)
    deals = games // len(teams)
    numbers, seating = np.arange(deals * len(teams)), np.tile(sides, (deals, 1))
    players = [parse_player(player), parse_player(rival)]
    played = play_batch(game, players, 1, numbers, numbers // len(teams), seating, False).games
    assert not played.cause.any()
    # Rivals beaten less rivals lost to, summed as integers so that an even deal gives exactly 0.
    ahead = np.sign(played.ranks[:, None, :] - played.ranks[:, :, None]).sum(axis=2) * (seating == 0)
    by_deal = ahead.reshape(deals, -1).sum(axis=1) / (2 * game.seats * (game.seats - 1))
    return float(by_deal.mean()), float(1.96 * by_deal.std(ddof=1) / np.sqrt(deals))


def _rollouts(game: Game, spec: str) -> Side:
    players = [parse_player(spec)]
    prepare(game, players, False)

    def play(count: int) -> float:
        numbers, seating = np.arange(count), np.zeros((count, game.seats), np.int16)
        return float(play_batch(game, players, 1, numbers, numbers, seating, False).games.rollouts.sum())

    return play
