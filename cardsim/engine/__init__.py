"""`Game`, `State` and `View`, alike over the interpreter and the compiled code."""

from cardsim.core.streams import STREAMS_VERSION
from cardsim.engine.game import Game, load
from cardsim.engine.option import Option
from cardsim.engine.random import Random
from cardsim.engine.state import GameStopped, State
from cardsim.engine.view import View
from cardsim.narration.pieces import Card, Cell, Pile

__all__ = [
    "STREAMS_VERSION",
    "Card",
    "Cell",
    "Game",
    "GameStopped",
    "Option",
    "Pile",
    "Random",
    "State",
    "View",
    "load",
]
