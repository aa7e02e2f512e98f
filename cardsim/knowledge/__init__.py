"""What each seat knows of the cards that it cannot see, and worlds that agree with it."""
