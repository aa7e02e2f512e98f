"""Small games at the edges of what a study must handle."""

from cardsim.engine import load

PLAY = "(choice ((any ((current player) iloc HAND) 'C (move 'C (top ((current player) vloc KEPT))))))"
DEAL_ON = "(do ((move (top ((current player) iloc HAND)) (top ((current player) vloc KEPT)))))"
EMPTY_HANDS = "(all player 'P (== (size ('P iloc HAND)) 0))"
LAST_CARD = "(score (top ((current player) vloc KEPT)) using (game points WORTH))"

RULES = """{comment}
(game
 (declare 2 'DEALT)
 (setup
  (create players {seats})
  {teams}
  (create deck (game hloc STOCK) (deck (RANK (ONE, TWO, THREE, FOUR))
                                       (SUIT (RED, BLUE, GREEN, GOLD, GREY, PINK, TEAL, PLUM)))))
 (do
  ((set (game points WORTH) (((RANK : ONE) 1) ((RANK : TWO) 2) ((RANK : THREE) 3) ((RANK : FOUR) 4)))
   (shuffle (game hloc STOCK))
   (all player 'P (repeat 'DEALT (move (top (game hloc STOCK)) (top ('P iloc HAND)))))))
 (stage player (end {end})
  {turn})
 (scoring max {scoring}))
"""

KINDS = {
    "plain": {},
    "solo": {"seats": 1},
    "crowd": {"seats": 16},
    "automatic": {"turn": DEAL_ON},
    "tied": {"scoring": "(size ((current player) iloc HAND))"},
    "partners": {
        "seats": 4,
        "teams": "(create teams (0, 2) (1, 3))",
        "turn": PLAY + f" (do ((set ((team (current player)) sto POINTS) {LAST_CARD})))",
        "scoring": "((team (current player)) sto POINTS)",
    },
    "endless": {"end": "(== 1 2)", "turn": "(choice ((turn pass)))"},
    "fragile": {"scoring": f"(// 12 (- {LAST_CARD} 1))"},
}


def odd_game(folder, kind, *, name=None, **changes):
    """Each player is dealt two cards and scores the one played last, unless `kind` says otherwise."""
    parts = {"comment": "", "seats": 2, "teams": "", "end": EMPTY_HANDS, "turn": PLAY, "scoring": LAST_CARD}
    path = folder / f"{name or kind}.rcy"
    path.write_text(RULES.format(**parts | KINDS[kind] | changes), encoding="utf-8")
    return load(path, limits={"decisions": 50})
