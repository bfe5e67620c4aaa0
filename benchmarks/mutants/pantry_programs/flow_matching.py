# %%
"""Conditional flow matching on a ring of points, sampled with the midpoint rule."""

import math

import torch
from torch import Tensor, nn

# %% stand-in
angle = torch.rand(200) * 6.283
ring = torch.stack([angle.cos(), angle.sin()], 1) + 0.05 * torch.randn(200, 2)


# %%
class Fourier(nn.Module):
    def __init__(self, features: int):
        super().__init__()
        self.register_buffer("w", torch.randn(1, features // 2))

    def forward(self, t: Tensor) -> Tensor:
        phase = 2 * math.pi * t @ self.w
        return torch.cat((phase.sin(), phase.cos()), dim=-1)


class Velocity(nn.Module):
    def __init__(self, dim: int = 2, features: int = 10, h: int = 24):
        super().__init__()
        self.embed = Fourier(features)
        self.net = nn.Sequential(
            nn.Linear(dim + features, h), nn.ELU(), nn.Linear(h, h), nn.ELU(), nn.Linear(h, dim)
        )

    def forward(self, x: Tensor, t: Tensor) -> Tensor:
        inputs = torch.cat((x, self.embed(t)), dim=-1)
        return self.net(inputs)

    def step(self, x: Tensor, start: Tensor, end: Tensor) -> Tensor:
        t = start.view(1, 1).expand(x.shape[0], 1)
        dt = end - start
        middle = x + self(x, t) * dt / 2
        return x + dt * self(middle, t + dt / 2)


# %%
flow = Velocity()
optimizer = torch.optim.Adam(flow.parameters(), 1e-2)
history = []
for _ in range(8):
    pick = torch.randint(0, len(ring), (36,))
    x1 = ring[pick]
    x0 = torch.randn_like(x1)
    t = torch.rand(len(x1), 1)
    xt = (1 - t) * x0 + t * x1
    errors = (flow(xt, t) - (x1 - x0)) ** 2
    loss = errors.mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    history.append(loss.item())
print(history)

# %%
x = torch.randn(50, 2)
times = torch.linspace(0, 1, 7)
path = [x]
for i in range(6):
    x = flow.step(x, times[i], times[i + 1])
    path.append(x)
trajectory = torch.stack(path, dim=1)
radius = trajectory[:, -1, :].norm(dim=-1)
length = (trajectory[:, 1:] - trajectory[:, :-1]).norm(dim=2).sum(dim=1)
print((length / radius).detach().numpy().mean())
