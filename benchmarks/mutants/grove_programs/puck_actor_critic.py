# %%
import numpy as np
import torch
from torch import nn
from torch.distributions import Normal


# %% stand-in
class Puck:
    def reset(self):
        self.s = np.random.uniform(-1, 1, 4)
        return self.s.copy()

    def step(self, push):
        self.s[2:] += 0.1 * np.clip(push, -1, 1)
        self.s[:2] += self.s[2:]
        return self.s.copy(), -float(np.abs(self.s[:2]).sum())


# %%
class Agent(nn.Module):
    """Gaussian policy and value head on a shared trunk."""

    def __init__(self, obs_dim: int, act_dim: int):
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(obs_dim, 16), nn.Tanh())
        self.mu = nn.Linear(16, act_dim)
        self.v = nn.Linear(16, 1)
        self.log_std = nn.Parameter(torch.zeros(act_dim))

    def forward(self, obs):
        h = self.trunk(obs)
        std = self.log_std.exp()
        return Normal(self.mu(h), std), self.v(h)


def discount(rewards, gamma=0.95):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.insert(0, g)
    return torch.tensor(out)


# %%
env, agent = Puck(), Agent(4, 2)
opt = torch.optim.Adam(agent.parameters(), lr=1e-2)
for episode in range(4):
    obs = env.reset()
    logps, values, rewards = [], [], []
    for _ in range(9):
        x = torch.from_numpy(obs).float()
        dist, value = agent(x)
        action = dist.sample()
        obs, reward = env.step(action.numpy())
        logps.append(dist.log_prob(action).sum())
        values.append(value)
        rewards.append(reward)
    advantage = discount(rewards) - torch.cat(values)
    actor_loss = -(torch.stack(logps) * advantage.detach()).mean()
    loss = actor_loss + 0.5 * advantage.pow(2).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(episode, sum(rewards), loss.item())
