"""Is a rule of thumb any good at Hearts? Run this file to rate it against the built-in players."""

import cardsim

RANKS = [
    "TWO",
    "THREE",
    "FOUR",
    "FIVE",
    "SIX",
    "SEVEN",
    "EIGHT",
    "NINE",
    "TEN",
    "JACK",
    "QUEEN",
    "KING",
    "ACE",
]


class Duck(cardsim.Player):
    """Always plays its lowest card."""

    def choose(self, view, rng):
        heights = [RANKS.index(option.cards[0]["RANK"]) for option in view.options]
        return heights.index(min(heights))


result = cardsim.tournament("hearts", ["random", "mc", Duck()], games=60, seed=1, out="results/duck")
print(result.standings)
print(result.head_to_head.round(2))
print(result.verdict)
