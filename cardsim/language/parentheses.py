"""Tracing a missing or surplus parenthesis to the place where it most likely went wrong.

Lines that are indented alike should lie at the same depth, and a line indented further should lie deeper.
The lines are ranked by how many such expectations one more or one fewer parenthesis there would meet.
Repairs are tried in that order, and the first that gives a sound game is believed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, islice

from cardsim.errors import Diagnostic, Position, Source
from cardsim.language.outline import depth_change, is_balanced
from cardsim.language.syntax import Atom, sketch

Tokens = Sequence[Atom]
Check = Callable[[Tokens], list[Diagnostic]]  # the errors that balanced tokens have

_TOKENS_TO_TRY = 120_000  # in all trials together, which keeps the answer within about a second
_MOST_REPAIRS = 4
_SHORTEST_GAME = 10
_TOKENS_IN_A_LINE = 30
_WIDEST_INDENT = 400


@dataclass(frozen=True)
class _Repair:
    """Inserts a parenthesis before `tokens[index]`, or removes that token if `inserted` is empty."""

    tokens: Tokens
    index: int
    inserted: str
    gain: int

    def applied(self) -> list[Atom]:
        before, after = self.tokens[: self.index], self.tokens[self.index :]
        if not self.inserted:
            return [*before, *after[1:]]
        if self.inserted == "(":
            return [*before, Atom("OPEN", "(", after[0].position), *after]
        return [*before, Atom("CLOSE", ")", before[-1].position), *after]

    def explained(self, source: Source) -> Diagnostic:
        if self.inserted == ")":
            return Diagnostic("error", source, *self._unclosed())
        token = self.tokens[self.index]
        if self.inserted:
            message = f"a ( seems to be missing before this {sketch(token)}; add it"
        elif token.type == "OPEN":
            message = "this ( is never closed, and seems to be one too many; remove it"
        else:
            message = "this ) seems to be one too many"
            if opener := self._open_form():
                message += f": it closes {opener[1]} of line {opener[0].line} too early"
            message += "; remove it"
        return Diagnostic("error", source, token.position, message)

    def _unclosed(self) -> tuple[Position, str]:
        last, following = self.tokens[self.index - 1], self.tokens[self.index : self.index + 1]
        line, end = last.position.line, last.position.column + len(last.text)
        start, form = self._open_form() or (last.position, "a list")
        if following and following[0].position.line == line:
            remedy = f"add a ) at column {end}"
        else:
            remedy = "add a ) at the end of this line"
            remedy += f", or line {following[0].position.line} starts inside it" if following else ""
        if start.line == line:
            return start, f"{form} is never closed: {remedy}"
        return last.position._replace(column=end), f"{form} of line {start.line} is never closed: {remedy}"

    def _open_form(self) -> tuple[Position, str] | None:
        """The innermost list that is open at the repair, and words for it."""
        depth = 0
        for index in reversed(range(self.index)):
            depth += depth_change(self.tokens[index])
            if depth > 0:
                head = self.tokens[min(index + 1, len(self.tokens) - 1)]
                words = "the list" if depth_change(head) else f"({sketch(head)} ...)"
                return self.tokens[index].position, words
        return None


class Tracer:
    def __init__(self, source: Source, check: Check, included: int = 0) -> None:
        self._included = included  # tokens of other files, which each check goes through as well
        self._source = source
        self._check = check
        self._lines = source.text.split("\n")

    def unbalanced(self, tokens: Tokens) -> list[Diagnostic]:
        """The errors for tokens whose parentheses do not pair up."""
        excess = sum(map(depth_change, tokens))
        if excess == 0:
            return self.misplaced(tokens)
        step = -1 if excess > 0 else 1
        if abs(excess) > _MOST_REPAIRS:
            return [self._many(tokens, step, abs(excess))]
        if abs(excess) == 2 and (both := self._sound_pair(tokens, step, step)):
            return both
        found = []
        for _ in range(abs(excess) - 1):
            repair = next(self._repairs(tokens, step))
            found.append(repair.explained(self._source))
            tokens = repair.applied()
        repair, errors = self._best(tokens, step, _TOKENS_TO_TRY)
        # Other errors are trusted only after a single repair that the indentation bears out.
        others = errors if errors and not found and repair.gain > 0 else []
        return [*found, repair.explained(self._source), *others]

    def misplaced(self, tokens: Tokens) -> list[Diagnostic]:
        """The errors for a parenthesis that is missing in one place and made up for in another, if any is."""
        if len(tokens) < _SHORTEST_GAME:
            return []
        if tokens[-1].type == "CLOSE":
            last = _Repair(tokens, len(tokens) - 1, "", 0)
            # Every file with an error comes this way, so the search is short.
            repair, errors = self._best(last.applied(), -1, min(_TOKENS_TO_TRY // 4, 20 * self._cost(tokens)))
            if errors == [] and repair.index < last.index:
                return [repair.explained(self._source), last.explained(self._source)]
        return self._sound_pair(tokens, -1, 1) or self._sound_pair(tokens, 1, -1)

    def _cost(self, tokens: Tokens) -> int:
        return len(tokens) + self._included

    def _sound_pair(self, tokens: Tokens, first_step: int, second_step: int) -> list[Diagnostic]:
        for first in islice(
            self._repairs(tokens, first_step), min(12, _TOKENS_TO_TRY // (8 * self._cost(tokens)))
        ):
            if first.gain <= 0:
                break
            for second in islice(self._repairs(first.applied(), second_step), 4):
                if is_balanced(mended := second.applied()) and not self._check(mended):
                    return [first.explained(self._source), second.explained(self._source)]
        return []

    def _many(self, tokens: Tokens, step: int, count: int) -> Diagnostic:
        likeliest = next(self._repairs(tokens, step)).explained(self._source)
        kind = "missing" if step < 0 else "surplus"
        message = f"the file has {count:,} {kind} ), and one is likely here: {likeliest.message}"
        return Diagnostic("error", self._source, likeliest.at, message)

    def _best(self, tokens: Tokens, step: int, budget: int) -> tuple[_Repair, list[Diagnostic] | None]:
        """The likeliest single repair, and the errors left after it; None if it could not be checked."""
        tried = []
        for repair in islice(self._repairs(tokens, step), budget // self._cost(tokens)):
            if is_balanced(mended := repair.applied()):
                if not (errors := self._check(mended)):
                    return repair, []
                tried.append((repair, errors))
        if not tried:
            return next(self._repairs(tokens, step)), None
        return min(tried, key=lambda trial: (-trial[0].gain, len(trial[1])))

    def _repairs(self, tokens: Tokens, step: int) -> Iterator[_Repair]:
        """The ways to change the depth by `step`, likeliest first."""
        lines = [list(line) for _, line in groupby(range(len(tokens)), lambda at: tokens[at].position.line)]
        gains = self._gains(tokens, lines, step)
        ranked = sorted(range(len(lines)), key=lambda number: (-gains[number], -number))
        for gain, group in groupby(ranked, gains.__getitem__):
            equals = [lines[number] for number in group]
            # Most slips are among the closing parentheses at the end of a line.
            for line in equals:
                if step < 0:
                    yield _Repair(tokens, line[-1] + 1, ")", gain)
                elif tokens[line[-1]].type == "CLOSE":
                    yield _Repair(tokens, line[-1], "", gain)
            for line in equals:
                yield from (_Repair(tokens, *edit, gain) for edit in _edits_within(tokens, line, step))

    def _gains(self, tokens: Tokens, lines: Sequence[Sequence[int]], step: int) -> list[int]:
        """For each line, how many more expectations are met if all later lines move by `step`."""
        depths = [0, *accumulate(map(depth_change, tokens))]
        changes = [0] * (len(lines) + 1)
        above: list[tuple[int, int]] = []  # the indent and number of each line that could enclose this one
        for number, line in enumerate(lines):
            first = tokens[line[0]]
            if first.type == "CLOSE":
                continue
            indent = self._indent(first)
            while above and above[-1][0] > indent:
                above.pop()
            if above:
                their_indent, theirs = above[-1]
                anchor = lines[theirs][0]
                # A line can also align with a list that begins within the line above.
                for at in lines[theirs][:_TOKENS_IN_A_LINE][1:-1]:
                    if tokens[at].type == first.type == "OPEN" and self._indent(tokens[at]) == indent:
                        anchor, their_indent = at, indent
                deeper = depths[line[0]] - depths[anchor]
                if their_indent == indent:
                    gain = abs(deeper) - abs(deeper + step)
                else:
                    gain = (deeper + step > 0) - (deeper > 0)
                changes[theirs] += gain
                changes[number] -= gain
            above.append((indent, number))
        return list(accumulate(changes))

    def _indent(self, token: Atom) -> int:
        line, column = token.position[:2]
        return len(self._lines[line - 1][: min(column - 1, _WIDEST_INDENT)].expandtabs(4))


def _edits_within(tokens: Tokens, line: Sequence[int], step: int) -> Iterator[tuple[int, str]]:
    """The index and insertion of each other repair in a line. A run of like parentheses needs only one."""
    removed = "OPEN" if step < 0 else "CLOSE"
    for at in reversed(line[:-1] if step > 0 else line):
        if tokens[at].type == removed and (at == line[-1] or tokens[at + 1].type != removed):
            yield at, ""
    for at in line:
        if tokens[at].type == "CLOSE" or (at != line[0] and tokens[at - 1].type == "OPEN"):
            continue
        if step > 0 or at != line[0]:
            yield at, "(" if step > 0 else ")"
