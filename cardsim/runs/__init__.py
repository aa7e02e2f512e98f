"""Who sits where with which deal, playing a batch of such games, and storing and resuming them."""
