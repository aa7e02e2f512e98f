"""A small table on which to try a choice."""

from cardsim import Game
from cardsim.loading import parse_rules

# Seat 0 holds 2♠ 3♠ and seat 1 Q♥ K♥, with 2♥ 3♥ in ROW and Q♠ K♠ in STOCK.
TABLE = """(game (dialect 2025)
  (setup (create players 2)
         (create deck (game hloc STOCK) (deck (SUIT (SPADES)) (RANK (QUEEN, KING))))
         (create deck (game vloc ROW) (deck (SUIT (HEARTS)) (RANK (TWO, THREE))))
         (create deck ((0 player) iloc HAND) (deck (SUIT (SPADES)) (RANK (TWO, THREE))))
         (create deck ((1 player) iloc HAND) (deck (SUIT (HEARTS)) (RANK (QUEEN, KING)))))
  (do ((set (game points WORTH) (((RANK : KING) 5) ((SUIT : HEARTS) 1))) {before}))
  (choice ({options}))
  (scoring max ((current player) sto SCORE)))"""
PILES = {
    "'HAND": "((current player) iloc HAND)",
    "'THEIRS": "((next player) iloc HAND)",
    "'STOCK": "(game hloc STOCK)",
    "'ROW": "(game vloc ROW)",
    "'NOTES": "(game mem NOTES)",
    "'KING": "(== (cardatt RANK (top (game hloc STOCK))) KING)",
}


def game_with(options, before=""):
    text = TABLE.format(options=options, before=before)
    for short, pile in PILES.items():
        text = text.replace(short, pile)
    return Game(parse_rules(text), engine="interpreter")


def options_of(options, before=""):
    return game_with(options, before).new_state(1).options
