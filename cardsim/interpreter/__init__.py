"""A plain walk of the checked tree: the readable definition of the rules."""
