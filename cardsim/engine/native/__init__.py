"""The compiled code as an engine."""
