"""Games small enough to enumerate."""


def tricks(follow):
    """Three players with two cards each, and two cards left over. `follow` lists a follower's options."""
    return f"""
(game
 (setup (create players 3)
        (create deck (game hloc STOCK) (deck (SUIT (RED, BLUE)) (RANK (A, B, C, D)))))
 (do ((shuffle (game hloc STOCK))
      (all player 'P (repeat 2 (move (top (game hloc STOCK)) (top ('P iloc HAND)))))))
 (stage player (end (== (size ((current player) iloc HAND)) 0))
  (choice ((any {HAND} 'C (do ((move 'C (top (game vloc TRICK))) (set (game str LED) (cardatt SUIT 'C)))))))
  (do ((cycle current (next player))))
  (stage player (end (== (% (size (game vloc TRICK)) 3) 0))
   (choice ({follow}))))
 (scoring max 0))"""


HAND = "((current player) iloc HAND)"
PLAY = "(move 'C (top (game vloc TRICK)))"
FOLLOWS = "(== (cardatt SUIT 'K) (game str LED))"
SUITED = f"(filter {HAND} 'K {FOLLOWS})"
FOLLOW, DISCARD = f"(any {SUITED} 'C {PLAY})", f"(any {HAND} 'C {PLAY})"

# The same rule, as different designers would write it.
WAYS_TO_FOLLOW = {
    "size": f"{FOLLOW} ((== (size {SUITED}) 0) {DISCARD})",
    "turned round": f"{FOLLOW} ((> 1 (size {SUITED})) {DISCARD})",
    "not any": f"{FOLLOW} ((not (any {HAND} 'K {FOLLOWS})) {DISCARD})",
    "all": f"{FOLLOW} ((all {HAND} 'K (not {FOLLOWS})) {DISCARD})",
    "whole hand": f"{FOLLOW} ((== (size {HAND}) (size (filter {HAND} 'K (not {FOLLOWS})))) {DISCARD})",
    "let": f"(let {SUITED} 'F (do ((any 'F 'C {PLAY}) ((== (size 'F) 0) {DISCARD}))))",
    "let a name": f"""(let (game str LED) 'S (any {HAND} 'C
        ((or (== (cardatt SUIT 'C) 'S) (all {HAND} 'K (!= (cardatt SUIT 'K) 'S))) {PLAY})))""",
    "one filter": f"""(any (filter {HAND} 'C
        (or (== (cardatt SUIT 'C) (game str LED)) (== (size {SUITED}) 0))) 'C {PLAY})""",
}


def story(steps, *, decks="(create deck (game hloc STOCK) (deck (RANK (A, B, C, D, E))))", after=""):
    """Two players, a shuffled stock and these blocks, and then a decision at which to look.

    The blocks `after` never run; they can make the order of a pile matter.
    """
    return f"""
(game
 (setup (create players 2) {decks})
 (do ((shuffle (game hloc STOCK))))
 {steps}
 (choice ((turn pass)))
 {after}
 (scoring max 0))"""


STOCK, SHOWN, BOX, OTHER = (
    "(game hloc STOCK)",
    "(game vloc SHOWN)",
    "(game hloc BOX)",
    "((1 player) iloc HAND)",
)


def move(source, target, count=1):
    return f"(repeat {count} (move (top {source}) (top {target})))"


def show(target):
    """A card of the stock is shown on its way."""
    return move(STOCK, SHOWN) + move(SHOWN, target)


def pick(source, target):
    return f"(do ((cycle current (1 player)))) (choice ((any {source} 'C (move 'C (top {target})))))"


def reads_order(*piles):
    return "(do (" + " ".join(f"(set (game str X) (cardatt RANK (top {pile})))" for pile in piles) + "))"


FOUR = "(create deck (game hloc STOCK) (deck (RANK (A, B, C, D))))"
TWO_BACKS = """(create deck RED (game hloc STOCK) (deck (RANK (A, B))))
               (create deck BLUE (game hloc STOCK) (deck (RANK (C, D))))
               (create deck RED (game hloc STOCK) (deck (RANK (E))))"""

# In each, what seat 0 can know at the end is just what the masks can hold.
STORIES = {
    "a shown card goes under the stock": story(
        f"(do ({move(STOCK, SHOWN)} (move (top {SHOWN}) (bottom {STOCK}))))"
    ),
    "a shuffle loses the place but not the pile": story(
        f"(do ({show(BOX)} {move(STOCK, BOX, 2)} (shuffle {BOX})))", after=reads_order(BOX)
    ),
    "an unseen pick leaves a card in either place": story(
        f"(do ({show(OTHER)} {move(STOCK, OTHER, 2)})) {pick(OTHER, BOX)}"
    ),
    "a shown pick leaves the others in their pile": story(
        f"(do ({show(OTHER)} {move(STOCK, OTHER, 2)})) {pick(OTHER, SHOWN)}"
    ),
    "a pick by face hides its place": story(
        f"(do ({move(STOCK, OTHER)} {show(OTHER)} {move(STOCK, OTHER)})) {pick(OTHER, SHOWN)}",
        after=reads_order(OTHER),
    ),
    "cards are swapped face down": story(
        f"(do ({show(BOX)} {move(STOCK, BOX)} (swap (bottom {BOX}) (bottom {STOCK}))))"
    ),
    "cards are swapped within a pile": story(f"(do ({show(STOCK)} (swap (top {STOCK}) (bottom {STOCK}))))"),
    "piles are swapped": story(
        f"(do ({show(BOX)} {move(STOCK, BOX)} (swap {BOX} {STOCK})))", after=reads_order(BOX)
    ),
    "a pile is turned over": story(
        f"(do ({show(STOCK)} (repeat all (move (top {STOCK}) (top {BOX})))))", after=reads_order(BOX)
    ),
    "a packet is dealt": story(
        f"""(do ({move(STOCK, SHOWN)} (move (top {SHOWN}) (bottom {STOCK}))
                 (repeat all (move (top (top 2 {STOCK})) (top {OTHER})))))"""
    ),
    "a hand is passed whole": story(
        f"(do ({show(OTHER)} {move(STOCK, OTHER)} (repeat all (move (top {OTHER}) (top {BOX})))))"
    ),
    "a remembered card is followed": story(
        f"(do ((remember (top {STOCK}) (top (game mem NOTE))) {move(STOCK, BOX, 2)}))", after=reads_order(BOX)
    ),
    "a remembered card is lost in a shuffle": story(
        f"(do ((remember (top {STOCK}) (top (game mem NOTE))) (shuffle {STOCK}) {move(STOCK, BOX, 2)}))",
        decks=FOUR,
    ),
    "backs": story(f"(do ({show(OTHER)} {move(STOCK, OTHER, 2)})) {pick(OTHER, BOX)}", decks=TWO_BACKS),
}
