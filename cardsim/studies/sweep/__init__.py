"""A game's variants, on the same deals."""
