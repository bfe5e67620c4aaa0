# %%
# CLIP from the pseudocode in the paper, then zero-shot classification
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"

# %% stand-in
photos = torch.rand(8, 3, 10, 14)
captions = torch.randint(1, 40, (8, 9))
captions[::2, 6:] = 0
prompts = torch.randint(1, 40, (5, 9))
truth = torch.randint(0, 5, (8,))


# %%
class CLIP(nn.Module):
    def __init__(self, vision_width=12, text_width=18, embed_dim=7):
        super().__init__()
        self.conv = nn.Conv2d(3, vision_width, 3)
        self.words = nn.Embedding(40, text_width, padding_idx=0)
        self.attn = nn.MultiheadAttention(text_width, 3, batch_first=True)
        self.W_i = nn.Parameter(torch.randn(vision_width, embed_dim) * 0.1)
        self.W_t = nn.Parameter(torch.randn(text_width, embed_dim) * 0.1)
        self.logit_scale = nn.Parameter(torch.ones([]) * np.log(1 / 0.07))

    def encode_image(self, image):
        features = F.relu(self.conv(image)).mean(dim=(2, 3))
        features = features @ self.W_i
        return features / features.norm(dim=-1, keepdim=True)

    def encode_text(self, text):
        padding = text == 0
        x = self.words(text)
        x, _ = self.attn(x, x, x, key_padding_mask=padding)
        real = (~padding).unsqueeze(-1)
        pooled = (x * real).sum(dim=1) / real.sum(dim=1)
        return F.normalize(pooled @ self.W_t, dim=-1)

    def forward(self, image, text):
        return self.logit_scale.exp() * self.encode_image(image) @ self.encode_text(text).T


def clip_loss(logits):
    labels = torch.arange(logits.shape[0], device=logits.device)
    return (F.cross_entropy(logits, labels) + F.cross_entropy(logits.T, labels)) / 2


# %%
clip = CLIP().to(device)
optimizer = torch.optim.Adam(clip.parameters(), lr=1e-2)
photos, captions = photos.to(device), captions.to(device)
for _ in range(4):
    loss = clip_loss(clip(photos, captions))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"{loss.item():.4f}")

# %%
clip.eval()
with torch.no_grad():
    similarity = clip(photos, prompts.to(device))
best = similarity.topk(2, dim=1).indices.cpu()
hits = (best == truth[:, None]).any(dim=1)
print("top two:", hits.float().mean().item())
