"""Finding the modules that hold a user's players, rules of thumb and measures."""

import os
import sys
from importlib import invalidate_caches


def search_current_folder() -> None:
    """Let imports find a file in the current folder, as they do under `python -m cardsim`."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # for good, as workers look for the module again
    invalidate_caches()
