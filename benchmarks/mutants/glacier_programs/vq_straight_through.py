"""A vector-quantised autoencoder with straight-through gradients and a binary gate."""

# %%
import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
spectra = torch.rand(34, 15)


# %%
class Binarize(torch.autograd.Function):
    @staticmethod
    def forward(ctx, scores):
        ctx.save_for_backward(scores)
        return (scores > 0).float()

    @staticmethod
    def backward(ctx, g):
        (scores,) = ctx.saved_tensors
        return g * (scores.abs() < 1)


class VQ(nn.Module):
    def __init__(self):
        super().__init__()
        self.enc = nn.Linear(15, 6)
        self.dec = nn.Linear(6, 15)
        self.gate = nn.Parameter(torch.rand(6) - 0.2)
        self.register_buffer("codes", torch.randn(11, 6) * 0.3)

    def forward(self, x):
        z = self.enc(x)
        nearest = torch.cdist(z, self.codes).argmin(dim=1)
        zq = self.codes[nearest]
        commit = F.mse_loss(z, zq)
        passed = z + (zq - z).detach()
        recon = torch.sigmoid(self.dec(passed * Binarize.apply(self.gate)))
        return recon, commit, z, nearest

    def refresh(self, z, nearest):
        onehot = F.one_hot(nearest, 11).float()
        counts = onehot.sum(0).unsqueeze(1) + 1e-3
        means = onehot.t() @ z.detach() / counts
        self.codes = 0.9 * self.codes + 0.1 * means


# %%
vq = VQ()
adam = torch.optim.Adam(vq.parameters(), lr=0.01)
for _ in range(5):
    recon, commit, z, nearest = vq(spectra)
    total = F.binary_cross_entropy(recon, spectra) + 0.25 * commit
    adam.zero_grad()
    total.backward()
    adam.step()
    vq.refresh(z, nearest)
    print(total.item())
