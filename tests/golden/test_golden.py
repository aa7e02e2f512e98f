import json

import pytest

pytest.importorskip("pyspiel")
pytest.importorskip("pettingzoo")

from golden import golden
from support.thorough import IS_THOROUGH

GOLDEN = json.loads(golden.FILE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", golden.GAMES)
def test_a_seed_gives_the_same_records(name):
    assert golden.play(name) == GOLDEN[name]["play"]


@pytest.mark.parametrize("name", golden.GAMES)
def test_action_numbers_and_observations_stay(name):
    assert golden.environments(name) == GOLDEN[name]["environments"]


@pytest.mark.parametrize("name", golden.GAMES if IS_THOROUGH else ["go-fish", "kuhn-poker"])
def test_information_states_stay(name):
    assert golden.information_states(name) == GOLDEN[name]["openspiel"]
