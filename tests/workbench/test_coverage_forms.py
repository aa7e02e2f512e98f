"""Coverage speaks of what the designer wrote, whatever named rules and staging have made of it."""

import pytest
from support.games import game_with
from support.paths import TESTS

import cardsim
from cardsim.studies.coverage.summary import summary

RAID = TESTS / "cases" / "Raid.rcy"
GAMES = 8


def covered(game, **more):
    return cardsim.coverage(game, games=GAMES, seed=1, player="random", engine="interpreter", **more)


def places(result):
    """Each site by the text that it opens, with its kind and its remark."""
    files = [source.text.split("\n") for source in result.game.rules.bundle.files]
    return [
        (site.kind, files[file][line - 1][column - 1 :][:14], site.remark)
        for site in result.sites
        for line, column, file, _ in [site.position]
        if site.pick is None
    ]


@pytest.fixture(scope="module")
def raid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raid")
    return covered(RAID, out=folder), cardsim.open_run(folder)


def test_each_written_place_is_one_site_and_nothing_else_is(raid):
    assert places(raid[0]) == [
        ("branch", "(dec ('P sto C", None),
        ("branch", "(eliminate 'P)", None),
        ("choice", "(ask 'P ((labe", None),
        ("option", "(pay 'P 'N))", None),
        ("option", "(any (hand 'P)", None),
        ("rule", "(define (jackp", "never reached"),
        ("rule", "(define (penal", "switched off"),
        ("guard", "(if (== 'HARSH", "switched off"),
        ("stage", "(stage player ", None),
        ("choice", "(choice", None),
        ("option", "(any (others-a", None),
        ("option", "(any (hand (cu", None),
        ("option", "(end stage))))", None),
        ("end", "(end stage))))", None),
        ("while", "(while (< (gam", None),
        ("branch", "(2 (inc (game ", None),
        ("branch", "(7 (jackpot)))", "never taken"),
        ("choice", "(together (act", None),
        ("option", "(any (range 1 ", None),
        ("option", "(any (hand (cu", None),
        ("value", "5 (game sto FI", "switched off"),
    ]


def test_the_copies_of_a_place_add_up(raid):
    result, run = raid
    ask, turn, together = (site.counts["decisions"] for site in result.sites if site.kind == "choice")
    (ended,) = (site.counts["reached"] for site in result.sites if site.kind == "end")
    assert ask + turn + together == run.games.decisions.sum()
    assert ask == turn - ended > 0
    assert [site.counts for site in result.sites if site.kind == "while"] == [{"rounds": 2 * 2 * GAMES}]


def test_a_setting_brings_a_rule_into_play():
    found = places(covered(RAID, settings={"HARSH": 1}))
    assert ("choice", "(ask (0 player", None) in found and ("guard", "(if (== 'HARSH", "switched on") in found
    assert ("value", "5 (game sto FI", "never taken") in found
    assert [place for kind, place, _ in found if kind == "rule"] == ["(define (jackp"]


def test_further_files_are_shown_and_the_library_is_not(tmp_path):
    (tmp_path / "cards.csv").write_text(
        'Name,Effect\nGift,(inc (game sto N))\nDud,"(say ""no"") (inc (game sto N) 2)"\n'
    )
    (tmp_path / "rules.rcy").write_text("(define (bonus) ((> (game sto N) 5) (inc (game sto N))))\n")
    (tmp_path / "game.rcy").write_text(
        """(game (use standard) (include "rules.rcy")
          (setup (create players 2) (create deck (game vloc ROW) (table "cards.csv")))
          (effect (bottom (game vloc ROW))) (bonus) (bonus)
          (deal-or-reshuffle (game vloc ROW) (game vloc USED) (game vloc DRAWN))
          (scoring max (+ (game sto N) (pid (current player)))))"""
    )
    result = covered(tmp_path / "game.rcy")
    assert sorted(places(result)) == [
        ("branch", "(inc (game sto", None),
        ("branch", '(say ""no"") (', "never taken"),
        ("guard", "((> (game sto ", "never true"),
    ]
    told = "\n".join(map(str, summary(result)))
    assert "From cards.csv" in told and "From rules.rcy" in told and "library" not in told


def test_an_if_within_an_if_among_options_is_counted_once_a_decision():
    inner = "(if (> (size 'HAND) 2) (inc (game sto A)) (inc (game sto B)))"
    result = covered(game_with(f"(if (> (size 'ROW) 2) (turn pass) {inner})"))
    taken = [site.counts["true"] for site in result.sites if site.kind == "branch"]
    assert taken == [2 * GAMES, 2 * GAMES]
