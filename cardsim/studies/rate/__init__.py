"""The ratings of a club's players, from its own results."""
