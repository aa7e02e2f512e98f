"""Statements that stand beside a card in its table, and all that must then name the file."""

import pytest
from support.agreement import play
from support.commands import command

import cardsim
from cardsim.engine.game import ENGINES
from cardsim.errors import Cause
from cardsim.loading import read_rules

HAND = "((current player) iloc HAND)"
GAME = f"""(game
 (define (earn 'N) (inc ((current player) sto COINS) 'N))
 (define (play 'C) (move 'C (top (game vloc PLAYED))))
 (define (twice) (ask (current player)
  ((any (filter (distinct {HAND}) 'D OFFERED) 'D (do ((play 'D) (repeat 2 RUN_D)))) (turn pass))))
 (setup (create players 2) (create deck (game hloc STOCK) (table "cards.csv")))
 (do ((shuffle (game hloc STOCK))
      (all player 'P (repeat 5 (move (top (game hloc STOCK)) (top ('P iloc HAND)))))))
 (stage player (end (any player 'P (== (size ('P iloc HAND)) 0)))
  (choice ((any (distinct {HAND}) 'C (do ((play 'C) RUN_C))))))
 (scoring max ((current player) sto COINS)))"""
TABLE = """Name,Copies,Cost,Effect
Coin,3,1,(earn (value COST 'THIS))
Stone,2,,-
Bell,2,2,"(say ""Ding, dong"") ;; for all
 (earn 3)"
Gem,1,5,(earn (value COST 'THIS))
Throne Room,3,4,(twice)
Witch,0,5,(earn -1)
"""


def written(folder, table=TABLE, offered="(has-effect 'D)", outer="(effect 'C)", inner="(effect 'D)"):
    (folder / "cards.csv").write_text(table)
    rules = GAME.replace("OFFERED", offered).replace("RUN_C", outer).replace("RUN_D", inner)
    (folder / "game.rcy").write_text(rules)
    return folder / "game.rcy"


def outcomes(path, engine, **settings):
    games = play(read_rules(path, settings=settings), engine, ["random"], range(40)).games
    return games.scores.tolist(), games.decisions.tolist(), games.cause.tolist()


def by_hand(card, throne=""):
    return f"""(case (cardatt NAME {card}) (COIN (earn 1)) (BELL (earn 3)) (GEM (earn 5)) {throne})"""


def test_effects_play_as_the_same_rules_written_by_hand(tmp_path):
    found = [outcomes(written(tmp_path), engine) for engine in ENGINES]
    offered = "(and (!= (cardatt NAME 'D) STONE) (!= (cardatt NAME 'D) THRONE_ROOM))"
    path = written(tmp_path, TABLE, offered, by_hand("'C", "(THRONE_ROOM (twice))"), by_hand("'D"))
    assert found == [outcomes(path, "interpreter")] * 2
    assert set(found[0][2]) == {Cause.NONE}


def test_an_effect_that_is_too_deep_is_a_fault_that_a_greater_depth_removes(tmp_path):
    path = written(tmp_path, offered="(== 0 0)")
    native, interpreted = (outcomes(path, engine) for engine in ENGINES)
    assert native == interpreted
    game = cardsim.load(path, engine="interpreter")
    with pytest.raises(cardsim.GameStopped, match="the effect of Throne Room would run one effect too many"):
        for seed in range(20):
            state = game.new_state(seed)
            while not state.is_over:
                state.apply(len(state.options) - 1)
    deeper = written(tmp_path, offered="(== 0 0)", outer="(effect EFFECT 'C depth 4)")
    assert (set(native[2]), set(outcomes(deeper, "interpreter")[2])) == ({0, Cause.OUT_OF_RANGE}, {0})


def test_a_setting_can_replace_an_effect(tmp_path):
    changed = outcomes(written(tmp_path), "interpreter", **{"GEM.EFFECT": "(earn 70)"})
    assert changed == outcomes(written(tmp_path, TABLE.replace("Gem,1,5", "Gem,1,70")), "interpreter")


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("(earn 3)", "(eran 3)", "5:3", "did you mean earn?"),
        (") ;; for all", ") (earn 'C)", "4:38", "sees only the constants and 'THIS"),
        ("(earn 3)", "(earn 3", "4:11", "1 ) too few"),
        ("(earn -1)", "Lose a coin", "8:11", "statements in parentheses"),
        ("(earn -1)", "(earn A)", "8:17", "a name"),
    ],
)
def test_a_mistake_is_shown_in_its_cell_with_the_row_and_the_use(tmp_path, old, new, place, words):
    with pytest.raises(cardsim.RulesError) as caught:
        read_rules(written(tmp_path, TABLE.replace(old, new)))
    [error] = [one for one in caught.value.diagnostics if one.severity == "error"]
    assert f"cards.csv:{place.partition(':')[0]}:" in str(error)
    assert words in error.message
    if error.source.path.endswith("csv"):
        assert "{}:{}".format(*error.position) == place
    assert "column D) is used here" in str(error)


def test_a_great_depth_meets_a_limit_at_once(tmp_path):
    with pytest.raises(cardsim.RulesError, match="raise the limit"):
        read_rules(written(tmp_path, outer="(effect 'C depth 1000000)"))


def test_a_copy_takes_its_table_along_and_replaces_nothing(tmp_path):
    path, copies = written(tmp_path), tmp_path / "copies"
    copies.mkdir()
    assert command("new", copies / "one", "--from", path, "--json")["further"] == [str(copies / "cards.csv")]
    command("new", copies / "two", "--from", path)
    assert read_rules(copies / "two.rcy").cards == read_rules(path).cards
    (copies / "cards.csv").write_text("mine")
    assert "that name is taken" in command("new", copies / "three", "--from", path, status=2)
    assert ((copies / "cards.csv").read_text(), (copies / "three.rcy").exists()) == ("mine", False)


def test_a_replay_names_the_table_after_it_is_gone(tmp_path):
    path = written(tmp_path, "Name,Copies,Effect\nBell,10,(inc (game sto RUNG))", outer="(turn pass)")
    path.write_text(path.read_text().replace("(scoring", "(effect (top (game vloc PLAYED))) (scoring"))
    command("simulate", path, "--games", 1, "--seed", 1, "--engine", "interpreter", "--out", tmp_path / "run")
    (tmp_path / "cards.csv").unlink()
    assert "add 1 to RUNG  [line 2 of cards.csv]" in command("replay", tmp_path / "run", "--game", 0)
    last = command("replay", tmp_path / "run", "--game", 0, "--json")["moves"][-1]
    assert ("file" in last, last["events"][0]["file"], last["events"][0]["line"]) == (False, "cards.csv", 2)


def test_coverage_counts_each_effect_at_its_row(tmp_path):
    path = written(tmp_path, "Name,Copies,Effect\nBell,10,(earn 1)\nGem,1,(earn 2)", outer="(effect 'C)")
    path.write_text(
        path.read_text().replace(
            "(shuffle (game hloc STOCK))", "(move (top (game hloc STOCK)) (top (game vloc OUT)))"
        )
    )
    found = command(
        "coverage",
        path,
        "--games",
        1,
        "--seed",
        1,
        "--engine",
        "interpreter",
        "--player",
        "random",
        "--out",
        tmp_path / "run",
        "--json",
    )
    in_table = [(site["line"], site["remark"]) for site in found["sites"] if site["file"] == "cards.csv"]
    assert in_table == [(2, None), (3, "never taken")]
