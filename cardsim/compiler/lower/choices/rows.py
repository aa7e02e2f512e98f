"""Writing the options of a choice into memory, one row of keys for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from cardsim.compiler.lower.choices.forks import Forks
from cardsim.compiler.lower.choices.options import Options
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.listening import Announcer
from cardsim.errors import Cause
from cardsim.jit.ir import Array, Value, Variable
from cardsim.language import tree as t


@dataclass
class Rows(Writer):
    announcer: Announcer
    forks: Forks
    options: Options

    def list_options(self, choice: t.Choice, rows: Array) -> Value:
        """Give the count of rows. Each holds an option's statement, its number of keys, and those keys."""
        count = self.f.variable(0)
        with self.announcer.silenced():
            for number, statement in enumerate(choice.statements):
                self.append(choice, statement, rows, self.layout.key_width, count, number)
        self.exits.stop_if(count.get().eq(0), Cause.NO_OPTION, choice)
        return count.get()

    def append(
        self,
        choice: t.Choice,
        statement: t.Stmt,
        rows: Array,
        width: int,
        count: Variable,
        number: int | None,
    ) -> None:
        """Add the rows of one statement. Without its `number`, they hold only the keys."""

        def new_row(picks: Value | int, is_option: Value) -> Array:
            row = rows.at(count.get() * width)
            count.add(is_option.resized())
            if self.layout.paths(choice) > self.rules.limits.options:
                self.exits.stop_if(count.get() > self.rules.limits.options, Cause.OPTIONS, choice)
            if number is None:
                return row
            row[0], row[1] = number, picks
            return row.at(2)

        def add(keys: Sequence[Value], is_option: Value) -> None:
            if is_option.known != 0:
                row = new_row(len(keys), is_option)
                for place, key in enumerate(keys):
                    row[place] = key

        def add_stored(keys: Array, picks: Value) -> None:
            row = new_row(picks, self.f.constant(1, 1))
            with self.f.loop(picks) as place:
                row[place] = keys[place]

        if self.options.can_list(statement):
            self.options.each(statement, add)
        else:
            self.forks.try_every_path(statement, add_stored)
