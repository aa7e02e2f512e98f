"""What is stored of scripted games at the table, and their layout."""

import time

import pytest
from support.folders import assert_same_records
from support.paths import FERRY, FORMATS
from support.players import Fixed
from support.table import SCRIPT, sit

import cardsim
from cardsim import load, open_run
from cardsim.errors import StorageError, UsageError
from cardsim.play.layout import Layout
from cardsim.play.notes import Note, read_notes
from cardsim.play.seating import seated


def finish(session):
    while not session.match.is_over:
        session.move(0)


def test_the_records_are_those_of_a_simulation_with_the_same_moves(tmp_path):
    session, first = sit(tmp_path, "agram", f"mc,{SCRIPT},random", seed=7), Fixed(0)
    for game in range(2):
        while not session.match.is_over:
            session.hint()  # which must disturb nobody's chance
            session.move(0)
        if not game:
            session.new_game(["mc", SCRIPT, "random", "random"])
    first.name = SCRIPT
    simulated = cardsim.simulate("agram", ["mc", first, "random"], games=2, seed=7, workers=1)
    assert_same_records(open_run(tmp_path), simulated)


def test_each_move_is_stored_at_once_and_a_game_left_stays_unfinished(tmp_path):
    session = sit(tmp_path, "agram", f"{SCRIPT},mc")
    for choice in 3, 0:
        session.move(choice, " lead low " if choice else "")
        run = open_run(tmp_path)
        assert run.decisions.choice.tolist() == [decision.choice for _, decision in session.match.moves]
        assert (run.games.cause[0], run.games.decisions[0]) == ("left", len(session.match.moves))
    session.new_game(["random", SCRIPT, "person:other script", "mc"])
    games = open_run(tmp_path).games
    assert games.cause.tolist() == ["left", "left"] and games.score_0.isna().all()
    assert games.player_0.tolist() == [SCRIPT, "random"]
    assert games.player_2.tolist() == ["mc", "person:other script"]
    assert set(open_run(tmp_path).estimates.game) == {0}
    assert read_notes(tmp_path) == {(0, 0): Note("lead low")}


def test_a_game_that_no_person_moved_in_gives_way_to_a_fresh_deal(tmp_path):
    session = sit(tmp_path, FERRY)
    session.hint()
    session.new_game(["mc", SCRIPT, "mc"])
    finish(session)
    run = open_run(tmp_path)
    assert run.games[["game", "deal", "cause"]].values.tolist() == [[0, 1, "finished"]]
    assert run.experiments[0].players == ["mc", SCRIPT, "mc"]
    assert read_notes(tmp_path) == {}


def test_a_folder_takes_more_games_of_the_same_rules_only(tmp_path):
    for opponent in "random", "mc":
        session = sit(tmp_path, FERRY, f"{SCRIPT},{opponent}")
        session.move(0, opponent)
        finish(session)
    with pytest.raises(UsageError, match="holds a different run"):
        sit(tmp_path, FERRY, settings={"LIMIT": 4})
    games = open_run(tmp_path).games
    assert games[["deal", "player_1"]].values.tolist() == [[0, "random"], [1, "mc"]]
    assert [note.text for note in read_notes(tmp_path).values()] == ["random", "mc"]


def test_play_goes_on_while_the_folder_cannot_be_written(tmp_path):
    complaints = []
    session = sit(tmp_path, "agram", complain=complaints.append)
    (tmp_path / "records").rename(tmp_path / "away")
    (tmp_path / "records").touch()
    session.move(0)
    session.move(0)
    assert not session.is_stored and len(complaints) == 1
    (tmp_path / "records").unlink()
    finish(session)
    assert session.is_stored and len(open_run(tmp_path).decisions) == 24


def test_an_opponent_that_fails_forfeits(tmp_path):
    session = sit(tmp_path, FERRY, f"{SCRIPT},support.players:Fixed:option=99")
    session.move(0)
    assert session.match.is_over and session.has_failed
    assert open_run(tmp_path).games[["cause", "faulty_seat"]].values.tolist() == [["player_illegal", 1]]


class Endless(cardsim.Player):
    def choose(self, view, rng):
        while True:
            time.sleep(0.01)


def test_an_opponent_that_never_answers_is_named_and_forfeits(tmp_path, monkeypatch, caplog):
    session = sit(tmp_path, FERRY, f"{SCRIPT},{__name__}:Endless")
    monkeypatch.setenv("CARDSIM_PATIENCE", "0.1")
    session.move(0)
    assert "Endless to move in seat 1" in caplog.text
    assert open_run(tmp_path).games[["cause", "faulty_seat"]].values.tolist() == [["player_timeout", 1]]


def test_notes_of_every_version_open(tmp_path):
    notes = read_notes(FORMATS / "notes")
    assert notes == {(0, 4): Note("scripted: keep the A♠"), (2, 0): Note("", hinted=True)}
    (tmp_path / "notes.json").write_text("[]")
    with pytest.raises(StorageError, match="damaged"):
        read_notes(tmp_path)


def test_seating():
    def names(players, seat=None, game="agram"):
        return [player.name for player in seated(load(game), players, seat)]

    assert names("mc") == ["person", "mc", "mc", "mc"]
    assert names("mc,random", 2) == ["mc", "random", "person", "random"]
    assert names("random, you, person:script") == ["random", "person", SCRIPT, SCRIPT]
    assert names("mc", game="aces-up") == ["person"]
    for players, seat in ("mc,mc,mc,mc", None), ("mc", 4), ("person,mc", 1), ("nobody", None):
        with pytest.raises(UsageError):
            names(players, seat)


def test_the_layout_follows_the_rules():
    def areas(name):
        return {area.name: area for area in Layout(load(name)).areas if area.seat in (None, 1)}

    hearts, golf = areas("hearts"), areas("golf")
    assert [hearts[name].style for name in ("HAND", "TRICK", "TAKEN")] == ["hand", "played", "pile"]
    assert golf["DOWN / UP"].spots[2] == ["seat 1's DOWN 3", "seat 1's UP 3"]
    assert (golf["DOWN / UP"].style, golf["DOWN / UP"].columns, golf["DISCARD"].stays) == ("grid", 3, True)
