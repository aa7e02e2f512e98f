import json

import pytest

pytest.importorskip("pyspiel")
pytest.importorskip("pettingzoo")

from golden import golden

GOLDEN = json.loads(golden.FILE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", golden.GAMES)
def test_a_seed_gives_the_same_records(name):
    assert golden.play(name) == GOLDEN[name]["play"]


@pytest.mark.parametrize("name", golden.GAMES)
def test_action_numbers_and_observations_stay(name):
    assert golden.environments(name) == GOLDEN[name]["environments"]
