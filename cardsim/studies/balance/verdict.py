"""A search's verdict: what it picked, whether that meets the targets, and what it mends or breaks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardsim.language.suggestions import listed
from cardsim.report.text import counted
from cardsim.studies.balance.study import Balance
from cardsim.studies.compare.changes import rows_of
from cardsim.studies.compare.remedies import Remedy, flaws_named, new_flaws
from cardsim.studies.compare.sweep_verdict import of_flaws

_MOST_TARGETS = 3


def balance_verdict(balance: Balance, remedies: Sequence[Remedy]) -> list[str]:
    """Its paragraphs."""
    sweep = balance.confirmation
    pick, flaws = " ".join(_pick(balance)), list(of_flaws(sweep, remedies))
    for said in (one.change.words for remedy in remedies for one in remedy.helps if one.change.words in pick):
        flaws = [sentence.replace(f": {said}", "") for sentence in flaws]
    if (new := new_flaws(sweep, 1)) and not any(flaws_named(new) in sentence for sentence in flaws):
        flaws.insert(0, f"The pick brings {flaws_named(new)}.")
    return [pick, " ".join(flaws)] if flaws else [pick]


def _pick(balance: Balance) -> Iterator[str]:
    sweep, tried = balance.confirmation, len(balance.tried)
    among = f"of {counted(tried, 'setting')} tried" + f" among {balance.space:,}" * (balance.space > tried)
    is_kept = sweep.labels[0] == sweep.labels[1]
    yield f"The pick is {sweep.baseline_name if is_kept else sweep.labels[1]}, {among}."
    pick, *others = balance.candidates
    if pick.too_strong:
        yield f"It makes {listed(pick.too_strong)} too strong, and no setting that was tried does better."
    elif broken := [one for one in others if one.too_strong and not one.flaw]:
        cards = listed(dict.fromkeys(card for one in broken for card in one.too_strong), "or")
        yield f"It passes over {listed((one.label for one in broken), most=4)}, where {cards} is too strong."
    verdicts = {target.verdict(value) for target, value in balance.results} - {None}
    if "missed" in verdicts:
        which = "the" if len(balance.targets) == 1 else "a"
        yield f"It came closest, but on fresh deals it misses {which} target."
    elif "unclear" in verdicts and sweep.games[1].tally.stops:
        yield "On fresh deals it cannot be called, as some games did not end."
    elif "unclear" in verdicts:
        yield "On fresh deals it is too close to a bound to call; more games would tell."
    elif verdicts:
        yield "On fresh deals it keeps within every bound."
    if is_kept:
        return
    names = list(dict.fromkeys(target.measure for target in balance.targets))[:_MOST_TARGETS]
    for place, name in enumerate(names):
        row = rows_of(sweep, sweep.measures[name])[1]
        ending = {
            "real": row.movement,
            "noise": f"goes from {row.before} to {row.value}, which may be chance",
            "same": f"stays at {row.value}",
        }.get(row.verdict, f"is {row.value}, and its change cannot be judged")
        yield f"Against {sweep.baseline_name}, " * (not place) + f"{row.title} {ending}."
