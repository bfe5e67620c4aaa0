# %%
import math

import torch
from torch import nn

Nsc = 16  # subcarriers
Ncp = 4  # cyclic prefix
Nsym = 30

# %% stand-in
tx_symbols = torch.randint(0, 4, (30, 16))
channel_taps = torch.tensor([0.9 + 0.1j, 0.3 - 0.2j, 0.1j])

# %%
angles = math.pi / 4 + math.pi / 2 * torch.arange(4)
qpsk = torch.polar(torch.ones(4), angles)
Xf = qpsk[tx_symbols]
xt = torch.fft.ifft(Xf, dim=1, norm="ortho")
burst = torch.cat([xt[:, -Ncp:], xt], dim=1).reshape(-1)

# multipath and noise
nconv = len(burst) + len(channel_taps) - 1
Hlong = torch.fft.fft(channel_taps, n=nconv)
rx = torch.fft.ifft(torch.fft.fft(burst, n=nconv) * Hlong)[: len(burst)]
rx = rx + 0.1 * torch.randn_like(rx)

# %%
blocks = rx.reshape(Nsym, Nsc + Ncp)[:, Ncp:]
Yf = torch.fft.fft(blocks, dim=1, norm="ortho")
H_ls = (Yf[:5] / Xf[:5]).mean(dim=0)

# smooth the estimate by fitting Ncp taps
dft = torch.fft.fft(torch.eye(Nsc), dim=0)[:, :Ncp]
normal = dft.mH @ dft + 0.01 * torch.eye(Ncp)
taps_hat = torch.linalg.solve(normal, dft.mH @ H_ls)
H_hat = dft @ taps_hat
eq = Yf * H_hat.conj() / (H_hat.abs() ** 2 + 0.01)
distance = (eq.unsqueeze(-1) - qpsk).abs()
decided = distance.argmin(dim=-1)
print("SER (MMSE)", (decided != tx_symbols).float().mean().item())

# %%
demapper = nn.Sequential(nn.Linear(2, 12), nn.ReLU(), nn.Linear(12, 4))
iq = torch.view_as_real(eq).reshape(-1, 2)
wanted = tx_symbols.reshape(-1)
opt = torch.optim.Adam(demapper.parameters(), lr=0.05)
for k in range(10):
    llr = demapper(iq)
    ce = nn.functional.cross_entropy(llr, wanted)
    opt.zero_grad()
    ce.backward()
    opt.step()
print("CE", ce.item(), "SER (net)", (llr.argmax(dim=1) != wanted).float().mean().item())
