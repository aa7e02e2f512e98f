"""Both numberings reach every option. The compact one merges only what is the same move."""

from collections import defaultdict

import pytest
from support.agreement import rules_of
from support.games import game_of, game_with
from support.generator import generate
from support.spaces import decisions, reachable
from support.thorough import IS_THOROUGH, SKIPPED_GAMES

import cardsim
from cardsim.engine.prompt import Prompt
from cardsim.language import bundled_games
from cardsim.language.tree import kinds_of
from cardsim.spaces.presenter import compact_spaces, literal_spaces

GAMES = [name for name in bundled_games() if name not in SKIPPED_GAMES]
PLAY, HIDE = "(move 'C (top 'ROW))", "(move 'C (top 'STOCK))"
IS_TWO = "(== (cardatt RANK 'C) TWO)"
AWKWARD = [
    ("(any (subsets (union 'HAND 'ROW)) 'G (turn pass))", 15),
    ("(any (range (- (game sto N) 12) .. 120) 'N (turn pass))", 133),
    ("(repeat 2 (any 'HAND 'C (turn pass)))", 4),
    ("(do ((turn pass) (any 'HAND 'C ((== 'C (top 'HAND)) (any (A, B) 'S (turn pass))))))", 3),
    ("(do (((> 1 2) (any (range 4 .. 5) 'N (turn pass))) ((< 1 2) (any 'HAND 'C (turn pass)))))", 2),
]


def outcome(snapshot, option):
    """All that follows from an option, with the copies of a card as one."""
    after, kinds = snapshot.take(option), kinds_of(snapshot.rules)
    state = after.game_state()
    piles = {pile: sorted(kinds[card] for card in cards) for pile, cards in state.piles.items() if cards}
    return repr((sorted(piles.items()), sorted(state.cells.items()), state.frames, state.block, after.chance))


def check(game, count):
    meanings = {}
    for state in decisions(game, count):
        snapshot = state.snapshot
        if snapshot.option_count > 40:
            continue
        literal, compact = (Prompt(snapshot, made(game.rules)) for made in (literal_spaces, compact_spaces))
        assert sorted(reachable(literal)) == sorted(set(map(snapshot.keys.index, snapshot.keys)))
        merged = defaultdict(list)
        for option, key in enumerate(snapshot.keys):
            merged[compact.spelling(option)].append(option)
            meaning = snapshot.game_state().block, key[0], len(key)
            assert meanings.setdefault(literal.spelling(option), meaning) == meaning
        assert sorted(reachable(compact)) == [options[0] for options in merged.values()]
        for options in merged.values():
            if len(options) > 1 and not game.rules.warnings and "together" not in game.rules.source.text:
                assert len({outcome(snapshot, option) for option in options}) == 1


@pytest.mark.parametrize("name", GAMES)
def test_bundled_games(name):
    check(cardsim.load(name, engine="interpreter"), 100 if IS_THOROUGH else 12)


def test_generated_games():
    for seed in range(150 if IS_THOROUGH else 15):
        check(cardsim.Game(rules_of(generate(seed)), engine="interpreter"), 8)


@pytest.mark.parametrize(("option", "count"), AWKWARD)
def test_awkward_choices(option, count):
    snapshot = game_with(option).new_state(1).snapshot
    assert len(set(reachable(Prompt(snapshot, literal_spaces(snapshot.rules))))) == count


@pytest.mark.parametrize("name", ["hearts", "whist", "german-whist"])
def test_a_game_of_tricks_has_one_action_for_each_card(name):
    game = cardsim.load(name, engine="interpreter")
    assert game.action_names == tuple(card.name for card in game.cards)
    view = game.new_state(1).view(game.new_state(1).seat)
    assert view.actions == [(option.cards[0].number,) for option in view.options]


@pytest.mark.parametrize(
    ("options", "blocks"),
    [
        (f"(any 'HAND 'C {PLAY}) (any 'HAND 'C {HIDE})", 2),
        (f"(any 'HAND 'C {PLAY}) ((> (game sto N) 0) (any 'HAND 'C {PLAY}))", 1),  # the same move
        (f"(any 'HAND 'C {PLAY}) (any 'ROW 'C {HIDE})", 1),  # a card lies in one pile
        (f"(any 'HAND 'C ({IS_TWO} {PLAY})) (any (filter 'HAND 'C (not {IS_TWO})) 'C {HIDE})", 1),
        (f"(any 'HAND 'C ({IS_TWO} {PLAY})) (any 'HAND 'C ((!= (cardatt RANK 'C) KING) {HIDE}))", 2),
        (f"((< (game sto N) 2) (any 'HAND 'C {PLAY})) ((> (game sto N) 1) (any 'HAND 'C {HIDE}))", 1),
        (f"((< (game sto N) 3) (any 'HAND 'C {PLAY})) ((> (game sto N) 1) (any 'HAND 'C {HIDE}))", 2),
        (f"(any 'HAND 'C {PLAY}) ((== 0 1) (any 'HAND 'C {HIDE}))", 1),
    ],
)
def test_statements_share_the_cards_only_where_that_loses_no_move(options, blocks):
    assert len(game_with(options).action_names) == 8 * blocks


def test_copies_share_an_action_unless_their_places_matter():
    text = """(game (setup (create players 1) (repeat 9 (create deck (game vloc ROW) (deck (RANK (A, B))))))
        (repeat 4 (choice ((any {} 'C (move 'C (top (game vloc KEPT))))))) (scoring max {}))"""
    by_top = "(score (top (game vloc ROW)) using (game points NONE))"
    assert game_of(text.format("(game vloc ROW)", 0)).action_names == ("A", "B")
    assert len(game_of(text.format("(game vloc ROW)", by_top)).action_names) == 18
    distinct = game_of(text.format("(distinct (game vloc ROW))", 0))
    assert [name[-1] for name in literal_spaces(distinct.rules).actions.names] == ["A", "B"]


def test_copies_that_a_test_tells_apart_keep_their_own_actions():
    text = """(game (setup (create players 2) (create deck ((0 player) vloc OWN) (deck (RANK (A))))
                                             (create deck ((1 player) vloc OWN) (deck (RANK (A)))))
        (choice ((any (distinct ((0 player) vloc OWN)) 'C ((== (owner 'C) (0 player)) (inc (game sto N) 1)))
                 (any (distinct ((1 player) vloc OWN)) 'C ((!= (owner 'C) (0 player)) (inc (game sto N) 9)))))
        (scoring max (game sto N)))"""
    assert game_of(text).new_state(1).view(0).actions == [(0,), (1,)]


def test_seats_are_counted_from_the_mover():
    game = game_of(
        """(game (setup (create players 3) (create deck (game vloc ROW) (deck (RANK (A)))))
        (stage player (end (== (game sto N) 3))
          (choice ((label TIP (any (other player) 'P (do ((inc ('P sto TIPS)) (inc (game sto N)))))))))
        (scoring max ((current player) sto TIPS)))"""
    )
    assert game.action_names == ("TIP: seat +0", "TIP: seat +1", "TIP: seat +2")
    state = game.new_state(1)
    for action in 1, 2, 1:
        state.apply(state.view(state.seat).take(action))
    assert state.scores == [2, 1, 0]


def test_a_view_takes_an_option_step_by_step():
    state = game_with("(any (subsets 'HAND) 'G (turn pass))").new_state(1)
    view, names = state.view(0), state.game.action_names
    begun = view.take(view.mask.argmax())
    assert [names[action][-6:] for action in begun.mask.nonzero()[0]] == ["has 2♠", "has 3♠"]
    assert begun.observation[state.game.observation_layout["begun"]].sum() == 0.5
    assert begun.take(begun.mask.nonzero()[0][1]) == view.options[1]
    assert not state.view(1).mask.any() and state.view(1).actions == []
    for wrong in -1, 1, 10**30, "0", 0.5, None, [0]:
        with pytest.raises(cardsim.UsageError, match="is not legal here"):
            view.take(wrong)
    with pytest.raises(cardsim.UsageError, match="not to move"):
        state.view(1).take(0)
