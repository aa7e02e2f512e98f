"""Playing a game's experiments and measuring them. It is no study: several share it."""
