# %%
import random
from collections import deque

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
GAMMA, BATCH = 0.9, 12


# %% stand-in
class Corridor:
    n_obs, n_actions = 5, 3

    def reset(self):
        self.at = 2
        return np.eye(5)[self.at]

    def step(self, action):
        self.at += int(action) - 1
        return np.eye(5)[self.at], float(self.at == 4), self.at in (0, 4)


# %%
def make_q(n_in, n_out):
    return nn.Sequential(nn.Linear(n_in, 22), nn.ReLU(), nn.Linear(22, n_out))


env = Corridor()
policy_net = make_q(env.n_obs, env.n_actions).to(device)
target_net = make_q(env.n_obs, env.n_actions).to(device)
target_net.load_state_dict(policy_net.state_dict())
optimizer = torch.optim.RMSprop(policy_net.parameters(), lr=3e-3)
memory = deque(maxlen=200)


def act(state):
    if random.random() < 0.5:
        return random.randrange(env.n_actions)
    obs = torch.tensor(state, dtype=torch.float32, device=device).unsqueeze(0)
    return policy_net(obs).argmax(dim=1).item()


def learn():
    s, a, r, s2, d = zip(*random.sample(memory, BATCH), strict=True)
    states = torch.tensor(np.array(s), dtype=torch.float32, device=device)
    nexts = torch.tensor(np.array(s2), dtype=torch.float32, device=device)
    actions = torch.tensor(a, dtype=torch.int64, device=device)
    rewards = torch.tensor(r, device=device)
    done = torch.tensor(d, device=device)
    q = policy_net(states).gather(1, actions.unsqueeze(1)).squeeze(1)
    with torch.no_grad():
        best = target_net(nexts).max(1)[0]
    loss = F.smooth_l1_loss(q, rewards + GAMMA * best * ~done)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()


# %%
state, losses = env.reset(), []
for _ in range(30):
    action = act(state)
    next_state, reward, over = env.step(action)
    memory.append((state, action, reward, next_state, over))
    state = env.reset() if over else next_state
    if len(memory) >= BATCH:
        losses.append(learn())
print("avg td loss", np.mean(losses))
