"""Programs that state their own results, in comments.

`;; expect WHAT = VALUE` holds when the first option is always taken. `;; after 2 1 expect ...` takes
those options first. WHAT is one of:

- the name of a cell or a pile, at the end of the game. Owners are separated by `|`. A card is its values
  joined by `-`. A mem pile is listed from the bottom, and any other pile in the order the cards were made;
- `scores` or `ranks`, by seat; `movers` or `options`, by decision;
- `tracked`: each tracked number, as in `ROUND=2 BLUFFS=0`;
- `stop`: the cause for which the game stops on the comment's line;
- `chances`: each score of seat 0 with its probability under random play, as in `0:1/3 5:2/3`.
"""

import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from support.agreement import first_snapshot, play
from support.enumeration import exact_results

from cardsim import Game, GameStopped, State
from cardsim.analysis import analyse
from cardsim.language import tree

SIMULATED = 20_000


class Expectation(NamedTuple):
    line: int
    choices: tuple[int, ...]
    subject: str
    value: str


def expectations(text):
    found = []
    for number, line in enumerate(text.splitlines(), start=1):
        if "expect " in line:
            choices, subject, value = re.search(r";; (?:after ([\d ]+))?expect (\w+) = (.+)", line).groups()
            found.append(
                Expectation(number, tuple(map(int, (choices or "").split())), subject, value.strip())
            )
    return found


def unmet(rules, engine):
    """The program's expectations that fail, in words."""
    stated = expectations(rules.source.text)
    assert stated, "the program expects nothing"
    results = [(one, _observe(rules, engine, one)) for one in stated]
    return [
        f"line {one.line}: expected {one.subject} = {one.value}, found {found}"
        for one, found in results
        if found != one.value
    ]


def _observe(rules, engine, expected):
    if expected.subject == "chances":
        return _chances(rules, engine, expected.value)
    state = State(Game(rules, engine=engine), first_snapshot(rules, engine, 0), [])
    choices, movers, options = iter(expected.choices), [], []
    while not state.is_over:
        movers.append(state.seat)
        options.append(len(state.options))
        with suppress(GameStopped):
            state.apply(next(choices, 0))
    if halt := state.snapshot.halt:
        return halt.cause.name + ("" if halt.position.line == expected.line else f" at {halt.position}")
    lists = {"scores": state.scores, "ranks": state.ranks, "movers": movers, "options": options, "stop": []}
    lists["tracked"] = [f"{name}={total}" for name, total in state.tracked.items()]
    if expected.subject in lists:
        return _words(lists[expected.subject])
    return " | ".join(map(_words, _stored(rules, state.snapshot.game_state(), expected.subject)))


def _stored(rules, state, name):
    """For each owner, the contents of the one cell or pile with this name."""
    facts = analyse(rules)
    cells = (facts.places.of(node) for node in tree.walk(rules) if isinstance(node, tree.Cell))
    [place] = {place for place in set(facts.piles.families).union(*cells) if place.name == name}
    for owner in range(facts.piles.owners[place.owner]):
        if place.kind in ("sto", "str"):
            value = state.cells.get((place, owner), 0 if place.kind == "sto" else "")
            yield [] if value == "" else [value]
        else:
            cards = state.piles.get(facts.piles.number(place, owner, 0), ())
            listed = cards if place.kind == "mem" else sorted(cards)
            yield ["-".join(rules.cards[card].attributes.values()) for card in listed]


def _chances(rules, engine, stated):
    """Exact for the interpreter. A simulated share that is within 4.5 standard errors counts as stated."""
    shares = Counter()
    if engine == "interpreter":
        for (scores, _), chance in exact_results(rules).items():
            shares[scores[0]] += chance
    else:
        exact = {int(score): Fraction(chance) for score, chance in re.findall(r"(\S+):(\S+)", stated)}
        scores = play(rules, engine, ["random"], range(SIMULATED)).games.scores[:, 0].tolist()
        for score, count in Counter(scores).items():
            chance = exact.get(score, 0)
            close = abs(count / SIMULATED - chance) <= 4.5 * sqrt(chance * (1 - chance) / SIMULATED)
            shares[score] = chance if close else count / SIMULATED
    return _words(f"{score}:{share}" for score, share in sorted(shares.items()))


def _words(values):
    return " ".join(map(str, values)) or "nothing"
