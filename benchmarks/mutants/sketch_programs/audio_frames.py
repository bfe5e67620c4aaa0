# %%
import numpy as np
import torch
import torch.nn.functional as F

SR = 800

# %% stand-in
recording = np.sin(np.arange(750) * 0.4) + 0.1 * np.random.randn(750)

# %%
wav = torch.from_numpy(recording.astype(np.float32))
print(wav.abs().max())

# %%
wav = F.pad(wav, (0, SR - len(wav)))
print(wav.std())

# %%
frames = wav.view(-1, 80)
print(frames.pow(2).mean(1))

# %%
spec = torch.stft(wav, 64, 32, window=torch.hann_window(64), return_complex=True)
power = spec.abs() ** 2
print(power.max())

# %%
bank = torch.rand(8, 33)
mel = bank @ power
print(mel[:, 0])

# %%
freqs = torch.linspace(0, SR / 2, 33)
peak = power.mean(1).argmax()
print(freqs[peak])

# %%
signal = wav.view(1, 1, -1)
kernel = torch.tensor([[[1.0, 2.0, 1.0]]])
print(kernel.sum())

# %%
smooth = F.conv1d(signal, kernel, padding=1) / 4
print(smooth.std())

# %%
print("noise", (signal - smooth).std())

# %%
backwards = recording[::-1].copy()
print(backwards[:3])

# %%
print(torch.from_numpy(backwards).cumsum(0)[10])
