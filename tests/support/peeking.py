"""Rearranging the cards that a seat cannot know, to see whether anything it is given changes."""

import random
from collections import Counter, defaultdict

from cardsim import Game, GameStopped, State
from cardsim.analysis import analyse
from cardsim.core.streams import Stream
from cardsim.engine import Random
from cardsim.engine.interpreted import InterpretedSnapshot
from cardsim.engine.recalled_world import recalled
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.events import Hinted, Said, Shown, Shuffled
from cardsim.interpreter.stop import Stop
from cardsim.language import tree
from cardsim.players import parse_player
from support.spying import Spied


def may_see(rules, pile, seat):
    """From the language's table of kinds, not from the engine."""
    (holder, kind, _), owner, _ = analyse(rules).piles.names[pile]
    owns = seat in {"game": (), "player": (owner,), "team": rules.teams[owner % len(rules.teams)]}[holder]
    return {"vloc": True, "mem": True, "hloc": False, "iloc": owns, "oloc": not owns}[kind]


def rearranged(state, seat, rng, chance=None, most=None):
    """The same decision, with the seat's unseen cards exchanged among places that have the same back."""
    rules, table = state.game.rules, state.snapshot.game_state().copy()
    hidden = [pile for pile in sorted(table.piles) if not may_see(rules, pile, seat)]
    stocks = defaultdict(list)
    for pile in hidden:
        for card in table.piles[pile]:
            stocks[rules.cards[card].back].append(card)
    for stock in stocks.values():
        stock.reverse()
        places = rng.sample(range(len(stock)), min(len(stock), most or len(stock)))
        for place, card in zip(sorted(places), [stock[place] for place in places], strict=True):
            stock[place] = card
    facts, becomes = analyse(rules), {}
    for pile in hidden:
        cards = [stocks[rules.cards[card].back].pop() for card in table.piles[pile]]
        becomes.update(zip(table.piles[pile], cards, strict=True))
        table.piles[pile] = tuple(
            cards if facts.piles.names[pile].place in facts.order.piles else sorted(cards)
        )
    for slot in table.slots.keys() & map(facts.slots.numbers.get, facts.slots.with_cards):
        table.slots[slot] = tuple(becomes.get(card, card) for card in table.slots[slot])
    return State(state.game, InterpretedSnapshot(rules, table, Stream(chance or state.snapshot.chance)), [])


def told(options):
    return [(one.key, str(one), one.label, one.cards, one.piles, one.places, one.values) for one in options]


def sight(view):
    return str(view), view.piles, view.storage, view.turn


def sampled(view, memory="none"):
    state = view.sample(1, memory).snapshot.game_state()
    return {pile: cards for pile, cards in state.piles.items() if cards}, state.slots, state.picks


def information_key(snapshot, seat):
    return recalled(snapshot).recall.keys[seat]


def noted_statements(state):
    """The statements of this choice at which the checker says that the options can depend on a secret."""
    rules = state.game.rules
    places = {one.position.line for one in rules.warnings if "which options there are" in one.message}
    return {
        number
        for number, statement in enumerate(
            control.current_choice(rules, state.snapshot.game_state()).statements
        )
        if any(node.position.line in places for node in tree.walk(statement))
    }


def check_decision(state, rng, counts):
    mover, noted = state.seat, noted_statements(state)
    for seat in {mover, rng.randrange(state.game.seats)}:
        twin = rearranged(state, seat, rng)
        if twin.is_over:  # an option faults in that world, so the game could not have come here
            continue
        ours, theirs = state.view(seat), twin.view(seat)
        assert sight(ours) == sight(theirs)
        keys = [[one.key for one in view.options if one.key[0] not in noted] for view in (ours, theirs)]
        assert keys[0] == keys[1], "the options depend on unseen cards, and the checker does not say so"
        if ours.options == theirs.options:
            assert told(ours.options) == told(theirs.options)
            assert sampled(ours) == sampled(theirs)
            counts["changed"] += twin.snapshot.game_state().piles != state.snapshot.game_state().piles
        else:
            counts["telling"] += 1
    luckier = rearranged(state, mover, rng, chance=rng.getrandbits(64))
    if luckier.options == state.options:
        assert told(luckier.options) == told(state.options)
    counts["blind"] += any(option.places for option in state.options)
    check_distinct(state)


def check_distinct(state):
    """Two options may read alike only if they come from one statement and pick equal things."""
    first, cards = {}, state.game.cards
    has_equal_cards = len({frozenset(card.attributes.items()) for card in cards}) < len(cards)
    for option in state.options:
        other = first.setdefault(str(option), option)
        faces = [{card.name for card in one.cards} for one in (option, other)]
        assert (option.key[0], faces[0], option.values) == (other.key[0], faces[1], other.values), option
        assert option == other or has_equal_cards, option


def heard(rules, state, told, seat):
    """What a seat gets of a show, a hint or a say, by the manual."""
    piles = sorted(one.home for one in told.cards)
    if not isinstance(told, Said) and seat not in told.audience:
        return type(told), told.audience, piles
    places = [
        (
            home,
            analyse(rules).is_ordered(home) and state.piles[home].index(card),
            rules.cards[card].back,
            card,
        )
        for card, home, _ in told.cards
    ]
    if isinstance(told, Hinted):
        answers = [
            (*place, rules.cards[card].attributes.get(told.key, "") == told.value) for *place, card in places
        ]
        return told.audience, told.key, told.value, sorted(answers)
    return (told.audience if isinstance(told, Shown) else (told.statement.text, told.values)), places


def watched(state, seat, key):
    """The changes that an option leads to, with a card's face only where the seat may see it."""
    rules, after, changes = state.game.rules, state.snapshot.game_state().copy(), []

    def put(pile, cards):
        backs = [rules.cards[card].back for card in cards]
        changes.append((pile, cards if may_see(rules, pile, seat) else backs))

    def hear(event):
        if isinstance(event, Shuffled):
            changes.append(event)
        elif isinstance(event, Shown | Hinted | Said):
            changes.append(heard(rules, after, event, seat))

    after.piles, after.cells = Spied(after.piles, put), Spied(after.cells, lambda *cell: changes.append(cell))
    interpreter = Interpreter(rules, after, Stream(state.snapshot.chance), hear)
    control.decide(interpreter, key)
    control.advance(interpreter)
    return changes, after.block


def check_memory(state, seat, rng, decisions):
    """Play two deals side by side for as long as they look alike to a seat, which must then know the same.

    Gives the number of decisions for which they did.
    """
    ours, theirs = rearranged(state, seat, rng, most=1), rearranged(state, seat, rng, most=3)
    for done in range(decisions):
        views = ours.view(seat), theirs.view(seat)
        if ours.is_over or sight(views[0]) != sight(views[1]) or views[0].options != views[1].options:
            return done
        for memory in ("seen", "infer") * (done % 3 == 1):
            assert sampled(views[0], memory) == sampled(views[1], memory), (memory, done)
        if 2 < done < 3 + state.game.seats and ours.seat == seat:
            assert views[0].encoded() == views[1].encoded(), done
        if done == 4:
            assert information_key(ours.snapshot, seat) == information_key(theirs.snapshot, seat), done
        shared = [option for option in ours.options if option in theirs.options]
        if not shared:
            return done
        option = rng.choice(shared)
        try:
            if watched(ours, seat, option.key) != watched(theirs, seat, option.key):
                return done
            ours.apply(option)
            theirs.apply(option)
        except (GameStopped, Stop):
            return done
    return decisions


def check_move(state, rng):
    """On a rearranged table, mc must reason alike and the features be equal. False if it cannot be tried."""
    twins = [rearranged(state, state.seat, rng, most=most) for most in (1, None)]
    if twins[0].options != twins[1].options:
        return False
    player = parse_player("mc:rollouts=1")
    ours, theirs = (player._decide(twin.view(state.seat), Random(1)) for twin in twins)
    assert ours == theirs
    assert twins[0].view(state.seat).encoded() == twins[1].view(state.seat).encoded()
    return True


def check_game(rules, seed, decisions, every=1):
    """Check some decisions of one game of random moves, and count what was met.

    The rules' limit on decisions should be low, since it bounds the rollouts.
    """
    rng, counts, latest = random.Random(seed), Counter(), []
    try:
        state = Game(rules, engine="interpreter").new_state(seed)
        if not state.is_over:
            counts["alike"] += check_memory(state, rng.randrange(rules.seats), rng, min(decisions, 11))
        for number in range(decisions):
            if state.is_over:
                break
            if number % every == 0 and len(state.options) < 300:
                check_decision(state, rng, counts)
            latest.append(state.copy())
            state.apply(rng.randrange(len(state.options)))
        if latest:
            counts["moves"] += check_move(latest[-3:][0], rng)
    except GameStopped:
        pass
    return counts
