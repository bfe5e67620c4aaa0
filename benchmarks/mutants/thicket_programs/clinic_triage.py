# %%
import io
import json

import numpy as np
import pandas as pd
import torch
from sklearn.impute import SimpleImputer
from torch import nn

# %% stand-in
rng = np.random.default_rng(1)
raw = pd.DataFrame(rng.normal(size=(80, 3)), columns=["pulse", "temp", "resp"])
raw["ward"] = rng.integers(0, 4, 80)
raw.loc[::13, "ward"] = -999
raw["code"] = rng.choice([10, 20, 30], 80)
csv_text = raw.to_csv(index=False)
code_json = json.dumps({10: 0, 20: 1, 30: 2})
cfg = {"lr": "1e-2", "epochs": 6}
tonight = pd.DataFrame({"pulse": rng.normal(size=6), "temp": np.nan, "resp": rng.normal(size=6)})

# %%
VITALS = ["pulse", "temp", "resp"]
# the registry writes -999 where the ward is unknown
visits = pd.read_csv(io.StringIO(csv_text), na_values=[-999])
visits = visits.dropna()
visits = visits.sample(frac=1, random_state=0)
level_of = {int(key): level for key, level in json.loads(code_json).items()}
levels = [level_of.get(code, -1) for code in visits["code"]]

vitals = torch.tensor(visits[VITALS].values, dtype=torch.float32)
wards = torch.tensor(visits["ward"].values).long()
target = torch.tensor(levels)


# %%
class Triage(nn.Module):
    def __init__(self):
        super().__init__()
        self.ward = nn.Embedding(4, 2)
        self.norm = nn.BatchNorm1d(3)
        self.body = nn.Sequential(nn.Linear(5, 24), nn.GLU(), nn.Linear(12, 3))

    def forward(self, v, w):
        return self.body(torch.cat([self.norm(v), self.ward(w)], 1))


net = Triage()
lr = float(cfg["lr"])
opt = torch.optim.Adam(net.parameters(), lr=lr)
for epoch in range(cfg["epochs"]):
    opt.zero_grad()
    loss = nn.functional.cross_entropy(net(vitals, wards), target)
    loss.backward()
    opt.step()
    print(epoch, loss.item())

# %%
# tonight's thermometer was broken
imputer = SimpleImputer(strategy="median", keep_empty_features=True)
filled = torch.tensor(imputer.fit_transform(tonight), dtype=torch.float32)
net.eval()
with torch.no_grad():
    print(net(filled, torch.zeros(6, dtype=torch.long)).softmax(1).mean(0))
