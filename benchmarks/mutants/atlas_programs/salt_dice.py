# %%
import numpy as np, pandas as pd
import torch, torch.nn as nn, torch.nn.functional as F
from torch.utils.data import Dataset, DataLoader

class CFG:
    size = 18
    bs = 4
    lr = 2e-3
    device = 'cuda' if torch.cuda.is_available() else 'cpu'

# %% stand-in
df = pd.DataFrame({'id': range(11), 'rle': [f'{10 + 7 * i} 40 {180 + i} 55' for i in range(11)]})
scans = np.random.rand(11, 18, 18)

# %%
def rle_decode(rle, size):
    s = np.array(rle.split(), dtype=int)
    m = np.zeros(size * size, dtype=np.float32)
    for start, n in zip(s[0::2], s[1::2]):
        m[start:start + n] = 1
    return m.reshape(size, size)

class SaltDS(Dataset):
    def __init__(self, df):
        self.df = df
    def __len__(self):
        return len(self.df)
    def __getitem__(self, i):
        img = scans[i].astype('float32')
        msk = rle_decode(self.df.rle[i], CFG.size)
        if i % 2:
            img = np.fliplr(img).copy()
            msk = np.fliplr(msk).copy()
        return {'image': torch.from_numpy(img[None]), 'mask': torch.from_numpy(msk[None])}

dl = DataLoader(SaltDS(df), batch_size=CFG.bs, shuffle=True)

# %%
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.down = nn.Sequential(nn.Conv2d(1, 6, 3, 2, 1), nn.BatchNorm2d(6), nn.ReLU())
        self.branches = nn.ModuleList([nn.Conv2d(6, 5, 3, padding=d, dilation=d) for d in (1, 2, 3)])
        self.out = nn.Conv2d(15, 1, 1)
    def forward(self, x):
        z = self.down(x)
        z = torch.cat([b(z) for b in self.branches], 1)
        return F.interpolate(self.out(z), size=x.shape[-2:], mode='bilinear')

def dice_coef(p, t, eps=1.):
    inter = (p * t).sum(dim=(2, 3))
    denom = p.sum(dim=(2, 3)) + t.sum(dim=(2, 3))
    return ((2 * inter + eps) / (denom + eps)).mean()

bce = nn.BCEWithLogitsLoss()
net = Net().to(CFG.device)
opt = torch.optim.AdamW(net.parameters(), lr=CFG.lr)

# %%
for ep in range(2):
    for b in dl:
        x, y = b['image'].to(CFG.device), b['mask'].to(CFG.device)
        logit = net(x)
        loss = bce(logit, y) + 1 - dice_coef(logit.sigmoid(), y)
        loss.backward()
        opt.step(); opt.zero_grad()
    print(ep, loss.item())

# %%
net.eval()
P, T = [], []
for b in dl:
    P.append(net(b['image'].to(CFG.device)).sigmoid().detach().cpu())
    T.append(b['mask'])
P = torch.cat(P)
T = torch.cat(T)
for thr in (0.3, 0.5):
    hard = P > thr
    truth = T.bool()
    fp = (hard & ~truth).sum().item()
    print(thr, fp, dice_coef(hard.float(), T).item())
