# %%
import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

RATE = 4000
FRAME_MS = 8

# %% stand-in
rng = np.random.RandomState(3)
clips = [rng.randn(n).astype("float32") for n in rng.randint(205, 260, 14)]
clips[4] = np.zeros(230, dtype="float32")
is_cough = rng.randint(0, 2, 14)

# %%
frame = FRAME_MS * RATE // 1000
common = min(len(c) for c in clips)
waves = []
for clip in clips:
    if not clip.std():  # a dead microphone
        continue
    waves.append(torch.from_numpy(clip[:common] / math.sqrt(frame)))
audio = torch.stack(waves)
alive = np.array([c.std() > 0 for c in clips])
y = torch.tensor(is_cough[np.flatnonzero(alive)])

# %%
tail = -common % frame
audio = F.pad(audio, (0, tail))
frames = audio.view(len(audio), -1, frame)
spec = torch.fft.rfft(frames).abs().transpose(1, 2)
print(spec.shape)


# %%
class CoughNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv1d(17, 10, 3, padding=1)
        self.norm = nn.InstanceNorm1d(10, affine=True)
        self.fc = nn.Linear(10, 2)

    def forward(self, s):
        return self.fc(self.norm(self.conv(s)).relu().mean(-1))


net = CoughNet()
nn.init.constant_(net.norm.weight, 0.5)
opt = torch.optim.Adam(net.parameters(), 1e-2)

# %%
for it in range(8):
    loss = F.cross_entropy(net(spec), y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(it, f"{loss.item():.3f}")
