"""Finding short lists of rules that play well, and their matchups, for `strategies` and `compare`."""
