# %%
import torch
from torch import nn
from torch.distributions import Normal

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
num_envs, num_steps, obs_dim, act_dim = 6, 10, 5, 2
clip_coef = 0.2

# %% stand-in
B = torch.randn(act_dim, obs_dim).to(device)


def env_step(obs, action):
    nxt = 0.9 * obs + 0.1 * action @ B
    return nxt, -nxt.pow(2).sum(-1)


# %%
class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.actor = nn.Sequential(nn.Linear(obs_dim, 32), nn.Tanh(), nn.Linear(32, act_dim))
        self.critic = nn.Sequential(nn.Linear(obs_dim, 32), nn.Tanh(), nn.Linear(32, 1))
        self.log_std = nn.Parameter(torch.zeros(act_dim))

    def forward(self, obs):
        std = self.log_std.exp()
        dist = Normal(self.actor(obs), std)
        return dist, self.critic(obs).squeeze(-1)


agent = Agent().to(device)
optimizer = torch.optim.Adam(agent.parameters(), lr=3e-3)


# %%
def rollout():
    obs = torch.randn(num_envs, obs_dim, device=device)
    states, actions, logps, rewards, values = [], [], [], [], []
    for _ in range(num_steps):
        dist, value = agent(obs)
        action = dist.sample()
        states.append(obs)
        actions.append(action)
        logps.append(dist.log_prob(action).sum(-1).detach())
        values.append(value.detach())
        obs, reward = env_step(obs, action)
        rewards.append(reward)
    returns = torch.zeros(num_steps, num_envs, device=device)
    running = 0.0
    for t in reversed(range(num_steps)):
        running = rewards[t] + 0.9 * running
        returns[t] = running
    advantages = returns - torch.stack(values)
    b_obs = torch.cat(states)
    b_act = torch.cat(actions)
    b_logp = torch.cat(logps)
    return b_obs, b_act, b_logp, returns.flatten(), advantages.flatten()


# %%
for update in range(3):
    b_obs, b_act, b_logp, b_ret, b_adv = rollout()
    b_adv = (b_adv - b_adv.mean()) / (b_adv.std() + 1e-8)
    for idx in torch.randperm(num_envs * num_steps).split(20):
        dist, value = agent(b_obs[idx])
        new_logp = dist.log_prob(b_act[idx]).sum(-1)
        ratio = torch.exp(new_logp - b_logp[idx])
        clipped = ratio.clamp(1 - clip_coef, 1 + clip_coef)
        pg_loss = -torch.minimum(ratio * b_adv[idx], clipped * b_adv[idx]).mean()
        v_loss = nn.functional.mse_loss(value, b_ret[idx])
        loss = pg_loss + 0.05 * v_loss - 0.01 * dist.entropy().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(update, round(pg_loss.item(), 4), round(v_loss.item(), 3))
print("std", agent.log_std.exp().detach().cpu().numpy())
