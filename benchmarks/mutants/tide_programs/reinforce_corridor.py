# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Categorical

GAMMA = 0.95


# %% stand-in
class Corridor:
    def reset(self):
        self.state = np.random.uniform(-0.1, 0.1, size=4)
        self.t = 0
        return self.state.copy()

    def step(self, action):
        push = [-0.2, 0.0, 0.2][action]
        self.state = 0.95 * self.state + np.array([push, 0.5 * push, 0.02, -0.01])
        self.t += 1
        return self.state.copy(), float(1 - abs(self.state[0] - 0.5)), self.t >= 11


# %%
class Policy(nn.Module):
    def __init__(self):
        super().__init__()
        self.affine = nn.Linear(4, 24)
        self.head = nn.Linear(24, 3)
        self.saved_log_probs = []
        self.rewards = []

    def forward(self, x):
        x = F.relu(self.affine(x))
        return F.softmax(self.head(x), dim=1)


env = Corridor()
policy = Policy()
optimizer = torch.optim.Adam(policy.parameters(), lr=1e-2)


def select_action(state):
    state = torch.from_numpy(state).float().unsqueeze(0)
    probs = policy(state)
    m = Categorical(probs)
    action = m.sample()
    policy.saved_log_probs.append(m.log_prob(action))
    return action.item()


def finish_episode():
    R, returns = 0, []
    for r in reversed(policy.rewards):
        R = r + GAMMA * R
        returns.insert(0, R)
    returns = torch.tensor(returns)
    returns = (returns - returns.mean()) / (returns.std() + 1e-8)
    log_probs = torch.cat(policy.saved_log_probs)
    loss = -(log_probs * returns).sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    policy.rewards.clear()
    policy.saved_log_probs.clear()
    return loss.item()


# %%
for episode in range(12):
    state, done, total = env.reset(), False, 0.0
    while not done:
        state, reward, done = env.step(select_action(state))
        policy.rewards.append(reward)
        total += reward
    print(f"episode {episode} return {total:.3f} loss {finish_episode():.4f}")
