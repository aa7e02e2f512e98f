"""Following a game's actions and observations, through the public names alone."""

import numpy as np

import cardsim
from cardsim.engine.prompt import Prompt


def random_actions(mask, rng):
    return (mask * (1 + rng.random(mask.shape))).argmax(axis=1)


def reachable(prompt):
    """The option at the end of each series of legal actions."""
    for action in prompt.legal():
        result = prompt.after(action)
        yield from reachable(result) if isinstance(result, Prompt) else [result]


def decisions(game, most, seed=1):
    """The states of random games, at each decision, until there have been so many."""
    rng = np.random.default_rng(seed)
    for number in range(most):
        try:
            state = game.new_state(seed, number)
            while not state.is_over and most:
                yield state
                state.apply(int(rng.integers(len(state.options))))
                most -= 1
        except cardsim.GameStopped:
            pass
        if not most:
            return


def follow(game, steps, games=2, engine="interpreter"):
    """Step a `vector_env` at random, and hold all that it gives against single games on this engine."""
    env, single = cardsim.vector_env(game, games, seed=3, reward="score"), cardsim.load(game, engine=engine)
    step, rng, ends = env.reset(), np.random.default_rng(0), 0
    states = [single.new_state(3, number) for number in env.deals]
    views = [state.view(state.seat) for state in states]
    for _ in range(steps):
        assert np.abs(step.observation).max() <= 1 and np.abs(env.state()).max() <= 1
        for row, view in enumerate(views):
            assert step.seat[row] == view.seat
            assert np.array_equal(step.mask[row], view.mask)
            assert np.array_equal(step.observation[row], view.observation)
        step = env.step(actions := random_actions(step.mask, rng))
        for row, state in enumerate(states):
            views[row] = views[row].take(actions[row])
            if isinstance(views[row], cardsim.Option):
                is_cut_short = _is_cut_short(state, views[row])
                is_won = state.is_over and not is_cut_short
                assert (step.terminated[row], step.truncated[row]) == (is_won, is_cut_short)
                scores = np.array(state.scores if is_won else [0] * single.seats, np.float32)
                assert np.array_equal(step.reward[row], scores if single.higher_wins else -scores)
                if state.is_over:
                    states[row], ends = single.new_state(3, env.deals[row]), ends + 1
                views[row] = states[row].view(states[row].seat)
    return ends


def _is_cut_short(state, option):
    try:
        state.apply(option)
    except cardsim.GameStopped:
        return True
    return False
