"""Players that a command can name, as `support.players:Fixed`."""

import multiprocessing
import os
import time
from pathlib import Path

import cardsim


class Dawdler(cardsim.Player):
    """Plays at random. With DAWDLE set, each worker leaves its process's number in that folder.

    It is then slow until a third worker has come, as one does in place of a dead one.
    """

    def choose(self, view, rng):
        if folder := os.environ.get("DAWDLE"):
            if multiprocessing.parent_process():
                Path(folder, str(os.getpid())).touch()
            if len(os.listdir(folder)) < 3:
                time.sleep(0.003)
        return rng.randrange(len(view.options))


class Fixed(cardsim.Player):
    def __init__(self, option=0):
        self.option = option

    def choose(self, view, rng):
        return self.option
