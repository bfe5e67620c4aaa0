# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
modes, width, s = 6, 10, 33

# %% stand-in
a_data = torch.randn(28, s).cumsum(1) / 4
u_data = sum(a_data.roll(i, 1) for i in range(-2, 3)) / 5


# %%
class SpectralConv1d(nn.Module):
    def __init__(self, cin, cout, modes):
        super().__init__()
        self.cout, self.modes = cout, modes
        self.weights = nn.Parameter(torch.rand(cin, cout, modes, dtype=torch.cfloat) / cin)

    def forward(self, x):
        b, n = x.size(0), x.size(-1)
        x_ft = torch.fft.rfft(x)
        out_ft = torch.zeros(b, self.cout, n // 2 + 1, dtype=torch.cfloat, device=x.device)
        low = x_ft[:, :, : self.modes]
        out_ft[:, :, : self.modes] = torch.einsum("bix,iox->box", low, self.weights)
        return torch.fft.irfft(out_ft, n=n)


class FNO1d(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc0 = nn.Linear(2, width)
        self.conv = SpectralConv1d(width, width, modes)
        self.w = nn.Conv1d(width, width, 1)
        self.fc1 = nn.Linear(width, 1)
        self.register_buffer("grid", torch.linspace(0, 1, s))

    def forward(self, a):
        grid = self.grid.expand(a.shape[0], -1)
        x = torch.stack((a, grid), dim=-1)
        x = self.fc0(x).permute(0, 2, 1)
        x = F.gelu(self.conv(x) + self.w(x))
        x = x.permute(0, 2, 1)
        return self.fc1(x).squeeze(-1)


def relative_l2(pred, true):
    return (torch.norm(pred - true, dim=1) / torch.norm(true, dim=1)).mean()


# %%
dataset = torch.utils.data.TensorDataset(a_data, u_data)
train_loader = torch.utils.data.DataLoader(dataset, batch_size=8, shuffle=True)
model = FNO1d().to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for ep in range(4):
    for a, u in train_loader:
        a, u = a.to(device), u.to(device)
        optimizer.zero_grad()
        l2 = relative_l2(model(a), u)
        l2.backward()
        optimizer.step()
    print(ep, l2.item())
