"""A game's further files: how they are found, what they mean, and what is said when they are wrong."""

import pickle
import shutil

import pytest

import cardsim
from cardsim.language import gathering
from cardsim.language.bundle import STANDARD
from cardsim.loading import read_rules
from cardsim.runs.reader import stored_game

PLAY = """(setup (create players 1) (create deck (game vloc A) (deck (RANK (X)))))
 (choice ((turn pass))) (scoring max 'N))"""


def written(folder, declarations, **files):
    """The path of a game. In the name of a further file, __ stands for a slash."""
    for name, text in {"main": f"(game {declarations}\n {PLAY}", **files}.items():
        path = folder / f"{name.replace('__', '/')}.rcy"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / "main.rcy"


def refusal(path, **options):
    with pytest.raises(cardsim.RulesError) as caught:
        read_rules(path, **options)
    return next(one for one in caught.value.diagnostics if one.severity == "error")


def test_declarations_stand_where_they_are_included_and_only_once(tmp_path):
    path = written(
        tmp_path,
        """(declare 2 'A) (include "parts/one.rcy") (include "./parts\\two.rcy") (declare (+ 'C 1) 'N)""",
        parts__one="""(include "two.rcy") (include "../empty.rcy") (declare (* 'B 5) 'C)""",
        parts__two="(declare (+ 'A 1) 'B) ;; é\r\n".encode("utf-16"),
        empty=";; nothing yet",
    )
    rules = read_rules(path)
    assert (rules.constants, rules.warnings) == ({"A": 2, "B": 3, "C": 15, "N": 16}, ())
    assert [source.path for source in rules.bundle.further] == ["parts/one.rcy", "parts/two.rcy", "empty.rcy"]
    assert read_rules(path, settings={"B": 1}).constants["N"] == 6


def test_the_library_comes_first_gives_way_and_says_nothing_of_the_dialect(tmp_path, monkeypatch):
    (tmp_path / "library").write_text("(declare (+ 1 2 3) 'SIX) (declare 1 'N)")
    monkeypatch.setattr(gathering, "standard_library", lambda: tmp_path / "library")
    rules = read_rules(written(tmp_path, "(declare 'SIX 'N) (use standard) (use standard)"))
    assert (rules.constants["N"], rules.dialect, rules.warnings) == (6, 2025, ())
    assert [source.path for source in rules.bundle.further] == [STANDARD]


def test_the_real_library_is_sound(tmp_path):
    assert read_rules(written(tmp_path, "(use standard) (declare 1 'N)")).warnings == ()


@pytest.mark.parametrize(
    ("declarations", "part", "place", "words"),
    [
        ('(include "prat.rcy")', "", "main 1:16", "did you mean part.rcy?"),
        ('(include "../part.rcy")', "", "main 1:16", "outside the game's folder"),
        ('(include "/part.rcy")', "", "main 1:16", "is a full path"),
        ('(include "C:\\part.rcy")', "", "main 1:16", "is a full path"),
        ('(include ".")', "", "main 1:16", "is a folder"),
        ('(include "")', "", "main 1:16", "needs the name of a file"),
        ("(include PART)", "", "main 1:7", 'write (include "FILE")'),
        ("(use poker)", "", "main 1:7", "write (use standard)"),
        ('(include "part.rcy")', b"PK\3\4" + bytes(range(256)), "main 1:16", "binary file"),
        ('(include "part.rcy")', '(include "main.rcy")', "part 1:10", "the game's own file"),
        ('(include "part.rcy")', '(include "part.rcy")', "part 1:1", "part.rcy includes part.rcy"),
        ('(include "part.rcy")', '\n(include "gone.rcy")', "part 2:10", "there is no file"),
        ('(include "part.rcy")', "(declare 1 'A\n(declare 1 'N)", "part 1:1", "never closed"),
        ('(include "part.rcy")', "(declare 1 'A))\n(declare 1 'N)", "part 1:15", "one too many"),
        ('(include "part.rcy")', "Scores (declare 1 'N)", "part 1:1", "is in no list"),
        ('(include "part.rcy")', "(turn pass)", "part 1:1", "holds only declare"),
        ('(include "part.rcy")', "(declare 'M 'N)", "part 1:10", "'M is not defined"),
        ('(include "part.rcy")', "(" * 500, "part 1:101", "parentheses open at once"),
    ],
)
def test_a_mistake_is_shown_in_its_file_and_at_the_include(tmp_path, declarations, part, place, words):
    path = written(tmp_path, f"{declarations} (declare 1 'N)", part=part)
    error, (name, line_and_column) = refusal(path), place.split()
    assert str(error).startswith(f"{tmp_path / name}.rcy:{line_and_column}: error: ")
    assert words in error.message
    assert [(note.source.path, note.position) for note in error.notes] == [(str(path), (1, 16))] * (
        name == "part"
    )


def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    path = written(tmp_path / "game", '(include "link.rcy")')
    (tmp_path / "other.rcy").write_text("(declare 1 'N)")
    (tmp_path / "game/link.rcy").symlink_to(tmp_path / "other.rcy")
    assert "outside the game's folder" in refusal(path).message


def test_the_limit_on_size_counts_all_the_files(tmp_path):
    path = written(
        tmp_path, '(include "a.rcy") (include "b.rcy")', a=";;" * 200, b="(declare 1 'N)" + " " * 386
    )
    total = path.stat().st_size + 800
    assert read_rules(path, limits={"file_size": total}).constants == {"N": 1}
    assert "with b.rcy written out" in refusal(path, limits={"file_size": total - 1}).message


def test_a_run_outlives_its_files_and_notices_a_change_but_not_a_move(tmp_path):
    def run(folder, games):
        return cardsim.simulate(
            tmp_path / folder / "main.rcy",
            games=games,
            seed=1,
            workers=1,
            engine="interpreter",
            out=tmp_path / "run",
        )

    game = cardsim.load(
        written(tmp_path / "here", '(include "part.rcy")', part="(declare 7 'N)"), engine="interpreter"
    )
    run("here", 1)
    shutil.move(tmp_path / "here", tmp_path / "there")
    run("there", 2)
    (tmp_path / "there/part.rcy").write_text("(declare 8 'N)")
    with pytest.raises(cardsim.CardsimError, match="the rules of main have changed"):
        run("there", 3)
    shutil.rmtree(tmp_path / "there")
    assert stored_game(cardsim.open_run(tmp_path / "run").experiments[0]).rules.constants == {"N": 7}
    assert pickle.loads(pickle.dumps(game)).rules.constants == {"N": 7}
