# Fine-tune a ViT on leaf photos and look at its attention.

# %%
import numpy as np
import torch
from transformers import ViTConfig, ViTForImageClassification

# %% stand-in
photos = np.random.randint(0, 256, (14, 20, 20, 3), dtype=np.uint8)
diseases = np.arange(14) % 6

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"


def to_pixels(images):
    x = torch.from_numpy(images).float() / 255
    x = x.permute(0, 3, 1, 2)
    return (x - 0.5) / 0.5


config = ViTConfig(
    image_size=20,
    patch_size=5,
    num_channels=3,
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=64,
    num_labels=6,
    attn_implementation="eager",
)
vit = ViTForImageClassification(config)
vit.to(device)
for p in vit.vit.parameters():
    p.requires_grad = False
optimizer = torch.optim.AdamW(vit.classifier.parameters(), lr=1e-2)

# %%
for lo in (0, 7, 0, 7):
    pixel_values = to_pixels(photos[lo : lo + 7]).to(device)
    labels = torch.tensor(diseases[lo : lo + 7], dtype=torch.long).to(device)
    loss = vit(pixel_values=pixel_values, labels=labels).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())

# %%
vit.eval()
sample = to_pixels(photos[:1]).to(device)
with torch.no_grad():
    out = vit(pixel_values=sample, output_attentions=True)
attention = out.attentions[-1].mean(1)
heat = attention[0, 0, 1:].reshape(4, 4)
print(heat.cpu().numpy().round(3))
