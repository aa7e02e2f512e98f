"""The names of the experiments. `studies/measuring/experiments.py` says who plays in each."""

RANDOM = "random"  # every seat plays at random
LONE = "one-skilled"  # one skilled player sits among random ones
SKILLED = "all-skilled"  # every seat is skilled
TRACE = tuple(f"skill-trace-{level}" for level in range(1, 9))  # one player searches twice as much
