"""Coup, against the rules restated."""

import pytest
from games.umpire import umpires

CLAIMS = {"TAX": "DUKE", "EXCHANGE": "AMBASSADOR", "STEAL": "CAPTAIN", "ASSASSINATE": "ASSASSIN"}
BLOCKS = {"FOREIGN_AID": ["DUKE"], "STEAL": ["CAPTAIN", "AMBASSADOR"], "ASSASSINATE": ["CONTESSA"]}


class Court:
    def __init__(self, table, met):
        self.table, self.met = table, met
        self.coins, self.lives = [2] * table.seats, [2] * table.seats
        self.coins[0] -= table.seats == 2

    def rivals(self, seat):
        return [one for one in self.table.after(seat) if self.lives[one]]

    def give_up(self, seat, word):
        self.table.ask(seat, {f"{word} {card}": card for card in self.table.pile("HAND", seat)})

    def lose(self, seat):
        if self.lives[seat]:
            self.give_up(seat, "LOSE")
            self.lives[seat] -= 1

    def stands(self, seat, role, kind):
        is_true = role in self.table.pile("HAND", seat)
        for rival in self.rivals(seat):
            if self.table.ask(rival, {"CHALLENGE": True, "PASS": False}, lambda dares: 1 if dares else 6):
                self.met.add((kind, is_true))
                self.lose(rival if is_true else seat)
                return is_true
        return True

    def is_blocked(self, action, blockers):
        options = {"PASS": None} | {f"BLOCK {role}": role for role in BLOCKS[action]}
        for blocker in blockers:
            if self.lives[blocker] and (role := self.table.ask(blocker, options)):
                return self.stands(blocker, role, "block")
        return False

    def turn(self, seat):
        coins = self.coins
        aimed = ["STEAL"] * (coins[seat] < 10) + ["ASSASSINATE"] * (3 <= coins[seat] < 10)
        aimed += ["COUP"] * (coins[seat] >= 7)
        options = {f"{word} seat {one}": (word, one) for word in aimed for one in self.rivals(seat)}
        if coins[seat] < 10:
            options |= {word: (word, None) for word in ("INCOME", "FOREIGN_AID", "TAX", "EXCHANGE")}
        else:
            self.met.add("must coup")
        action, target = self.table.ask(seat, options, lambda move: 4 if move[0] == "TAX" else 1)
        if action in CLAIMS and not self.stands(seat, CLAIMS[action], "action"):
            return
        coins[seat] -= {"COUP": 7, "ASSASSINATE": 3}.get(action, 0)
        if action in BLOCKS and self.is_blocked(action, self.rivals(seat) if target is None else [target]):
            self.met.add(f"{action} blocked")
            return
        coins[seat] += {"INCOME": 1, "FOREIGN_AID": 2, "TAX": 3}.get(action, 0)
        if action == "STEAL":
            loot = min(2, coins[target])
            coins[seat], coins[target] = coins[seat] + loot, coins[target] - loot
        elif action == "EXCHANGE":
            assert len(self.table.pile("HAND", seat)) == self.lives[seat] + 2
            self.give_up(seat, "RETURN")
            self.give_up(seat, "RETURN")
        elif target is not None:
            self.lose(target)


@pytest.mark.parametrize(("seats", "games"), [(2, 16), (5, 4)])
def test_every_decision_coin_and_card(seats, games):
    met = set()
    for table in umpires("coup", games, seats):
        court, seat = Court(table, met), 0
        while sum(map(bool, court.lives)) > 1:
            court.turn(seat)
            assert (table.numbers("COINS"), list(map(len, table.hands()))) == (court.coins, court.lives)
            seat = [*court.rivals(seat), seat][0]
        assert table.state.scores == list(map(bool, court.lives))
    challenges = {(kind, is_true) for kind in ("action", "block") for is_true in (False, True)}
    assert met == {"must coup", *challenges, *(f"{action} blocked" for action in BLOCKS)}
