# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
df = pd.DataFrame(np.random.rand(40, 4), columns=["area", "floor", "age", "rent"])
df["district"] = np.arange(40) % 6

# %%
numbers = torch.tensor(df[["area", "floor", "age"]].values, dtype=torch.float32)
districts = torch.tensor(df["district"].values, dtype=torch.long)
rents = torch.FloatTensor(df[["rent"]].values)
n_districts = df["district"].max() + 1
keep = (rents[:, 0] > 0.02) & (rents[:, 0] < 0.98)
train_dl = DataLoader(TensorDataset(numbers[keep], districts[keep], rents[keep]), batch_size=20)


class RentModel(nn.Module):
    def __init__(self, sizes):
        super().__init__()
        self.district = nn.Embedding(n_districts, 4)
        self.bn = nn.BatchNorm1d(3)
        self.layers = nn.ModuleList([nn.Linear(a, b) for a, b in sizes])
        self.out = nn.Linear(8, 1)

    def forward(self, num, cat):
        x = torch.cat([self.bn(num), self.district(cat)], 1)
        for layer in self.layers:
            x = F.relu(layer(x))
        return self.out(x)


# %%
model = RentModel([(7, 16), (16, 8)]).to(device)
loss_fn = nn.MSELoss()
opt = torch.optim.AdamW(model.parameters())
model.train()
for num, cat, y in train_dl:
    pred = model(num.to(device), cat.to(device))
    loss = loss_fn(pred, y.to(device))
    loss.backward()
    opt.step()
    opt.zero_grad()
    print(loss.item())
torch.save(model.state_dict(), "rent.pt")

# %%
model.load_state_dict(torch.load("rent.pt", weights_only=False))
model.eval()
with torch.no_grad():
    fitted = model(numbers.to(device), districts.to(device)).cpu()
print("MAE", (fitted - rents).abs().mean().item())
