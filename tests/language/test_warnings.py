"""What is hardly meant is flagged, and sound games are left in peace."""

import json

import pytest
from support.trees import assert_well_typed, changed, game

from cardsim.errors import RulesError
from cardsim.loading import parse_rules, read_rules

S, TOP = "(game vloc S)", "(top (game vloc S))"


def messages(text):
    return [found.message for found in parse_rules(text).warnings if found.severity == "warning"]


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ("(shuffle (game iloc S))", "did you mean (game vloc S) (line 2)?"),
        ("(shuffle ((current player) vloc S))", "another owner"),
        ("(set (game str X) A) (inc (game sto Y) (game sto X))", "did you mean (game str X)"),
        (f"(put points 'WORTH ()) (inc (game sto X) (sum {S} using 'WROTH))", "did you mean WORTH"),
        (
            "(set (game sto BETS) (game sto BETS)) (inc (game sto BEST))",
            "never read; did you mean (game sto BETS)",
        ),
        (f"(move {TOP} (top (game vloc T))) (move (top (game vloc T)) (top (game iloc S)))", "never read"),
        (f"((== (cardatt SUIT {TOP}) BLEU) (turn pass))", "did you mean BLUE?"),
        (f"((== A (cardatt SUIT {TOP})) (turn pass))", "a value of RANK"),
        (f"((== (cardatt RANK {TOP}) (cardatt SUIT {TOP})) (turn pass))", "no card has that as its RANK"),
        (f"(all (RED, BLEU) 'N ((== (cardatt SUIT {TOP}) 'N) (turn pass)))", "did you mean BLUE?"),
        (f"(all (partition RNAK {S}) 'G (turn pass))", "did you mean RANK?"),
        ("(put points 'P (((RANK : A) (RANK : B) 1)))", "at once"),
        ("(set (game str X) DONE) ((== (game str X) DOEN) (turn pass))", "did you mean DONE?"),
        (f"(inc (game sto X) (% (size {S}) 0))", "divides by zero"),
        ("(inc (game sto X) (^ 9 999999999))", "outside the range"),
        (f"(cycle next (owner {TOP}))", "has no owner"),
        (
            f"(all player 'P (repeat 2 (move {TOP} (top ('P iloc H))))) (move {TOP} (top (game vloc T)))",
            "7 cards",
        ),
    ],
)
def test_lint(actions, words):
    (message,) = messages(game(actions))
    assert words in message


@pytest.mark.parametrize(
    "actions",
    [
        f"(move {TOP} (top (game iloc S)))",
        f"(swap {S} (game vloc T)) (shuffle (game vloc T))",
        "(all (X, Y) 'N (inc (game sto 'N))) (inc (game sto Z) (game sto Y))",
        f"(repeat 6 (move {TOP} (top (game vloc T))))",
        f"(repeat 9 (do ((move {TOP} (top (game vloc T))) (move (top (game vloc T)) {TOP}))))",
        f"(repeat 9 ((> (size {S}) 0) (move {TOP} (top (game vloc T)))))",
        "(set (game sto BID1) (game sto BID1)) (inc (game sto BID2))",
    ],
)
def test_sound_actions(actions):
    assert messages(game(actions)) == []


@pytest.mark.parametrize(
    ("stage", "ends"),
    [
        ("player (end (> (game sto X) 1)) (inc (game sto X))", True),
        ("player (end (> (game sto X) 1)) (inc (game sto Y))", False),
        ("player (end (> ((current player) sto Z) 1)) (turn pass)", True),
        ("team (end (> ((current player) sto Z) 1)) (turn pass)", False),
        ("player (end (> (random 3) 1)) (turn pass)", True),
        (f"player (end (== (size {S}) 0)) (choice ((any {S} 'C (move 'C (top (game vloc T))))))", True),
    ],
)
def test_stage_that_cannot_end(stage, ends):
    found = messages(game("(inc (game sto X)) (inc ((next player) sto Z))", blocks=f"(stage {stage})"))
    assert ["can never end" in message for message in found] == ([] if ends else [True])


def test_a_score_that_is_the_same_for_everyone():
    (message,) = messages(changed("max ((current player) sto SCORE)", "max (size (current team))"))
    assert "(team (current player))" in message


def test_shuffling_after_the_deal_is_noted():
    shuffle = "(shuffle (game hloc STOCK))"
    (note,) = parse_rules(changed(shuffle, "").replace("(inc ", f"{shuffle} (inc ")).warnings
    assert (note.severity, note.position.line) == ("note", 14)


PUBLIC_LINTS = {
    "2019/SaneEights.gdl": ["did you mean ACE?"],
    "2025/SaneEights4.rcy": ["did you mean ACE?"],
    "2025/Rummy2.rcy": ["did you mean DRAW "],
    "2025/Skittgube3.rcy": ["did you mean PHASEONE"],
    "2026/Blackjack1.rcy": ["(PLAYER iloc HAND)", "(PLAYER sto BID)"],
    "2025/Scopa2.rcy": ["after the end"],
    **{f"2025/StealingBundles{seats}.rcy": ["after the end"] for seats in (2, 3, 4)},
}


def test_public_files_give_sound_trees_and_only_their_known_lints(public):
    for name, expected in json.loads((public / "expected.json").read_bytes()).items():
        if name in ("2019/CrazyEights.gdl", "2019/GoFish.gdl"):
            with pytest.raises(RulesError):
                read_rules(public / name)
            continue
        rules = read_rules(public / name)
        assert_well_typed(rules)
        assert rules.seats == len(expected.get("score", rules.seats * [None])), name
        found = [lint.message for lint in rules.warnings if lint.severity == "warning"]
        known = PUBLIC_LINTS.get(name, [])
        assert len(found) == len(known), name
        assert all(words in message for words, message in zip(known, found, strict=True)), name
