"""The settings of a game that meet a designer's targets."""
