"""Choices whose very list of options tells the chooser of an unseen card or a coming random draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cardsim.analysis import Analysis
from cardsim.analysis.effects import Resource
from cardsim.analysis.places import Place, owner_kind
from cardsim.analysis.provenance import handled_by, taken_from
from cardsim.analysis.tracking import only_tracking
from cardsim.language import tree as t
from cardsim.lints.lint import Lint, written

COMING_DRAW = "a random draw that is still to come"


def revealing_options(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    for choice in analysis.places.every(t.Choice):
        for statement in choice.statements:
            for node, secret in _Search(rules, analysis, statement).found.items():
                message = (
                    f"which options there are can depend here on {secret}, so the list may give it away; "
                    "if that is not meant, offer the option always and make this test after the choice"
                )
                yield Lint(node, message, is_note=True)


class _Search:
    """Follows secrets through one statement of a choice. A secret is held as the words that name it."""

    def __init__(self, rules: t.Rules, analysis: Analysis, statement: t.Stmt) -> None:
        self._rules, self._facts, self._provenance = rules, analysis, analysis.provenance
        self.found: dict[t.Node, str] = {}
        self._changed: dict[Resource, str] = {}  # in a way that depends on a secret
        self._veiled: dict[Place, str] = {}  # piles of a known size that have been given unseen cards
        self._shuffled: set[Place] = set()
        self._turn_changed = False
        self._visit(statement, None, acts_anyway=False)

    def _visit(self, node: t.Stmt, control: str | None, *, acts_anyway: bool) -> None:
        """`control` is a secret that decides whether the statement runs."""
        if node in only_tracking(self._rules):
            return
        match node:
            case t.Do(is_exclusive=True):
                self._visit_branches(node.body, control, acts_anyway=acts_anyway)
            case t.Do():
                for statement in node.body:
                    self._visit(statement, control, acts_anyway=acts_anyway or _surely_acts(node))
            case t.Let():
                self._bind(node.binding, self._secret(node.value))
                self._visit(node.body, control, acts_anyway=acts_anyway or _surely_acts(node))
            case t.Guard(is_written=False):
                paused = self._secret(node.test)  # then the option has acted
                self._visit(node.body, control or paused, acts_anyway=acts_anyway)
            case t.Guard() | t.Fork() | t.ForEach() | t.Repeat() | t.While():
                head = next(t.children(node))
                assert isinstance(head, t.Expr)
                secret = self._secret(head)
                if secret and (node in self._facts.forks.forking or not (acts_anyway or control)):
                    self.found[head] = secret
                if isinstance(node, t.Fork | t.ForEach):
                    self._bind(node.binding, secret)
                # What is already reported is not reported again for all that follows from it.
                control = control or (None if head in self.found else secret)
                known = None
                while known != self._known():
                    known = self._known()
                    self._visit(node.body, control, acts_anyway=acts_anyway)
                    if isinstance(node, t.Guard | t.Fork):
                        break  # else a later round sees what an earlier one did
            case t.Action():
                self._act(node, control, acts_anyway=acts_anyway)
            case _:
                raise t.UnknownNode(node, "what the flow is")

    def _visit_branches(self, guards: Iterable[t.Stmt], control: str | None, *, acts_anyway: bool) -> None:
        """No branch sees what another does."""
        changed, veiled, shuffled, turn_changed = (
            self._changed,
            self._veiled,
            self._shuffled,
            self._turn_changed,
        )
        after = []
        for guard in guards:
            self._changed, self._veiled, self._shuffled = dict(changed), dict(veiled), set(shuffled)
            self._turn_changed = turn_changed
            self._visit(guard, control, acts_anyway=acts_anyway)
            after.append((self._changed, self._veiled, self._shuffled, self._turn_changed))
        for changed, veiled, shuffled, turn_changed in after:
            self._changed, self._veiled = self._changed | changed, self._veiled | veiled
            self._shuffled |= shuffled
            self._turn_changed |= turn_changed

    def _act(self, node: t.Stmt, control: str | None, *, acts_anyway: bool) -> None:
        facts = self._facts
        if not (node.always_acts or acts_anyway or control):  # it acts only if it finds something to take
            sources = [one.pile for one in node.facts.writes if isinstance(one, t.Thinned)] + taken_from(node)
            self.found |= {source: secret for source in sources if (secret := self._secret(source))}
        secret = control or _first(map(self._secret, t.children(node)))
        secret = secret or _first(map(self._unknown_home, taken_from(node)))
        written_to = facts.effects.writes(node) - {"chance"}
        if secret:
            self._changed = dict.fromkeys(written_to, secret) | self._changed
        elif unseen := _first(map(self._unseen, handled_by(node))):
            self._veiled = {one: unseen for one in written_to if isinstance(one, Place)} | self._veiled
        self._shuffled.update(
            *(facts.places.of(one.pile) for one in node.facts.writes if isinstance(one, t.Reordered))
        )
        self._turn_changed |= "current" in written_to

    def _secret(self, node: t.Node) -> str | None:
        """What decides this value, other than which card lies in which face-down place."""
        if isinstance(node, t.Loop):
            if secret := self._secret(node.collection):
                return secret
            return self._secret(node.body)
        return _first(map(self._secret, t.children(node))) or self._own_secret(node)

    def _own_secret(self, node: t.Node) -> str | None:
        if isinstance(node, t.Var) and node.binding in self._changed:
            return self._changed[node.binding]
        reads = sorted(self._facts.effects.own(node.facts.reads), key=str) if self._changed else []
        return _first(map(self._given_away, node.facts.shows)) or _first(map(self._changed.get, reads))

    def _given_away(self, shown: t.Shown) -> str | None:
        match shown:
            case "draw":
                return COMING_DRAW
            case t.Faces():
                return self._unseen(shown.cards)
            case t.Depths():
                return self._drawn(shown.sequence) if shown.sequence.type in t.CARD_SEQUENCES else None
            case t.Identities():
                return self._unseen(shown.cards) if self._provenance.may_be_remembered(shown.cards) else None
            case t.Homes():
                return self._unknown_home(shown.cards)
            case t.Handling():
                return None  # no value depends on it

    def _unseen(self, cards: t.Expr) -> str | None:
        for origin in sorted(self._provenance.origins(cards), key=lambda origin: origin.position):
            for place in sorted(self._facts.places.of(origin)):
                if not self._sees(origin):
                    return f"a card in {written(place)} that the chooser may not see"
                if place in self._veiled:
                    return self._veiled[place]
        return None

    def _drawn(self, cards: t.Expr) -> str | None:
        """A place in a shuffled pile is as unknown as any face-down one, but it can pass for seen."""
        shuffled = self._shuffled & self._provenance.origin_places(cards)
        return COMING_DRAW if shuffled and not self._unseen(cards) else None

    def _unknown_home(self, cards: t.Expr) -> str | None:
        hidden = any(place.kind != "vloc" for place in self._provenance.real_piles)
        is_unknown = hidden and self._provenance.may_be_remembered(cards)
        return "where a remembered card now lies" if is_unknown else None

    def _sees(self, pile: t.Pile | t.Indexed) -> bool:
        if pile.kind in ("vloc", "mem", "hloc") or pile.owner is None:
            return pile.kind in ("vloc", "mem", "oloc")
        owner = self._meant(pile.owner.player if isinstance(pile.owner, t.TeamOf) else pile.owner)
        if self._rules.seats == 1:
            return pile.kind == "iloc"
        if self._turn_changed:
            return False
        if pile.kind == "iloc":
            return isinstance(owner, t.Turn) and (owner.which, owner.type) == ("current", t.Type.PLAYER)
        others = isinstance(owner, t.Everyone) and owner.others
        neighbour = isinstance(owner, t.Turn) and owner.which != "current"
        return owner_kind(pile.owner) == "player" and (others or neighbour)

    def _meant(self, owner: t.Expr) -> t.Expr:
        """The value behind a variable, or the collection that it is taken from."""
        while isinstance(owner, t.Var | t.Filter):
            owner = self._facts.places.source(owner.binding) if isinstance(owner, t.Var) else owner.collection
        return owner

    def _bind(self, binding: t.Binding, secret: str | None) -> None:
        if secret:
            self._changed[binding] = secret

    def _known(self) -> tuple[int, ...]:
        return len(self._changed), len(self._veiled), len(self._shuffled), self._turn_changed


def _surely_acts(node: t.Stmt) -> bool:
    match node:
        case t.Do():
            return any(map(_surely_acts, node.body))
        case t.Let(value=value, body=t.Do(is_exclusive=True, body=guards)):
            count = len(value.values) if isinstance(value, t.Select) and value.type is t.Type.INT else 2
            return sum(isinstance(one, t.Guard) and _surely_acts(one.body) for one in guards) == count
        case t.Let() | t.Guard(is_written=False):
            return _surely_acts(node.body)
        case t.Repeat(count=t.Number(value=count)):
            return count > 0 and _surely_acts(node.body)
    return node.always_acts


def _first(secrets: Iterable[str | None]) -> str | None:
    return next(filter(None, secrets), None)
