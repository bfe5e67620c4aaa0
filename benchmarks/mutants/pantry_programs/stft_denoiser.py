# %%
"""Speech enhancement: a GRU reads log-mel frames and masks the STFT."""

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

SR, N_FFT, HOP, N_MELS = 8000, 64, 16, 12

# %% stand-in
clean = torch.sin(torch.arange(410) * torch.rand(3, 1))
noisy = clean + 0.3 * torch.randn(3, 410)


# %%
def mel_filters(n_freqs, n_mels):
    top = 2595 * np.log10(1 + SR / 2 / 700)
    edges = 700 * (10 ** (np.linspace(0, top, n_mels + 2) / 2595) - 1)
    hz = np.linspace(0, SR / 2, n_freqs)
    bank = np.stack([np.interp(hz, edges[m : m + 3], [0, 1, 0]) for m in range(n_mels)])
    return torch.from_numpy(bank).float()


class Enhancer(nn.Module):
    def __init__(self, hidden=10):
        super().__init__()
        n_freqs = N_FFT // 2 + 1
        self.register_buffer("window", torch.hann_window(N_FFT))
        self.register_buffer("bank", mel_filters(n_freqs, N_MELS))
        self.rnn = nn.GRU(N_MELS, hidden, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(hidden * 2, n_freqs)

    def analyse(self, wav):
        return torch.stft(wav, N_FFT, hop_length=HOP, window=self.window, return_complex=True)

    def forward(self, wav):
        spec = self.analyse(wav)
        power = spec.abs() ** 2
        mel = torch.log(self.bank @ power + 1e-5)
        mel = mel - mel.mean(dim=2, keepdim=True)
        frames, _ = self.rnn(mel.transpose(1, 2))
        mask = torch.sigmoid(self.fc(frames)).transpose(1, 2)
        masked = spec * mask
        return torch.istft(masked, N_FFT, hop_length=HOP, window=self.window, length=wav.size(-1))


def si_snr(estimate, source):
    energy = source.pow(2).sum(dim=-1, keepdim=True)
    projection = (estimate * source).sum(dim=-1, keepdim=True) * source / energy
    residue = estimate - projection
    return 10 * torch.log10(projection.pow(2).sum(dim=-1) / residue.pow(2).sum(dim=-1))


# %%
enhancer = Enhancer()
adam = torch.optim.Adam(enhancer.parameters(), lr=1e-2)
reference = enhancer.analyse(clean).abs()
for n in range(3):
    estimate = enhancer(noisy)
    spectral = F.l1_loss(enhancer.analyse(estimate).abs(), reference)
    loss = spectral - si_snr(estimate, clean).mean()
    adam.zero_grad()
    loss.backward()
    adam.step()
    print(n, loss.item())
