# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
readings = pd.DataFrame(np.random.rand(30, 3), columns=["level", "rain", "temp"])

# %%
# make windows of 6 days and predict the next day
values = readings.values.astype(np.float32)
xs, ys = [], []
for i in range(len(values) - 6):
    xs.append(values[i : i + 6])
    ys.append(values[i + 6, :1])
X = torch.from_numpy(np.array(xs))
y = torch.from_numpy(np.array(ys))
loader = DataLoader(TensorDataset(X, y), batch_size=12)


class Forecaster(nn.Module):
    def __init__(self):
        super().__init__()
        self.smooth = nn.Conv1d(3, 5, 3, padding=1)
        self.lstm = nn.LSTM(5, 10, batch_first=True)
        self.linear = nn.Linear(10, 1)

    def forward(self, x):
        x = x.transpose(1, 2)
        x = self.smooth(x).permute(0, 2, 1)
        _, (h, _) = self.lstm(x)
        return self.linear(h[-1])


# %%
model = Forecaster().to(device)
loss_function = nn.L1Loss()
optimizer = torch.optim.Adam(model.parameters())
model.train()
for seq, level in loader:
    seq = seq.to(device)
    pred = model(seq)
    loss = loss_function(pred, level.to(device))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

# %%
chunks = []
with torch.no_grad():
    for seq, _ in loader:
        chunks.append(model(seq.to(device)).cpu())
forecast = torch.cat(chunks)
print("rmse", torch.sqrt(((forecast - y) ** 2).mean()).item())
