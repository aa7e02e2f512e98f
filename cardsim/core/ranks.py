"""Raw ranks: 1 is best, and ties share the better rank."""


def ranks_of(scores: tuple[int, ...], *, higher_wins: bool) -> tuple[int, ...]:
    """One more than the number of players with a strictly better score."""
    sign = 1 if higher_wins else -1
    return tuple(1 + sum(sign * other > sign * score for other in scores) for score in scores)
