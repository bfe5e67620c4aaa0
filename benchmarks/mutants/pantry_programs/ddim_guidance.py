# %%
# Class-conditional DDIM on 1-D signals, with classifier-free guidance
import numpy as np
import torch
import torch.nn as nn

STEPS, N_CLASSES, LENGTH = 30, 5, 18
grid = np.linspace(0, 0.95, STEPS)
abar = torch.from_numpy(np.cos((grid + 0.008) / 1.008 * np.pi / 2) ** 2).float()

# %% stand-in
signals = torch.randn(7, 2, LENGTH)
classes = torch.randint(0, N_CLASSES, (7,))


# %%
def extract(a, t, x_shape):
    out = a.gather(-1, t)
    return out.reshape(t.shape[0], *((1,) * (len(x_shape) - 1)))


class Denoiser(nn.Module):
    def __init__(self, hidden=12, cond=10):
        super().__init__()
        self.t_emb = nn.Embedding(STEPS, cond)
        self.y_emb = nn.Embedding(N_CLASSES + 1, cond)
        self.film = nn.Linear(cond, 2 * hidden)
        self.inp = nn.Conv1d(2, hidden, 5, padding=2)
        self.outp = nn.Conv1d(hidden, 2, 3, padding=1)

    def forward(self, x, t, y):
        c = self.t_emb(t) + self.y_emb(y)
        scale, shift = self.film(c).unsqueeze(-1).chunk(2, dim=1)
        h = self.inp(x)
        h = h * (1 + scale) + shift
        return self.outp(torch.relu(h))


# %%
net = Denoiser()
optim = torch.optim.AdamW(net.parameters(), 1e-2)
for _ in range(5):
    t = torch.randint(0, STEPS, (len(signals),))
    drop = torch.rand(len(signals)) < 0.3
    y = torch.where(drop, N_CLASSES, classes)
    eps = torch.randn_like(signals)
    a = extract(abar, t, signals.shape)
    noisy = a.sqrt() * signals + (1 - a).sqrt() * eps
    loss = (net(noisy, t, y) - eps).pow(2).mean()
    optim.zero_grad()
    loss.backward()
    optim.step()
    print(f"loss {loss.item():.4f}")


# %%
@torch.no_grad()
def ddim(y, w=2.0):
    n = y.size(0)
    x = torch.randn(n, 2, LENGTH)
    times = torch.linspace(STEPS - 1, 0, 6).long()
    both = torch.cat([y, torch.full_like(y, N_CLASSES)], dim=0)
    for now, then in zip(times[:-1], times[1:], strict=True):
        doubled = x.repeat(2, 1, 1)
        e_c, e_u = net(doubled, now.expand(2 * n), both).chunk(2, dim=0)
        e = e_u + w * (e_c - e_u)
        x0 = ((x - (1 - abar[now]).sqrt() * e) / abar[now].sqrt()).clamp(-3, 3)
        x = abar[then].sqrt() * x0 + (1 - abar[then]).sqrt() * e
    return x


print(ddim(torch.tensor([0, 3, 4])).numpy().mean())
