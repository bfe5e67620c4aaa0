# %%
"""S4D: a diagonal state-space layer applied as an FFT convolution."""

import math

import torch
from torch import nn

# %% stand-in
waves = torch.randn(7, 22, 2)
kinds = torch.randint(0, 3, (7,))


# %%
class S4DKernel(nn.Module):
    def __init__(self, H, N):
        super().__init__()
        self.log_dt = nn.Parameter(torch.rand(H) * 2 - 4)
        self.C = nn.Parameter(torch.randn(H, N // 2, 2))
        self.log_A_real = nn.Parameter(torch.log(0.5 * torch.ones(H, N // 2)))
        self.A_imag = nn.Parameter(math.pi * torch.arange(N // 2).repeat(H, 1))

    def forward(self, L):
        dt = torch.exp(self.log_dt)  # (H)
        C = torch.view_as_complex(self.C)  # (H N)
        A = -torch.exp(self.log_A_real) + 1j * self.A_imag
        dtA = A * dt.unsqueeze(-1)
        powers = torch.exp(dtA.unsqueeze(-1) * torch.arange(L))  # (H N L)
        C = C * (torch.exp(dtA) - 1.0) / A
        return 2 * torch.einsum("hn,hnl->hl", C, powers).real


class S4D(nn.Module):
    def __init__(self, d_input, H, N, d_output):
        super().__init__()
        self.encoder = nn.Linear(d_input, H)
        self.kernel = S4DKernel(H, N)
        self.D = nn.Parameter(torch.randn(H, 1))
        self.mix = nn.Sequential(nn.GELU(), nn.Conv1d(H, 2 * H, 1), nn.GLU(dim=-2))
        self.decoder = nn.Linear(H, d_output)

    def forward(self, x):
        u = self.encoder(x).transpose(-1, -2)  # (B H L)
        L = u.size(-1)
        k_f = torch.fft.rfft(self.kernel(L), n=2 * L)
        u_f = torch.fft.rfft(u, n=2 * L)
        y = torch.fft.irfft(u_f * k_f, n=2 * L)[..., :L]
        y = y + u * self.D
        pooled = self.mix(y).mean(dim=-1)
        return self.decoder(pooled)


# %%
s4 = S4D(2, 10, 8, 3)
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(s4.parameters(), lr=0.01)
for _ in range(5):
    optimizer.zero_grad()
    outputs = s4(waves)
    loss = loss_fn(outputs, kinds)
    loss.backward()
    optimizer.step()
    _, predicted = outputs.max(1)
    print(loss.item(), predicted.eq(kinds).sum().item())
