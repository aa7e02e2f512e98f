"""A comparison for the terminal: the measures, or the changes from a baseline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardsim.measures.definitions.table import PACED
from cardsim.measures.experiments import RANDOM
from cardsim.report.grading import is_flaw
from cardsim.report.text import Summary, Table, counted, figure, paragraphs, plain
from cardsim.report.words import decimals_for, stated
from cardsim.studies.compare import strength
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.changes import Row, by_variant, cards
from cardsim.studies.compare.findings import findings
from cardsim.studies.compare.level_table import level_tables
from cardsim.studies.compare.remedies import remedies
from cardsim.studies.compare.result import Comparison
from cardsim.studies.compare.sweep_verdict import sweep_verdict
from cardsim.studies.compare.table_rows import table_summary
from cardsim.studies.compare.table_words import pace_line
from cardsim.studies.compare.verdict import Judged, verdict
from cardsim.studies.measuring.measured_game import MeasuredGame


def summary(comparison: Comparison) -> Summary:
    answers = verdict([Judged(game, findings(game)) for game in comparison.games])
    yield from paragraphs([f"{answer.question} {answer.text}" for answer in answers])
    yield from paragraphs(list(_remedies(comparison)))
    names = [measure.name for measure in comparison.main]
    names += ["skill_trace"] * any(game.trace for game in comparison.games) + list(comparison.own)
    form = f".{decimals_for(value for game in comparison.games for value in game.measures.values())}f"
    stopped = any(game.tally.stops for game in comparison.games)
    rows = [["game", "seats", *(name.replace("_", " ") for name in names), *["did not end"] * stopped]]
    notes = []
    for game in comparison.games:
        values = [game.value_of(name) for name in names]
        tally, cells = game.tally, [figure(value.value, form) for value in values]
        rows.append([game.label, str(game.seats), *cells, *[f"{tally.stopped:,}"] * stopped])
        spans = [
            f"{figure(v.low, form)}..{figure(v.high, form)}" if v.low is not None else "" for v in values
        ]
        if any(spans):
            rows.append(["", "", *spans, *[f"of {tally.games:,}"] * stopped])
        reasons = dict.fromkeys(value.reason for value in values if value.value is None)
        notes += [f"n/a for {game.label}: {reason}" for reason in reasons]
        if game.is_by_score and game.further["score"].value is not None:
            notes.append(_by_score(game))
    if stopped:
        notes.append("The intervals cover every way in which the games that did not end could have ended.")
    yield Table(rows)
    if comparison.tracked:
        yield ""
        yield _tracked(comparison)
    yield (
        f"\nBelow each value is its 95% interval. {counted(comparison.count, 'game')} an experiment, "
        f"{comparison.convention.name} convention, player {comparison.convention.player}, "
        f"seed {comparison.seed}."
    )
    yield from notes
    yield from _footings(comparison) if comparison.level.name == RANDOM else _levels(comparison)
    yield from table_summary(comparison)


def _remedies(comparison: Comparison) -> Iterator[str]:
    for game in comparison.games:
        for flaw in filter(is_flaw, findings(game)) if game.label in comparison.remedies else ():
            if remedy := comparison.remedies[game.label].get(flaw.topic):
                yield f"A remedy for “{flaw.claim}” in {game.label}: {remedy}"


def _footings(comparison: Comparison) -> Summary:
    shown_as = comparison.shown_as
    for words, labels in strength.footings(comparison.games):
        yield f"{', '.join(shown_as.get(label, label) for label in labels)}: {words}" if labels else words


def _levels(comparison: Comparison) -> Summary:
    """Each game's results by level of play, and how good its players are."""
    for game in comparison.games:
        if game.results.is_unplayable:
            continue
        table = level_tables(game)[0]
        rows = [[f"{game.label}: {table.title.lower()}", *table.sides]]
        for row in table.rows:
            cells = (plain(f"{figure} ({bounds})") if bounds else figure for figure, bounds in row.cells)
            rows.append([f"  {game.title_of(row.level)}{' *' * row.level.is_verdict}", *cells])
        yield ""
        yield Table(rows)
        yield f"  * {strength.footing(game)}"
        yield from _players(game)


def _players(game: MeasuredGame) -> Summary:
    if not game.trial:
        return
    if learning := strength.learning(game):
        yield f"  {learning}"
    yield plain(f"  Margins, {strength.margin_unit(game)}:")
    yield from (plain(f"    {line}") for line in strength.margins(game.trial))
    values = {name: game.further[f"expert_{name}"].value for name in ("spread", "drama", "security")}
    beside = [f"{name} {figure(value)}" for name, value in values.items() if value is not None]
    if (deal := game.further["deal_share"]).value is not None:
        beside.append(plain(f"the deal decides {stated(deal, 'share')} of the result"))
    if beside:
        yield f"  Between experts: {', '.join(beside)}."


def _tracked(comparison: Comparison) -> Table:
    rows = [["in a game", *(game.label for game in comparison.games)]]
    for measure in comparison.tracked:
        values = [game.value_of(measure.name) for game in comparison.games]
        rows.append([measure.title, *(figure(value.value) for value in values)])
        spans = [f"{figure(v.low)}..{figure(v.high)}" if v.low is not None else "" for v in values]
        rows += [["", *spans]] * any(spans)
    return Table(rows)


def _by_score(game: MeasuredGame) -> str:
    def play(prefix: str) -> str:
        score, won = (game.further[prefix + name].value for name in ("score", "win_rate"))
        return f"scores {figure(score)}" + ("" if won is None else f" and wins {won:.1%}")

    return f"{game.label} has one side: thinking play {play('')}; random play {play('random_')}."


def baseline_summary(result: Sweep) -> Summary:
    yield from paragraphs(sweep_verdict(result, remedies(result)))
    marks = {"real": "*", "baseline": ""}
    rows = [["", *result.labels]]
    for measure, cells in cards(result):
        rows.append([measure.title, *(cell.value + marks.get(cell.verdict, "").ljust(1) for cell in cells)])
    if any(game.tally.stops for game in result.games):
        tallies = [game.tally for game in result.games]
        rows.append(["Did not end", *(f"{one.stopped:,} of {one.games:,} " for one in tallies)])
    yield Table(rows)
    yield f"\n* A real change from {result.baseline_name}."
    yield from changes_summary(result)


def changes_summary(result: Sweep, targets: Sequence[str] = ()) -> Summary:
    for (label, real, others, summary), further in by_variant(result):
        yield f"\n{label}" if real else f"\n{label}: {summary}"
        yield from (f"  {_change(row)}" for row in real)
        for words, titles in others.items():
            yield f"  {words}: {', '.join(titles)}"
        if further.real:
            yield "  Among the further measures:"
            yield from (f"    {_change(row)}" for row in further.real)
    held = (
        f"The 95% intervals hold for {counted(result.comparisons, 'comparison')} of key measures at once, "
        f"and separately for {result.further_comparisons:,} of further ones.\n"
    )
    yield (
        f"\n{held if result.comparisons else ''}{counted(result.count, 'game')} an experiment, "
        f"{result.convention.name} convention, seed {result.seed}."
    )
    changed = [name for each in result.changes for name, one in each.items() if one.verdict == "real"]
    if {*PACED} & {*changed, *targets}:
        yield pace_line(result.level.pace)
    yield from _footings(result)
    if (base := result.games[result.baseline]).trial:
        yield f"\nThe {result.role}'s players:"
        yield from _players(base)


def _change(row: Row) -> str:
    return f"{row.title} {'up' if row.rises else 'down'} from {row.before} to {row.value} ({row.margin})"
