"""Random well-typed games, as text. A seed always gives the same game.

Each game uses its own share of the language, from a handful of forms to all of them, because the
compiler's fast paths apply only where a game leaves the harder forms out.
"""

import itertools
import random
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from cardsim.errors import RulesError
from cardsim.loading import parse_rules
from support.lists import layout, read_lists
from support.modern_productions import MODERN
from support.productions import PRODUCTIONS

HOLE = re.compile(r"<(?:(\w)=)?(\w+)(?: (\$?\w+))?>|\$(\w)")
SUITS = ["RED", "BLUE", "GREEN", "GOLD", "GREY"]
KINDS = ["vloc", "vloc", "iloc", "hloc", "oloc"]
OPEN_ENDED = ("EACH", "PICK", "BOUND", "KEPT", "KEPT_EACH")  # their variable lives on in the form around them
STATEMENTS = ("STMT", "OPTION", "PLAY", "LOOP", "TROUBLE", "PAUSING")
REFUSALS = re.compile(
    "after a decision|after another decision|while someone decides|written out|which branch"
)
LOW_LIMITS = {"pile_index": 1, "remembered": 2, "members": 12, "picks": 2, "options": 8, "steps": 12}


class Place(NamedTuple):
    owner: str  # game, player or team
    kind: str
    name: str
    indexed: bool = False


def generate(seed):
    """A game, with the limits that it is to be played under in its first line."""
    return _modern_game(seed) if seed % 3 == 2 else Writer(seed).game()


@cache
def _modern_game(seed):
    """Not all that is well typed can be kept across a decision, so try until the checker agrees."""
    for attempt in itertools.count():
        text = Writer(f"{seed} {attempt}", is_modern=True).game()
        try:
            parse_rules(text)
        except RulesError as error:
            if all(REFUSALS.search(one.message) for one in error.diagnostics if one.severity == "error"):
                continue
        return text


class Writer:
    def __init__(self, seed, is_modern=False):
        self.is_modern, self.definitions, self.stages = is_modern, [], 0
        self.random = random.Random(seed)
        self.scope = []  # the name and type of each variable, innermost last
        self.needs = []  # tests that the nearest statement or test around must make first
        self.depth = 0  # levels of expression left
        self.nesting = 0  # levels of statement left
        self.serial = 0
        self.written = defaultdict(list)  # for each symbol, its texts without variables, and their needs
        self._choose_forms()
        self._choose_table()

    def chance(self, probability):
        return self.random.random() < probability

    def one_of(self, *choices):
        return self.random.choice(choices)

    def _choose_forms(self):
        self.richness = self.one_of(0.1, 0.25, 0.4, 0.6, 0.8, 1)
        self.carelessness = self.one_of(0, 0, 0, 0, 0, 0, 0, 0.03, 0.3)
        self.computes_names = self.chance(self.richness / 2)
        self.repetitiveness = self.one_of(0, 0.1, 0.3)
        self.reads_order = self.chance(0.5)
        self.is_reckless = self.chance(0.12)
        self.seeks_trouble = self.chance(0.15)
        shares = {
            "!": 1,
            "+": 1,
            "-": self.richness,
            "o": self.reads_order * max(self.richness, 0.5),
            "r": self.is_reckless * 0.6,
        }
        self.forms = {
            symbol: [self._favoured(form) for form in forms if self.chance(shares[form.flag])]
            for symbol, forms in self._productions().items()
        }

    def _productions(self):
        more = MODERN if self.is_modern else {}
        return {symbol: PRODUCTIONS.get(symbol, []) + more.get(symbol, []) for symbol in PRODUCTIONS | more}

    def _favoured(self, form):
        """Each game leans on a few forms, so that rare ones also meet each other."""
        return form._replace(weight=form.weight * 8) if form.flag in "-or" and self.chance(0.15) else form

    def _choose_table(self):
        self.seats = self.one_of(1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, self.random.randint(6, 15), 16)
        self.dialect = self.one_of(2019, 2025, 2026, 2026)
        order = self.random.sample(range(self.seats), self.seats)
        count = self.random.randint(1, min(self.seats, 4))
        self.teams = [order[team::count] for team in range(count)] if self.chance(0.5) else []
        shapes = [(2, 4), (3, 4), (3, 5), (4, 6), (4, 8), (4, 13), (4, 16), (5, 13), (5, 27)]
        suits, ranks = self.random.choice(shapes[3 if self.seats > 4 else 0 :])
        self.values = {"SUIT": SUITS[:suits], "RANK": [f"R{rank}" for rank in range(ranks)], "MARK": ["STAR"]}
        self.places = [
            Place("game", self.one_of("hloc", "hloc", "iloc", "vloc"), "STOCK"),
            Place("player", "iloc", "HAND"),
            Place(self.one_of("game", "player"), "vloc", "TRICK"),
            *(self._place(self.random.choice(KINDS)) for _ in range(self.random.randint(0, 3))),
        ]
        self.memories = [self._place("mem") for _ in range(self.one_of(1, 1, 2))]

    def _place(self, kind):
        owner = self.one_of("game", "game", "player", "player", "team")
        return Place(owner, kind, self.one_of("RED", "BLUE", "HAND", "WON"), self.chance(self.richness / 2))

    # Expanding the grammar

    def expand(self, symbol):
        """Now and then it repeats earlier text, since the compiler shares the work of equal expressions."""
        earlier = self.written[symbol]
        if earlier and self.chance(self.repetitiveness):
            text, needs = self.random.choice(earlier[-3:])
            self.needs += needs
            return text
        needs_before = len(self.needs)
        text = self._expand_anew(symbol)
        needs = self.needs[needs_before:]
        if len(text) < 120 and not re.search(r"'[A-Z]\d|end (stage|turn)", " ".join([text, *needs])):
            earlier.append((text, needs))
        return text

    def _expand_anew(self, symbol):
        forms = [form for form in self.forms[symbol] if self._is_possible(form, symbol)]
        [form] = self.random.choices(forms, [form.weight for form in forms])
        guarded = symbol == "BOOL" or symbol in STATEMENTS
        needs_before, scope_before, room = len(self.needs), len(self.scope), (self.depth, self.nesting)
        if symbol in STATEMENTS:
            self.depth, self.nesting = self.one_of(1, 2, 2, 3, 3, 4), self.nesting - 1
        else:
            self.depth -= form.template.startswith(("(", "<named", "<applied"))
        named = {}
        text = self.fill(form.template, named)
        self.depth, self.nesting = room
        if symbol not in OPEN_ENDED:
            del self.scope[scope_before:]
        self.needs += [self.fill(need, named) for need in form.needs if not self.chance(self.carelessness)]
        if not guarded or len(self.needs) == needs_before:
            return text
        tests = " ".join(dict.fromkeys(self.needs[needs_before:]))
        del self.needs[needs_before:]
        return f"(and {tests} {text})" if symbol == "BOOL" else f"((and {tests}) {text})"

    def _is_possible(self, form, symbol):
        if symbol in STATEMENTS:
            if self.nesting <= 0 and form.flag != "!" and re.search("STMT|OPTION|PAUSING", form.template):
                return False
        elif self.depth <= 0 and form.flag != "!":
            return False
        known = {kind for _, kind in self._variables()} | set(re.findall(r"<bind (\w+)>", form.template))
        return known.issuperset(re.findall(r"var (\w+)>", form.template))

    def fill(self, template, named):
        scope_before = len(self.scope)

        def hole(match):
            label, word, argument, reference = match.groups()
            if reference:
                return named[reference]
            arguments = [named.get(argument.lstrip("$"), argument)] if argument else []
            # A body that ignores its variable tests little, so try a few times for one that uses it.
            wanted = self.scope[-1][0] if self.scope[scope_before:] and word != "bind" else ""
            needs_before = len(self.needs)
            for _ in range(4):
                del self.needs[needs_before:]
                text = self.expand(word) if word.isupper() else getattr(self, word)(*arguments)
                if wanted in text:
                    break
            named[label] = text
            return text

        return HOLE.sub(hole, template)

    def at_depth(self, template, depth):
        self.depth = self.nesting = depth
        return self.fill(template, {})

    def safe(self, symbol):
        needs_before, depth = len(self.needs), self.depth
        while True:
            text = self.expand(symbol)
            if len(self.needs) == needs_before:
                self.depth = depth
                return text
            del self.needs[needs_before:]
            self.depth -= 1

    def many(self, symbol):
        return " ".join(self.expand(symbol) for _ in range(self.one_of(1, 1, 2, 2, 3)))

    def calm(self, symbol):
        return self.expand(symbol).replace("(any ", "(all ")

    def named(self, symbol, argument=None):
        """The variables that the text uses are passed under their own names."""
        text, given = self.expand(symbol), dict([argument] if argument else [])
        text = text.replace("(any ", "(all ") if symbol == "STMT" else text  # it may be used in a calm place
        used = {name: name for name in dict(self.scope) if re.search(f"{name}(?!\\d)", text)} | given
        name = "rule-" + "".join(chr(ord("a") + int(digit)) for digit in str(len(self.definitions)))
        self.definitions.append(f"(define ({name} {' '.join(used)}) {text})")
        return f"({name} {' '.join(used.values())})"

    def applied(self, symbol):
        kind = self.one_of("INT", "INT", "PLAYER", "PILE", "CARD", "STR", "VIEW")
        value, needs_before = self.expand(kind), len(self.needs)
        text = self.named(symbol, (self.bind(kind), value))
        del self.needs[needs_before:]  # they may speak of the parameter
        self.scope.pop()
        return text

    def counter(self):
        self.serial += 1
        return f"(game sto ROUNDS{self.serial})"

    def leave(self):
        return self.one_of("(end stage)", "(end turn)") if self.stages and self.chance(0.8) else "(end game)"

    def bind(self, kind):
        self.serial += 1
        hides = self.scope and self.chance(0.03)
        name = self.random.choice(self.scope)[0] if hides else f"'{kind[0]}{self.serial}"
        self.scope.append((name, kind))
        return name

    def var(self, kind):
        names = [name for name, its_kind in self._variables() if its_kind == kind]
        return names[-1] if self.chance(0.6) else self.random.choice(names)

    def _variables(self):
        return dict(self.scope).items()

    # Literals

    def small(self):
        return str(self.one_of(0, 1, 1, 2, 2, 3, 4, 5, 10, -1, -3))

    def positive(self):
        return str(self.one_of(1, 2, 2, 3))

    def weighty(self):
        """Points that outweigh the ranks, as those of a trump suit do."""
        return str(self.one_of(100, 200, 400, -100, 30, 50000))

    def huge(self):
        return str(self.one_of(2**31 - 1, -(2**31), 2**30, 65536, 46341, -1))

    def attribute(self):
        return self.one_of("SUIT", "SUIT", "SUIT", "RANK", "RANK", "MARK")

    def value(self, attribute):
        return self.random.choice(self.values.get(attribute, self.values["SUIT"]))

    def ranks(self):
        period, step = self.one_of(3, 5, 100), self.one_of(1, 1, 1, 1, -1, 2)
        return " ".join(f"((RANK : {r}) {at % period * step})" for at, r in enumerate(self.values["RANK"]))

    def word(self):
        return self.one_of("RED", "RED", "BLUE", "BLUE", "GREEN", "R1", "HAND", "SUIT", "RANK", "N", "WORTH")

    def base(self):
        return str(int(self.dialect == 2026))

    def seat(self):
        return str(self.random.randrange(self.seats) + int(self.base()))

    def team_number(self):
        return str(self.random.randrange(len(self.teams) or self.seats) + int(self.base()))

    # Piles

    def _address(self, place, owner=None):
        owner = owner or ("game" if place.owner == "game" else self.expand(place.owner.upper()))
        computed = self.computes_names and self.depth > 0 and self.chance(0.25)
        return f"{owner} {place.kind} {self.expand('NAME') if computed else place.name}"

    def _pile(self, place, owner=None):
        self.depth -= 1
        index = self.expand("INDEX") if place.indexed and self.depth > -3 and self.chance(0.8) else ""
        self.depth += 1
        return f"({self._address(place, owner)} {index})"

    def pile(self):
        return self._pile(self.random.choice(self.places))

    def memory(self):
        return self._pile(self.random.choice(self.memories))

    def stock(self):
        return f"(game {self.places[0].kind} STOCK)"

    def held(self):
        return self._pile(self._held_place())

    def everyones(self):
        place = self._held_place()
        return f"(union (all player 'Y ('Y {place.kind} {place.name})))"

    def _held_place(self):
        return self.random.choice([place for place in self.places if place.owner == "player"])

    def seen(self):
        """A pile that the current player sees."""
        own = {"game": "game", "player": "(current player)", "team": "(team (current player))"}
        open_places = [place for place in self.places if place.kind == "vloc"]
        place = self.places[1] if self.chance(0.6) else self.random.choice(open_places)
        return self._pile(place, own[place.owner])

    def indexed(self):
        place = self.random.choice([place for place in self.places if place.indexed] or self.places)
        return f"(indexed {self._address(place)})"

    def indexed_memory(self):
        return f"(indexed {self._address(self.random.choice(self.memories))})"

    # The game

    def game(self):
        blocks = [self._deal(), *(self._stage(0) for _ in range(self.one_of(1, 1, 2)))]
        if self.chance(0.3):
            blocks.insert(self.random.randint(1, len(blocks)), self._choice())
        if self.chance(0.3):
            blocks.append(self._statement())
        score = self.at_depth("(+ ((current player) sto N) (size <held>) <safe INT>)", 0)
        if self.needs or self.chance(0.6):
            self.needs.clear()
            score = self.at_depth("(+ (% ((current player) sto N) 1000) (% <safe INT> 1000))", 3)
        if self.chance(0.3):
            score = f"(% {score} 2)"
            for _ in range(self.one_of(1, 2)):
                own = self.at_depth("(% (+ (size <held>) (% <safe INT> 1000)) 3)", 2)
                score += f" (then {self.one_of('max', 'min')} {own})"
        text = f"""(game (dialect {self.dialect}) {self.one_of("", "", "(payoff rank)", "(payoff score)")}
            (declare {self.positive()} 'LIMIT) (declare {self.word()} 'FAVOURITE)
            (declare ({", ".join(self.values["SUIT"])}) 'SUITS) (declare (range -1 .. 'LIMIT) 'SPAN)
            {" ".join(self.definitions)} {self._setup()}
            {" ".join(blocks)} (scoring {self.one_of("max", "min")} {score}))"""
        return f";; limits: {self._limits()}\n{layout(read_lists(text))}\n"

    def _limits(self):
        limits = {"pile_index": 2 if self.seats > 4 else 5, "options": 400, "steps": 20000, "decisions": 60}
        if self.chance(0.7) or self.seeks_trouble:
            limits["members"] = 1000
        if self.chance(0.15):
            for name in self.random.sample([*LOW_LIMITS, "decisions"], 2):
                limits[name] = self.random.randint(1, LOW_LIMITS.get(name, 10))
                if name == "members":
                    limits["remembered"] = 2  # members is never lower than the size of a mem pile
        return " ".join(f"{name}={value}" for name, value in limits.items())

    def _setup(self):
        parts = [f"(create players {self.seats})"]
        if self.teams:
            lists = (", ".join(str(seat + int(self.base())) for seat in team) for team in self.teams)
            parts.append(f"(create teams ({') ('.join(lists)}))")
        backs = ["", "", "", "PALE", "DARK"] if self.chance(0.4) else [""]
        step = 300 if len(self.values["RANK"]) == 5 else 1  # too wide for a mask for each number
        costs = (f"({rank} (COST ({at * at % 7 * step})))" for at, rank in enumerate(self.values["RANK"]))
        ranks = f"(RANK {' '.join(costs)})"
        parts.append(f"(create deck {self.one_of(*backs)} {self.stock()} (deck (SUIT 'SUITS) {ranks}))")
        extras = [
            "(deck (MARK (STAR)))",
            "(deck (SUIT (RED, BLUE)) (RANK (R0, R1, R2)))",
            "(deck (SUIT (RED (RANK (R1, R2))) (BLUE (MARK (STAR, MOON)))))",
        ]
        for deck in self.random.sample(extras, self.one_of(0, 0, 1, 2)):
            pile = self.one_of(self.stock(), self.stock(), "((current player) iloc HAND)")
            parts.append(f"(repeat {self.positive()} (create deck {self.one_of(*backs)} {pile} {deck}))")
        return f"(setup {' '.join(parts)})"

    def _deal(self):
        steps = [f"(set (game points RANKS) ({self.ranks()}))"]
        if self.chance(0.9):
            steps.append(f"(shuffle {self.stock()})")
        left = len(self.values["SUIT"]) * len(self.values["RANK"])
        for place in self.places[1:]:
            owners = {"game": 1, "player": self.seats, "team": len(self.teams) or self.seats}[place.owner]
            count = min(self.random.randint(2, 6), left // 2 // owners + (left >= owners))
            left -= count * owners
            index = "(% (size " + self.stock() + ") 2)" if place.indexed else ""
            owner = "game" if place.owner == "game" else "'O"
            pile = f"({owner} {place.kind} {place.name} {index})"
            deal = f"(repeat {count} (move (top {self.stock()}) (top {pile})))"
            steps.append(deal if place.owner == "game" else f"(all {place.owner} 'O {deal})")
        steps.append(self.at_depth("(set (game points WORTH) (((SUIT : RED) <small>) <safe ENTRY>))", 1))
        if self.chance(self.richness):
            steps.append(self.at_depth("(do ((set (game str WHICH) RANK) (set (game str LEAD) <word>)))", 0))
        if self.chance(self.richness):
            memory = f"(repeat 3 (remember (top {self.stock()}) (top <safe MEM>)))"
            steps.append(self.at_depth(f"((> (size {self.stock()}) 0) {memory})", 0))
        return f"(do ({' '.join(steps)}))"

    def _stage(self, level):
        self.serial += 1
        passes = f"(game sto PASSES{self.serial})"
        end = f"(>= {passes} {self.one_of(0, 1, 2, 2, 3) if level else self.random.randint(4, 9)})"
        if self.chance(0.3):
            end = f"(or {end} (and (> {passes} 1) {self.at_depth('<BOOL>', 2)}))"
        if self.is_reckless and self.chance(0.15):
            end = self.at_depth("<BOOL>", 2)
        self.stages += 1
        blocks = [self._choice()] if level == 0 or self.chance(0.7) else []
        blocks += [self._statement() for _ in range(self.one_of(0, 1, 1, 2))]
        if level < 2 and self.chance(0.3):
            blocks.append(self._stage(level + 1))
        if self.chance(0.15):
            blocks.append(self._choice())
        if self.seeks_trouble and level == 0:
            trouble = f"((> {passes} {self.random.randint(1, 4)}) {self.at_depth('<TROUBLE>', 2)})"
            blocks.append(self.one_of(f"(do ({trouble}))", f"(choice ((turn pass) {trouble}))"))
        if self.is_modern and self.chance(0.7):
            blocks.append(self.at_depth("<PAUSING>", self.one_of(2, 3)))
        self.stages -= 1
        self.random.shuffle(blocks)
        over = self.one_of("player", "player", "player", "team") + self.one_of("", "", f" (each PASS{level})")
        return (
            f"(do ((set {passes} 0))) (stage {over} (end {end}) (do ((inc {passes} 1))) {' '.join(blocks)})"
        )

    def _choice(self):
        options = [self.at_depth("<OPTION>", self.one_of(1, 2, 2, 3)) for _ in range(self.one_of(1, 1, 2, 3))]
        if self.chance(0.25):
            options = options[:1] * self.chance(0.3) + self._cases()
        if not self.chance(self.carelessness * 2):
            fallback = self.one_of("(turn pass)", "(inc ((current player) sto N) 1)")
            options.insert(self.random.randint(0, len(options)), fallback)
        return f"(choice ({' '.join(options)}))"

    def _cases(self):
        """Options in the manner of trick-taking games: much the same play, under different tests."""
        subject = self.at_depth(self.one_of("(size <safe PILE>)", "<safe COUNTER>"), 0)
        source = self.at_depth("<seen>", -2)
        self.scope.append(("'C0", "CARD"))
        plays = [self.at_depth(self.one_of("<PLAY>", "(do (<PLAY> <STMT>))"), 1) for _ in range(2)]
        tests = [self.at_depth("<BOOL>", 2) for _ in range(self.random.randint(2, 4))]
        self.scope.pop()
        cases = []
        for test in tests:
            guard = f"({self.one_of('==', '>', '<=')} {subject} {self.one_of(0, 0, 2)})"
            guard = self.one_of(guard, f"(and {guard} {self.at_depth('<BOOL>', 1)})")
            cards = self.one_of(source, *[f"(filter {source} 'C0 {test})"] * 2)
            cases.append(f"({guard} (any {cards} 'C0 {self.one_of(plays[0], *plays)}))")
        return cases

    def _statement(self):
        return self.at_depth("(do (<many STMT>))", self.one_of(1, 2, 3))
