# %%
from dataclasses import dataclass

import torch
from einops import rearrange, repeat
from torch import Tensor, nn


@dataclass
class Config:
    image: int = 12
    patch: int = 4
    dim: int = 20
    heads: int = 4
    classes: int = 6


cfg = Config()

# %% stand-in
images = torch.randn(21, 3, 12, 12)
targets = torch.arange(21) % 6


# %%
class ViT(nn.Module):
    def __init__(self, cfg: Config) -> None:
        super().__init__()
        n_patches = (cfg.image // cfg.patch) ** 2
        self.stem = nn.Conv2d(3, cfg.dim, kernel_size=cfg.patch, stride=cfg.patch)
        self.cls = nn.Parameter(torch.zeros(1, 1, cfg.dim))
        self.pos = nn.Parameter(0.02 * torch.randn(1, n_patches + 1, cfg.dim))
        self.norm = nn.LayerNorm(cfg.dim)
        self.attn = nn.MultiheadAttention(cfg.dim, cfg.heads, batch_first=True)
        self.ff = nn.Sequential(nn.Linear(cfg.dim, 32), nn.GELU(), nn.Linear(32, cfg.dim))
        self.head = nn.Linear(cfg.dim, cfg.classes)

    def forward(self, img: Tensor) -> Tensor:
        tokens = rearrange(self.stem(img), "b d h w -> b (h w) d")
        cls = repeat(self.cls, "1 1 d -> b 1 d", b=img.shape[0])
        x = torch.cat([cls, tokens], dim=1) + self.pos
        h = self.norm(x)
        mixed, _ = self.attn(h, h, h)
        x = x + mixed
        x = x + self.ff(x)
        return self.head(x[:, 0])


# %%
vit = ViT(cfg)
objective = nn.CrossEntropyLoss(label_smoothing=0.1)
optimizer = torch.optim.AdamW(vit.parameters(), lr=3e-3)
for epoch in range(3):
    for rows in torch.randperm(len(images)).split(7):
        loss = objective(vit(images[rows]), targets[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch={epoch} loss={loss.item():.4f}")


# %%
@torch.no_grad()
def top2(model: nn.Module) -> float:
    _, best = model(images).topk(2, dim=1)
    hits = best == targets[:, None]
    return hits.any(dim=1).float().mean().item()


print(top2(vit))
