"""Advantage actor-critic with separate optimizers on a toy environment."""

# %%
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical


# %% stand-in
def env_step(obs, action):
    obs = 0.9 * obs + 0.1 * np.random.randn(5) + 0.05 * (action - 1)
    return obs, float(-np.abs(obs).sum())


# %%
actor = nn.Sequential(nn.Linear(5, 16), nn.Tanh(), nn.Linear(16, 3))
critic = nn.Sequential(nn.Linear(5, 12), nn.Tanh(), nn.Linear(12, 1))
actor_opt = torch.optim.Adam(actor.parameters(), lr=0.01)
critic_opt = torch.optim.Adam(critic.parameters(), lr=0.02)


def discounted(rewards, gamma=0.95):
    running, out = 0.0, []
    for r in reversed(rewards):
        running = r + gamma * running
        out.insert(0, running)
    return torch.tensor(out)


# %%
for episode in range(3):
    log_probs = []
    values = []
    rewards = []
    obs = np.random.randn(5)
    for _ in range(9):
        state = torch.from_numpy(obs).float()
        policy = Categorical(logits=actor(state))
        action = policy.sample()
        log_probs.append(policy.log_prob(action))
        values.append(critic(state))
        obs, reward = env_step(obs, action.item())
        rewards.append(reward)

    advantage = discounted(rewards) - torch.cat(values)
    critic_loss = advantage.pow(2).mean()
    critic_opt.zero_grad()
    critic_loss.backward()
    critic_opt.step()

    actor_loss = -(torch.stack(log_probs) * advantage.detach()).mean()
    actor_opt.zero_grad()
    actor_loss.backward()
    actor_opt.step()
    print(episode, actor_loss.item(), critic_loss.item())
