"""All wording of play."""
