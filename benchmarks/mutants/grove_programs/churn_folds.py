# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold

device = "cuda" if torch.cuda.is_available() else "cpu"


class CFG:
    folds = 2
    epochs = 4
    lr = 1e-2


# %% stand-in
rs = np.random.RandomState(8)
train = pd.DataFrame(rs.randn(90, 4), columns=["tenure", "spend", "calls", "age"])
train["plan"] = rs.choice(["basic", "plus", "pro"], 90)
train["churn"] = (train.calls - train.tenure + rs.randn(90) > 0).astype(int)

# %%
NUM = ["tenure", "spend", "calls", "age"]
train["plan_id"] = train["plan"].astype("category").cat.codes


def tensors(df):
    num = torch.tensor(df[NUM].values, dtype=torch.float32)
    cat = torch.tensor(df["plan_id"].values, dtype=torch.long)
    y = torch.tensor(df[["churn"]].values, dtype=torch.float32)
    return num.to(device), cat.to(device), y.to(device)


class TabNN(nn.Module):
    def __init__(self, n_num, n_plans):
        super().__init__()
        self.plan = nn.Embedding(n_plans, 3)
        self.bn = nn.BatchNorm1d(n_num)
        self.mlp = nn.Sequential(
            nn.Linear(n_num + 3, 20), nn.SiLU(), nn.Dropout(0.1), nn.Linear(20, 1)
        )

    def forward(self, num, cat):
        feats = torch.cat([self.bn(num), self.plan(cat)], dim=1)
        return self.mlp(feats)


# %%
oof = np.zeros(len(train))
for fold, (tr, va) in enumerate(KFold(CFG.folds).split(train)):
    model = TabNN(len(NUM), train["plan_id"].nunique()).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), lr=CFG.lr)
    loss_fn = nn.BCEWithLogitsLoss(pos_weight=torch.tensor([1.5]).to(device))
    num, cat, y = tensors(train.iloc[tr])
    for _ in range(CFG.epochs):
        optimizer.zero_grad()
        loss = loss_fn(model(num, cat), y)
        loss.backward()
        optimizer.step()
    model.eval()
    vnum, vcat, vy = tensors(train.iloc[va])
    with torch.no_grad():
        preds = model(vnum, vcat).sigmoid()
    oof[va] = preds.cpu().numpy().ravel()
    print(f"fold {fold} loss {loss.item():.4f}")

# %%
print("CV AUC", roc_auc_score(train["churn"], oof))
