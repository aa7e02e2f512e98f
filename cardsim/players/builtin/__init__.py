"""The built-in players. Each is one file here, which `registry.py` finds."""
