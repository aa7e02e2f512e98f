"""How the cost of a decision grows with the deck and with the players, in a generated trick-taking game."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from string import Template, ascii_uppercase

from benchmarks.bench import Bench, Row, duration, figure
from benchmarks.timing import playouts, race
from cardsim.engine import Game, load

RULES = Template("""\
;; Deal the whole deck. Follow suit if you can; the highest card of the suit led takes the trick.
(game
  (dialect 2026)
  (setup
    (create players $players)
    (create deck (game hloc STOCK) (deck (SUIT (NORTH, EAST, SOUTH, WEST)) (RANK ($ranks)))))
  (do ((shuffle (game hloc STOCK))
       (all player 'P (repeat $hand (move (top (game hloc STOCK)) (top ('P iloc HAND)))))))
  (stage player (end (== (size ((current player) iloc HAND)) 0))
    (choice ((any ((current player) iloc HAND) 'C (move 'C (top ((current player) vloc TRICK))))))
    (do ((set (game str LED) (cardatt SUIT (top ((current player) vloc TRICK))))
         (cycle current (next player))))
    (stage player (end (all player 'P (> (size ('P vloc TRICK)) 0)))
      (choice
        ((any (filter ((current player) iloc HAND) 'C (== (cardatt SUIT 'C) (game str LED))) 'C
           (move 'C (top ((current player) vloc TRICK))))
         ((== (size (filter ((current player) iloc HAND) 'C (== (cardatt SUIT 'C) (game str LED)))) 0)
          (any ((current player) iloc HAND) 'C (move 'C (top ((current player) vloc TRICK))))))))
    (do ((set (game points POWER) (((SUIT : (game str LED)) 1000) $powers))
         (cycle next (owner (max (union (all player 'P ('P vloc TRICK))) using (game points POWER))))
         (inc ((next player) sto TRICKS) 1)
         (all player 'P (move (top ('P vloc TRICK)) (top (game vloc DISCARD)))))))
  (scoring max ((current player) sto TRICKS)))
""")


def tricks(bench: Bench, cards: int, players: int) -> Game:
    ranks = ["R" + "".join(letters) for letters in islice(product(ascii_uppercase, repeat=2), cards // 4)]
    powers = " ".join(f"((RANK : {rank}) {power})" for power, rank in enumerate(ranks, start=1))
    file = bench.scratch / f"tricks-{cards}-{players}.rcy"
    file.write_text(
        RULES.substitute(players=players, hand=cards // players, ranks=", ".join(ranks), powers=powers)
    )
    return load(file)


def measure(bench: Bench) -> Iterator[Row]:
    decks, seats = bench.size([32, 64, 128, 256, 512], [32, 128]), bench.size([2, 4, 8, 16, 32], [2, 8])
    yield _row(bench, "cards, 4 players", {cards: tricks(bench, cards, 4) for cards in decks})
    yield _row(bench, "players, 64 cards", {players: tricks(bench, 64, players) for players in seats})


def _row(bench: Bench, what: str, games: dict[int, Game]) -> Row:
    costs = race(bench, *map(playouts, games.values()), turns=7)
    return Row(
        f"Cost of a decision from {min(games)} to {max(games)} {what}",
        f"{figure(costs[-1] / costs[0])}×",
        "; ".join(f"{size}: {duration(cost)}" for size, cost in zip(games, costs, strict=True)),
    )
