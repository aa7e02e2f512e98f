"""How fair, skilful and dramatic games are, side by side or against a baseline."""
