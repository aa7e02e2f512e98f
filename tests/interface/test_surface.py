"""All that surface.toml lists is there, and nothing becomes public without being listed."""

import ast
import inspect
import pickle
import random
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
from support.formats import unpack
from support.paths import DUEL, STALL
from typer.main import get_command

import cardsim
from cardsim.cli import application

pytestmark = pytest.mark.usefixtures("blank_figures")


SURFACE = tomllib.loads(Path(__file__).with_name("surface.toml").read_text(encoding="utf-8"))
CLUB = "game,player,score\n1,a,1\n1,b,0\n2,a,0\n2,b,1\n"
FEW = "--games 4 --seed 1 --workers 1"

# For each command, a line whose JSON has something at every place, and its exit status.
LINES = {
    "balance": (f"balance duel.rcy --vary START=0,1 {FEW}", 0),
    "cards": (f"cards {STALL} --games 30 --seed 1 --workers 1", 0),
    "check": ("check club.csv", 1),
    "compare": (f"compare duel.rcy {FEW}", 0),
    "coverage": (f"coverage duel.rcy {FEW}", 0),
    "games": ("games", 0),
    "habits": ("habits simulate", 0),
    "handicap": (f"handicap duel.rcy --vary START=0,1 {FEW}", 0),
    "new": ("new mine", 0),
    "rate": ("rate club.csv", 0),
    "replay": ("replay play", 0),
    "report": ("report coverage", 0),
    "review": ("review play", 0),
    "simulate": (f"simulate duel.rcy --limit decisions=2 {FEW}", 1),
    "solve": ("solve kuhn-poker --exploitability 0.01", 0),
    "strategies": ("strategies duel.rcy --effort 1 --games 30 --seed 1 --workers 1", 0),
    "sweep": (f"sweep duel.rcy --vary HAND=2,3 {FEW}", 0),
    "tournament": (f"tournament duel.rcy --players random,mc {FEW}", 0),
    "train": ("train duel.rcy --decisions 100 --workers 1", 0),
}


def test_the_public_names_are_exactly_those_listed():
    assert sorted(cardsim.__all__) == sorted(SURFACE["names"].split())
    public = {name: getattr(cardsim, name) for name in cardsim.__all__}
    assert {name for name in public if inspect.isfunction(public[name])} <= set(SURFACE["parameters"])
    for name in "GameStopped", "RulesError", "StorageError", "UsageError":
        assert issubclass(public[name], cardsim.CardsimError)
    assert issubclass(cardsim.UsageError, ValueError)


@pytest.mark.parametrize("name", SURFACE["parameters"])
def test_every_listed_call_still_works(name):
    listed = ast.parse(f"lambda {SURFACE['parameters'][name]}: 0", mode="eval").body.args
    signature = inspect.signature(resolve_name(f"cardsim.{name}"))
    in_order = [*listed.posonlyargs, *listed.args]
    defaults = [None] * (len(in_order) - len(listed.defaults)) + listed.defaults + listed.kw_defaults
    promised = {one.arg: default for one, default in zip(in_order + listed.kwonlyargs, defaults, strict=True)}

    assert list(signature.parameters)[: len(in_order)] == [one.arg for one in in_order]
    signature.bind_partial(*in_order)
    signature.bind(*listed.posonlyargs, **dict.fromkeys(list(promised)[len(listed.posonlyargs) :]))
    for parameter, default in promised.items():
        if default:
            assert repr(signature.parameters[parameter].default) == ast.unparse(default), parameter


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    from cardsim.adapters.pettingzoo import env

    folder = tmp_path_factory.mktemp("examples")
    (folder / "club.csv").write_text(CLUB, encoding="utf-8")
    with pytest.raises(cardsim.RulesError) as refusal:
        cardsim.load(folder / "club.csv")
    game, few, reports = cardsim.load(DUEL), {"games": 4, "seed": 1, "workers": 1}, []
    simulation = cardsim.simulate(game, "mc", out=folder / "run", progress=reports.append, **few)
    state, run = game.new_state(seed=1), cardsim.open_run(folder / "run")
    view, ended = state.view(0), state.copy()
    ended.playout()
    comparison = cardsim.compare([game], **few)
    tournament = cardsim.tournament([game], ["random", "mc"], **few)

    class Rule(cardsim.RuleOfThumb):
        thresholds = (1, 2)

        def propose(self, view, rng):
            return []

    return {
        "Card": game.cards[0],
        "Cell": view.storage[0],
        "Decisions": cardsim.Decisions(*[None] * 4),
        "Game": game,
        "Step": cardsim.vector_env(game, 1).reset(),
        "VectorEnv": cardsim.vector_env(game, 1),
        "Option": view.options[0],
        "Pile": view.piles[0],
        "Player": cardsim.HabitPlayer(["highest=RANK"]),
        "RuleOfThumb": Rule(),
        "RulesError": refusal.value,
        "RulesError.diagnostics[0]": refusal.value.diagnostics[0],
        "Run": run,
        "Run.decisions": run.decisions,
        "Run.estimates": run.estimates,
        "Run.experiments[0]": run.experiments[0],
        "Run.games": run.games,
        "RunningHandicap": cardsim.RunningHandicap(1300, 900),
        "State": ended,
        "View": view,
        "View.estimates()[0]": view.estimates(random.Random(1), 2)[0],
        "adapters.pettingzoo.env()": env(game),
        "balance()": cardsim.balance(DUEL, {"START": [0, 1]}, **few),
        "cards()": cardsim.cards(DUEL, **few | {"games": 30}),
        "compare()": comparison,
        "compare().table": comparison.table,
        "coverage()": cardsim.coverage(DUEL, **few),
        "habits()": cardsim.habits(folder / "run"),
        "handicap()": cardsim.handicap(DUEL, vary={"START": "0,1"}, **few),
        "progress": reports[-1],
        "rate()": cardsim.rate(folder / "club.csv"),
        "simulate()": simulation,
        "solve()": cardsim.solve("kuhn-poker", exploitability=0.01),
        "strategies()": cardsim.strategies(DUEL, effort=1, **few | {"games": 30}),
        "sweep()": cardsim.sweep(DUEL, {"HAND": [2, 3]}, **few),
        "tournament()": tournament,
        "tournament().standings": tournament.standings,
        "train()": cardsim.train(game, decisions=100, workers=1),
    }


def test_every_listed_attribute_and_column_is_there(examples):
    for name, listed in SURFACE["attributes"].items():
        for attribute in listed.split():
            assert hasattr(examples[name], attribute), f"{name}.{attribute}"
    for name, listed in SURFACE["columns"].items():
        assert set(listed.split()) <= set(examples[name].columns), name


def test_games_states_and_results_can_be_pickled(examples):
    for name in examples.keys() - {"RuleOfThumb", "VectorEnv", "adapters.pettingzoo.env()"}:
        copy = pickle.loads(pickle.dumps(examples[name]))
        assert type(copy) is type(examples[name])
        if name.endswith("()"):
            assert copy.to_json() == examples[name].to_json(), name


def test_the_commands_and_options_are_exactly_those_listed():
    found = {
        name: {flag for one in command.params for flag in one.opts + one.secondary_opts if flag[0] == "-"}
        for name, command in get_command(application()).commands.items()
    }
    found["play"].discard("--browser")  # the default, which comes with --no-browser
    assert found == {name: set(listed.split()) for name, listed in SURFACE["options"].items()}
    assert {name for name in found if "--json" in found[name]} == set(SURFACE["json"])


def objects_at(value, place):
    if isinstance(value, list):
        return [found for member in value for found in objects_at(member, place)]
    if value is None or not place:
        return [] if value is None else [value]
    step, _, rest = place.partition(".")
    return objects_at(list(value.values()) if step == "*" else value[step], rest)


@pytest.mark.parametrize("name", SURFACE["json"])
def test_every_listed_json_key_is_printed(name, command):
    Path("club.csv").write_text(CLUB, encoding="utf-8")
    for kind in "simulate", "play", "coverage":
        unpack(kind)
    line, status = LINES[name]
    document = command(f"{line} --json", status=status).json
    for place, listed in SURFACE["json"][name].items():
        objects = objects_at(document, place)
        assert objects, place
        for one in objects:
            assert set(listed.split()) <= set(one), place
