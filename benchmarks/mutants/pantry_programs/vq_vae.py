# %%
# VQ-VAE with an EMA codebook
import torch
from torch import nn
from torch.nn import functional as F

# %% stand-in
pictures = torch.rand(5, 3, 12, 16)


# %%
class VectorQuantizer(nn.Module):
    def __init__(self, num_codes, code_dim, decay=0.9):
        super().__init__()
        self._num_codes, self._code_dim, self._decay = num_codes, code_dim, decay
        self.register_buffer("codebook", torch.randn(num_codes, code_dim) * 0.2)
        self.register_buffer("counts", torch.ones(num_codes))

    def forward(self, inputs):
        inputs = inputs.permute(0, 2, 3, 1).contiguous()
        flat = inputs.view(-1, self._code_dim)
        own = torch.sum(flat**2, dim=1, keepdim=True)
        theirs = torch.sum(self.codebook**2, dim=1)
        distances = own + theirs - 2 * torch.matmul(flat, self.codebook.t())
        indices = torch.argmin(distances, dim=1)
        encodings = F.one_hot(indices, num_classes=self._num_codes).float()
        quantized = torch.matmul(encodings, self.codebook).view(inputs.shape)
        if self.training:
            used = encodings.sum(0)
            sums = encodings.t() @ flat.detach()
            self.counts = self._decay * self.counts + (1 - self._decay) * used
            means = sums / used.clamp(min=1).unsqueeze(1)
            self.codebook = self._decay * self.codebook + (1 - self._decay) * means
        commitment = F.mse_loss(inputs, quantized.detach())
        quantized = inputs + (quantized - inputs).detach()
        return quantized.permute(0, 3, 1, 2), commitment, indices


class Model(nn.Module):
    def __init__(self, num_hiddens, num_codes, code_dim):
        super().__init__()
        self._enc = nn.Conv2d(3, num_hiddens, kernel_size=4, stride=2, padding=1)
        self._pre = nn.Conv2d(num_hiddens, code_dim, kernel_size=1)
        self._vq = VectorQuantizer(num_codes, code_dim)
        self._dec = nn.Conv2d(code_dim, 3, kernel_size=3, padding=1)

    def forward(self, x):
        z = self._pre(F.relu(self._enc(x)))
        q, commitment, indices = self._vq(z)
        q = F.interpolate(q, scale_factor=2)
        return self._dec(q), commitment, indices


# %%
model = Model(14, 23, 10)
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
for i in range(4):
    optimizer.zero_grad()
    recon, commitment, indices = model(pictures)
    loss = F.mse_loss(recon, pictures) + 0.25 * commitment
    loss.backward()
    optimizer.step()
    usage = torch.bincount(indices, minlength=23) / len(indices)
    perplexity = torch.exp(-(usage * torch.log(usage + 1e-10)).sum())
    print(i, loss.item(), perplexity.item())
