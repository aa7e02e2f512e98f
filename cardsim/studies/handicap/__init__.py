"""The setting at which a stronger player wins at a given ratio."""
