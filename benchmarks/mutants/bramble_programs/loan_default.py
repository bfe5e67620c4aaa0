# %%
import numpy as np
import pandas as pd
import torch
from torch import nn

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
rng = np.random.RandomState(0)
loans = pd.DataFrame({"client": np.arange(120), "amount": rng.gamma(2, 900, 120)})
loans["late_days"] = rng.poisson(1.2, 120)
loans["years"] = rng.randint(0, 30, 120)
loans["shortfall"] = loans.late_days - 1.3 + rng.randn(120)
bureau = pd.DataFrame({"client": np.arange(0, 120, 2), "enquiries": rng.poisson(2, 60)})

# %%
# only half of the clients have a bureau record
df = loans.merge(bureau, on="client", how="left")
df["enquiries"] = df["enquiries"].fillna(0)
df["log_late"] = np.log1p(df["late_days"])
band = pd.cut(df["years"], [0, 2, 10, 30], include_lowest=True)
defaulted = np.heaviside(loans["shortfall"].values, 0)

# %%
numeric = np.column_stack([df.amount / 1000, df.log_late, df.enquiries])
X = torch.tensor(numeric, dtype=torch.float32, device=device)
B = torch.tensor(band.cat.codes.values, dtype=torch.long)
y = torch.tensor(defaulted, dtype=torch.float32, device=device)


# %%
class Scorecard(nn.Module):
    def __init__(self):
        super().__init__()
        self.band = nn.Embedding(3, 4)
        self.hidden = nn.Linear(3 + self.band.embedding_dim, 16)
        self.out = nn.Linear(16, 1)

    def forward(self, x, bands):
        bands = bands.to(x.device)
        joined = torch.cat([x, self.band(bands)], dim=1)
        return torch.sigmoid(self.out(self.hidden(joined).relu())).squeeze(1)


model = Scorecard().to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
criterion = nn.BCELoss()

# %%
for epoch in range(10):
    optimizer.zero_grad()
    loss = criterion(model(X, B), y)
    loss.backward()
    optimizer.step()
    print(epoch, round(loss.item(), 4))

# %%
with torch.no_grad():
    risk = model(X, B)
print("accuracy", ((risk > 0.5) == y).float().mean().item())
