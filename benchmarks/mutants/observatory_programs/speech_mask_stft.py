# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
N_FFT = 64
HOP = 16
N_BINS = N_FFT // 2 + 1

# %% stand-in
time_axis = torch.arange(400) / 400
clean_clips = torch.sin(2 * torch.pi * (20 + 40 * torch.rand(12, 1, 1)) * time_axis)
noisy_clips = clean_clips + 0.4 * torch.randn(12, 1, 400)

# %%
class Denoiser(nn.Module):
    def __init__(self, hidden=20):
        super().__init__()
        self.register_buffer("window", torch.hann_window(N_FFT))
        self.rnn = nn.GRU(N_BINS, hidden, batch_first=True)
        self.to_mask = nn.Linear(hidden, N_BINS)

    def forward(self, audio):
        wav = audio.squeeze(1)
        spec = torch.stft(wav, N_FFT, hop_length=HOP, window=self.window, return_complex=True)
        mag = spec.abs()
        feats = torch.log1p(mag).transpose(1, 2)
        h, _ = self.rnn(feats)
        mask = torch.sigmoid(self.to_mask(h)).transpose(1, 2)
        enhanced = torch.polar(mag * mask, spec.angle())
        out = torch.istft(enhanced, N_FFT, hop_length=HOP, window=self.window, length=wav.shape[-1])
        return out.unsqueeze(1)


def si_snr(estimate, target):
    energy = target.pow(2).sum(-1, keepdim=True)
    projection = (estimate * target).sum(-1, keepdim=True) * target / energy
    noise = estimate - projection
    return 10 * torch.log10(projection.pow(2).sum(-1) / noise.pow(2).sum(-1))

# %%
model = Denoiser().to(device)
optim = torch.optim.Adam(model.parameters(), lr=1e-2)
for start in range(0, 12, 4):
    noisy = noisy_clips[start : start + 4].to(device)
    clean = clean_clips[start : start + 4].to(device)
    estimate = model(noisy)
    loss = F.l1_loss(estimate, clean) - 0.01 * si_snr(estimate, clean).mean()
    optim.zero_grad()
    loss.backward()
    optim.step()
    print(f"loss {loss.item():.4f}")

# %%
model.eval()
with torch.no_grad():
    restored = model(noisy_clips.to(device)).cpu()
gain = si_snr(restored, clean_clips) - si_snr(noisy_clips, clean_clips)
print(f"SI-SNR improvement {gain.mean().item():.2f} dB")
