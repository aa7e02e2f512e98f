"""How long a game lasts. This is the least that a study needs, and the one to copy for a new study."""
