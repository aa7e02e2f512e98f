"""Which cards are too strong, and which are dead."""
