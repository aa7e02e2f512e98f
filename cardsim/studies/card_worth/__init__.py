"""What each card and each labelled option is worth, for `cards`, `compare`, `sweep` and `balance`."""
