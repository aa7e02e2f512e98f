"""What a seed gives in each bundled game, as digests. Stored runs and trained agents depend on all of it.

`python tests/golden/golden.py` writes them again. That is right only for a new or changed game, or together
with a new `STREAMS_VERSION` or `SEARCHES_VERSION`.
"""

import json
from hashlib import sha256
from pathlib import Path

import cardsim
from cardsim.adapters import openspiel, pettingzoo

FILE = Path(__file__).with_name("golden.json")
GAMES = sorted(path.stem for path in (Path(__file__).parents[2] / "games").glob("*.rcy"))
SEARCHERS = (
    "mc:rollouts=2:memory=none",
    "mc:rollouts=2:memory=seen",
    "mc:playouts=9:memory=infer",
    "ismcts:iterations=20",
)
_STEPS, _VIEWS = 25, 6


def digest(*parts):
    return sha256(repr(parts).encode()).hexdigest()[:12]


def records(game, players, games):
    run = cardsim.simulate(game, players, games=games, seed=1, workers=1)
    return digest([table.to_numpy().tolist() for table in (run.games, run.decisions, run.estimates)])


def play(name):
    game = cardsim.load(name)
    found = {"random": records(game, "random", 50)}
    for player in SEARCHERS:
        found[player] = records(game, [player] + ["random"] * (game.seats - 1), 2)
    return found


def environments(name):
    env, seen = pettingzoo.env(game := cardsim.load(name, engine="interpreter")), []
    env.reset(seed=1)
    for step, _ in enumerate(env.agent_iter(_STEPS)):
        observation, reward, over, stopped, _ = env.last()
        legal = observation["action_mask"].nonzero()[0].tolist()
        seen.append((observation["observation"].tolist(), legal, float(reward)))
        env.step(None if over or stopped else legal[step % len(legal)])
    state, views = game.new_state(1), []
    while len(views) < _VIEWS and not state.is_over:
        view = state.view(state.seat)
        views.append((view.observation.tolist(), view.actions))
        state.apply(len(views) % len(view.options))
    compact = digest(game.action_names, game.observation_layout, views)
    return {"actions": digest(env.action_names), "observations": digest(seen), "compact": compact}


def information_states(name):
    state, known, step = openspiel.load(name).new_initial_state(), [], 0
    while len(known) < _STEPS and not state.is_terminal():
        legal, step = state.legal_actions(), step + 1
        if not state.is_chance_node():
            known.append((legal, state.information_state_string(), state.information_state_tensor()))
        state.apply_action(legal[step % len(legal)])
    return digest(known)


if __name__ == "__main__":
    golden = {
        name: {"play": play(name), "environments": environments(name), "openspiel": information_states(name)}
        for name in GAMES
    }
    FILE.write_text(json.dumps(golden, indent=1) + "\n", encoding="utf-8")
