# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Normal

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
OBS, ACT, HORIZON, GAMMA, CLIP = 5, 2, 24, 0.97, 0.2

# %% stand-in
class Reacher:
    def reset(self):
        self.s = np.random.randn(5)
        return self.s

    def step(self, a):
        self.s = 0.9 * self.s + 0.1 * np.resize(a, 5)
        return self.s, -float(np.square(self.s).sum())


env = Reacher()

# %%
class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.actor = nn.Sequential(nn.Linear(OBS, 16), nn.Tanh(), nn.Linear(16, ACT))
        self.critic = nn.Sequential(nn.Linear(OBS, 16), nn.Tanh(), nn.Linear(16, 1))
        self.log_std = nn.Parameter(torch.zeros(ACT))

    def forward(self, obs):
        mean = self.actor(obs)
        std = torch.exp(self.log_std)
        return Normal(mean, std), self.critic(obs).squeeze(-1)


agent = Agent().to(device)
optimizer = torch.optim.Adam(agent.parameters(), lr=3e-3)

# %%
def rollout():
    states, actions, logps, rewards = [], [], [], []
    s = env.reset()
    for _ in range(HORIZON):
        obs = torch.as_tensor(s, dtype=torch.float32, device=device)
        with torch.no_grad():
            pi, _ = agent(obs)
        a = pi.sample()
        s, r = env.step(a.cpu().numpy())
        states.append(obs)
        actions.append(a)
        logps.append(pi.log_prob(a).sum(-1))
        rewards.append(r)
    returns, g = [], 0.0
    for r in reversed(rewards):
        g = r + GAMMA * g
        returns.insert(0, g)
    returns = torch.tensor(returns, device=device)
    return torch.stack(states), torch.stack(actions), torch.stack(logps), returns

# %%
for update in range(2):
    b_obs, b_act, old_logp, b_ret = rollout()
    for epoch in range(3):
        pi, value = agent(b_obs)
        new_logp = pi.log_prob(b_act).sum(-1)
        adv = b_ret - value.detach()
        adv = (adv - adv.mean()) / (adv.std() + 1e-8)
        ratio = (new_logp - old_logp).exp()
        surrogate = torch.min(ratio * adv, ratio.clamp(1 - CLIP, 1 + CLIP) * adv)
        loss = -surrogate.mean() + 0.5 * F.mse_loss(value, b_ret) - 0.01 * pi.entropy().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"update {update} return {b_ret[0].item():.2f} loss {loss.item():.3f}")
