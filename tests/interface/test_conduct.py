"""What scripts rely on besides names: exit statuses, output streams, and the meaning of the main figures."""

import pickle
import re
from pathlib import Path

import pytest
from support.paths import DUEL

import cardsim


def edited(old, new):
    text = DUEL.read_text(encoding="utf-8")
    assert text.count(old) == 1
    Path("edited.rcy").write_text(text.replace(old, new), encoding="utf-8")


class First(cardsim.Player):
    def choose(self, view, rng):
        world = view.sample(rng)
        assert isinstance(world, cardsim.State)
        assert list(map(str, world.options)) == list(map(str, view.options))
        return 0


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("check duel.rcy hearts --strict", 0),
        ("check duel.rcy --seats 4", 0),
        ("check duel.rcy --seats 4 --strict", 1),
        ("simulate duel.rcy --games 2 --players mc:rollouts=100:memory=infer,ismcts:iterations=10", 0),
        ("simulate duel.rcy --games 2 --engine interpreter --seats 3 --set HAND=2", 0),
        ("simulate duel.rcy --games 2 --limit decisions=1", 1),
        ("simulate duel.rcy --games many", 2),
        ("simulate duel.rcy --players nobody", 2),
        ("simulate duel.rcy --set UNDECLARED=1", 2),
        ("simulate no-such-game", 2),
        ("compare duel.rcy --convention other", 2),
        ("shuffle", 2),
    ],
)
def test_exit_status(line, status, command):
    assert command(line, status=status).err or not status


def test_mistakes_and_faults_give_their_place(command):
    edited("(scoring max", "(scoring most")
    told = command("check edited.rcy", status=1)
    assert re.search(r"^edited.rcy:22:3: error: .*\n.*scoring most.*\n *\^", told.err, re.MULTILINE)
    told = command("simulate duel.rcy --set HAND=6 --games 2 --json", status=1)
    assert re.search(r"^duel.rcy:16:37: error: ", told.err, re.MULTILINE)
    assert (told.json["failed"], told.json["win_share"]) == (2, [None, None])


def test_simulate_draws_a_seed_and_stores_nothing(command):
    drawn = command("simulate duel.rcy --games 20 --json").json
    assert command(f"simulate duel.rcy --games 20 --seed {drawn['seed']} --json").json == drawn
    assert [path.name for path in Path().iterdir()] == ["duel.rcy"]
    assert drawn["decisions"] == {"mean": 6, "sd": 0}  # with the forced last card
    assert drawn["options"] == {"mean": 2, "sd": 0}


def test_a_shared_win_is_split(command):
    edited("(scoring max ((current player) sto WON))", "(scoring max 1)")
    assert command("simulate edited.rcy --games 3 --json").json["win_share"] == [0.5, 0.5]


def test_standings_are_best_first_and_named_as_typed(command):
    standings = cardsim.tournament([DUEL], ["random", "mc:rollouts=10", First()], games=30, seed=1).standings
    assert sorted(standings.player) == ["First", "mc:rollouts=10", "random"]
    assert standings.rating.is_monotonic_decreasing
    assert not standings.forfeits.any()


def test_a_state_is_stepped_copied_and_pickled():
    state = cardsim.load(DUEL, seats=3, settings={}).new_state(seed=1)
    copies = state.copy(), pickle.loads(pickle.dumps(state))
    for one in state, *copies:
        assert (one.seat, len(one.options)) == (0, 3)
        while not one.is_over:
            one.apply(0)
        assert (one.scores, one.ranks) == (state.scores, state.ranks)
    assert sum(state.scores) == 3
