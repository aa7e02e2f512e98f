"""Studies: each plans some runs and gathers measures from them."""
