"""What the designer counts, and what settles a tie."""

from __future__ import annotations

from cardsim.language.tree.base import Action, Expr, Facts, Plain, node

# A total stays at this distance from 0. It takes millions of the largest numbers to get there.
MOST_TRACKED = 2**53


@node
class Track(Action):
    """Add to a total that neither the rules nor the players can read. The amount takes no chance."""

    name: str
    amount: Expr
    is_pass: bool  # it stands first in a named stage, and counts that stage's passes
    always_acts = False

    def declare(self) -> Facts:
        return Facts(writes=["tracked"])


@node
class TieBreak(Plain):
    """Its value is worked out only for seats that are still tied."""

    higher_wins: bool
    value: Expr

    def declare(self) -> Facts:
        return Facts()
