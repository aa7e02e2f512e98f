"""Making the writers of one function and introducing them. Each is given only those that it calls."""

from __future__ import annotations

from collections.abc import Callable

from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.choices.forks import Forks
from cardsim.compiler.lower.choices.options import Options
from cardsim.compiler.lower.choices.picks import CardPicks
from cardsim.compiler.lower.choices.random import RandomChoices
from cardsim.compiler.lower.choices.rows import Rows
from cardsim.compiler.lower.choices.undo import Undo
from cardsim.compiler.lower.context import Context
from cardsim.compiler.lower.dispatch import Dispatcher
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.forms.cards import CardForms
from cardsim.compiler.lower.forms.cells import CellForms
from cardsim.compiler.lower.forms.collections import CollectionForms
from cardsim.compiler.lower.forms.control import ControlForms
from cardsim.compiler.lower.forms.filters import FilterForms
from cardsim.compiler.lower.forms.groups import GroupForms
from cardsim.compiler.lower.forms.moves import MoveForms
from cardsim.compiler.lower.forms.scalars import ScalarForms
from cardsim.compiler.lower.listening import Announcer, Listener
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.masks import Masks
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.stages import Stages
from cardsim.compiler.lower.statements import Statements
from cardsim.compiler.lower.turns import Turns
from cardsim.compiler.lower.variables import Variables
from cardsim.jit.ir import Function

ListenerMaker = Callable[[Context], Listener]


class Lowering:
    """For the code that starts a function. No writer ever sees it."""

    def __init__(self, f: Function, layout: Layout, listener: ListenerMaker | None = None) -> None:
        self.context = context = Context(f, layout)
        self.dispatcher = dispatcher = Dispatcher()
        self.turns = turns = Turns(context)

        sequences = Sequences(context)
        self.variables = variables = Variables(context, sequences)
        self.expressions = expressions = Expressions(context, dispatcher, sequences, variables)
        loops = Loops(context, variables, expressions)
        masks = Masks(context, variables, expressions, loops)

        announcer = Announcer(context, sequences, expressions, listener(context) if listener else None)
        statements = Statements(context, dispatcher, announcer)
        self.stages = Stages(context, turns, variables, expressions, loops, statements)

        undo = Undo(context, turns, variables)
        self.forks = forks = Forks(context, sequences, variables, expressions, loops, statements, undo)
        picks = CardPicks(context, sequences, expressions, loops, masks, statements)
        options = Options(context, expressions, loops, statements, undo, forks, picks)
        self.rows = rows = Rows(context, announcer, forks, options)
        self.random = RandomChoices(
            context, turns, variables, expressions, statements, forks, picks, options, rows
        )

        dispatcher.register(
            ScalarForms(context, turns, expressions),
            CardForms(context, sequences, expressions),
            CollectionForms(context, turns, sequences, expressions),
            FilterForms(context, sequences, expressions, loops, masks),
            GroupForms(context, sequences, expressions, loops),
            CellForms(context, expressions),
            MoveForms(context, sequences, variables, expressions, announcer, statements),
            ControlForms(context, turns, variables, expressions, loops, statements),
            forks,
        )
