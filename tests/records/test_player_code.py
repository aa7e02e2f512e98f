"""A run knows its players' code and settings."""

import importlib
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import run
from support.folders import contents
from support.paths import FERRY
from support.players import Fixed
from support.processes import finish, python

import cardsim
from cardsim.players import parse_player
from cardsim.runs.identity import Identity

pytestmark = pytest.mark.usefixtures("blank_figures")


HELPERS = """
import cardsim
BONUS = 10
def value(option):
    return BONUS + deep.extra()
def unused():
    return "unused"
from kit import deep
class Base(cardsim.Player):
    def pick(self):
        return 11
"""
MINE = '''
import dataclasses, enum, functools, logging, re, threading, time
from collections import defaultdict, namedtuple
from os import environ
from pathlib import Path
from random import choice

import numpy as np
import pandas as pd

import cardsim
import helpers
from helpers import Base

STARTED = time.time()
HERE = Path(__file__).parent
TABLE = {"a": [12], "b": {"x", "y", "z"}}
MEMO = {}
Pair = namedtuple("Pair", "low high")
Mood = enum.Enum("Mood", "CALM WILD")

@functools.lru_cache
def cached(number):
    return number + 13

def scaled(by):
    return lambda number: number * by

@dataclasses.dataclass(frozen=True, slots=True)
class Style:
    greed: float = 0.14

class Mine(Base):
    """A docstring."""
    depth = 15

    def __init__(self, k=1):
        self.k = k
        self._hidden = 16
        self.order = [17, 18]
        self.weights = np.arange(3000.0)
        self.frame = pd.DataFrame({"w": [0.19], "name": ["n"]})
        self.scale, self.bound = scaled(20), functools.partial(max, 21)
        self.notes = defaultdict(list, a=[22])
        self.rest = Style(), Pair(23, 24), Mood.CALM, re.compile("a+"), np.random.default_rng(25)
        self.plumbing = threading.Lock(), logging.getLogger("mine"), self, HERE / "weights.txt"

    @property
    def limit(self):
        return 26

    def seldom(self, margin=27):
        import late
        return late.answer(), choice, environ

    def choose(self, view, rng):
        """Another."""
        MEMO[len(MEMO)] = sum(helpers.value(one) for one in view.options) + cached(1) + TABLE["a"][0]
        with open(HERE / "moves.log", "a") as log:
            log.write("moved")
        return 0  # the first
'''
FILES = {
    "mine.py": MINE,
    "helpers.py": HELPERS,
    "kit/__init__.py": "",
    "kit/deep.py": "def extra():\n    return 28\n",
    "late.py": "from kit.later import answer\nraise SystemExit('it must not be imported')\n",
    "kit/later.py": "def answer():\n    return 29\n",
    "weights.txt": "30",
}
EDITS = [
    ("return 0", "return 1", "Mine.choose"),
    ("BONUS = 10", "BONUS = 99", "BONUS"),
    ("BONUS + deep", "BONUS - deep", "value"),
    ("return 11", "return 99", "Base.pick"),
    ("[12]", "[99]", "TABLE"),
    ('"z"', '"w"', "TABLE"),
    ("+ 13", "+ 99", "cached"),
    ("0.14", "0.99", "settings"),
    ("depth = 15", "depth = 99", "Mine.depth"),
    ("= 16", "= 99", "settings"),
    ("[17, 18]", "[18, 17]", "settings"),
    ("np.arange(3000.0)", "np.arange(3000.0); self.weights[1500] = 0", "settings"),
    ("0.19", "0.99", "settings"),
    ("scaled(20)", "scaled(99)", "settings"),
    ("number * by", "number + by", "settings"),
    ("max, 21", "min, 21", "settings"),
    ("[22]", "[99]", "settings"),
    ("23, 24", "23, 99", "settings"),
    ("Mood.CALM", "Mood.WILD", "settings"),
    ("a+", "b+", "settings"),
    ("rng(25)", "rng(99)", "settings"),
    ("return 26", "return 99", "Mine.limit"),
    ("margin=27", "margin=99", "Mine.seldom"),
    ("return 28", "return 99", "extra"),
    ("return 29", "return 99", "the module kit.later"),
    ("30", "99", "the file ./weights.txt"),
]


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Writes the player's files, with one edit, and gives the player as a new process would."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("kit").mkdir()

    def forget():
        for name in "mine", "helpers", "kit", "kit.deep":
            sys.modules.pop(name, None)

    def write(old="", new=""):
        edited = {name: text.replace(old, new) for name, text in FILES.items()}
        if old == "30":
            edited = FILES | {"weights.txt": new}
        assert (edited != FILES) == bool(old)
        for name, text in edited.items():
            Path(name).write_text(text)
        forget()
        importlib.invalidate_caches()
        return importlib.import_module("mine").Mine()

    yield write
    forget()


def simulate(player, **more):
    return cardsim.simulate(FERRY, player, **{"games": 3, "seed": 1, "workers": 1, "out": "run", **more})


def test_every_edit_is_refused_by_name(written):
    simulate(written())
    before = contents(Path("run"))
    for old, new, named in EDITS:
        with pytest.raises(cardsim.UsageError, match=f"the player Mine has changed in .*{named}"):
            simulate(written(old, new))
    assert contents(Path("run")) == before


def test_what_decides_nothing_may_change(written):
    Path("moves.log").write_text("from an earlier day")
    player = written()
    simulate(player)
    assert len(simulate(player, games=4).games) == 4  # though play has filled its memo and its log
    harmless = [
        ("# the first", "# so\n\n"),
        ("A docstring", "Some words"),
        ('"""Another."""', ""),
        ('"unused"', "1"),
        ("\nimport dataclasses", "\n\n# New.\nimport dataclasses"),
    ]
    for old, new in harmless:
        assert len(simulate(written(old, new), games=4).games) == 4


def test_a_change_in_memory_is_a_change(written):
    player = written()
    simulate(player)
    sys.modules["helpers"].BONUS = 0
    with pytest.raises(cardsim.UsageError, match="BONUS"):
        simulate(player)


def test_an_unchanged_player_resumes_in_another_process_and_folder(written, tmp_path_factory):
    written()
    expected = simulate("mine:Mine", games=5, out=None).to_json()
    written()
    simulate("mine:Mine")
    moved = shutil.copytree(Path(), tmp_path_factory.mktemp("other") / "project")
    line = "-m", "cardsim", "simulate", FERRY, "--players", "mine:Mine", "--games", 5, "--workers", 1
    status, output, errors = finish(python(*line, "--out", "run", "--json", cwd=moved))
    assert status == 0, errors
    assert json.loads(output) == expected


@pytest.mark.parametrize(
    "line",
    [
        "compare --player mine:Mine",
        "sweep --player mine:Mine --vary LIMIT=4",
        "balance --player mine:Mine --vary LIMIT=4",
        "coverage --player mine:Mine",
        "tournament --players mine:Mine,random",
        "handicap --players mine:Mine,random --vary k=1..3",
        "play --players mine:Mine --terminal",
    ],
)
def test_every_study_knows_its_players(line, written, monkeypatch):
    monkeypatch.setattr("cardsim.report.files.Report.write", lambda *_: None)  # which takes seconds
    command, *options = line.split()
    options += ["--seed", 1, "--out", "run", *["--games", 3, "--workers", 1] * (command != "play")]
    for _ in range(2):
        written()
        assert run(command, FERRY, *options)[0] == 0
    before = contents(Path("run"))
    written("BONUS = 10", "BONUS = 99")
    status, _, errors = run(command, FERRY, *options)
    assert status == 2 and "has changed in BONUS" in errors
    assert contents(Path("run")) == before


def test_an_edited_measure_is_worked_out_again(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.report.files.Report.write", lambda *_: None)
    for factor in 1, 2:
        measures = {"mine": lambda run, factor=factor: factor * run.games.decisions}
        result = cardsim.compare(FERRY, games=2, seed=1, measures=measures, out=tmp_path)
        assert result.table.mine.item() == 9 * factor


def test_the_time_limit_is_a_setting(tmp_path):
    simulate(Fixed(), out=tmp_path)
    with pytest.raises(cardsim.UsageError, match="the time limit for a move"):
        simulate(Fixed(), out=tmp_path, move_timeout=5)


def test_a_player_is_not_the_built_in_one_whose_name_it_has(tmp_path):
    player = Fixed(None)
    player.name, player.choose = "random", lambda view, rng: 0
    simulate(player, out=tmp_path, keep_decisions=0)
    with pytest.raises(cardsim.UsageError, match="not the built-in one"):
        simulate("random", out=tmp_path, keep_decisions=0)
    status, _, errors = run("replay", tmp_path)
    assert status == 1 and "is not built in" in errors


def test_a_rule_of_thumb_is_known_by_its_code_and_state():
    class Above(cardsim.RuleOfThumb):
        def __init__(self, values):
            self.values = values

        def propose(self, view, rng):
            return self.values

    one, same, other = (Identity(cardsim.HabitPlayer([Above(each)])).code for each in ([0], [0], [1]))
    assert one == same != other
    assert not any(Identity(parse_player(name)).code for name in ("mc:rollouts=3", "habits:pass", "random"))


def test_what_shows_nothing_of_itself_is_never_taken_for_the_same(tmp_path):
    class Sealed:
        __slots__ = ()

        def __reduce__(self):
            raise TypeError

    first, second = Fixed(), Fixed()
    first.model, second.model = Sealed(), Sealed()
    simulate(first, out=tmp_path)
    simulate(first, out=tmp_path)
    with pytest.raises(cardsim.UsageError, match="its Sealed cannot be compared"):
        simulate(second, out=tmp_path)


ATOMS = st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from([0.0, 1.0, "", "1", "0x1", b"", b"1"])
VALUES = st.recursive(
    ATOMS | st.lists(st.integers(0, 1), max_size=2).map(np.array),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.lists(inner, max_size=2).map(tuple)
        | st.dictionaries(ATOMS, inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(VALUES, min_size=8, max_size=8))
def test_settings_have_one_digest_exactly_when_they_read_alike(values):
    pairs = {(repr(value), json.dumps(Identity(Fixed(value)).code)) for value in values}
    assert len(pairs) == len({text for text, _ in pairs}) == len({code for _, code in pairs})
