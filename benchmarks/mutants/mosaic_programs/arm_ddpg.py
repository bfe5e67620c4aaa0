# %%
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass
class Hyper:
    obs: int = 5
    actions: int = 2
    gamma: float = 0.95


hp = Hyper()

# %% stand-in
replay = [
    (np.random.randn(5), np.random.randn(2), np.random.rand(), np.random.randn(5), i % 4 == 0)
    for i in range(12)
]


# %%
class Actor(nn.Module):
    def __init__(self):
        super().__init__()
        self.l1 = nn.Linear(hp.obs, 16)
        self.l2 = nn.Linear(16, hp.actions)
        self.register_buffer("limit", torch.full((hp.actions,), 2.0))

    def forward(self, s):
        return self.limit * torch.tanh(self.l2(F.relu(self.l1(s))))


class Critic(nn.Module):
    def __init__(self):
        super().__init__()
        self.l1 = nn.Linear(hp.obs + hp.actions, 16)
        self.l2 = nn.Linear(16, 1)

    def forward(self, s, a):
        joint = torch.cat([s, a], 1)
        return self.l2(F.relu(self.l1(joint))).squeeze(1)


def column(i):
    return torch.FloatTensor(np.array([row[i] for row in replay])).to(device)


def descend(opt, loss):
    opt.zero_grad()
    loss.backward()
    opt.step()


# %%
actor = Actor().to(device)
critic = Critic().to(device)
target = Critic().to(device)
actor_opt = torch.optim.Adam(actor.parameters())
critic_opt = torch.optim.Adam(critic.parameters())
for _ in range(2):
    target.load_state_dict(critic.state_dict())
    s, a, r, s2, done = map(column, range(5))
    ended = done.bool()
    future = target(s2, actor(s2)).detach()
    goal = r + hp.gamma * future.masked_fill(ended, 0)
    critic_loss = F.mse_loss(critic(s, a), goal)
    descend(critic_opt, critic_loss)
    actor_loss = -critic(s, actor(s)).mean()
    descend(actor_opt, actor_loss)
    print(critic_loss.item(), actor_loss.item())
