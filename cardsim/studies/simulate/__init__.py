"""One game, played many times by the same players."""
