"""Ratings from the results of games. Everything here is a pure function of those results."""
