"""Cards from a spreadsheet: how the file is read, what the rules get from it, and settings of its cells."""

import pickle
from collections import Counter

import pytest

import cardsim
from cardsim.engine.game import ENGINES
from cardsim.loading import read_rules
from cardsim.runs.reader import stored_game

TABLE = "Name,Copies,Cost,Victory points\nCopper,3,0,\nThrone Room,1,4,\nKing's Café,2,1000,-1\n"
CARDS = [
    *[{"NAME": "COPPER", "COPIES": "3", "COST": "0"}] * 3,
    {"NAME": "THRONE_ROOM", "COPIES": "1", "COST": "4"},
    *[{"NAME": "KINGS_CAFE", "COPIES": "2", "COST": "1000", "VICTORY_POINTS": "-1"}] * 2,
]
BOX, HAND = "(game vloc BOX)", "((current player) iloc HAND)"
TAKE = f"(choice ((any (distinct {BOX}) 'C (move 'C (top {HAND})))))"


def written(folder, table=TABLE, play=TAKE, score=f"(all {BOX} 'C (value COST 'C))", declarations=""):
    (folder / "cards.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    (folder / "game.rcy").write_text(
        f"""(game {declarations} (setup (create players 1) (create deck {BOX} (table "cards.csv")))
        {play} (scoring max {score}))"""
    )
    return folder / "game.rcy"


def errors(path):
    with pytest.raises(cardsim.RulesError) as caught:
        read_rules(path)
    return [one for one in caught.value.diagnostics if one.severity == "error"]


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + TABLE.replace(",", ";").replace("4", "4,0")).encode("cp1252"),
        "My cards, second try,,\n\n" + TABLE.replace("\n", ",,\n,,,,,\n"),
        TABLE.upper().replace(",", " , ").replace("3", "3.0").replace("-1", "−1"),
        TABLE.replace("1000", '"1,000.00"').replace("0,\n", "0,-\n").replace("4,\n", "+4\n"),
        TABLE + TABLE.partition("\n")[0] + "\nTotal,6,,\n",
    ],
)
def test_a_table_reads_alike_however_it_is_saved(tmp_path, table):
    rules = read_rules(written(tmp_path, table))
    assert ([card.attributes for card in rules.cards], rules.warnings) == (CARDS, ())


@pytest.mark.parametrize(
    ("table", "names", "last"),
    [
        (TABLE, ["Copper", "Throne Room", "King's Café"], CARDS[-1]),
        ("Pack\nSuit;Rank\nHearts;Queen\nclubs;2", ["Q♥", "2♣"], {"SUIT": "CLUBS", "RANK": "2"}),
        (
            "Color,Face\nRed,Skip\nRed,2\nRed,+2",
            ["Red Skip", "Red 2", "Red +2"],
            {"COLOR": "RED", "FACE": "+2"},
        ),
        ("Name,Rolls\nMaki,1\nMaki,2", ["Maki (rolls 1)", "Maki (rolls 2)"], {"NAME": "MAKI", "ROLLS": "2"}),
    ],
)
def test_cards_are_shown_as_the_table_writes_them(tmp_path, table, names, last):
    game = cardsim.load(written(tmp_path, table, score="0"), engine="interpreter")
    options = [str(option) for option in game.new_state(1).options]
    assert options == [f"take {name} from BOX to HAND" for name in names]
    assert game.cards[-1].attributes == last


@pytest.mark.parametrize(
    ("table", "place", "words"),
    [
        ("", "1:1", "no cards"),
        ("Name,Cost,cost\nA,1,2", "1:11", "row 1, column C: there is already a column COST"),
        ("Name,Cost\nA,1,2", "2:5", "row 2, column C: this cell has no heading"),
        ('Name,Cost\n"A,1\nB,2', "2:1", "never closed"),
        ('Name,Cost\n"A ""a""\nb",+1\n\n "B", "two"', "5:8", "row 4, column B: COST needs a whole number"),
        ("Name;Cost\nA;1.000", "2:3", "not '1.000'"),
        ("Name,Cost\nA,2.5", "2:3", "not '2.5'"),
        ("Name,Cost\nA,2+", "2:3", "not '2+'"),
        ("Name,Cost\nA,2147483648", "2:3", "not '2147483648'"),
        ("Name,Cost,Copies\nA,1,-2", "2:5", "row 2, column C: COPIES needs a whole number from 0 up"),
    ],
)
def test_a_mistake_names_its_cell_and_the_rule_that_led_there(tmp_path, table, place, words):
    [error] = errors(written(tmp_path, table))
    assert str(error).startswith(f"{tmp_path / 'cards.csv'}:{place}: error: ")
    assert words in error.message
    assert error.notes[0].source.path == str(tmp_path / "game.rcy")


@pytest.mark.parametrize(
    ("table", "words"),
    [("Name,Coast\nA,1", "did you mean COAST?"), ("Cost,Copies\n1,99999999999", "more than 1,000 cards")],
)
def test_mistakes_between_the_rules_and_the_table(tmp_path, table, words):
    assert words in errors(written(tmp_path, table))[0].message


def test_what_may_be_a_slip_is_warned_of(tmp_path):
    warnings = read_rules(written(tmp_path, "Name,,Cost,Copies\nA,note,1,")).warnings
    assert [one.message[:22] for one in warnings] == ["row 2, column B has no", "row 2, column D is bla"]


@pytest.mark.parametrize("engine", ENGINES)
def test_filters_by_a_column_agree_with_counting_by_hand(tmp_path, engine):
    columns = {"NEAR": [-2, 0, 3, 3, 1] * 14, "FAR": [-(2**31), 0, 2**31 - 1, 3, -1] * 14}
    table = "Near,Far\n" + "".join(
        f"{near or ''},{far}\n" for near, far in zip(*columns.values(), strict=True)
    )
    tests = {"<": int.__lt__, "<=": int.__le__, "==": int.__eq__}
    counts = " ".join(
        f"(set (game sto {column}_{at}) (size (filter {BOX} 'C ({sign} (value {column} 'C) 'N))))"
        for column in columns
        for at, sign in enumerate(tests)
    )
    play = f"(choice ((any (range -4 .. 5) 'N (do ({counts})))))"
    path = written(tmp_path, table, play, "(value FAR (top (game vloc EMPTY)))")
    game = cardsim.load(path, engine=engine)
    for option, bound in enumerate(range(-4, 6)):
        state = game.new_state(1)
        state.apply(option)
        assert state.scores == [0]
        assert {cell.name: cell.value for cell in state.view(0).storage} == {
            f"{column}_{at}": sum(test(number, bound) for number in numbers)
            for column, numbers in columns.items()
            for at, test in enumerate(tests.values())
        }


def test_which_copy_is_played_from_a_hand_tells_nothing_of_the_others(tmp_path):
    play = f"""(do ((shuffle {BOX}) (repeat 2 (move (top {BOX}) (top {HAND})))))
        (choice ((any (distinct {HAND}) 'C (move 'C (top (game vloc PLAYED))))))"""
    game = cardsim.load(written(tmp_path, "Name,Copies\nGuard,3", play, "0"), engine="interpreter")
    played = Counter(option.cards[0].number for seed in range(90) for option in game.new_state(seed).options)
    assert sum(played.values()) == 90
    assert min(played[number] for number in range(3)) > 15  # by number, one of them would never be played


def test_a_setting_reaches_a_cell_in_compiled_code_copies_and_stored_runs(tmp_path):
    path = written(tmp_path, play="(turn pass)")

    def score(game):
        return cardsim.load(game).new_state(1).scores[0]

    changed = cardsim.load(path, settings={"Throne Room.cost": "-5", "KINGS_CAFE.COPIES": 1})
    assert [score(path), score(pickle.loads(pickle.dumps(changed)))] == [2004, 995]
    cardsim.simulate(changed, games=1, seed=1, workers=1, out=tmp_path / "run")
    written(tmp_path, TABLE.replace("Copper", "Tin"), play="(turn pass)")
    [stored] = cardsim.open_run(tmp_path / "run").experiments
    assert stored.settings == {"KINGS_CAFE.COPIES": 1, "THRONE_ROOM.COST": -5}
    assert stored_game(stored).rules.cards == changed.rules.cards
    with pytest.raises(cardsim.CardsimError, match="the rules of game have changed"):
        cardsim.simulate(cardsim.load(path, settings=stored.settings), games=2, seed=1, out=tmp_path / "run")


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("COPER.COST", 1, "did you mean COPPER?"),
        ("COPPER.CSOT", 1, "did you mean COST?"),
        ("COPPER.COST", "x", "must be a whole number, as in COPPER.COST=0"),
        ("COPPER.COPIES", -1, "from 0 up"),
        ("THRONE_ROOM.COST", 1, "is two cells"),
    ],
)
def test_a_wrong_setting_is_explained(tmp_path, setting, value, words):
    with pytest.raises(cardsim.UsageError) as caught:
        read_rules(written(tmp_path, TABLE + "Throne Room,1,5,"), settings={setting: value})
    assert words in str(caught.value)
