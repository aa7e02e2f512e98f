"""What the outcome of a test, or a value that is said or stored, proves about hidden cards.

A proof is true of the real game, so it cannot rule out the true deal. The work here is to make one only where
everyone can tell that the test was made, how it came out, and what its variables stood for. Onlookers see
the actions of each block, but not which statement did them. So an action is **evidence** that its branch ran
only if no other action of the block could look like it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.effects import Resource
from cardsim.analysis.inference import Claim, is_public, lacking
from cardsim.analysis.picks import openings
from cardsim.language import tree as t
from cardsim.language.surface import is_out_cell

_Binder = t.Let | t.LetValue


class Alike(NamedTuple):
    """Allows the cards that would give this value the same result, if they lay in the subject's place."""

    value: t.Expr
    uses: tuple[t.Expr, ...]  # the subject, each time that it is written
    lets: tuple[_Binder, ...]  # the variables that depend on it, outermost first


class Proof(NamedTuple):
    """It is worked out just before its statement runs. A fault on the way only drops it."""

    condition: tuple[t.Expr, int] | None  # a value that must come out so
    givens: tuple[t.LetValue, ...]  # variables to bind first
    subject: t.Expr  # a hidden pile, with a Claim, or a place in one
    finding: Claim | Alike


@t.once_per_game
def proofs_of(rules: t.Rules) -> dict[t.Stmt, list[Proof]]:
    """A game has none unless it shows, hints, says or eliminates. Stored games of the others must replay."""
    found: dict[t.Stmt, list[Proof]] = defaultdict(list)
    if any(isinstance(node, t.Telling) or _eliminates(node) for node in analyse(rules).places.nodes):
        for block in _blocks(rules.blocks):
            for statement, proof in _Block(rules, block).proofs():
                found[statement].append(proof)
    settled = {step for opening in openings(analyse(rules)) for step in opening.steps}  # and not run again
    return {statement: proofs for statement, proofs in found.items() if statement not in settled}


@dataclass(frozen=True)
class _Path:
    """A point in a block, and what the onlookers know of the way there."""

    is_followed: bool  # they can tell whether play came here
    is_whole: bool  # an option is being run, and does nothing but what follows
    sure: frozenset[t.Action] = frozenset()  # these run, before or after, whenever play comes here
    apart: frozenset[t.Node] = frozenset()  # actions that then cannot run
    ruled_out: frozenset[t.Node] = frozenset()  # those of them that the onlookers know did not
    rounds: tuple[t.Binding, ...] = ()  # of the loops around
    counted: frozenset[t.Binding] = frozenset()  # those whose members everyone knows
    lets: tuple[_Binder, ...] = ()
    stale: frozenset[t.Binding] = frozenset()  # their values would now come out differently
    hazy: frozenset[Resource] = frozenset()  # changed by actions that may also be taken for later ones


class _Block:
    def __init__(self, rules: t.Rules, block: t.Choice | t.Stmt) -> None:
        self._rules, self._facts, self._block = rules, analyse(rules), block
        self._alike: dict[Hashable, set[t.Node]] = defaultdict(set)
        self._told_at: dict[Hashable, set[Hashable]] = {}
        for action in _actions(block):
            for look in self._looks(action):
                self._alike[look].add(action)

    def proofs(self) -> Iterator[tuple[t.Stmt, Proof]]:
        block = self._block
        is_choice = isinstance(block, t.Choice)
        statements = block.statements if isinstance(block, t.Choice) else (block,)
        must_act = isinstance(block, t.Choice) and not block.is_secret
        for statement in statements:
            path = _Path(False, must_act, apart=_actions(block) - _actions(statement))
            yield from self._visit(
                statement, self._enter(path, statement, not is_choice or len(statements) == 1)
            )

    # Following the flow

    def _visit(self, node: t.Stmt, path: _Path) -> Iterator[tuple[t.Stmt, Proof]]:
        match node:
            case t.Let(body=t.Do(is_exclusive=True, body=guards)):
                yield from self._branches(node, node.value, [_body(guard) for guard in guards], path)
            case t.Guard():
                yield from self._branches(node, node.test, [node.body], path)
            case t.Let():
                yield from self._visit(node.body, replace(path, lets=(*path.lets, node)))
            case t.Do():
                path = replace(path, is_whole=path.is_whole and len(node.body) == 1)
                for statement in node.body:
                    yield from self._visit(statement, path)
                    path = self._after(statement, path)
            case t.Fork():
                is_plain = path.is_whole or self._is_public(node.collection, path)
                yield from self._visit(node.body, self._enter(path, node.body, path.is_followed and is_plain))
            case t.ForEach() if self._facts.provenance.is_distinct(node.collection):
                is_counted = path.is_followed and node.binding.type in t.SCALARS
                is_counted = is_counted and self._is_public(node.collection, path)
                inner = replace(
                    path,
                    is_whole=False,
                    rounds=(*path.rounds, node.binding),
                    counted=path.counted | {node.binding} if is_counted else path.counted,
                    stale=self._after(node, path).stale,
                )
                yield from self._visit(node.body, self._enter(inner, node.body, is_counted))
            case t.ForEach() | t.Repeat() | t.While():
                pass  # nobody can tell their rounds apart
            case t.Action():
                for value in _announced(node) if path.is_followed and self._is_heard(node, path) else ():
                    yield from ((node, proof) for proof in self._from_value(value, path))
            case _:
                raise t.UnknownNode(node, "what the flow is")

    def _branches(
        self, node: t.Stmt, value: t.Expr, bodies: Sequence[t.Stmt], path: _Path
    ) -> Iterator[tuple[t.Stmt, Proof]]:
        """An outcome is known by its own evidence, or by the lack of any for all the others."""
        is_test = value.type is t.Type.BOOL
        tests = (value,) if is_test or not isinstance(value, t.Select) else value.tests
        bodies = [*bodies, t.Do(node.position, ())][: len(tests) + 1]
        is_plain = self._is_public(value, path)
        is_told = [
            self._has_evidence(body, path) or (path.is_whole and not _actions(body)) for body in bodies
        ]
        for number, body in enumerate(bodies):
            others = frozenset[t.Node]() if path.rounds else _actions(node) - _actions(body)
            is_left = all(is_told[:number] + is_told[number + 1 :])
            inner = self._enter(
                replace(path, apart=path.apart | others), body, path.is_followed and (is_plain or is_left)
            )
            if inner.is_followed and not is_plain:
                condition = value, int(not number) if is_test else number
                for place, test in enumerate(tests[: number + 1]):
                    for proof in self._from_test(test, place == number, inner, condition):
                        yield node, proof
            yield from self._visit(body, inner)

    def _enter(self, path: _Path, body: t.Stmt, is_followed: bool) -> _Path:
        has_evidence = self._has_evidence(body, path)
        return replace(
            path,
            is_followed=is_followed or has_evidence,
            sure=path.sure.union(_straight(body)),
            ruled_out=path.apart if is_followed or has_evidence else path.ruled_out,
            hazy=path.hazy & self._facts.effects.writes(body) if has_evidence else path.hazy,
        )

    def _after(self, statement: t.Stmt, path: _Path) -> _Path:
        effects, stale = self._facts.effects, set(path.stale)
        written = effects.writes(statement)
        stale.update(let.binding for let in path.lets if not written.isdisjoint(effects.reads(let.value)))
        if isinstance(statement, t.Action):
            hazy = (
                frozenset() if self._is_noticed(statement) and self._is_heard(statement, path) else path.hazy
            )
        else:
            guards = (node for node in t.walk(statement) if isinstance(node, t.Guard))
            hazy = path.hazy.union(
                *(effects.writes(one) for one in guards if not self._is_public(one.test, path))
            )
        return replace(path, stale=frozenset(stale), hazy=hazy)

    # What the onlookers can tell

    def _looks(self, action: t.Node) -> Iterable[Hashable]:
        """Two actions that share none of these cannot be taken for each other."""
        places = self._facts.places
        match action:
            case t.Say():
                return [action.text]
            case t.SetCell() | t.Increase():
                return places.of(action.cell)
            case t.Move() | t.MoveAll():
                [(_, cards, onto, _)] = action.facts.handlings
                return [
                    (home, place) for home in self._facts.provenance.homes(cards) for place in places.of(onto)
                ]
        return [type(action).__name__]

    def _is_noticed(self, action: t.Action) -> bool:
        """Outside an option, a cell that is set to the value that it had goes unremarked."""
        match action:
            case t.Increase(amount=t.Number(value=amount)):
                return amount != 0
            case t.SetCell():
                return isinstance(self._block, t.Choice) or _eliminates(action)
        return isinstance(action, t.Telling | t.Move | t.SwapCards | t.Shuffle)

    def _is_unique(self, action: t.Action, path: _Path, but: frozenset[t.Node]) -> bool:
        """In a loop, it must also name the round."""
        named = {one.binding for one in self._named(action) if isinstance(one, t.Var)}
        return named.issuperset(path.rounds) and all(
            other in but or other in path.ruled_out
            for look in self._looks(action)
            for other in self._alike[look]
        )

    def _has_evidence(self, body: t.Stmt, path: _Path) -> bool:
        own = _actions(body)
        return any(
            self._is_noticed(action) and self._is_unique(action, path, own) for action in _straight(body)
        )

    def _is_heard(self, action: t.Action, path: _Path) -> bool:
        """Whether the onlookers can pick it out from all that the block does."""
        binders = self._facts.places.binders
        around = tuple(binding for binding in path.rounds if action in _actions(binders[binding]))
        return self._is_unique(action, replace(path, rounds=around), path.sure)

    def _named(self, action: t.Action) -> Iterator[t.Expr]:
        """The operands whose values everyone learns from it."""
        named: list[t.Expr | None] = [*_announced(action)]
        match action:
            case t.SetCell(cell=cell) | t.Increase(cell=cell) if self._is_noticed(action):
                named += [cell.owner, cell.key]
            case t.Show(shown=cards, audience=audience) | t.Hint(shown=cards, audience=audience):
                named += [audience, _owner(cards) if cards.type is t.Type.CARD else None]
            case t.Move():
                is_face_up = all(place.kind == "vloc" for place in self._facts.places.of(action.to.cards))
                named += [_owner(action.card), _owner(action.to), action.card if is_face_up else None]
        for one in filter(None, named):
            yield one.who if isinstance(one, t.NumberOf) else one

    def _told(self, path: _Path) -> set[Hashable]:
        """The outlines of the values that everyone knows here, and that cannot change."""
        key = path.sure, path.ruled_out, path.rounds
        if key not in self._told_at:
            named = (
                one for action in path.sure if self._is_heard(action, path) for one in self._named(action)
            )
            self._told_at[key] = {t.outline(one) for one in named if not self._facts.effects.reads(one)}
        return self._told_at[key]

    def _is_public(self, expr: t.Expr, path: _Path) -> bool:
        return _Sight(self._rules, path, self._told(path)).shows(expr)

    # What follows

    def _from_value(self, value: t.Expr, path: _Path) -> Iterator[Proof]:
        if value.type is t.Type.BOOL:
            for outcome in True, False:
                yield from self._from_test(value, outcome, path, (value, outcome), but=value)
        elif value.type in t.SCALARS and not self._facts.effects.draws(value):
            sight = _Sight(self._rules, path, self._told(path) - {t.outline(value)})
            yield from self._unless_hazy(sight.proofs(value, None, None), path)

    def _from_test(
        self,
        test: t.Expr,
        outcome: bool,
        path: _Path,
        condition: tuple[t.Expr, int],
        but: t.Expr | None = None,
    ) -> Iterator[Proof]:
        if not self._facts.effects.draws(condition[0]):
            sight = _Sight(self._rules, path, self._told(path) - {t.outline(but)})
            yield from self._unless_hazy(sight.proofs(test, outcome, condition), path)

    def _unless_hazy(self, proofs: Iterable[Proof], path: _Path) -> Iterator[Proof]:
        reads = self._facts.effects.reads
        return (proof for proof in proofs if path.hazy.isdisjoint(reads(proof.subject)))


class _Sight:
    """Which values everyone knows at one point, and what a value that turns on hidden cards proves there."""

    def __init__(
        self, rules: t.Rules, path: _Path, told: set[Hashable], givens: tuple[t.LetValue, ...] = ()
    ) -> None:
        self._rules, self._path, self._told, self._givens = rules, path, told, givens
        self._known = set(path.counted)
        for let in (*path.lets, *givens):
            if self.shows(let.value):
                self._known.add(let.binding)

    def shows(self, expr: t.Node, supposed: Iterable[t.Node] = ()) -> bool:
        return is_public(self._rules, expr, frozenset(self._known), self._heard(t.walk(expr)).union(supposed))

    def proofs(
        self, value: t.Expr, outcome: bool | None, condition: tuple[t.Expr, int] | None
    ) -> Iterator[Proof]:
        """`outcome` is that of a test, and None for any other value."""
        match value:
            case _ if self.shows(value):
                pass
            case t.Not() if outcome is not None:
                yield from self.proofs(value.operand, not outcome, condition)
            case t.Logic() if (value.operator == "and") == outcome:
                for operand in value.operands:
                    yield from self.proofs(operand, outcome, condition)
            case t.LetValue() if value.value.type in (*t.SCALARS, t.Type.CARD):
                inner = _Sight(self._rules, self._path, self._told, (*self._givens, value))
                yield from inner.proofs(value.body, outcome, condition)
            case t.Var(type=t.Type.BOOL) if let := self._let(value):
                yield from self.proofs(let.value, outcome, condition)
            case _:
                findings = [*self._of_one_card(value), *self._of_piles(value, outcome)]
                yield from (Proof(condition, self._givens, *finding) for finding in findings)

    def _of_one_card(self, value: t.Expr) -> Iterator[tuple[t.Expr, Alike]]:
        lets, nodes = self._written_out(value)
        uses = tuple(one for one in nodes if isinstance(one, t.CardAt) and self._is_hidden(one.cards))
        if len({t.outline(use) for use in uses}) != 1 or not self._is_placed(uses[0]):
            return
        bound = {let.binding for let in lets if let.binding.type in (*t.SCALARS, t.Type.CARD)}
        supposed = [*uses, *(one for one in nodes if isinstance(one, t.Var) and one.binding in bound)]
        if all(self.shows(part, supposed) for part in (value, *(let.value for let in lets))):
            yield uses[0], Alike(value, uses, tuple(lets))

    def _of_piles(self, test: t.Expr, outcome: bool | None) -> Iterator[tuple[t.Expr, Claim]]:
        _, nodes = self._written_out(test)
        views = (one for one in nodes if isinstance(one, t.Var) and one.type in t.CARD_SEQUENCES)
        if outcome is None or not all(map(self._let, views)):
            return
        piles = {t.outline(one): one for one in nodes if isinstance(one, t.Pile) and self._is_hidden(one)}
        heard = self._heard(nodes)
        for pile in piles.values():
            claim = lacking(self._rules, pile, test, outcome, frozenset(self._known), heard)
            if claim and all(map(self.shows, t.children(pile))):
                yield pile, claim

    def _written_out(self, value: t.Expr) -> tuple[list[_Binder], list[t.Node]]:
        """The secret variables that it needs and that can be worked out again, and the nodes of them all."""
        lets, nodes = list[_Binder](), list(t.walk(value))
        for let in reversed((*self._path.lets, *self._givens)):
            if any(isinstance(one, t.Var) and self._let(one) is let for one in nodes):
                lets.insert(0, let)
                nodes += t.walk(let.value)
        return lets, nodes

    def _let(self, variable: t.Var) -> _Binder | None:
        if variable.binding in self._path.stale or self.shows(variable):
            return None
        lets = (let for let in (*self._path.lets, *self._givens) if let.binding is variable.binding)
        return next((let for let in lets if not analyse(self._rules).effects.draws(let.value)), None)

    def _heard(self, nodes: Iterable[t.Node]) -> frozenset[t.Node]:
        return frozenset(one for one in nodes if self._told and t.outline(one) in self._told)

    def _is_hidden(self, cards: t.Expr) -> bool:
        return isinstance(cards, t.Pile) and cards.kind not in ("vloc", "mem")

    def _is_placed(self, card: t.CardAt) -> bool:
        return all(map(self.shows, [*t.children(card.cards), *[*t.children(card)][1:]]))


def _blocks(blocks: Iterable[t.Block]) -> Iterator[t.Choice | t.Stmt]:
    for block in blocks:
        if isinstance(block, t.Compound):
            yield from _blocks(block.blocks)
        elif not isinstance(block, t.Leave):
            yield block


def _actions(root: t.Node) -> frozenset[t.Node]:
    return frozenset(node for node in t.walk(root) if isinstance(node, t.Action))


def _straight(statement: t.Stmt) -> Iterator[t.Action]:
    """The actions that run whenever the statement does."""
    if isinstance(statement, t.Action):
        yield statement
    elif isinstance(statement, t.Do | t.Let):
        for part in statement.body if isinstance(statement, t.Do) else [statement.body]:
            yield from _straight(part)


def _body(guard: t.Stmt) -> t.Stmt:
    assert isinstance(guard, t.Guard)
    return guard.body


def _announced(action: t.Action) -> Sequence[t.Expr]:
    match action:
        case t.Say(values=values):
            return values
        case t.SetCell(value=value) | t.Increase(amount=value):
            return [value]
    return []


def _owner(card: t.Expr) -> t.Expr | None:
    return card.cards.owner if isinstance(card, t.CardAt) and isinstance(card.cards, t.Pile) else None


def _eliminates(node: t.Node) -> bool:
    return isinstance(node, t.SetCell) and is_out_cell(node.cell)
