# %%
import numpy as np
import torch
import torch.nn.functional as F

sr = 8000
n_fft = 256
hop = 64

# %% stand-in
tt = np.arange(5000) / sr
voice = np.sin(2 * np.pi * 220 * tt) * (tt > 0.2)
recording = np.stack([voice, voice], 1) + 0.2 * np.random.randn(5000, 2)  # as soundfile gives it

# %%
audio = torch.tensor(recording, dtype=torch.float32)
mono = audio.mean(dim=1)
clean = torch.tensor(voice, dtype=torch.float32)
win = torch.hann_window(n_fft)


def snr(est, ref):
    err = est - ref
    return 10 * torch.log10(torch.dot(ref, ref) / torch.dot(err, err))


# %%
# the first 20 frames are only noise
spec = torch.stft(mono, n_fft, hop_length=hop, window=win, return_complex=True)
mag = spec.abs()
phase = spec.angle()
floor = mag[:, :20].mean(dim=1, keepdim=True)
mask = (mag > 2.5 * floor).float()
kernel = torch.ones(1, 1, 3, 5) / 15
soft = F.conv2d(mask[None, None], kernel, padding=(1, 2))
gated = torch.polar(mag * soft[0, 0], phase)
out = torch.istft(gated, n_fft, hop_length=hop, window=win, length=len(mono))
print("snr before", snr(mono, clean).item(), "after", snr(out, clean).item())

# %%
# pitch from the autocorrelation
frames = out[2000:].unfold(0, 400, 200)
frames = frames - frames.mean(dim=1, keepdim=True)
ft = torch.fft.rfft(frames, n=800)
acf = torch.fft.irfft(ft * ft.conj())
lag = acf[:, 20:100].argmax(dim=1) + 20
print("pitch", (sr / lag).median().item())

# %%
freqs = torch.fft.rfftfreq(n_fft, 1 / sr)
centroid = (freqs[:, None] * mag).sum(dim=0) / mag.sum(dim=0)
loudest = mag.max(dim=0).values
flux = (mag[:, 1:] - mag[:, :-1]).clamp(min=0).sum(dim=0)
print("centroid", (centroid * loudest).sum().item() / loudest.sum().item())
print("onset frame", flux.argmax().item())
