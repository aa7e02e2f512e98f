"""Finding the options of a choice, and carrying one out.

The options of a statement are found by the first of these that applies. Each raises every fault that a
full trial would.

1. A pick from a mask gives one option for each of its cards (`picks.py`).
2. Nested loops follow the forks, with each action replaced by its checks (`options.py`, `legality.py`).
3. Where a later test reads what an action wrote, the action runs and is undone (`undo.py`).
4. Forks within loops run the whole statement once for each path (`forks.py`).

A playout needs only their count, and the one that it draws (`random.py`, `offers.py`). So it lists no pick
from a mask, and no forks whose members are interchangeable (`products.py`).
"""
