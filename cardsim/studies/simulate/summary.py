"""A simulation for the terminal: how the games ended, and each seat's wins and scores."""

from __future__ import annotations

from cardsim.engine import Game
from cardsim.engine.worth import team_of
from cardsim.report.text import Summary, Table, counted, figure
from cardsim.runs.outcome import Outcome
from cardsim.studies.simulate.totals import Totals


def summary(outcome: Outcome[Totals]) -> Summary:
    plan, tally, (totals,) = outcome.plan, outcome.tally, outcome.digests
    yield f"{plan.game.name}: {counted(plan.game.seats, 'seat')}, seed {plan.seed}"
    yield (
        f"{counted(plan.games, 'game')}: {tally.finished:,} finished, "
        f"{tally.unfinished:,} unfinished, {tally.failed:,} failed"
    )
    if not tally.finished:
        return
    yield f"Decisions a game:   {figure(totals.decisions.mean)} (sd {figure(totals.decisions.sd)})"
    yield f"Options a decision: {figure(totals.options.mean)} (sd {figure(totals.options.sd)})"
    yield ""
    game, shares = plan.game, totals.win_shares
    has_teams, has_wins = 1 < len(shares) < game.seats, shares[0].value is not None
    wins = ["win share" if len(shares) > 1 else "won", "95% interval"] * has_wins
    rows = [["seat", *["team"] * has_teams, "player", *wins, "mean score", "sd"]]
    for seat, (player, side) in enumerate(zip(plan.players, game.sides, strict=True)):
        share, score = shares[side], totals.score(seat)
        wins = [
            figure(share.value, ".1%"),
            f"{figure(share.low, '.1%')}..{figure(share.high, '.1%')}",
        ] * has_wins
        team = [str(team_of(game, seat))] * has_teams
        rows.append([str(seat), *team, player.name, *wins, figure(score.mean), figure(score.sd)])
    yield Table(rows, labels=2 + has_teams)
    if game.tracked:
        yield ""
        yield _tracked(game, totals)
    yield f"\n{_what_wins(game)}"
    if stopped := tally.stopped:
        cover = " The intervals cover every way in which those could have ended." * has_wins
        yield f"These figures leave out the {counted(stopped, 'game')} that did not end.{cover}"


def _tracked(game: Game, totals: Totals) -> Table:
    rows = [["in a game", "mean", "95% interval", "sd"]]
    for index, name in enumerate(game.tracked):
        moments, mean = totals.tracked_number(index)
        interval = "n/a" if mean.low is None else f"{figure(mean.low)}..{figure(mean.high)}"
        rows.append([name, figure(moments.mean), interval, figure(moments.sd)])
    return Table(rows)


def _what_wins(game: Game) -> str:
    sides, high = max(game.sides) + 1, game.higher_wins
    if sides > 1:
        ties = ", and tie-breaks rank equal scores" * bool(game.rules.tie_breaks)
        partners = " Partners win together." * (sides < game.seats)
        return f"The {'highest' if high else 'lowest'} score wins{ties}; a shared win is split.{partners}"
    if game.winning_score is None:
        return f"There is one side, and a {'higher' if high else 'lower'} score is better."
    beyond = "more" if high else "less"
    return f"There is one side, and it wins with a score of {game.winning_score} or {beyond}."
