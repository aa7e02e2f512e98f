"""What holds for every searching player."""

# Raised whenever a built-in player would play any game otherwise. `runs/searches.py` says which games.
SEARCHES_VERSION = 2

MOST_ROLLOUTS = 1_000_000
PATIENCE = 8  # searches for each doubling of the decisions at which no rollout finished


def is_worth_searching(fruitless: int) -> bool:
    """Whether a seat searches, so many of its decisions after one of its rollouts last finished.

    In a game that is stuck, every rollout runs to the limit and the choice is random anyway. So after
    2 * PATIENCE such decisions the seat searches ever more rarely, and otherwise plays at random.
    """
    return fruitless < 2 * PATIENCE or fruitless % (1 << (fruitless // PATIENCE).bit_length() - 1) == 0


def fruitless_after(fruitless: int, tried: int, finished: int) -> int:
    """The count for `is_worth_searching`, after a decision with so many rollouts."""
    return 0 if finished or not (tried or fruitless) else fruitless + 1
