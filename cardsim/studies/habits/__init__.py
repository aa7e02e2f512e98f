"""The rules of thumb that describe a recorded player."""
