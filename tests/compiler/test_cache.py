import pytest

import cardsim
from cardsim.cache import cached
from cardsim.compiler import modules


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDSIM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiled(monkeypatch):
    """The names of the modules that have been compiled rather than loaded."""
    names, real = [], modules.module_text
    monkeypatch.setattr(
        modules, "module_text", lambda name, *a, **k: names.append(name) or real(name, *a, **k)
    )
    return names


def mean_scores(**options):
    game = cardsim.load("kuhn-poker", **options)
    return cardsim.simulate(game, games=200, seed=1, workers=1).games["score_0"].mean()


def test_a_game_is_compiled_once(folder, compiled):
    first = mean_scores()
    assert compiled
    compiled.clear()
    assert mean_scores() == first
    assert not compiled


def test_other_limits_and_processors_get_their_own_code(folder, compiled, monkeypatch):
    first = mean_scores()
    compiled.clear()
    mean_scores(limits={"decisions": 99})
    assert compiled
    compiled.clear()
    monkeypatch.setenv("CARDSIM_PORTABLE", "1")
    assert mean_scores() == first
    assert compiled


def test_settings_are_part_of_the_key(folder):
    def decisions(seats):
        return cardsim.simulate("agram", seats=seats, games=5, seed=1, workers=1).games["decisions"].max()

    assert (decisions(3), decisions(4)) == (18, 24)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:40] + b"?" + data[41:]]
)
def test_a_damaged_file_is_made_again(folder, damage):
    cached("game", lambda: b"the first machine code")
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert cached("game", lambda: b"made again") == b"made again"
    assert cached("game", lambda: b"and again") == b"made again"


def test_one_games_file_is_no_good_for_another(folder):
    cached("one", lambda: b"one")
    (first,) = folder.iterdir()
    cached("other", lambda: b"other")
    (second,) = set(folder.iterdir()) - {first}
    second.write_bytes(first.read_bytes())
    assert cached("other", lambda: b"other") == b"other"


def test_an_unwritable_cache_only_costs_time(folder):
    folder.write_text("a file where the folder should be")
    assert cached("game", lambda: b"code") == b"code"
