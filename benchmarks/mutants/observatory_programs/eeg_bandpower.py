# %%
import numpy as np
import torch
import torch.nn as nn

FS = 64
SEG = 32
BANDS = {"theta": (4, 8), "alpha": (8, 13), "beta": (13, 30)}
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
state = np.random.RandomState(0)
eyes_closed = state.randint(0, 2, 26)
rhythm = np.sin(2 * np.pi * 10 * np.arange(129) / 64)
epochs_uv = state.randn(26, 5, 129) + eyes_closed[:, None, None] * rhythm

# %%
def notch(signal, hz):
    n = signal.shape[-1]
    spectrum = torch.fft.rfft(signal, dim=-1)
    freqs = torch.fft.rfftfreq(n, d=1 / FS, device=signal.device)
    passband = ((freqs - hz).abs() > 1.0).float()
    return torch.fft.irfft(spectrum * passband, n=n, dim=-1)


def welch(signal):
    taper = torch.hann_window(SEG, device=signal.device)
    segments = signal.unfold(-1, SEG, SEG // 2) * taper
    power = torch.fft.rfft(segments, dim=-1).abs() ** 2
    return power.mean(dim=2)

# %%
eeg = torch.tensor(epochs_uv, dtype=torch.float32).to(device)
target = torch.tensor(eyes_closed, dtype=torch.float32).to(device)
filtered = notch(eeg, 25.0)
print("removed power", (eeg - filtered).var().item())
psd = welch(filtered)
hz = torch.fft.rfftfreq(SEG, d=1 / FS).to(device)
per_band = []
for name, (lo, hi) in BANDS.items():
    in_band = (hz >= lo) & (hz < hi)
    per_band.append(psd[..., in_band].sum(dim=-1))
feats = torch.stack(per_band, dim=-1).log().flatten(1)
feats = (feats - feats.mean(dim=0)) / feats.std(dim=0)

# %%
readout = nn.Linear(5 * len(BANDS), 1).to(device)
opt = torch.optim.SGD(readout.parameters(), lr=0.2)
for i in range(8):
    score = readout(feats).squeeze(1)
    nll = -torch.distributions.Bernoulli(logits=score).log_prob(target).mean()
    opt.zero_grad()
    nll.backward()
    opt.step()
hits = (score > 0) == target.bool()
print("nll", nll.item(), "acc", hits.float().mean().item())
