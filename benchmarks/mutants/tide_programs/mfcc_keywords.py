# %%
import math

import numpy as np
import torch
from torch import nn

SR, N_FFT, HOP, N_MELS, N_MFCC = 4000, 128, 64, 20, 9
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
words = np.arange(18) % 3
seconds = np.arange(1500) / SR
tones = np.sin(2 * np.pi * (300 + 350 * words[:, None]) * seconds)
pcm = (9000 * tones + 1500 * np.random.randn(18, 1500)).astype(np.int16)


# %%
def mel_filters():
    top = 2595 * math.log10(1 + SR / 2 / 700)
    edges = 700 * (10 ** (torch.linspace(0, top, N_MELS + 2) / 2595) - 1)
    freqs = torch.linspace(0, SR / 2, N_FFT // 2 + 1)
    rising = (freqs - edges[:-2, None]) / (edges[1:-1] - edges[:-2])[:, None]
    falling = (edges[2:, None] - freqs) / (edges[2:] - edges[1:-1])[:, None]
    return torch.minimum(rising, falling).clamp(min=0)


class MFCC(nn.Module):
    def __init__(self):
        super().__init__()
        dct = torch.cos(
            torch.outer(torch.arange(N_MFCC), torch.arange(N_MELS) + 0.5) * math.pi / N_MELS
        )
        self.register_buffer("dct", dct)
        self.register_buffer("window", torch.hann_window(N_FFT))
        self.register_buffer("fb", mel_filters())

    def forward(self, wav):
        wav = wav[:, 1:] - 0.97 * wav[:, :-1]
        spec = torch.stft(wav, N_FFT, HOP, window=self.window, return_complex=True)
        power = spec.abs().pow(2)
        log_mel = torch.log(self.fb @ power + 1e-6)
        return self.dct @ log_mel


# %%
waveforms = torch.from_numpy(pcm).float() / 32768
targets = torch.from_numpy(words).to(device)
frontend = MFCC().to(device)
feats = frontend(waveforms.to(device))
feats = feats - feats.mean(dim=1, keepdim=True)
pooled = torch.cat([feats.mean(dim=2), feats.std(dim=2)], dim=1) / 10

clf = nn.Linear(2 * N_MFCC, 3).to(device)
sgd = torch.optim.SGD(clf.parameters(), lr=0.1)
for _ in range(15):
    loss = nn.functional.cross_entropy(clf(pooled), targets)
    sgd.zero_grad()
    loss.backward()
    sgd.step()
accuracy = (clf(pooled).argmax(dim=1) == targets).float().mean()
print(f"loss {loss.item():.4f} accuracy {accuracy.item():.2f}")
