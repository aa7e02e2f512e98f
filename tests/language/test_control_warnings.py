"""Warnings about the forms of control: those that help, and none for rules that are sound."""

import pytest

from cardsim.loading import parse_rules

GAME = """(game (dialect 2025)
  (define (deal 'N) (repeat 'N (move (top (game hloc STOCK)) (top ((current player) iloc HAND)))))
  (define (share 'N) (if (> 'N 0) (set (game sto N) (// 6 'N))))
  (setup (create players 3) (create deck (game hloc STOCK) (deck (RANK (A, B, C)))))
  (set (game sto M) 0) (set (game sto N) 0) {}
  (scoring max (+ (pid (current player)) (game sto M) (game sto N))))"""
WORDS = {
    "COUNT": "(inc (game sto N))",
    "OTHER": "(inc (game sto M))",
    "LOW": "(< (game sto N) 3)",
    "NEVER": "(end (== 1 0))",
    "MIX": "(shuffle (game hloc STOCK))",
    "SECRET": "(== (cardatt RANK (top (game hloc STOCK))) A)",
    "ASK": "ask (1 player)",
}


def warnings_of(rules):
    for word, form in WORDS.items():
        rules = rules.replace(word, form)
    found = parse_rules(GAME.format(rules)).warnings
    return [warning.message for warning in found if "is never used" not in warning.message]


@pytest.mark.parametrize(
    "rules",
    [
        "(stage player NEVER (choice (COUNT (end stage))))",
        "(stage player NEVER (stage player (end LOW) (choice (COUNT (end game)))))",
        "(stage player NEVER (choice ((eliminate (current player)))))",
        "(while LOW (ASK (COUNT OTHER)))",
        "(while (== 1 1) (ASK (COUNT (end game))))",
        "(stage player (end LOW) COUNT (while (== 1 1) (ASK (OTHER (end turn)))))",
        "(while (> (random 0 .. 1) 0) OTHER)",
        "(repeat 2 (ASK (OTHER)))",
        "(stage player (end LOW) (ASK (COUNT)) (cycle next (2 player)))",
        "(ASK ((stage player (end LOW) COUNT (cycle next (2 player)))))",
        "(do ((LOW (end game)) OTHER))",
        "(choice ((end game) OTHER))",
        "(share 0)",
        "(do ((LOW (ASK (MIX))) MIX (deal 3)))",
        "(choice ((do ((SECRET (ASK (OTHER))) COUNT))))",
        "(choice ((label GO (if SECRET COUNT OTHER))))",
        """(choice ((do (OTHER (case (game sto M) (0 (SECRET COUNT))
                                      (1 (any (range 0 .. (game sto N)) 'K (inc (game sto M) 'K))))))))""",
    ],
)
def test_sound_rules_get_no_warning(rules):
    assert warnings_of(rules) == []


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("(while LOW OTHER)", "this while can never end, since nothing in it changes (game sto N);"),
        ("(while LOW (ASK (OTHER)))", "this while can never end"),
        ("(stage player NEVER (choice (COUNT (end turn))))", "this stage can never end"),
        ("(stage player NEVER (stage player NEVER (choice ((end stage)))))", "this stage can never end"),
        ("(eliminate (0 player)) (stage player (end LOW) OTHER)", "nothing in it changes (game sto N);"),
        ("(ASK ((cycle next (2 player))))", "the turn is as it was once the ask is over"),
        ("(together player ((cycle next (2 player))))", "once the together is over"),
        ("(choice ((do ((end game) OTHER))))", "this never runs, since the (end game) at line 5"),
        ("(stage player (end LOW) COUNT (end stage) OTHER)", "this never runs, since the (end stage)"),
        ("MIX (let (game sto N) 'K (do ((deal 4) (inc (game sto M) 'K))))", "the deal needs 4 cards"),
        ("(do ((LOW (ASK (OTHER))) (deal 3)))", "is dealt unshuffled"),
        ("(choice ((SECRET (ASK (OTHER))) COUNT))", "which options there are can depend"),
    ],
)
def test_a_mistake_gets_one_warning(rules, words):
    (message,) = warnings_of(rules)
    assert words in message
