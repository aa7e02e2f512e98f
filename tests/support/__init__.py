"""What the tests share. A test imports from here or from a helper beside it, never from another test."""
