# %%
import os

import numpy as np
import pandas as pd
import torch
import torch.nn as nn

# %% stand-in
gen = np.random.default_rng(4)
log = pd.DataFrame({"when": pd.date_range("2023-03-01", periods=90)})
log["temp"] = gen.normal(size=90)
log["wind"] = gen.normal(size=90)
log["rain"] = gen.random(90)
log.loc[::11, "wind"] = np.nan
log["dock"] = gen.integers(0, 200, 90)
log["rides"] = log.temp * 2 + gen.normal(size=90)
os.environ["BIKE_DECAY"] = "0.001"

# %%
log = log.dropna()
log = log.reset_index(drop=True)
rides = torch.tensor(log["rides"].to_numpy(), dtype=torch.float32)
weekday = torch.tensor(log["when"].dt.dayofweek.to_numpy()).long()
dock_ids = log["dock"].astype(np.int16)  # saves memory
dock = torch.tensor(dock_ids.to_numpy()).long()

weather = log.drop(columns=["when", "dock", "rides"])
trend = pd.DataFrame({"trend": np.linspace(0, 1, len(log))})
table = pd.concat([weather, trend], axis=1)
dense = torch.tensor(table.to_numpy(), dtype=torch.float32)


# %%
class Demand(nn.Module):
    def __init__(self, n_in, hidden):
        super().__init__()
        self.weekday = nn.Embedding(7, 2)
        self.dock = nn.Embedding(200, 3)
        sizes = [n_in] + hidden.tolist()
        self.layers = nn.ModuleList(
            nn.Linear(sizes[i], sizes[i + 1]) for i in range(len(sizes) - 1)
        )
        self.out = nn.Linear(sizes[-1], 1)

    def forward(self, dense, weekday, dock):
        h = torch.cat([dense, self.weekday(weekday), self.dock(dock)], dim=1)
        for layer in self.layers:
            h = layer(h).relu()
        return self.out(h).squeeze(1)


# %%
model = Demand(9, 2 ** np.arange(5, 2, -1))
decay = float(os.environ["BIKE_DECAY"])
optimizer = torch.optim.AdamW(model.parameters(), lr=0.01, weight_decay=decay)
for epoch in range(8):
    optimizer.zero_grad()
    mae = nn.functional.l1_loss(model(dense, weekday, dock), rides)
    mae.backward()
    optimizer.step()
    print("epoch", epoch, "mae", round(mae.item(), 4))
