"""The standard library: every rule on a worked example, and poker against an evaluator of our own."""

import random
import re
from collections import Counter
from itertools import combinations

import pytest
from docs.pages import page
from games.onlooker import ACE_HIGH, SUIT_NAMED, SUITS, high, suit
from support.games import game_of

from benchmarks.library import FOLDER, WRITTEN_OUT
from cardsim import load
from cardsim.language.gathering import standard_library

LIBRARY = standard_library().read_text(encoding="utf-8")
RANKS = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE".split()  # noqa: SIM905
SUIT_NAMES = {sign: name for name, sign in SUIT_NAMED.items()}


def created(pile, cards):
    return " ".join(
        f"(create deck {pile} (deck (SUIT ({SUIT_NAMES[suit(card)]})) (RANK ({RANKS[high(card) - 2]}))))"
        for card in cards.split()
    )


def started(setup, play, dialect=2025, seats=3):
    """At the first decision, which is a pass after the play if that has none of its own."""
    game = game_of(
        f"""(game (dialect {dialect}) (use standard) (setup (create players {seats}) {setup})
        {play} (choice ((turn pass))) (scoring max (total (me))))"""
    )
    return game.new_state(1)


def dealt(hands, play, **options):
    setup = [created(f"(hand ({seat} player))", cards) for seat, cards in enumerate(hands)]
    return started(" ".join(setup), play, **options)


def cards(state, name, seat=None):
    return {str(card) for card in state.view(seat or 0).pile(name, seat).cards}


def offered(state):
    return [str(option).split()[1] for option in state.options]


def play(state, *chosen):
    for card in chosen:
        state.apply(offered(state).index(card))


def test_every_rule_has_a_comment_and_a_row():
    names = re.findall(r"(?m)^\(define \(([a-z-]+)", LIBRARY)
    assert re.findall(r"(?m)^;; .*\.\n\(define \(([a-z-]+)", LIBRARY) == names
    assert sorted(re.findall(r"(?m)^\| `\(([a-z-]+)", page("reference/library.md"))) == sorted(names)


@pytest.mark.parametrize(
    ("pack", "ranks"),
    [
        ("standard-pack", ACE_HIGH),
        ("piquet-pack", ACE_HIGH[5:]),
        ("euchre-pack", ACE_HIGH[7:]),
        ("italian-pack", ACE_HIGH[:6] + ACE_HIGH[9:]),
    ],
)
def test_packs(pack, ranks):
    game = started(f"(create deck (stock) ({pack}))", "(rank-aces-high POWER) (inc (total (me)))").game
    assert sorted(map(str, game.cards)) == sorted(rank + sign for rank in ranks for sign in SUITS)
    assert not game.warnings


def test_orders_of_rank():
    state = started(
        "(create deck (game vloc ROW) (standard-pack)) (create deck (game vloc ROW) (joker))",
        "(rank-aces-high HIGH) (rank-aces-low LOW) (rank-ace-ten SKAT) (count-pips PIPS)",
    )
    shown = [*state.game.cards[:13], state.game.cards[-1]]  # 2 to ace, and the joker
    assert dict(shown[-1].attributes) == {"RANK": "JOKER"}
    expected = {
        "HIGH": [10, 11, 12, 13, 14],
        "LOW": [10, 11, 12, 13, 1],
        "SKAT": [13, 10, 11, 12, 14],
        "PIPS": [10, 10, 10, 10, 1],
    }
    for name, from_the_ten in expected.items():
        points = state.view(0).points(name)
        assert [points.get(card, 0) for card in shown] == [*range(2, 10), *from_the_ten, 0]


@pytest.mark.parametrize("dialect", [2025, 2026])
def test_seats_are_counted_round_the_table_in_any_dialect(dialect):
    steps = [-7, -1, 0, 1, 2, 5]
    marks = [f"(set ((seats-after (next player) {step}) sto AT_{n}) 1)" for n, step in enumerate(steps)]
    view = started("(create deck (stock) (joker))", " ".join(marks), dialect).view(0)
    assert [view.stored(f"AT_{n}", (1 + step) % 3) for n, step in enumerate(steps)] == [1] * len(steps)


def test_the_library_needs_no_stated_dialect():
    rules = """(game (use standard) (setup (create players 2) (create deck (stock) (euchre-pack)))
      (deal-hands 1) (pass-hands 1) (choice ((inc (total (me))))) (scoring max (total (me))))"""
    assert not game_of(rules).warnings


def test_reading_cards():
    values = {
        "(size (having (my-hand) SUIT HEARTS))": 2,
        "(if (has (my-hand) RANK ACE) 1 0)": 1,
        "(if (has (hand (1 player)) RANK ACE) 1 0)": 0,
        "(if (is-empty (hand (2 player))) 1 0)": 1,
        "(if (is-empty (my-hand)) 1 0)": 0,
        "(if (and (== (suit (top (my-hand))) SPADES) (== (rank (top (my-hand))) ACE)) 1 0)": 1,
        "(if (== (name (top (stock))) WOLF) (sum-of TEETH (stock)) 0)": 46,
    }
    setup = created("(hand (0 player))", "2♥ 3♥ A♠") + created("(hand (1 player))", "K♣")
    setup += "(create deck (stock) (deck (NAME (WOLF)) (TEETH (4, 42))))"
    view = started(setup, " ".join(f"(set (game sto V{n}) {one})" for n, one in enumerate(values))).view(0)
    assert [view.stored(f"V{n}") for n in range(len(values))] == list(values.values())


def test_dealing_takes_from_the_top_and_skips_a_player_who_is_out():
    state = started(
        created("(stock)", "2♣ 3♣ 4♣ 5♣ 6♣ 7♣ 8♣"),
        """(deal 2 (stock) (game vloc ROW)) (eliminate (1 player)) (deal-hands 2)
        (move-all (stock) (game vloc REST))""",
    )
    assert cards(state, "ROW") == {"7♣", "8♣"}
    assert [len(cards(state, "HAND", seat)) for seat in range(3)] == [2, 0, 2]
    assert len(cards(state, "REST")) == 1


def test_the_discards_are_reshuffled_only_when_the_deck_is_empty():
    game = started(
        created("(stock)", "2♣") + created("(game vloc DISCARD)", "3♣ 4♣"),
        "(repeat 4 (choice ((do ((turn pass) (deal-or-reshuffle (stock) (game vloc DISCARD) (my-hand)))))))",
    ).game
    second_cards = set()
    for seed in range(12):
        state, course = game.new_state(seed), []
        for _ in range(4):
            state.apply(0)
            course.append((cards(state, "HAND", 0), cards(state, "DISCARD")))
        assert course[0] == ({"2♣"}, {"3♣", "4♣"})
        assert course[2:] == [({"2♣", "3♣", "4♣"}, set())] * 2
        assert not course[1][1]
        second_cards |= course[1][0] - {"2♣"}
    assert second_cards == {"3♣", "4♣"}


@pytest.mark.parametrize("seats", [1, -1])
def test_hands_are_passed_unseen_by_the_others(seats):
    play = f"(deal-hands 1) (choice ((turn pass))) (pass-hands {seats})"
    state = started(created("(stock)", "2♣ 3♣ 4♣ 5♣"), play, seats=4)
    before = [cards(state, "HAND", seat) for seat in range(4)]
    state.apply(0)
    assert [cards(state, "HAND", (seat + seats) % 4) for seat in range(4)] == before
    for seat in range(4):
        worlds = [state.view(seat).sample(seed) for seed in range(12)]
        guesses = [{cards(world, "HAND", other).pop() for world in worlds} for other in range(4)]
        assert [len(guesses[(seat + steps * seats) % 4]) for steps in range(4)] == [1, 1, 2, 2]


def test_cards_are_passed_only_when_all_have_picked():
    state = dealt(["2♣ 3♣ 4♣", "2♥ 3♥ 4♥", "2♠ 3♠ 4♠"], "(pass-cards 2 -1)")
    play(state, "2♣", "3♥", "4♠")
    assert offered(state) == ["3♣", "4♣"]
    play(state, "3♣", "4♥", "2♠")
    hands = [{"4♣", "3♥", "4♥"}, {"2♥", "4♠", "2♠"}, {"3♠", "2♣", "3♣"}]
    assert [cards(state, "HAND", seat) for seat in range(3)] == hands


@pytest.mark.parametrize(
    ("winner", "seat"),
    [
        ("(trick-winner POWER)", 1),
        ("(trick-winner-with-trumps POWER SPADES)", 2),
        ("(trick-winner-with-trumps POWER DIAMONDS)", 1),
    ],
)
def test_a_trick(winner, seat):
    state = dealt(
        ["9♣ 2♥", "2♣ 10♣ A♥", "A♠ 3♥"],
        f"""(rank-aces-high POWER)
        (stage player (end (any player 'P (== ('P sto TRICKS) 2))) (play-trick) (take-trick {winner}))""",
    )
    for card, options in ("9♣", ["9♣", "2♥"]), ("10♣", ["2♣", "10♣"]), ("A♠", ["A♠", "3♥"]):
        assert offered(state) == options
        play(state, card)
    assert (state.seat, state.view(0).stored("TRICKS", seat)) == (seat, 1)
    assert cards(state, "TAKEN", seat) == {"9♣", "10♣", "A♠"}


def test_a_trick_goes_round_a_player_who_is_out():
    state = dealt(
        ["9♣", "A♣", "J♣"],
        "(rank-aces-high POWER) (eliminate (1 player)) (play-trick) (take-trick (trick-winner POWER))",
    )
    play(state, "9♣", "J♣")
    assert cards(state, "TAKEN", 2) == {"9♣", "J♣"}


@pytest.mark.parametrize(("wanted", "options"), [("HEARTS", ["2♥"]), ("SPADES", ["9♣", "2♥"])])
def test_playing_some_cards_if_able(wanted, options):
    assert offered(dealt(["9♣ 2♥"], f"(choice ((play-if-able (having (my-hand) SUIT {wanted}))))")) == options


def test_deals_go_round_until_the_target():
    state = started(
        created("(stock)", "2♣ 3♣ 4♣ 5♣ 6♣ 7♣"),
        """(stage player (end (someone-has 4))
          (gather ROW) (new-deal 2) (choice ((pick (my-hand) ((me) vloc ROW))))
          (inc (total (me)) 2) (eliminate (before (me))))""",
    )
    movers = []
    while len(state.options) == 2:
        assert [len(cards(state, "HAND", seat)) for seat in range(3)] == [2, 2, 2]
        movers.append(state.seat)
        state.apply(0)
    assert movers == [0, 1, 2, 0]
    assert [state.view(0).stored("SCORE", seat) for seat in range(3)] == [4, 2, 2]


@pytest.mark.parametrize("name", WRITTEN_OUT)
def test_a_game_plays_alike_with_the_library_and_written_out(name):
    games = [load(game, engine="interpreter") for game in (FOLDER / f"{name}.rcy", WRITTEN_OUT[name])]
    for seed in range(2):
        (one, other), rng = (game.new_state(seed) for game in games), random.Random(seed)
        while not one.is_over:
            assert (one.seat, len(one.options)) == (other.seat, len(other.options))
            pick = rng.randrange(len(one.options))
            one.apply(pick)
            other.apply(pick)
        assert one.scores == other.scores


KINDS = {
    (1, 1, 1, 1, 1): "HIGH_CARD",
    (2, 1, 1, 1): "PAIR",
    (2, 2, 1): "TWO_PAIR",
    (3, 1, 1): "THREE_OF_A_KIND",
    (3, 1, 2): "STRAIGHT",  # these shapes and the last are made up, to fall in the right places
    (3, 1, 3): "FLUSH",
    (3, 2): "FULL_HOUSE",
    (4, 1): "FOUR_OF_A_KIND",
    (5,): "STRAIGHT_FLUSH",
}


def value_of_five(hand):
    groups = sorted(((count, rank) for rank, count in Counter(map(high, hand)).items()), reverse=True)
    shape, ranks = zip(*groups, strict=True)
    ranks = (5, 4, 3, 2, 1) if ranks == (14, 5, 4, 3, 2) else ranks
    is_straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    if len(hand) == 5 and len(set(map(suit, hand))) == 1:
        return (5,) if is_straight else (3, 1, 3), ranks
    return (3, 1, 2) if is_straight else shape, ranks


def poker_values(kept, sizes, games, engine="interpreter"):
    """For hands of each size from a part of the pack: our own value, and the library's strength and kind."""
    game = game_of(
        f"""(game (dialect 2025) (use standard)
        (setup (create players 1) (create deck (stock) (standard-pack)))
        (move-all (filter (stock) 'C (not {kept})) (game hloc BOX))
        (stage player (end (== 0 1))
          (new-deal (random {sizes}))
          (set (total (me)) (poker-strength (my-hand)))
          (set (game str KIND) (poker-kind (total (me))))
          (choice ((turn pass))))
        (scoring max 0))""",
        engine,
    )
    state = game.new_state(1)
    for _ in range(games):
        hand, view = cards(state, "HAND", 0), state.view(0)
        best = max(map(value_of_five, combinations(hand, min(5, len(hand)))))
        yield best, view.stored("SCORE", 0), view.stored("KIND")
        state.apply(0)


def assert_ordered_alike(found):
    pairs = sorted({(value, strength) for value, strength, _ in found})
    assert len({value for value, _ in pairs}) == len(pairs)
    assert [strength for _, strength in pairs] == sorted({strength for _, strength in pairs})


@pytest.mark.parametrize(("engine", "games"), [("interpreter", 30), ("native", 3000)])
def test_poker_hands_are_ordered_as_by_trying_every_five(engine, games):
    parts = [
        "(== 0 0)",
        "(in (rank 'C) (ACE, TWO, THREE))",
        "(in (rank 'C) (ACE, TWO, THREE, FOUR, FIVE, SIX, KING))",
        "(and (in (suit 'C) (CLUBS, HEARTS)) (in (rank 'C) (ACE, TWO, THREE, FOUR, FIVE, SIX)))",
        "(or (== (suit 'C) CLUBS) (== (rank 'C) TEN))",
    ]
    found = [one for kept in parts for one in poker_values(kept, "5 .. 7", games, engine)]
    assert_ordered_alike(found)
    assert {(shape, kind) for (shape, _), _, kind in found} == set(KINDS.items())


@pytest.mark.parametrize("size", [2, 4])
def test_fewer_than_five_cards_compare_by_their_sets(size):
    assert_ordered_alike(list(poker_values("(in (rank 'C) (TWO, NINE, KING, ACE))", f"{size} .. {size}", 25)))
