# %%
import numpy as np
import pandas as pd
import torch
import torch.nn as nn

LOOKBACK = 6
TRAIN_SHARE = 0.75

# %% stand-in
rng = np.random.RandomState(4)
prices = pd.DataFrame({"close": 100 + rng.randn(90).cumsum(), "trades": rng.poisson(1.5, 90)})

# %%
prices["x_ret"] = prices["close"].pct_change()
prices["x_vol"] = prices["x_ret"].rolling(4).std()
prices["x_trades"] = np.log1p(prices["trades"])
prices["max_close"] = prices["close"].cummax()
prices["next_move"] = prices["close"].diff().shift(-1)
data = prices.dropna()
data = data.reset_index(drop=True)
features = data.filter(regex="^x_")
up = np.heaviside(data["next_move"].values, 0)

# %%
n_windows = len(data) - LOOKBACK + 1
windows = [features.iloc[i : i + LOOKBACK].values for i in range(n_windows)]
X = torch.stack([torch.tensor(w, dtype=torch.float32) for w in windows])
y = torch.tensor(up[LOOKBACK - 1 :], dtype=torch.float32)
n_train = int(TRAIN_SHARE * len(X))
n_test = len(X) - n_train
X_train, y_train = X[:n_train], y[:n_train]
X_test = X.narrow(0, n_train, n_test)
y_test = y[n_train:]


# %%
class Direction(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(3, 8, batch_first=True)
        self.fc = nn.Linear(8, 1)

    def forward(self, x):
        out, _ = self.gru(x)
        return self.fc(out[:, -1]).sigmoid().squeeze(-1)


model = Direction()
bce = nn.BCELoss()
optimizer = torch.optim.RMSprop(model.parameters(), lr=5e-3)

# %%
for epoch in range(6):
    optimizer.zero_grad()
    loss = bce(model(X_train), y_train)
    loss.backward()
    optimizer.step()
    with torch.no_grad():
        print(epoch, loss.item(), bce(model(X_test), y_test).item())
