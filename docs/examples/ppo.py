"""Train a policy for Hearts with PyTorch, by self-play, and enter it in a tournament.

python ppo.py [GAME] [ROUNDS]
"""

import sys

import torch
from torch import nn

import cardsim

GAMES, STEPS = 1024, 52  # in each round: so many games at once, and so many decisions in each


class Policy(nn.Module):
    """It gives a probability for each legal action, and the reward that the seat can expect."""

    def __init__(self, features, actions):
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, actions + 1)
        )

    def forward(self, observation, mask):
        outputs = self.layers(observation)
        logits = outputs[:, 1:].masked_fill(~mask, -1e9)
        return torch.distributions.Categorical(logits=logits, validate_args=False), outputs[:, 0]


@torch.no_grad()
def play(env, step, policy):
    """Give the last step, and each decision whose game has ended, with what it earned the seat."""
    decisions, ends = [], []
    for _ in range(STEPS):
        observation, mask, seat = map(torch.from_numpy, step[:3])  # none of these is copied
        choices, value = policy(observation, mask)
        action = choices.sample()
        step = env.step(action)
        decisions.append((observation, mask, action, choices.log_prob(action), value))
        ends.append((seat, torch.from_numpy(step.reward), torch.from_numpy(step.terminated | step.truncated)))
    # Backward from each end, a seat's target moves a little toward its own later estimates.
    later, rows, targets = torch.full(step.reward.shape, torch.nan), torch.arange(GAMES), []
    for (*_, value), (seat, reward, is_over) in zip(decisions[::-1], ends[::-1], strict=True):
        later[is_over] = reward[is_over]
        targets.insert(0, later[rows, seat.long()])
        later[rows, seat.long()] = 0.8 * targets[0] + 0.2 * value
    columns = [*map(torch.cat, zip(*decisions, strict=True)), torch.cat(targets)]
    return step, [column[~columns[-1].isnan()] for column in columns]


def learn(policy, optimiser, columns):
    """One pass of proximal policy optimisation (PPO)."""
    for rows in torch.randperm(len(columns[0])).split(1024):
        observation, mask, action, before, expected, target = (column[rows] for column in columns)
        choices, value = policy(observation, mask)
        ratio, gain = (choices.log_prob(action) - before).exp(), target - expected
        gain = (gain - gain.mean()) / (gain.std(correction=0) + 1e-8)
        loss = -torch.min(ratio * gain, ratio.clamp(0.8, 1.2) * gain) + (value - target) ** 2
        optimiser.zero_grad()
        (loss - 0.01 * choices.entropy()).mean().backward()
        optimiser.step()


class Entrant(cardsim.BatchPlayer):
    name = "ppo"

    def __init__(self, policy):
        self.policy = policy

    @torch.no_grad()
    def choose_actions(self, decisions):
        choices, _ = self.policy(torch.from_numpy(decisions.observation), torch.from_numpy(decisions.mask))
        return decisions.sample(choices.probs)


def main(game="hearts", rounds="150"):
    torch.manual_seed(1)
    env = cardsim.vector_env(game, GAMES, seed=1, reward="rank")
    step = env.reset()
    policy = Policy(step.observation.shape[1], step.mask.shape[1])
    optimiser = torch.optim.Adam(policy.parameters(), lr=0.001)
    for _ in range(int(rounds)):
        step, columns = play(env, step, policy)
        learn(policy, optimiser, columns)
    entrants = [Entrant(policy), "learned", "mc", "random"]
    result = cardsim.tournament(game, entrants, games=4000, seed=2)  # on deals that it has not trained on
    print(result.standings[["player", "win_share", "rating", "low", "high"]].round(2).to_string(index=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
