# %%
import numpy as np
import torch

n_ant = 7
n_src = 2

# %% stand-in
g = np.random.default_rng(6)
manifold = np.exp(1j * np.pi * np.arange(7)[:, None] * np.sin(np.radians([-20.0, 35.0])))
waves = g.normal(size=(2, 50)) + 1j * g.normal(size=(2, 50))
capture = manifold @ waves + 0.2 * (g.normal(size=(7, 50)) + 1j * g.normal(size=(7, 50)))

# %%
def steering(theta_deg):
    element = torch.arange(n_ant, dtype=torch.float32)
    delay = torch.outer(element, torch.sin(torch.deg2rad(theta_deg)))
    return torch.exp(1j * torch.pi * delay)


snapshots = torch.from_numpy(capture).to(torch.complex64)
Rxx = snapshots @ snapshots.conj().T / snapshots.shape[1]
eigval, eigvec = torch.linalg.eigh(Rxx)
En = eigvec[:, : n_ant - n_src]
print("eigenvalues dB", 10 * torch.log10(eigval.clamp(min=1e-9)))

# %%
scan = torch.linspace(-80, 80, 81)
a_scan = steering(scan)
leak = (En.mH @ a_scan).abs().pow(2).sum(dim=0)
pseudo = 1 / leak
is_peak = (pseudo[1:-1] > pseudo[:-2]) & (pseudo[1:-1] > pseudo[2:])
heights = torch.where(is_peak, pseudo[1:-1], 0.0)
best = heights.topk(n_src).indices
coarse = scan[best + 1]
print("coarse DoA", coarse.tolist())

# %%
# deterministic ML refinement
theta = coarse.clone().requires_grad_(True)
refine = torch.optim.Adam([theta], lr=0.15)
for _ in range(8):
    Am = steering(theta)
    P_perp = torch.eye(n_ant) - Am @ torch.linalg.pinv(Am)
    cost = torch.trace(P_perp @ Rxx).real
    refine.zero_grad()
    cost.backward()
    refine.step()
print("refined", theta.detach().numpy(), "cost", cost.item())

# %%
# MVDR towards the first source
look = steering(theta.detach())[:, 0]
loaded = Rxx + 0.05 * torch.eye(n_ant)
w = torch.linalg.solve(loaded, look)
w = w / torch.vdot(look, w)
beam = w.conj() @ snapshots
print("output power", beam.abs().pow(2).mean().item())
