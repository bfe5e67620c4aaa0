# %%
import numpy as np
import torch
import torch.nn as nn

device = "cuda" if torch.cuda.is_available() else "cpu"


# %% stand-in
class Pole:
    def reset(self):
        self.t = 0
        return np.random.randn(4)

    def step(self, action):
        self.t += 1
        return np.random.randn(4), 1.0 + action, self.t >= 6


# %%
class Policy(nn.Module):
    def __init__(self, n_actions):
        super().__init__()
        self.affine = nn.Linear(4, 16)
        self.act = nn.Tanh()
        self.head = nn.Linear(16, n_actions)

    def forward(self, x):
        return self.head(self.act(self.affine(x)))


def select_action(state):
    state = torch.from_numpy(state).float()
    state = state.to(device)
    dist = torch.distributions.Categorical(logits=policy(state))
    action = dist.sample()
    return action.item(), dist.log_prob(action)


def discounted(rewards):
    total, returns = 0.0, []
    for r in reversed(rewards):
        total = r + 0.9 * total
        returns.insert(0, total)
    returns = torch.tensor(returns, dtype=torch.float32).to(device)
    centre = returns.mean()
    return (returns - centre) / returns.std()


# %%
env = Pole()
policy = Policy(2).to(device)
optimizer = torch.optim.Adam(policy.parameters(), lr=0.01)
for episode in range(2):
    state, done = env.reset(), False
    saved, rewards = [], []
    while not done:
        action, log_prob = select_action(state)
        state, reward, done = env.step(action)
        saved.append(log_prob)
        rewards.append(reward)
    log_probs = torch.stack(saved)
    loss = -(log_probs @ discounted(rewards))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(episode, sum(rewards), loss.item())
