# %%
"""MAE: mask most patches, encode the rest, and reconstruct the pixels."""

import torch
from einops import rearrange, repeat
from torch import nn

# %% stand-in
imgs = torch.rand(6, 3, 12, 20)


# %%
def patchify(imgs, p):
    return rearrange(imgs, "b c (h p1) (w p2) -> b (h w) (p1 p2 c)", p1=p, p2=p)


def random_masking(x, mask_ratio):
    N, L, D = x.shape
    len_keep = int(L * (1 - mask_ratio))
    ids_shuffle = torch.argsort(torch.rand(N, L), dim=1)
    ids_restore = torch.argsort(ids_shuffle, dim=1)
    ids_keep = ids_shuffle[:, :len_keep]
    kept = torch.gather(x, 1, ids_keep.unsqueeze(-1).repeat(1, 1, D))
    mask = torch.ones(N, L)
    mask[:, :len_keep] = 0
    return kept, torch.gather(mask, 1, ids_restore), ids_restore


class MAE(nn.Module):
    def __init__(self, p=4, num_patches=15, dim=16, dec_dim=10):
        super().__init__()
        self.p = p
        self.embed = nn.Linear(p * p * 3, dim)
        self.cls_token = nn.Parameter(torch.zeros(1, 1, dim))
        self.pos = nn.Parameter(torch.randn(1, num_patches + 1, dim) * 0.02)
        self.encoder = nn.TransformerEncoderLayer(dim, 2, 32, batch_first=True)
        self.bridge = nn.Linear(dim, dec_dim)
        self.mask_token = nn.Parameter(torch.zeros(dec_dim))
        self.decoder = nn.TransformerEncoderLayer(dec_dim, 2, 24, batch_first=True)
        self.pred = nn.Linear(dec_dim, p * p * 3)

    def forward(self, imgs):
        target = patchify(imgs, self.p)
        x = self.embed(target) + self.pos[:, 1:, :]
        x, mask, ids_restore = random_masking(x, 0.7)
        cls = (self.cls_token + self.pos[:, :1, :]).expand(x.shape[0], -1, -1)
        x = self.bridge(self.encoder(torch.cat((cls, x), dim=1)))
        x = x[:, 1:, :]
        missing = ids_restore.shape[1] - x.shape[1]
        blanks = repeat(self.mask_token, "d -> b n d", b=x.shape[0], n=missing)
        x = torch.cat([x, blanks], dim=1)
        index = ids_restore.unsqueeze(-1).expand(-1, -1, x.shape[2])
        pred = self.pred(self.decoder(torch.gather(x, 1, index)))
        per_patch = ((pred - target) ** 2).mean(dim=-1)
        return (per_patch * mask).sum() / mask.sum(), pred


# %%
mae = MAE()
opt = torch.optim.AdamW(mae.parameters(), lr=3e-3)
for _ in range(3):
    loss, pred = mae(imgs)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(loss.item())
picture = rearrange(pred, "b (h w) (p1 p2 c) -> b c (h p1) (w p2)", h=3, p1=4, p2=4)
print((picture - imgs).abs().mean().item())
