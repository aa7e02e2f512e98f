"""`cardsim simulate`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from cardsim.errors import UsageError
from cardsim.terminal import options
from cardsim.terminal.output import FAULT, counted, figure, show, show_json, show_table, tell
from cardsim.terminal.running import conclude, playing

if TYPE_CHECKING:
    from cardsim.engine import Game
    from cardsim.runs.outcome import Outcome
    from cardsim.runs.plan import Plan
    from cardsim.studies.totals import Totals

PLAYERS_HELP = "By seat: random, mc, mc:rollouts=100 or package.module:Class. The last fills the other seats."
KEEP_HELP = "With --out, the first N games also store their decisions.  [default: 10000]"


def simulate(
    game: options.OneGame,
    players: Annotated[str, Option(metavar="P,P,...", help=PLAYERS_HELP)] = "random",
    games: Annotated[int, Option(metavar="N", help="How many games to play.")] = 1000,
    seed: options.Seed = None,
    only: Annotated[
        int | None, Option("--game", metavar="K", help="Play only game K, from 0, and print its moves.")
    ] = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: options.Out = None,
    keep_decisions: Annotated[int | None, Option(metavar="N", help=KEEP_HELP)] = None,
    move_timeout: options.MoveTimeout = None,
    as_json: options.Json = False,
) -> None:
    """Play a game many times and summarise the results."""
    from cardsim.runs.plan import MAX_GAMES, Plan, whole_number
    from cardsim.runs.writer import choose_seed
    from cardsim.studies.simulate import study as simulation

    if only is not None and out is not None:
        raise UsageError(
            "--game shows one game and stores nothing; leave out --out, and give the run's --seed"
        )
    if keep_decisions is not None and out is None:
        raise UsageError("--keep-decisions needs --out, as nothing is stored without it")
    if keep_decisions is None:
        keep_decisions = 0 if out is None else simulation.KEPT_DECISIONS
    (loaded,) = options.load_games([game], seats, settings, limits, engine)
    seating = simulation.seated(loaded, players)
    plan = Plan(
        loaded.name,
        loaded,
        seating,
        games,
        choose_seed(seed, out),
        keep_decisions=keep_decisions,
        move_timeout=move_timeout,
    )
    if only is not None:
        _show_game(plan, whole_number("--game", only, 0, MAX_GAMES), as_json)
        return
    with playing(out) as progress:
        outcome = simulation.play(plan, workers=workers, out=out, progress=progress)
    if as_json:
        show_json(simulation.summary(outcome))
    else:
        _show_summary(outcome)
    if out is not None:
        tell(f"Stored in {out}")
    conclude([outcome])


def _show_summary(outcome: Outcome[Totals]) -> None:
    plan, tally, (totals,) = outcome.plan, outcome.tally, outcome.digests
    show(f"{plan.game.name}: {counted(plan.game.seats, 'seat')}, seed {plan.seed}")
    show(
        f"{counted(plan.games, 'game')}: {tally.finished:,} finished, "
        f"{tally.unfinished:,} unfinished, {tally.failed:,} failed"
    )
    if not tally.finished:
        return
    show(f"Decisions a game:   {figure(totals.decisions.mean)} (sd {figure(totals.decisions.sd)})")
    show(f"Options a decision: {figure(totals.options.mean)} (sd {figure(totals.options.sd)})")
    show()
    game, shares = plan.game, totals.win_shares
    has_teams, has_wins = 1 < len(shares) < game.seats, shares[0].value is not None
    wins = ["win share" if len(shares) > 1 else "won", "95% interval"] * has_wins
    rows = [["seat", *["side"] * has_teams, "player", *wins, "mean score", "sd"]]
    for seat, (player, side) in enumerate(zip(plan.players, game.sides, strict=True)):
        share, score = shares[side], totals.score(seat)
        wins = [
            figure(share.value, ".1%"),
            f"{figure(share.low, '.1%')}..{figure(share.high, '.1%')}",
        ] * has_wins
        rows.append(
            [str(seat), *[str(side)] * has_teams, player.name, *wins, figure(score.mean), figure(score.sd)]
        )
    show_table(rows, labels=2 + has_teams)
    show(f"\n{_what_wins(game)}")
    if stopped := tally.stopped:
        cover = " The intervals cover every way in which those could have ended." * has_wins
        show(f"These figures leave out the {counted(stopped, 'game')} that did not end.{cover}")


def _what_wins(game: Game) -> str:
    sides, high = max(game.sides) + 1, game.higher_wins
    if sides > 1:
        partners = " Partners win together." * (sides < game.seats)
        return f"The {'highest' if high else 'lowest'} score wins; a shared win is split.{partners}"
    if game.winning_score is None:
        return f"There is one side, and a {'higher' if high else 'lower'} score is better."
    beyond = "more" if high else "less"
    return f"There is one side, and it wins with a score of {game.winning_score} or {beyond}."


def _show_game(plan: Plan, number: int, as_json: bool) -> None:
    import numpy as np

    from cardsim.terminal.findings import explanation
    from cardsim.workers.one_game import narrate

    numbers = np.array([number], np.int64)
    chronicle = narrate(
        plan.game,
        plan.players,
        plan.seed,
        int(plan.deals(numbers)[0]),
        plan.seating(numbers)[0],
        plan.move_timeout,
    )
    stopped = explanation(plan, number)
    if as_json:
        document = {"game": plan.game.name, "seats": plan.game.seats, "seed": plan.seed, "number": number}
        moves = [step.headline for step in chronicle.steps()[1:]]
        show_json({**document, "finished": stopped is None, "moves": moves})
    else:
        show("\n".join([f"{plan.game.name}: game {number} with seed {plan.seed}", *chronicle.lines()]))
    if stopped:
        tell(stopped)
        raise Exit(FAULT)
