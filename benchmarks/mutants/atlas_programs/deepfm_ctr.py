# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch.utils.data import DataLoader, TensorDataset

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
ads = pd.DataFrame({
    "site": np.random.choice(list("abcdefg"), 70), "phone": np.random.choice(["ios", "android", "other"], 70),
    "banner": np.random.choice([101, 205, 310, 477, 512], 70), "price": np.random.rand(70) * 9,
    "age": np.random.randint(18, 70, 70), "click": np.arange(70) % 2,
})

# %%
sparse_cols = ["site", "phone", "banner"]
dense_cols = ["price", "age"]
for col in sparse_cols:
    ads[col] = ads[col].astype("category").cat.codes
field_dims = [ads[col].nunique() for col in sparse_cols]
ads[dense_cols] = StandardScaler().fit_transform(ads[dense_cols])
tr, va = train_test_split(ads, test_size=0.3, random_state=42)


def to_dataset(frame):
    xs = torch.tensor(frame[sparse_cols].values, dtype=torch.long)
    xd = torch.tensor(frame[dense_cols].values, dtype=torch.float32)
    y = torch.tensor(frame["click"].values, dtype=torch.float32)
    return TensorDataset(xs, xd, y)


train_dl = DataLoader(to_dataset(tr), batch_size=16, shuffle=True, drop_last=True)
valid_dl = DataLoader(to_dataset(va), batch_size=10)

# %%
class DeepFM(nn.Module):
    def __init__(self, field_dims, n_dense, k=6):
        super().__init__()
        self.embs = nn.ModuleList([nn.Embedding(n, k) for n in field_dims])
        self.linear = nn.Linear(n_dense, 1)
        self.mlp = nn.Sequential(
            nn.Linear(len(field_dims) * k + n_dense, 20),
            nn.BatchNorm1d(20),
            nn.ReLU(),
            nn.Linear(20, 1),
        )

    def forward(self, xs, xd):
        v = torch.stack([emb(xs[:, i]) for i, emb in enumerate(self.embs)], dim=1)
        fm = 0.5 * (v.sum(1) ** 2 - (v**2).sum(1)).sum(1, keepdim=True)
        deep = self.mlp(torch.cat([v.flatten(1), xd], dim=1))
        return torch.sigmoid(self.linear(xd) + 0.1 * fm + deep).squeeze(1)

# %%
model = DeepFM(field_dims, len(dense_cols)).to(device)
criterion = nn.BCELoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(2):
    model.train()
    for xs, xd, y in train_dl:
        p = model(xs.to(device), xd.to(device))
        loss = criterion(p, y.to(device))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.eval()
    oof = []
    with torch.no_grad():
        for xs, xd, y in valid_dl:
            oof.append(model(xs.to(device), xd.to(device)))
    oof = torch.cat(oof).cpu().numpy()
    print(f"AUC {roc_auc_score(va.click, oof):.4f} logloss {log_loss(va.click, oof):.4f}")
