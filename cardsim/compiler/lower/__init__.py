"""From the core tree to native code.

A few writers share the work on a function. Each is a dataclass whose fields are the writers that it
calls, and `assembly.py` introduces them. Calls and imports run down this list:

    functions    the native functions `playout`, `advance` and `apply`
    stages       stages, resume points and scoring
    choices/     listing the options of a choice, drawing one, and carrying one out
    forms/       the code for each form, as one method marked with `@lowers`
    statements   performs any statement, and has `listening` tell a listener what it shows
    expressions  evaluates any expression; `loops` and `masks` serve the forms that have a body
    context      the function, its state and its `exits`; `turns`, `variables` and `sequences` stand on it

The one way back up is `dispatch.py`, through which `statements` and `expressions` reach the forms.
"""
