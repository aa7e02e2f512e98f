"""A game's source with what coverage found beside it, for its page and for the terminal."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from cardsim.measures.holdings import CardEffect
from cardsim.report.text import counted
from cardsim.report.words import percent
from cardsim.studies.coverage.copies import closers, lies_in
from cardsim.studies.coverage.sites import BY_SETTINGS, IDLE, Site
from cardsim.studies.coverage.study import Coverage

MOST_CARDS = 8  # at each end of a list of effects
HOLDINGS = {"dealt": "Cards held at the first decision", "kept": "Cards held at the end"}


class Note(NamedTuple):
    line: int
    column: int
    subject: str
    remark: str
    counts: str
    is_finding: bool
    file: int


class Line(NamedTuple):
    number: int
    parts: list[tuple[str, bool]]  # the text in runs, each with whether it is idle
    notes: list[Note]

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)


def notes(coverage: Coverage) -> list[Note]:
    """Stages, and the numbers and names of an option, are left out unless there is a remark on them."""
    return [
        Note(
            site.position.line,
            site.position.column,
            _subject(site),
            _remark(site),
            _counts(site),
            site.is_finding,
            site.position.file,
        )
        for site in coverage.sites
        if site.remark or (site.kind != "stage" and site.pick is None)
    ]


def listings(coverage: Coverage) -> dict[int, list[Line]]:
    """The main file, and each other one that has a note, by their numbers in the bundle."""
    return {file: lines(coverage, file) for file in sorted({0, *(note.file for note in notes(coverage))})}


def lines(coverage: Coverage, file: int = 0) -> list[Line]:
    bundle = coverage.game.rules.bundle
    texts, ends = bundle.files[file].text.rstrip("\n").split("\n"), closers(bundle)
    sites = [site for site in coverage.sites if site.position.file == file]
    acted = [site.position for site in sites if site.remark not in IDLE and any(site.counts.values())]
    idle: dict[int, list[range]] = defaultdict(list)
    for site in (site for site in sites if site.remark in IDLE and site.position in ends):
        # The test of an `if` among options may be never true, while its other branch acts.
        if not any(lies_in(bundle, place, site.position) for place in acted):
            (first, start), (last, stop) = site.position[:2], ends[site.position][:2]
            for number in range(first, last + 1):
                text = texts[number - 1]
                begin = start - 1 if number == first else len(text) - len(text.lstrip())
                idle[number].append(range(begin, stop if number == last else len(text)))
    beside: dict[int, list[Note]] = defaultdict(list)
    for note in notes(coverage):
        if note.file == file:
            beside[note.line].append(note)
    return [Line(number, _runs(text, idle[number]), beside[number]) for number, text in enumerate(texts, 1)]


def telling(effects: list[CardEffect]) -> list[CardEffect]:
    """The real effects, best first; of many, the strongest at each end."""
    real = [one for one in effects if one.effect.verdict == "real"]
    good = [one for one in real if (one.effect.change.value or 0) > 0]
    return good[:MOST_CARDS] + real[len(good) :][-MOST_CARDS:]


def left_open(coverage: Coverage) -> str:
    """The number of unfinished games, and of the remarks that are no findings for want of an ending."""
    games, remarks = coverage.unfinished["watched"], sum(site.is_open for site in coverage.sites)
    told = [f"{counted(games, 'watched game')} did not finish."] * bool(games)
    told += [f"Unfinished play leaves {counted(remarks, 'remark')} in doubt."] * bool(remarks)
    return " ".join(told)


def no_effect(effects: list[CardEffect]) -> str:
    """Why none of these is listed."""
    if any(one.effect.verdict == "unknown" for one in effects):
        return "too few games finished to tell"
    return "none stands clear of the noise"


def _subject(site: Site) -> str:
    if site.kind == "option":
        return "option" if site.pick is None else f"option {site.pick}"
    if site.kind == "guard":
        return "condition" if site.is_condition else "test"
    return f"{site.kind} {site.name}".rstrip()


def _remark(site: Site) -> str:
    return f"{site.remark} as far as the games went" if site.is_open else site.remark or ""


def _counts(site: Site) -> str:
    counts = site.counts
    if site.remark in BY_SETTINGS or not any(counts.values()):
        return ""
    match site.kind:
        case "choice":
            total = counts["decisions"]
            return f"{counted(total, 'decision')}, {_share(counts['forced'], total)} forced"
        case "while" if "rounds" in counts:
            return counted(counts["rounds"], "round")
        case "guard" | "branch":
            total = counts["true"] + counts["false"]
            told = "true" if site.kind == "guard" else "taken"
            told += f" in {_share(counts['true'], total)} of {counted(total, 'trial')}"
            true, trials = counts["true_at_random"], counts["true_at_random"] + counts["false_at_random"]
            if 0 < trials < total:
                thinking, random = _share(counts["true"] - true, total - trials), _share(true, trials)
                told += f" (thinking play: {thinking}, random play: {random})" * (thinking != random)
            return told
        case "option" if not counts["offered"]:
            return f"offered {counted(counts['offered_at_random'], 'time')}, but only in random play"
        case "option":
            offers = counts["offered"]
            told = f"chosen at {_share(counts['chosen'], offers)} of {counted(offers, 'offer')}"
            if weighed := counts["weighed"]:
                told += f"; best in {_share(counts['best'], weighed)} of {counted(weighed, 'contest')}"
                told += f" (chance: {_share(counts['best_by_chance'], weighed)})"
            if undecided := counts["undecided"]:
                told += f"; {counted(undecided, 'contest')} left open by unfinished rollouts"
            return told
    return f"reached {counted(sum(counts.values()), 'time')}"


def _share(part: int, whole: int) -> str:
    """0% and 100% mean never and always."""
    told = percent(part / whole)
    return {"0%": "under 1%", "100%": "over 99%"}.get(told, told) if 0 < part < whole else told


def _runs(text: str, spans: list[range]) -> list[tuple[str, bool]]:
    runs, done = [], 0
    for span in spans:
        start = max(span.start, done)
        runs += [(text[done:start], False), (text[start : span.stop], True)]
        done = max(span.stop, done)
    return [run for run in (*runs, (text[done:], False)) if run[0]]
