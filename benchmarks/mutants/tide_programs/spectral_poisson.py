# %%
import math

import torch
import torch.fft

nx, ny = 24, 18
Lx, Ly = 2 * math.pi, 2 * math.pi
nu, dt = 0.02, 0.02
device = "cuda" if torch.cuda.is_available() else "cpu"

# %%
x = torch.arange(nx, device=device) * Lx / nx
y = torch.arange(ny, device=device) * Ly / ny
X, Y = torch.meshgrid(x, y, indexing="ij")
kx = torch.fft.fftfreq(nx, d=1 / nx, device=device)
ky = torch.fft.rfftfreq(ny, d=1 / ny, device=device)
KX, KY = torch.meshgrid(kx, ky, indexing="ij")
K2 = KX**2 + KY**2
inv_K2 = torch.where(K2 > 0, 1 / K2, 0.0)
dealias = (KX.abs() < nx / 3) & (KY.abs() < ny / 3)


def to_grid(f_hat):
    return torch.fft.irfft2(f_hat, s=(nx, ny))


def velocity(w_hat):
    psi_hat = w_hat * inv_K2
    u = to_grid(1j * KY * psi_hat)
    v = to_grid(-1j * KX * psi_hat)
    return u, v


def rhs(w_hat):
    u, v = velocity(w_hat)
    advection = u * to_grid(1j * KX * w_hat) + v * to_grid(1j * KY * w_hat)
    adv_hat = torch.fft.rfft2(advection)
    return -adv_hat * dealias - nu * K2 * w_hat


# %%
w0 = torch.sin(X) * torch.cos(2 * Y) + 0.5 * torch.cos(3 * X + Y)
w_hat = torch.fft.rfft2(w0)
energy = []
for _ in range(20):
    half = w_hat + 0.5 * dt * rhs(w_hat)
    w_hat = w_hat + dt * rhs(half)
    u, v = velocity(w_hat)
    energy.append(0.5 * (u**2 + v**2).mean())
print("energy", torch.stack(energy)[::5].tolist())

# %%
power = w_hat.abs() ** 2
shell = K2.sqrt().round().long()
spectrum = torch.zeros(int(shell.max()) + 1, device=device)
spectrum.index_add_(0, shell.flatten(), power.flatten())
print("enstrophy by shell", (spectrum[:6] / (nx * ny)).cpu().numpy().round(2))
print("peak", power.max().item(), "drift", (to_grid(w_hat) - w0).abs().max().item())
