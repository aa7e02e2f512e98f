"""Tracing a missing or surplus parenthesis to the place where it most likely went wrong.

Lines that are indented alike should lie at the same depth, and a line indented further should lie deeper.
The lines are ranked by how many such expectations one more or one fewer parenthesis there would meet.
Repairs are tried in that order, and the first that gives a sound game is believed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, islice

from cardsim.language.errors import Diagnostic, Position, Source
from cardsim.language.outline import depth_change, is_balanced
from cardsim.language.syntax import Atom, sketch

Tokens = Sequence[Atom]
Check = Callable[[Tokens], Sequence[Diagnostic]]  # the errors that balanced tokens have

_TOKENS_TO_TRY = 200_000  # in all trials together, which keeps the answer within about a second
_MOST_REPAIRS = 4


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
        return Position(line, end), f"{form} of line {start.line} is never closed: {remedy}"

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
    def __init__(self, source: Source, check: Check) -> None:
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
        found = []
        for _ in range(abs(excess) - 1):
            repair = next(self._repairs(tokens, step))
            found.append(repair.explained(self._source))
            tokens = repair.applied()
        repair, errors = self._best(tokens, step)
        # Other errors are trusted only after a single repair that the indentation bears out.
        others = errors if not found and repair.gain > 0 else []
        return [*found, repair.explained(self._source), *others]

    def misplaced(self, tokens: Tokens) -> list[Diagnostic]:
        """The errors for a parenthesis that is missing in one place and made up for in another, if any is."""
        tries = min(8, _TOKENS_TO_TRY // (16 * len(tokens)))
        for step in (-1, 1):
            for first in islice(self._repairs(tokens, step), tries if len(tokens) > 2 else 0):
                if first.gain <= 0:
                    break
                for second in islice(self._repairs(first.applied(), -step), 4):
                    if is_balanced(mended := second.applied()) and not self._check(mended):
                        return [first.explained(self._source), second.explained(self._source)]
        return []

    def _many(self, tokens: Tokens, step: int, count: int) -> Diagnostic:
        likeliest = next(self._repairs(tokens, step)).explained(self._source)
        kind = "missing" if step < 0 else "surplus"
        message = f"the file has {count:,} {kind} ), and one is likely here: {likeliest.message}"
        return Diagnostic("error", self._source, likeliest.position, message)

    def _best(self, tokens: Tokens, step: int) -> tuple[_Repair, Sequence[Diagnostic]]:
        tried = []
        for repair in islice(self._repairs(tokens, step), _TOKENS_TO_TRY // len(tokens)):
            if is_balanced(mended := repair.applied()):
                if not (errors := self._check(mended)):
                    return repair, []
                tried.append((repair, errors))
        if not tried:
            return next(self._repairs(tokens, step)), []
        return min(tried, key=lambda trial: (-trial[0].gain, len(trial[1])))

    def _repairs(self, tokens: Tokens, step: int) -> Iterator[_Repair]:
        """The ways to change the depth by `step`, likeliest first."""
        lines = [list(line) for _, line in groupby(range(len(tokens)), lambda at: tokens[at].position.line)]
        gains = self._gains(tokens, lines, step)
        for number in sorted(range(len(lines)), key=lambda number: (-gains[number], -number)):
            line, gain = lines[number], gains[number]
            if step < 0:
                for at in reversed(line):
                    if at == line[-1] or (tokens[at + 1].type != "CLOSE" and tokens[at].type != "OPEN"):
                        yield _Repair(tokens, at + 1, ")", gain)
                yield from (_Repair(tokens, at, "", gain) for at in _run_ends(tokens, line, "OPEN"))
            else:
                yield from (_Repair(tokens, at, "", gain) for at in _run_ends(tokens, line, "CLOSE"))
                for at in line:
                    if tokens[at].type != "CLOSE" and (at == line[0] or tokens[at - 1].type != "OPEN"):
                        yield _Repair(tokens, at, "(", gain)

    def _gains(self, tokens: Tokens, lines: Sequence[Sequence[int]], step: int) -> list[int]:
        """For each line, how many more expectations are met if all later lines move by `step`."""
        depths = [0, *accumulate(map(depth_change, tokens))]
        changes = [0] * (len(lines) + 1)
        above: list[tuple[int, int]] = []  # the indent and number of each line that could enclose this one
        for number, line in enumerate(lines):
            first = tokens[line[0]]
            if first.type == "CLOSE":
                continue
            indent = len(self._lines[first.position.line - 1][: first.position.column - 1].expandtabs(4))
            while above and above[-1][0] > indent:
                above.pop()
            if above:
                their_indent, theirs = above[-1]
                anchor = lines[theirs][0]
                # A line can also align with the second parenthesis of a line that begins with two.
                if indent == their_indent + 1 and tokens[anchor].type == tokens[anchor + 1].type == "OPEN":
                    anchor, their_indent = anchor + 1, indent
                deeper = depths[line[0]] - depths[anchor]
                if their_indent == indent:
                    gain = abs(deeper) - abs(deeper + step)
                else:
                    gain = (deeper + step > 0) - (deeper > 0)
                changes[theirs] += gain
                changes[number] -= gain
            above.append((indent, number))
        return list(accumulate(changes))


def _run_ends(tokens: Tokens, line: Sequence[int], parenthesis: str) -> Iterator[int]:
    """One of each run of like parentheses in a line, as removing any of them is the same."""
    for at in reversed(line):
        if tokens[at].type == parenthesis and (at == line[-1] or tokens[at + 1].type != parenthesis):
            yield at
