"""`Game`, `State` and `View`, alike over the interpreter and the compiled code."""

from cardsim.core.streams import STREAMS_VERSION
from cardsim.engine.game import Game, State, View, load
from cardsim.engine.option import Option
from cardsim.engine.random import Random
from cardsim.narration.pieces import Card, Cell, Pile

__all__ = [
    "STREAMS_VERSION",
    "Card",
    "Cell",
    "Game",
    "Option",
    "Pile",
    "Random",
    "State",
    "View",
    "load",
]
