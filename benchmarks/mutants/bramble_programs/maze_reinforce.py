# %%
from dataclasses import dataclass

import torch
import torch.distributions as D
from torch import nn


@dataclass
class Maze:
    rows: int = 3
    cols: int = 7
    horizon: int = 5


maze = Maze(4, 9)
MOVES = torch.tensor([-9, 9, -1, 1])

# %% stand-in
torch.manual_seed(2)
treasure = torch.randn(36)
starts = torch.arange(0, 36, 2)


# %%
class Policy(nn.Module):
    def __init__(self):
        super().__init__()
        self.row = nn.Embedding(maze.rows, 6)
        self.col = nn.Embedding(maze.cols, 6)
        self.act = nn.Linear(self.col.embedding_dim, 4)

    def forward(self, cell):
        r = cell // maze.cols
        c = cell % maze.cols
        return D.Categorical(logits=self.act(self.row(r) + self.col(c)))


policy = Policy()
optim = torch.optim.Adam(policy.parameters(), lr=0.05)
state = torch.zeros(len(starts), dtype=torch.long)


def rollout(cell):
    logps, rewards = [], []
    for _ in range(maze.horizon):
        dist = policy(cell)
        action = dist.sample()
        cell = (cell + MOVES[action]).clamp(min=0)
        cell = cell.clamp(max=35)
        logps.append(dist.log_prob(action))
        rewards.append(treasure[cell])
    return torch.stack(logps), torch.stack(rewards)


# %%
for episode in range(8):
    state[:] = starts
    logps, rewards = rollout(state)
    to_go = rewards.flip(0).cumsum(0).flip(0)
    loss = -(logps * (to_go - to_go.mean())).mean()
    optim.zero_grad()
    loss.backward()
    optim.step()
    print(episode, rewards.sum(0).mean().item())
