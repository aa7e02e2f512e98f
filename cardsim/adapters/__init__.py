"""Any game as an environment of another framework: `adapters.pettingzoo` and `adapters.openspiel`."""
