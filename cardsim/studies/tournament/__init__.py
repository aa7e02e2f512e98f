"""Which player is best, and by how much."""
