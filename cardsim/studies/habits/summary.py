"""Habits for the terminal: each rule's fit, and the best list of rules."""

from __future__ import annotations

from cardsim.measures.habits import Fit
from cardsim.report.text import Summary, Table, counted, figure
from cardsim.studies.habits.study import Habits, Portrait
from cardsim.terminal.findings import quoted

_COLUMNS = ["cover", "output", "chance", "lift", "answers"]
_KEY = """\
cover: how often the move made was among those proposed. output: the share of the legal options proposed.
chance: the cover of as many options drawn at random. lift: cover less chance.
answers: how often anything was proposed. Forced decisions are left out."""


def summary(found: Habits) -> Summary:
    for name, portrait in found.portraits.items():
        read = f"{counted(portrait.decisions, 'decision')} in {counted(portrait.games, 'game')}"
        read += f", {portrait.unfinished:,} of them unfinished" * bool(portrait.unfinished)
        yield f"{found.experiment}, played by {name}: {read}\n"
        yield from _rules(portrait)
        yield from _best(portrait)
        yield ""
    yield _KEY


def _row(title: str, fit: Fit) -> list[str]:
    return [
        title,
        *(figure(getattr(fit, column), ".1%") for column in _COLUMNS),
    ]


def _rules(portrait: Portrait) -> Summary:
    rows = [_row(each.rule, each.fit) for each in portrait.rules if each.fit.answers]
    yield Table([["rule", *_COLUMNS], *rows])
    if silent := [each.rule for each in portrait.rules if not each.fit.answers]:
        yield f"Never proposed anything: {', '.join(silent)}"
    yield ""


def _best(portrait: Portrait) -> Summary:
    best = portrait.best
    if best is None:
        yield "The search for a list needs at least two deals, so that one can be held out."
    elif not best.player.rules:
        yield "No list of these rules is clearly better than chance. More games may show one."
    else:
        yield f"Best list: {', then '.join(map(str, best.player.rules))}"
        parts = ("searched", best.searched), ("held out", best.held_out)
        rows = [[*_row(title, fit), f"{fit.decisions:,}"] for title, fit in parts]
        yield Table([["games", *_COLUMNS, "decisions"], *rows])
        if best.lift.low is not None:
            yield f"The held-out lift has a 95% interval of {best.lift.low:+.1%} to {best.lift.high:+.1%}."
        yield f"To seat it: --players {quoted([best.player.name])}"
