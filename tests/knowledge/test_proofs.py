"""What public outcomes prove, against every deal and every course of tiny games."""

import random
from unittest.mock import patch

import pytest
from knowledge.enumerated import spelt_out, surplus, tiny
from support.agreement import play, steps_differ
from support.games import game_of

from cardsim.analysis import proofs
from cardsim.knowledge.belief import Memory
from cardsim.language import tree as t
from cardsim.loading import parse_rules

HITS = "(== (cardatt NAME (top ('T iloc HAND))) 'G)"
HAS_RED = "(any 'TWO 'K (== (cardatt COLOR 'K) RED))"
IS_RED = "(== (cardatt COLOR (top 'TWO)) RED)"
GUESSES = """(say "{} guesses {}" 'T 'G)"""
MISSES = """(say "{} is not {}" 'T 'G)"""
HAND = "((current player) iloc HAND)"


def guess(body, others=""):
    return f"(choice ((any (other player) 'T (any (A, B, C) 'G {body})) {others}))"


def choice(*statements):
    return f"(choice ({' '.join(statements)}))"


# In each, the seat rules out something, and exactly as much as a perfect witness.
EXACT = {
    "a said miss": guess(f"(if {HITS} (do ((eliminate 'T) {GUESSES})) {MISSES})", "(turn pass)"),
    "a silent miss": guess(f"(do ({GUESSES} ({HITS} (eliminate 'T))))", "(eliminate (2 player))"),
    "a stored guess": guess(
        f"(do ((set (game str GUESS) 'G) (set (game sto WHO) (pid 'T)) (if {HITS} (eliminate 'T))))"
    ),
    "a bound name": guess(
        f"(let (cardatt NAME (top ('T iloc HAND))) 'N (do ({GUESSES} (if (== 'N 'G) (eliminate 'T)))))"
    ),
    "a guess in a question": "(ask (2 player) ((any (A, B) 'G (let (1 player) 'T "
    f"(do ({GUESSES} (if {HITS} (eliminate 'T))))))))",
    "a test after a question": guess(f"(do ({GUESSES} (ask 'T ((turn pass))) (if {HITS} (eliminate 'T))))"),
    "one effect of several": choice(f"""(any {HAND} 'C (do ((move 'C (top 'TABLE)) (case (cardatt COLOR 'C)
        (RED (if {IS_RED} (eliminate (2 player)))) (BLUE (eliminate (1 player)))))))"""),
    "go fish": f"""(if {HAS_RED} (show 'TWO to player) (say "Go fish"))""",
    "a rank that is asked for": choice(f"""(any {HAND} 'C (do ((show 'C to player)
        (say "Any {{}}?" (cardatt COLOR 'C))
        (let (filter 'TWO 'K (== (cardatt COLOR 'K) (cardatt COLOR 'C))) 'M
         (if (> (size 'M) 0) (repeat all (move (top 'M) (top 'TABLE))) (say "Go fish"))))))"""),
    "a said attribute": """(say "{} has {}" (2 player) (cardatt COLOR (top 'TWO)))""",
    "a said test": f"""(say "Red? {{}}" {IS_RED})""",
    "a stored attribute": """(do ((set (game str TRUMP) (cardatt COLOR (bottom 'STOCK))) (say "Trumps")))""",
    "a case": """(case (cardatt NAME (top 'TWO)) (A (say "first")) ((B, C) (say "middle")))""",
    "each player in turn": """(all player 'P ((== (cardatt COLOR (top ('P iloc HAND))) RED)
        (say "{} has red" 'P)))""",
    "an option that needs a card": choice(
        f"""({IS_RED} (say "Red"))""", f"""((not {IS_RED}) (say "Blue"))"""
    ),
}
# A proof that is used in any of these would be a peek.
SECRET = {
    "an untold guess": guess(f"""(if {HITS} (say "hit") (say "miss"))"""),
    "a bluff": choice(f"""({IS_RED} (say "Red"))""", """(say "Red")"""),
    "branches that look alike": f"""(if {IS_RED} (say "Hm") (say "Hm"))""",
    "a guess that may not be made": choice(
        f"(do (({IS_RED} (eliminate (2 player))) (turn pass)))", "(turn pass)", "(eliminate (2 player))"
    ),
    "a rival in the same block": f"""(do (({IS_RED} (say "Ha")) ((not {IS_RED}) (say "Ha"))))""",
    "rounds that look alike": """(all (other player) 'P
        (if (== (cardatt COLOR (top ('P iloc HAND))) RED) (say "red") (say "blue")))""",
    "a move that may have come before the test": f"""(do (({IS_RED} (swap (top 'TWO) (top 'STOCK)))
        ((== (cardatt NAME (top 'TWO)) C) (do (((== (cardatt NAME (top 'ONE)) D)
        (swap (top 'TWO) (top 'STOCK)))
        (say "C"))))))""",
    "two hidden cards": """(say "{}" (== (cardatt COLOR (top 'ONE)) (cardatt COLOR (top 'TWO))))""",
    "a random guess": f"""(if (or (== (random 0) 1) {IS_RED}) (say "yes") (say "no"))""",
}


@pytest.mark.parametrize("story", EXACT)
def test_a_public_outcome_proves_all_that_it_can(story):
    spare, ruled_out = surplus(tiny(EXACT[story]), Memory.INFER)
    assert spare == 0 and ruled_out > 0


@pytest.mark.parametrize("story", SECRET)
def test_what_nobody_could_follow_proves_nothing(story):
    assert surplus(tiny(SECRET[story]), Memory.INFER)[1] == 0


def test_the_default_memory_does_not_infer():
    assert surplus(tiny(EXACT["a silent miss"]), Memory.SEEN)[1] == 0


@pytest.mark.parametrize("story", ["an untold guess", "a bluff"])
def test_a_peek_would_be_caught(story):
    with (
        patch.object(proofs._Block, "_is_unique", return_value=True),
        patch.object(
            proofs._Block, "_told", lambda self, _: {t.outline(one) for one in variables(self._block)}
        ),
        pytest.raises(AssertionError, match="has not witnessed"),
    ):
        surplus(tiny(SECRET[story]), Memory.INFER)


def variables(block):
    return [node for node in t.walk(block) if isinstance(node, t.Var)]


def test_a_game_without_the_new_forms_infers_as_it_did():
    stored = f"(do ((set (game str TRUMP) (cardatt COLOR (top 'STOCK))) ({IS_RED} (shuffle 'STOCK))))"
    assert proofs.proofs_of(parse_rules(tiny(stored)))
    assert not proofs.proofs_of(parse_rules(tiny(stored).replace('(say "last")', "(turn pass)")))


def random_statement(rng, depth, names=("RED",), players=("(2 player)",)):
    def inner(**more):
        return random_statement(rng, depth - 1, **{"names": names, "players": players, **more})

    name, who, variable = rng.choice(names), rng.choice(players), f"'V{depth}"
    hand = f"({who} iloc HAND)"
    test = rng.choice(
        [
            f"(== (cardatt COLOR (top {hand})) {name})",
            f"(any {hand} 'K (== (cardatt COLOR 'K) {name}))",
            f"(== (cardatt NAME (top {hand})) A)",
            f"(== {name} (cardatt COLOR (top 'STOCK)))",
        ]
    )
    actions = [
        f'(say "{rng.choice("ab")}")',
        f'(say "{rng.choice("ab")} {{}}" {rng.choice([name, who, test])})',
        f'(say "{{}} {{}}" {name} {who})',
        f"(set (game str TOLD) {name})",
        f"(inc ({who} sto N))",
        "(turn pass)",
        f"((> (size {hand}) 0) (move (top {hand}) (top 'STOCK)))",
        "(move (top 'STOCK) (bottom 'STOCK))",
    ]
    if not depth:
        return rng.choice(actions)
    return rng.choice(
        [
            lambda: rng.choice(actions),
            lambda: f"({test} {inner()})",
            lambda: f"(if {test} {inner()} {inner()})",
            lambda: f"(do ({inner()} {inner()}))",
            lambda: f"(do ({rng.choice(actions)} {inner()}))",
            lambda: f"(any (RED, BLUE) {variable} {inner(names=(variable,))})",
            lambda: f"({rng.choice(['any', 'all'])} (other player) {variable} {inner(players=(variable,))})",
            lambda: f"(let (cardatt COLOR (top {hand})) {variable} {inner(names=(variable, name))})",
        ]
    )()


def random_story(seed):
    rng = random.Random(seed)
    statements = [random_statement(rng, 3) for _ in range(rng.randint(1, 2))]
    if rng.random() < 0.3:
        return tiny(" ".join(statements))
    return tiny(choice(f"(do ((turn pass) {statements[0]}))", *statements[1:]))


@pytest.mark.parametrize("first", [0, 20, 40, 60, 80, 720])
def test_random_stories_are_sound_and_never_peek(first):
    assert sum(surplus(random_story(seed), Memory.INFER)[1] > 0 for seed in range(first, first + 20)) >= 3


# Seat 0 has three guesses at the card of seat 1, which is one of four.
GUARD = spelt_out(f"""
(game (dialect 2025)
 (setup (create players 2) (create deck 'STOCK (deck (COLOR (RED (NAME (A, B))) (BLUE (NAME (C, D)))))))
 (do ((shuffle 'STOCK) (move (top 'STOCK) (top 'ONE))))
 (repeat 3 (ask 'ME ((any (other player) 'T (any (A, B, C, D) 'G
  (if {HITS} (do ((eliminate 'T) (end game))) {MISSES}))))))
 (if (any 'STOCK 'K (== (cardatt NAME 'K) (cardatt NAME (top 'TABLE)))) (say "Odd") (say "Over"))
 ((== (// 1 (- (score (top 'ONE) using (game points NONE)) 1)) 7) (say "Never"))
 (scoring max (if (eliminated (1 player)) (- 1 (pid (current player))) (pid (current player)))))""")


def test_a_player_who_infers_never_repeats_a_guess():
    rules = game_of(GUARD).rules
    won = [
        play(rules, "native", [f"mc:memory={memory}:rollouts=100"], range(4_000)).games.scores[:, 0].mean()
        for memory in ("infer", "seen")
    ]
    assert won == pytest.approx([3 / 4, 1 - (3 / 4) ** 3], abs=0.031)  # four errors
    assert [steps_differ(rules, game) for game in range(4)] == [None] * 4
