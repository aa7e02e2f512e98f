"""What both engines share: the state of a game, random streams, option keys and ranks."""
