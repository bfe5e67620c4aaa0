"""Forces as the gradient of a learned energy, then Langevin dynamics on it."""

# %%
import torch
from torch import nn

# %% stand-in
conformers = torch.randn(8, 5, 3)
ref_energy = conformers.pow(2).sum((1, 2)) / 10
ref_forces = -conformers / 5


# %%
class PairPotential(nn.Module):
    def __init__(self, n_basis=7):
        super().__init__()
        self.register_buffer("centres", torch.linspace(0, 4, n_basis))
        self.mlp = nn.Sequential(nn.Linear(n_basis, 14), nn.SiLU(), nn.Linear(14, 1))

    def forward(self, pos):
        rij = pos.unsqueeze(1) - pos.unsqueeze(2)
        dist = torch.sqrt(rij.pow(2).sum(-1) + 1e-6)
        basis = torch.exp(-((dist[..., None] - self.centres) ** 2))
        return self.mlp(basis).sum((1, 2, 3)) / 10


def energy_and_forces(potential, coords, training):
    pos = coords.detach().requires_grad_(True)
    energy = potential(pos)
    dE = torch.autograd.grad(energy.sum(), pos, create_graph=training)[0]
    return energy, -dE


# %%
potential = PairPotential()
fitter = torch.optim.Adam(potential.parameters(), lr=0.01)
for epoch in range(4):
    E, forces = energy_and_forces(potential, conformers, True)
    e_term = (E - ref_energy).pow(2).mean()
    f_term = (forces - ref_forces).pow(2).mean()
    objective = e_term + 10 * f_term
    fitter.zero_grad()
    objective.backward()
    fitter.step()
    print(epoch, e_term.item(), f_term.item())

# %%
walkers = conformers[:2].clone()
for _ in range(5):
    E, forces = energy_and_forces(potential, walkers, False)
    kick = torch.randn_like(walkers)
    walkers = walkers + 0.01 * forces + 0.1 * kick
print(walkers.numpy().std(), E.mean().item())
