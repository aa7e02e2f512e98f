"""Which cards play alike, so that a seat loses nothing by not telling them apart.

There are three degrees, and a game gets the first that is proved safe. Cards are alike if the rules read
nothing that differs between them; or if they have the same face and back; or never.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from enum import IntEnum

from cardsim.analysis import Analysis, analyse
from cardsim.analysis.forks import Key
from cardsim.analysis.places import Place
from cardsim.analysis.provenance import handled_by, taken_from
from cardsim.language import tree as t

_Trait = Callable[[t.Card], Hashable]
_READ_BY_KEY = t.Attribute | t.Printed | t.Partition | t.Hint
_READ_BY_POINTS = t.Score | t.Total | t.BestCard | t.Tuples | t.Runs | t.RunAtEnd
_WITH_CARDS = (t.Type.CARD, t.Type.CARDS, t.Type.GROUPS)
_MOST_IN_A_MASK = 64  # in a larger deck, the key of a group does not say which cards it holds


class Part(IntEnum):
    """What a number in an option's key stands for."""

    PLAIN = 0  # a number, a name, a seat, a team or a pile
    PLACE = 1  # of a card or a group among those on offer
    CARD = 2
    GROUP = 3  # as a mask


@t.once_per_game
def likeness_of(rules: t.Rules) -> list[int]:
    """For each card, the number of its class. Classes are numbered in the order of their first cards."""
    facts = analyse(rules)
    looks: list[Hashable] = [*t.kinds_of(rules)]
    if follows_copies(rules) or key_parts(rules) is None or _goes_by_number(facts):
        looks = [*range(len(rules.cards))]
    elif not facts.places.every(t.Distinct) and not _hides_what_was_seen(facts):
        traits = list(_traits(rules))
        for create in facts.places.every(t.Create):
            for number in create.cards if starts_mixed(rules, create) else ():
                card = rules.cards[number]
                looks[number] = t.outline(create.pile), card.back, *(trait(card) for trait in traits)
    classes: dict[Hashable, int] = {}
    return [classes.setdefault(look, len(classes)) for look in looks]


@t.once_per_game
def follows_copies(rules: t.Rules) -> bool:
    """Whether the rules can hold on to one very card while others like it come and go."""
    facts = analyse(rules)
    if facts.slots.with_cards:
        return True
    users: dict[t.Node, list[t.Node]] = {}
    for user, operand in uses_in(rules):
        users.setdefault(operand, []).append(user)

    def reads_only_faces(user: t.Node) -> bool:
        if isinstance(user, t.CardAt):
            return all(
                isinstance(outer, t.Attribute | t.Printed | t.Score) or user in outer.facts.targets
                for outer in users[user]
                if not isinstance(outer, t.Forget)
            )
        return isinstance(user, t.Size | t.ForgetAll | t.Total)

    for node in facts.places.nodes:
        match node:
            case t.Pile(kind="mem") | t.Indexed(kind="mem") if not all(map(reads_only_faces, users[node])):
                return True
            case t.Let() | t.ForEach() | t.Fork() if node.binding.type in _WITH_CARDS:
                if any(isinstance(inner, t.Shuffle) for inner in t.walk(node.body)):
                    return True
            case t.Choice(is_secret=True) if not all(_is_own(facts, inner) for inner in t.walk(node)):
                return True  # two seats may or may not pick the very same card
    return False


@t.once_per_game
def key_parts(rules: t.Rules) -> list[list[list[Part]]] | None:
    """By choice and statement, what each pick of a key is. None unless that is the same on every path."""
    facts = analyse(rules)
    found: dict[int, set[Part]] = {}

    def visit(statement: t.Node, before: frozenset[int]) -> frozenset[int]:
        """From the counts of picks that may come before it, give those that may come after."""
        if statement not in facts.forks.forking:
            return before
        if isinstance(statement, t.Fork):
            for depth in before:
                found.setdefault(depth, set()).add(_part(facts, statement))
            deeper = frozenset(depth + 1 for depth in before if depth < rules.limits.picks)
            return before | visit(statement.body, deeper)
        after = before
        if isinstance(statement, t.Do | t.Guard | t.Let):
            is_exclusive = isinstance(statement, t.Do) and statement.is_exclusive
            for inner in t.children(statement):
                after |= visit(inner, before if is_exclusive else after)
            return after
        if not isinstance(statement, t.ForEach | t.Repeat | t.While):
            raise t.UnknownNode(statement, "what the flow is")
        while (later := visit(statement.body, after)) != after:
            after = later
        return after

    parts: list[list[list[Part]]] = []
    for choice in facts.places.every(t.Choice):
        parts.append([])
        for statement in choice.statements:
            found.clear()
            visit(statement, frozenset([0]))
            if any(len(each) > 1 for each in found.values()):
                return None
            parts[-1].append([min(found[depth]) for depth in range(len(found))])
    has_groups = any(Part.GROUP in of_statement for of_choice in parts for of_statement in of_choice)
    return None if has_groups and len(rules.cards) > _MOST_IN_A_MASK else parts


def uses_in(rules: t.Rules) -> Iterator[tuple[t.Node, t.Node]]:
    """Each node with each of its operands."""
    return ((user, operand) for user in (rules, *analyse(rules).places.nodes) for operand in t.children(user))


def shows_cards(facts: Analysis) -> bool:
    """Whether a seat can learn of a card that stays out of sight."""
    shown = [cards for telling in facts.places.every(t.Telling) for cards in telling.revealed]
    shown += [remember.card for remember in facts.places.every(t.Remember)]
    return any(place.kind != "vloc" for cards in shown for place in facts.provenance.homes(cards))


def _part(facts: Analysis, fork: t.Fork) -> Part:
    key = facts.forks.keys[fork.binding]
    if key is not Key.VALUE:
        return Part.GROUP if key is Key.CONTENT else Part.PLACE
    return Part.CARD if fork.binding.type is t.Type.CARD else Part.PLAIN


def _is_own(facts: Analysis, node: t.Node) -> bool:
    if not (isinstance(node, t.Fork) and node.binding.type in _WITH_CARDS):
        return True
    places = facts.provenance.origin_places(node.collection)
    is_private = all(place.kind == "iloc" and place.owner == "player" for place in places)
    return is_private and node.binding not in facts.forks.blind


def _goes_by_number(facts: Analysis) -> bool:
    """Whether the cards' numbers can settle which card is meant."""
    for node in facts.places.nodes:
        match node:
            case t.Fork() if node.binding not in facts.forks.blind:
                if facts.forks.keys[node.binding] is Key.POSITION:
                    return True
            case t.Distinct() if not facts.order.goes_by_place(node):
                pile = t.unfiltered(node.cards)
                if pile.type is not t.Type.PILE or not facts.places.of(pile).isdisjoint(facts.order.piles):
                    return True
            case t.Runs() if node in facts.order.groups:
                return True
        is_known = isinstance(node, _READ_BY_KEY | _READ_BY_POINTS | t.Compare | t.Distinct)
        if not is_known and any(isinstance(shown, t.Faces) for shown in node.facts.shows):
            return True
    return False


def _hides_what_was_seen(facts: Analysis) -> bool:
    """A seat could then use any mark on a card, even one that the rules ignore, to know it again."""
    homes = facts.provenance.homes
    left = {place for node in facts.places.nodes for cards in taken_from(node) for place in homes(cards)}
    for handling in (handling for node in facts.places.nodes for handling in node.facts.handlings):
        sources = frozenset().union(*map(homes, handling.handled))
        targets = sources if handling.manner == "swap" else facts.places.of(handling.onto)
        is_hidden_again = any(place.kind not in ("vloc", "mem") and place in left for place in targets)
        if is_hidden_again and any(place.kind != "hloc" for place in sources):
            return True
    return shows_cards(facts)


def starts_mixed(rules: t.Rules, create: t.Create) -> bool:
    """Whether no seat can tell the new cards apart by where they lie, if they lie out of sight."""
    facts = analyse(rules)
    places: frozenset[Place] = facts.places.of(create.pile)
    if all(place.kind == "vloc" for place in places) or places.isdisjoint(facts.order.piles):
        return True
    waiting = list(reversed(rules.blocks))
    while waiting:
        block = waiting.pop()
        if isinstance(block, t.Do):
            waiting += reversed(block.body)
        elif isinstance(block, t.Shuffle) and t.outline(block.pile) == t.outline(create.pile):
            return True
        elif any(places & facts.provenance.homes(one) for node in t.walk(block) for one in handled_by(node)):
            return False
    return False


def _traits(rules: t.Rules) -> Iterator[_Trait]:
    """All that the rules can read from a card."""
    names = analyse(rules).places.names

    def value_of(key: t.Expr, compared: t.Expr | None = None) -> _Trait:
        keys = sorted(names(key))
        if isinstance(compared, t.Name):
            return lambda card: tuple(card.attributes.get(one, "") == compared.value for one in keys)
        return lambda card: tuple(card.attributes.get(one, "") for one in keys)

    def total_of(fixed: list[tuple[int, list[_Trait]]]) -> _Trait:
        return lambda card: sum(
            points for points, tests in fixed if all(one(card) == (True,) for one in tests)
        )

    for user, node in uses_in(rules):
        if isinstance(node, t.Attribute) and isinstance(user, t.Compare):
            yield value_of(node.key, user.right if node is user.left else user.left)
        elif isinstance(node, _READ_BY_KEY):
            yield value_of(node.key)
        elif isinstance(node, t.SetMap):
            fixed = []
            for entry in node.entries:
                tests = [value_of(test.key, test.value) for test in entry.tests]
                is_literal = all(isinstance(part, t.Name) for one in entry.tests for part in t.children(one))
                if is_literal and isinstance(entry.points, t.Number):
                    fixed.append((entry.points.value, tests))
                else:
                    yield from tests
            yield total_of(fixed)
