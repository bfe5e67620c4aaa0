# %%
import torch
from einops import rearrange

torch.manual_seed(8)

# %% stand-in
reference = torch.randn(11, 3)
spin = torch.randn(6, 3, 3)
frames = reference @ torch.linalg.matrix_exp(spin - spin.mT) + 0.1 * torch.randn(6, 11, 3) + 2.0
masses = torch.rand(11) + 1.0

# %%
def centre(xyz):
    w = masses / masses.sum()
    com = torch.einsum("a,bad->bd", w, xyz)
    return xyz - com.unsqueeze(1)


def kabsch(mobile, target):
    """Rotations (B, 3, 3) that take mobile (B, atoms, 3) onto target."""
    H = mobile.transpose(-1, -2) @ target
    U, S, Vh = torch.linalg.svd(H)
    handedness = torch.sign(torch.linalg.det(U @ Vh))
    ones = torch.ones_like(handedness)
    flip = torch.diag_embed(torch.stack([ones, ones, handedness], dim=-1))
    return U @ flip @ Vh

# %%
mobile = centre(frames)
target = centre(reference.unsqueeze(0))
rot = kabsch(mobile, target)
aligned = torch.bmm(mobile, rot)
rmsd = (aligned - target).pow(2).sum(-1).mean(-1).sqrt()
print("RMSD", rmsd)
print("trace", torch.diagonal(rot, dim1=-2, dim2=-1).sum(-1))

# %%
# essential dynamics
flat = rearrange(aligned, "b a d -> b (a d)")
flat = flat - flat.mean(dim=0)
covar = flat.T @ flat / (len(flat) - 1)
lam, modes = torch.linalg.eigh(covar)
softest = modes[:, -1].reshape(-1, 3)
print("mobility", torch.linalg.norm(softest, dim=1), "share", (lam[-1] / lam.sum()).item())

# %%
# the same fit by gradient descent on the Lie algebra
generator = torch.zeros(len(frames), 3, 3, requires_grad=True)
opt = torch.optim.Adam([generator], lr=0.2)
for n in range(10):
    skew = generator - generator.mT
    R = torch.linalg.matrix_exp(skew)
    moved = mobile @ R
    msd = (moved - target).pow(2).sum(-1).mean()
    opt.zero_grad()
    msd.backward()
    opt.step()
print("msd", msd.item())
