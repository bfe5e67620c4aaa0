"""A neural ODE with a hand-written Runge-Kutta solver."""

# %%
import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
clock = torch.linspace(0, 1, 7)
orbits = torch.randn(1, 10, 3) * torch.exp(-clock)[:, None, None]


# %%
class ODEFunc(nn.Module):
    def __init__(self):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(4, 26), nn.Tanh(), nn.Linear(26, 3))
        self.damping = nn.Parameter(torch.full((3,), 0.1))

    def forward(self, t, y):
        tt = t * torch.ones_like(y[:, :1])
        return self.net(torch.cat([y, tt], dim=1)) - self.damping * y


def rk4_step(f, t, y, dt):
    k1 = f(t, y)
    k2 = f(t + dt / 2, y + dt * k1 / 2)
    k3 = f(t + dt / 2, y + dt * k2 / 2)
    k4 = f(t + dt, y + dt * k3)
    return (k1 + 2 * k2 + 2 * k3 + k4) * dt / 6


def odeint(f, y0, ts):
    y = y0
    path = [y]
    for i in range(len(ts) - 1):
        y = y + rk4_step(f, ts[i], y, ts[i + 1] - ts[i])
        path.append(y)
    return torch.stack(path)


# %%
func = ODEFunc().to(device)
true_y, ts = orbits.to(device), clock.to(device)
y0 = torch.zeros(10, 3, device=device, requires_grad=True)
optimizer = torch.optim.Adam([y0, *func.parameters()], lr=0.05)
for itr in range(4):
    optimizer.zero_grad()
    pred_y = odeint(func, y0, ts)
    loss = torch.mean(torch.abs(pred_y - true_y))
    loss.backward()
    optimizer.step()
    print(f"Iter {itr} | Loss {loss.item():.5f}")
print(pred_y.detach().cpu().numpy()[-1].sum())
