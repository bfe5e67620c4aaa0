# %%
import numpy as np
import torch
import torch.nn as nn
from sklearn.preprocessing import MinMaxScaler

LOOKBACK = 12
HORIZON = 3

# %% stand-in
hours = np.arange(110)
readings = np.column_stack([50 + 9 * np.sin(hours / 4), 15 + 4 * np.cos(hours / 7)])

# %%
scaled = MinMaxScaler().fit_transform(readings).astype(np.float32)


def make_windows(series):
    xs, ys = [], []
    for i in range(len(series) - LOOKBACK - HORIZON + 1):
        xs.append(series[i : i + LOOKBACK])
        ys.append(series[i + LOOKBACK : i + LOOKBACK + HORIZON, 0])
    return torch.from_numpy(np.array(xs)), torch.from_numpy(np.array(ys))


X, Y = make_windows(scaled)
cut = int(len(X) * 0.8)
trainX, trainY = X[:cut], Y[:cut]
testX, testY = X[cut:], Y[cut:]


# %%
class Forecaster(nn.Module):
    def __init__(self, n_features, n_hidden):
        super().__init__()
        self.lstm = nn.LSTM(n_features, n_hidden, num_layers=2, batch_first=True)
        self.linear = nn.Linear(n_hidden, HORIZON)

    def forward(self, x):
        out, _ = self.lstm(x)
        last = out[:, -1, :]
        return self.linear(last)


model = Forecaster(X.shape[2], 14)
mse = nn.MSELoss()
optimiser = torch.optim.Adam(model.parameters(), lr=0.02)

# %%
history = []
for _ in range(8):
    pred = model(trainX)
    loss = mse(pred, trainY)
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    history.append(loss.item())
print("mean train loss", np.mean(history))

# %%
model.eval()
with torch.no_grad():
    forecast = model(testX)
errors = (forecast - testY).numpy()
print("RMSE per step", np.sqrt((errors**2).mean(axis=0)))
