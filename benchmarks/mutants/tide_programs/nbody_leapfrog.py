# %%
import numpy as np
import torch

G, SOFTENING, DT = 1.0, 0.1, 0.01
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
gen = np.random.default_rng(7)
catalogue = np.hstack([gen.uniform(0.5, 2, (13, 1)), gen.normal(size=(13, 6))])

# %%
table = torch.tensor(catalogue, dtype=torch.float32, device=device)
mass = table[:, 0]
pos = table[:, 1:4]
vel = table[:, 4:]
N = pos.shape[0]
vel = vel - (mass @ vel) / mass.sum()  # centre of mass frame


def get_acc(pos):
    dx = pos[None, :, :] - pos[:, None, :]
    r2 = dx.pow(2).sum(dim=-1, keepdim=True) + SOFTENING**2
    pull = dx * r2.pow(-1.5)
    return G * torch.einsum("ijk,j->ik", pull, mass)


def get_energy(pos, vel):
    kinetic = 0.5 * (mass * vel.pow(2).sum(dim=1)).sum()
    r = torch.sqrt(torch.cdist(pos, pos) ** 2 + SOFTENING**2)
    pairs = torch.outer(mass, mass) / r
    off_diagonal = ~torch.eye(N, dtype=torch.bool, device=device)
    return kinetic - 0.5 * G * pairs[off_diagonal].sum()


def angular_momentum(pos, vel):
    return torch.linalg.cross(pos, mass[:, None] * vel).sum(dim=0)


# %%
n_steps = 40
trajectory = torch.zeros(n_steps, N, 3, device=device)
energies = []
acc = get_acc(pos)
for i in range(n_steps):
    vel = vel + acc * DT / 2
    pos = pos + vel * DT
    acc = get_acc(pos)
    vel = vel + acc * DT / 2
    trajectory[i] = pos
    energies.append(get_energy(pos, vel).item())

# %%
print("energy", np.mean(energies), "+-", np.std(energies))
print("L", angular_momentum(pos, vel).cpu().numpy())
hops = trajectory[1:] - trajectory[:-1]
travelled = hops.norm(dim=-1).sum(dim=0)
print("mass-weighted path", torch.dot(travelled, mass).item())
inertia = torch.einsum("n,ni,nj->ij", mass, pos, pos)
print("principal axes", torch.linalg.eigvalsh(inertia).tolist())
