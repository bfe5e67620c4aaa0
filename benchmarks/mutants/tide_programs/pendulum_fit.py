# %%
import numpy as np
import torch

# recover length and damping by differentiating through RK4
h = 0.05
steps = 16

# %% stand-in
starts = np.random.uniform(-1, 1, (7, 2))
s, film = starts.copy(), []
for _ in range(steps):
    for _ in range(50):
        s = s + h / 50 * np.stack([s[:, 1], -9.81 / 1.3 * np.sin(s[:, 0]) - 0.4 * s[:, 1]], 1)
    film.append(s[:, 0])
film = np.array(film)

# %%
y0 = torch.tensor(starts, dtype=torch.float32)
observed = torch.tensor(film, dtype=torch.float32)
length = torch.tensor(1.0, requires_grad=True)
damping = torch.tensor(0.1, requires_grad=True)


def f(y):
    theta, omega = y.unbind(dim=1)
    alpha = -9.81 / length * torch.sin(theta) - damping * omega
    return torch.stack([omega, alpha], dim=1)


def simulate(y):
    angles = []
    for _ in range(steps):
        k1 = f(y)
        k2 = f(y + h / 2 * k1)
        k3 = f(y + h / 2 * k2)
        k4 = f(y + h * k3)
        y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        angles.append(y[:, 0])
    return torch.stack(angles)


# %%
for it in range(10):
    predicted = simulate(y0)
    loss = torch.nn.functional.mse_loss(predicted, observed)
    loss.backward()
    with torch.no_grad():
        length -= 1.5 * length.grad
        damping -= 5.0 * damping.grad
    length.grad.zero_()
    damping.grad.zero_()
    if it % 3 == 0:
        print(it, loss.item(), length.item(), damping.item())

# %%
# the energy should fall at the rate of the friction
state = y0.clone().requires_grad_(True)
E = 0.5 * state[:, 1] ** 2 + 9.81 / length * (1 - torch.cos(state[:, 0]))
dE = torch.autograd.grad(E.sum(), state)[0]
rate = (dE * f(state)).sum(dim=1)
print(rate.detach().numpy().round(4))
