"""The card table, where people play any game against each other and against cardsim's players."""
