"""From the core tree to native code.

A `Writer` (in `writer.py`) is one native function in the making. It evaluates any expression and performs
any statement, with the help of its `storage`, `exits`, `turns`, `variables` and `loops`. Most of the rest
is plain functions that are given the writer. Calls and imports run down this list:

    functions  the native functions `playout`, `advance` and `apply`
    stages     compound blocks, resume points and scoring
    ties       tie-breaks
    choices/   listing the options of a choice, drawing one, and carrying one out
    forms/     the code for each form, as one function marked with `@lowers`
    masks      testing all the cards of a mask at once
    writer     the writer, and the table through which it reaches the forms
    sequences  turning cards between masks, links and lists
    context    the part of a writer that knows no form
"""

# Importing a module of lowerings registers them.
# ruff: noqa: F401
from cardsim.compiler.lower.choices import forks
from cardsim.compiler.lower.forms import (
    alternatives,
    cards,
    cells,
    collections,
    control,
    covers,
    faces,
    filters,
    groups,
    moves,
    scalars,
    slots,
    telling,
    tracking,
)
