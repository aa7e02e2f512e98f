"""Splitting each statement that holds a block into a statement and some blocks.

The **start** of such a statement runs like any other, until it comes to a nested block. There it keeps the
variables that are still needed, notes the block's number in a slot called the **point**, and passes over all
that is left. The **rest** is a list of blocks that follows it. They run the nested block that the point
names, and then further starts of whatever came after it. So `(do (A (ask P OPTIONS) B))` becomes:

    (do (A (pause 1)))
    when the point is 1:
        set the point to 0
        aside for P: (choice OPTIONS)
        B

The point is 0 at every decision, and in any statement that runs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.copying import Copier, Meanings, rebound, with_children
from cardsim.language.findings import Findings
from cardsim.language.staging.pauses import Pauses, Pausing
from cardsim.language.staging.preparing import Preparer
from cardsim.language.staging.witnesses import is_laid_down, witnesses
from cardsim.language.surface import Nested
from cardsim.language.tree import Type

_BYTES_PER_NODE = 16


class _Scope(NamedTuple):
    meanings: Meanings
    unkept: tuple[t.Binding, ...] = ()  # variables that a pause here must keep, if they have a slot
    open: tuple[t.Binding, ...] = ()  # all the variables around, whose slots may be in use
    outside_stage: int = 0  # how many of those are bound outside the innermost stage
    is_late: bool = False  # in an option, after a decision


class Splitter:
    def __init__(self, rules: t.Rules, labels: dict[t.Stmt, str], findings: Findings) -> None:
        self._findings, self._pauses = findings, Pauses()
        self._preparer, self._copier = Preparer(labels), _SlotCopier(labels, rules, findings)
        self._point = t.Slot("", Type.INT, is_counter=True)
        self._recomputed: set[t.Binding] = set()
        self._slots: dict[t.Binding, t.Slot] = {}

    def blocks(self, blocks: Sequence[t.Block]) -> tuple[t.Block, ...]:
        return tuple(part for block in blocks for part in self._outermost(block))

    def _outermost(self, block: t.Block) -> Sequence[t.Block]:
        if not any(isinstance(node, Nested) for node in t.walk(block)):
            return [block]
        return list(self._block(self._preparer.copy(block, {}), _Scope({})))

    def _block(self, block: t.Block, scope: _Scope) -> Iterator[t.Block]:
        """Every variable that is bound outside the block is read from its slot."""
        match block:
            case Nested():
                yield from self._block(block.block, scope)
            case t.Do(is_exclusive=False) if self._pauses.of(block):  # its parts can be blocks themselves
                for part in self._reachable(block):
                    yield from self._block(part, scope)
            case t.Stmt():
                rest = self._rest(block, scope)
                yield self._start(block, scope)
                yield from rest
            case t.Choice():
                rests = [part for statement in block.statements for part in self._rest(statement, scope)]
                yield replace(block, statements=tuple([self._start(one, scope) for one in block.statements]))
                yield from rests
            case t.Leave():
                yield from self._releases(
                    block.position, scope.open[(block.what != "game") * scope.outside_stage :]
                )
                yield replace(block)
            case _:
                yield self._compound(block, scope)

    def _compound(self, block: t.Compound, scope: _Scope) -> t.Compound:
        head = next(t.children(block))
        inner = scope._replace(outside_stage=len(scope.open)) if isinstance(block, t.Stage) else scope
        blocks = tuple([part for one in block.blocks for part in self._block(one, inner)])
        return with_children(block, {head: self._copier.copy(head, scope.meanings)}, blocks=blocks)

    # What follows a pause

    def _rest(self, statement: t.Stmt, scope: _Scope) -> list[t.Block]:
        """Call this before `_start`, which keeps the variables that were found to be needed here."""
        if not (pausing := self._pauses.of(statement)):
            return []
        at, repeats, blocks = statement.position, False, list[t.Block]()
        match statement:
            case Nested():
                blocks = [t.Release(at, self._point), *self._block(statement.block, scope)]
            case t.Do(is_exclusive=False):
                resumed = False
                for part in self._reachable(statement):
                    rest = self._rest(part, scope)
                    blocks += [self._unless_paused(self._late_start(part, scope)), *rest] if resumed else rest
                    resumed |= bool((inner := self._pauses.of(part)) and inner.resumes)
            case t.Do():
                blocks = [block for part in statement.body for block in self._rest(part, scope)]
            case t.Let() | t.Fork():
                blocks = self._rest(statement.body, self._with_slot(statement, scope))
                if statement.binding in self._slots:
                    blocks.append(t.Release(at, self._slots[statement.binding]))
            case t.While() if pausing.resumes:
                blocks, repeats = (
                    [*self._rest(statement.body, scope), self._late_start(statement, scope)],
                    True,
                )
            case t.Guard() | t.While() | t.ForEach() | t.Repeat():
                blocks = self._rest(statement.body, scope)
            case _:
                raise t.UnknownNode(statement, "what the flow is")
        if len(blocks) == 1 and not repeats:
            return blocks
        return [t.When(at, self._is_paused_in(at, pausing), tuple(blocks), repeats=repeats)]

    def _with_slot(self, binder: t.Let | t.Fork, scope: _Scope) -> _Scope:
        binding = binder.binding
        if (
            isinstance(binder, t.Let)
            and binding in self._preparer.recomputed
            and self._is_by_cards(binder.value)
        ):
            self._recomputed.add(binding)

        def recall(at: Position) -> t.Expr:
            if isinstance(binder, t.Let) and binding in self._recomputed:
                return self._copier.copy(binder.value, scope.meanings)
            if binding not in self._slots:
                self._slots[binding] = self._new_slot(binder)
            return t.Kept(at, binding.type, self._slots[binding])

        return scope._replace(meanings={**scope.meanings, binding: recall}, open=(*scope.open, binding))

    def _is_by_cards(self, value: t.Expr) -> bool:
        """Plain numbers are kept, since working each out again could double the code at every level."""
        nodes = list(t.walk(value))
        uses = {node.binding for node in nodes if isinstance(node, t.Var)}
        is_plain = all(isinstance(node, t.Expr) and node.type in t.SCALARS for node in nodes)
        return not is_plain or not uses.isdisjoint(self._recomputed)

    def _new_slot(self, binder: t.Let | t.Fork) -> t.Slot:
        if binder.binding.type is Type.GROUPS:
            message = (
                "these groups cannot be kept while someone decides; loop over them all, and test each inside"
            )
            raise self._findings.fatal(next(t.children(binder)).position, message)
        is_shuffled = any(isinstance(node, t.Shuffle) for node in t.walk(binder.body))
        return t.Slot(
            binder.binding.name,
            binder.binding.type,
            False,
            is_laid_down(binder),
            is_shuffled,
            witnesses(binder),
            binder.binding in self._preparer.of_loops,
            any(isinstance(node, t.Aside | t.Together | t.Stage) for node in t.walk(binder.body)),
        )

    def _releases(self, at: Position, bindings: Sequence[t.Binding]) -> Iterator[t.Stmt]:
        """A slot that only later text needs is not known yet, and stays filled. Nothing reads it then."""
        for binding in bindings:
            for slots in self._slots, self._preparer.counters:
                if binding in slots:
                    yield t.Release(at, slots[binding])

    # What comes before one

    def _late_start(self, statement: t.Stmt, scope: _Scope) -> t.Stmt:
        return self._start(statement, scope._replace(is_late=True))

    def _start(self, statement: t.Stmt, scope: _Scope) -> t.Stmt:
        if not self._pauses.of(statement):
            self._refuse_late_forks(t.walk(statement), scope)
            return self._copier.copy(statement, scope.meanings)
        self._refuse_late_forks([statement], scope)
        return self._copier.labelled_like(statement, self._start_of_pausing(statement, scope))

    def _start_of_pausing(self, statement: t.Stmt, scope: _Scope) -> t.Stmt:
        at = statement.position
        if isinstance(statement, Nested):
            return self._pause(statement, scope)
        if isinstance(statement, t.Do):
            starts, may_be_paused = list[t.Stmt](), False
            for part in statement.body:
                start, pausing = self._start(part, scope), self._pauses.of(part)
                starts.append(self._unless_paused(start) if may_be_paused else start)
                may_be_paused |= bool(pausing) and not statement.is_exclusive
                if pausing and pausing.is_certain:
                    break
            return replace(statement, body=tuple(starts))
        assert isinstance(statement, t.Guard | t.Let | t.Fork | t.While | t.ForEach | t.Repeat)
        written = next(t.children(statement))
        head, changes = self._copier.copy(written, scope.meanings), {}
        if isinstance(statement, t.Let | t.Loop):
            changes["binding"], meanings = rebound(statement.binding, scope.meanings)
            scope = scope._replace(meanings=meanings, unkept=(*scope.unkept, statement.binding))
        body = self._start(statement.body, scope)
        if isinstance(statement, t.While):
            assert isinstance(head, t.Expr)
            head = t.Logic(head.position, Type.BOOL, "and", (self._is_running(at), head))
        is_loop = isinstance(statement, t.ForEach | t.Repeat)
        body = self._unless_paused(body) if is_loop else body
        return with_children(statement, {written: head, statement.body: body}, **changes)

    def _pause(self, nested: Nested, scope: _Scope) -> t.Stmt:
        at, pausing = nested.position, self._pauses.of(nested)
        assert pausing
        if isinstance(block := nested.block, t.Leave):
            return t.Pause(at, self._point, pausing.first, f"end {block.what}")
        needed = (binding for binding in scope.unkept if binding in self._slots)
        keeps = [t.Keep(at, scope.meanings[binding](at), self._slots[binding]) for binding in needed]
        return t.Do(at, (*keeps, t.Pause(at, self._point, pausing.first, "decision")))

    def _reachable(self, sequence: t.Do) -> Iterator[t.Stmt]:
        for part in sequence.body:
            yield part
            if (pausing := self._pauses.of(part)) and pausing.is_certain and not pausing.resumes:
                break

    def _refuse_late_forks(self, nodes: Iterable[t.Node], scope: _Scope) -> None:
        for fork in (node for node in nodes if isinstance(node, t.Fork) and scope.is_late):
            self._findings.error(
                fork.position,
                "this any can come after another decision in its option, when the option is already taken; "
                "put it before that decision, or in an (ask PLAYER (...)) of its own",
            )

    # Tests of the point

    def _unless_paused(self, statement: t.Stmt) -> t.Stmt:
        return t.Guard(statement.position, self._is_running(statement.position), statement, is_written=False)

    def _is_running(self, at: Position) -> t.Expr:
        return self._point_is(at, "==", 0)

    def _is_paused_in(self, at: Position, pausing: Pausing) -> t.Expr:
        if pausing.first == pausing.last:
            return self._point_is(at, "==", pausing.first)
        tests = self._point_is(at, ">=", pausing.first), self._point_is(at, "<=", pausing.last)
        return t.Logic(at, Type.BOOL, "and", tests)

    def _point_is(self, at: Position, operator: Any, number: int) -> t.Expr:
        point = t.Kept(at, Type.INT, self._point)
        return t.Compare(at, Type.BOOL, operator, point, t.Number(at, Type.INT, number))


class _SlotCopier(Copier):
    """A view loses the cards that are moved off its ends, in a slot as in a variable."""

    def __init__(self, labels: dict[t.Stmt, str], rules: t.Rules, findings: Findings) -> None:
        super().__init__(labels)
        self._limits, self._findings, self._made = rules.limits, findings, 0

    def finish(self, node: Any) -> Any:
        self._made += 1
        if self._made * _BYTES_PER_NODE > self._limits.file_size:
            passed = self._limits.passed("file_size")
            raise self._findings.fatal(node.position, f"split at its decisions, this game would be {passed}")
        match node:
            case t.Move(card=t.CardAt(cards=t.Kept(type=Type.CARDS) as view, at=str() as end)):
                return t.Do(node.position, (node, t.Release(node.position, view.binding, end)))
            case t.MoveAll(source=t.CardAt(cards=t.Kept(type=Type.CARDS) as view)):
                return t.Do(node.position, (node, t.Release(node.position, view.binding)))
        return node
