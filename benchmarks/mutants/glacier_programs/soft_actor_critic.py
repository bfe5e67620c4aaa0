"""Soft actor-critic updates from a fixed replay buffer."""

# %%
import copy

import torch
import torch.nn.functional as F
from torch import nn
from torch.distributions import Normal

# %% stand-in
replay = [
    (torch.randn(19, 6), torch.rand(19, 2), torch.randn(19, 1), torch.randn(19, 6))
    for _ in range(4)
]

# %%
pi = nn.Sequential(nn.Linear(6, 20), nn.ReLU(), nn.Linear(20, 4))
q = nn.Sequential(nn.Linear(8, 28), nn.ReLU(), nn.Linear(28, 1))
q_targ = copy.deepcopy(q)
log_alpha = torch.zeros(1, requires_grad=True)
pi_optim = torch.optim.Adam(pi.parameters(), lr=3e-3)
q_optim = torch.optim.Adam(q.parameters(), lr=3e-3)
alpha_optim = torch.optim.Adam([log_alpha], lr=3e-3)


def act(o):
    mu, log_std = pi(o).chunk(2, dim=-1)
    std = log_std.exp()
    dist = Normal(mu, std)
    u = dist.rsample()
    a = torch.tanh(u)
    logp = dist.log_prob(u) - torch.log(1 - a**2 + 1e-6)
    return a, logp.sum(-1, keepdim=True)


# %%
for o, a, r, o2 in replay:
    alpha = log_alpha.exp().item()
    with torch.no_grad():
        a2, logp2 = act(o2)
        backup = r + 0.99 * (q_targ(torch.cat([o2, a2], dim=1)) - alpha * logp2)
    loss_q = F.mse_loss(q(torch.cat([o, a], dim=1)), backup)
    q_optim.zero_grad()
    loss_q.backward()
    q_optim.step()

    fresh, logp = act(o)
    loss_pi = (alpha * logp - q(torch.cat([o, fresh], dim=1))).mean()
    pi_optim.zero_grad()
    loss_pi.backward()
    pi_optim.step()

    loss_alpha = -(log_alpha * (logp.detach() - 2)).mean()
    alpha_optim.zero_grad()
    loss_alpha.backward()
    alpha_optim.step()

    with torch.no_grad():
        for p, p_targ in zip(q.parameters(), q_targ.parameters(), strict=True):
            p_targ.lerp_(p, 0.05)
    print(loss_q.item(), loss_pi.item(), alpha)
