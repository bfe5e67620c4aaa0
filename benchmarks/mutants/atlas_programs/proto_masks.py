# %%
import torch
from einops import rearrange
from torch import Tensor, nn
from torch.nn import functional as F

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# %% stand-in
batch = torch.rand(2, 3, 16, 22)
instances = [torch.rand(3, 16, 22) > 0.6, torch.rand(5, 16, 22) > 0.6]

# %%
class QueryMasker(nn.Module):
    """Learned queries attend to the pixels, and each predicts one instance mask."""

    def __init__(self, dim: int = 12, num_queries: int = 7):
        super().__init__()
        self.pixel = nn.Conv2d(3, dim, 3, stride=2, padding=1)
        self.queries = nn.Parameter(torch.randn(num_queries, dim))
        self.attn = nn.MultiheadAttention(dim, 2, batch_first=True)
        self.norm = nn.LayerNorm(dim)
        self.objectness = nn.Linear(dim, 1)

    def forward(self, images: Tensor):
        feats = self.pixel(images).relu()
        tokens = rearrange(feats, "b c h w -> b (h w) c")
        q = self.queries.unsqueeze(0).repeat(images.shape[0], 1, 1)
        attended, _ = self.attn(q, tokens, tokens)
        q = self.norm(q + attended)
        masks = torch.einsum("bqc,bchw->bqhw", q, feats)
        masks = F.interpolate(masks, scale_factor=2, mode="bilinear")
        return masks, self.objectness(q).squeeze(-1)

# %%
@torch.no_grad()
def greedy_match(pred: Tensor, gt: Tensor) -> Tensor:
    p = pred.sigmoid().flatten(1)
    g = gt.flatten(1)
    overlap = g @ p.T
    dice = 2 * overlap / (g.sum(1, keepdim=True) + p.sum(1))
    chosen = []
    for row in range(gt.shape[0]):
        best = dice[row].argmax().item()
        chosen.append(best)
        dice[:, best] = -1
    return torch.tensor(chosen, device=pred.device)


def set_loss(masks: Tensor, obj: Tensor, gt: Tensor) -> Tensor:
    idx = greedy_match(masks, gt)
    is_object = torch.zeros_like(obj)
    is_object[idx] = 1.0
    mask_term = F.binary_cross_entropy_with_logits(masks[idx], gt)
    return mask_term + F.binary_cross_entropy_with_logits(obj, is_object)

# %%
model = QueryMasker().to(device)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2)
targets = [m.float().to(device) for m in instances]
for step in range(3):
    masks, obj = model(batch.to(device))
    losses = [set_loss(m, o, t) for m, o, t in zip(masks, obj, targets)]
    loss = torch.stack(losses).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"{step=} loss={loss.item():.4f}")
