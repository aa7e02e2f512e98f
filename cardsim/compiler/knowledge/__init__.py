"""Memory and inference in native code: `interpreter/knowledge` translated, and joined to a game."""
