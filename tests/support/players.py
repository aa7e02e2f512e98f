"""Players that a command can name, as `support.players:Fixed`."""

import multiprocessing
import os
import time
from pathlib import Path

import cardsim


class Dawdler(cardsim.Player):
    """Plays at random. With DAWDLE set it is slow, and leaves its process's number in that folder."""

    def choose(self, view, rng):
        if folder := os.environ.get("DAWDLE"):
            if multiprocessing.parent_process():
                Path(folder, str(os.getpid())).touch()
            time.sleep(0.003)
        return rng.randrange(len(view.options))


class Fixed(cardsim.Player):
    def __init__(self, option=0):
        self.option = option

    def choose(self, view, rng):
        return self.option
