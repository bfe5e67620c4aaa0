# %%
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

# %% stand-in
rs = np.random.RandomState(0)
records = rs.randn(20, 40, 6).astype("float32")  # event, time, sensor
felt = (records[:, :, 0].mean(1) > 0).astype("int64")
taps = np.tile(np.hanning(3), (8, 3, 1))

# %%
SENSORS = [0, 2, 5]


def event(i):
    trace = records[i][:, SENSORS]
    return torch.from_numpy(trace - trace.mean(0))


X = torch.stack([event(i) for i in range(len(records))])
labels = torch.from_numpy(felt)


class Causal(nn.Module):
    def __init__(self, c_in, c_out, k):
        super().__init__()
        self.pad = k - 1
        self.conv = nn.Conv1d(c_in, c_out, k, padding=self.pad)

    def forward(self, x):
        y = self.conv(x)
        return y[:, :, : y.size(2) - self.pad]


class Tcn(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = Causal(3, 8, 3)
        self.wide = Causal(8, 16, 5)
        self.point = Causal(8, 8, 1)
        self.head = nn.Linear(8, 2)

    def forward(self, x):
        h = self.stem(x)
        gated = F.glu(self.wide(h), dim=1)
        h = h + self.point(gated)
        return self.head(h.mean(2))


# %%
tcn = Tcn()
tcn.stem.conv.weight.data.copy_(torch.from_numpy(taps))
adam = torch.optim.Adam(tcn.parameters(), lr=0.01)
for it in range(6):
    batch = X.transpose(1, 2)
    loss = F.cross_entropy(tcn(batch), labels)
    adam.zero_grad()
    loss.backward()
    adam.step()
    print(it, f"{loss.item():.4f}")
