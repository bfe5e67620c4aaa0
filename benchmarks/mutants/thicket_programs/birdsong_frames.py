# %%
import copy

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

# %% stand-in
torch.manual_seed(16)
MELS = torch.rand(12, 10, 20)  # clip, band, frame
singing = (MELS.mean(1) > 0.5).float()
by_site = [[0, 1, 2, 3], [4, 5, 6], [7, 8, 9, 10, 11]]


# %%
class Detector(nn.Module):
    def __init__(self, lookahead=0, train=True):
        super().__init__()
        self.lookahead = lookahead
        self.is_train = train
        self.conv = nn.Conv2d(1, 8, 3, padding=1)
        self.gate = nn.GLU(dim=1)
        self.over_bands = nn.AdaptiveMaxPool2d((1, None))
        self.score = nn.utils.parametrizations.weight_norm(nn.Conv1d(4, 1, 1))

    def forward(self, spec):
        if self.training:
            visible = torch.rand_like(spec) > 0.15
            spec = spec * visible
        h = self.over_bands(self.gate(self.conv(spec))).squeeze(2)
        out = self.score(h).squeeze(1)
        return out[:, : out.size(1) - self.lookahead]


det = Detector()
teacher = copy.deepcopy(det)
opt = torch.optim.Adam(det.parameters(), lr=0.02)


def site_loader():
    clips = TensorDataset(MELS.unsqueeze(1), singing)
    return DataLoader(clips, batch_sampler=by_site)


# %%
for epoch in range(3):
    for spec, frames in site_loader():
        loss = F.binary_cross_entropy_with_logits(det(spec), frames)
        opt.zero_grad()
        loss.backward()
        opt.step()
        with torch.no_grad():
            for slow, fast in zip(teacher.parameters(), det.parameters(), strict=True):
                slow.lerp_(fast, 0.2)
    print("epoch", epoch, loss.item())

# %%
teacher.eval()
with torch.no_grad():
    heard = teacher(MELS[:, None]) > 0
print("frame accuracy", (heard == singing.bool()).float().mean().item())
