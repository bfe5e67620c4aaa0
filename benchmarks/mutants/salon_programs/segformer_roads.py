"""Semantic segmentation of street scenes with Segformer, scored by mean IoU."""


# %%

import numpy as np
import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset
from torchmetrics.classification import MulticlassJaccardIndex
from transformers import SegformerConfig, SegformerForSemanticSegmentation

# %% stand-in
frames = np.random.rand(10, 32, 48, 3)
annotations = np.random.choice([0, 1, 2, 3, 4, 5, 255], (10, 32, 48)).astype(np.uint8)


def load_model(num_labels):
    blocks = {"num_encoder_blocks": 2, "depths": [1, 1], "sr_ratios": [2, 1], "strides": [4, 2]}
    widths = {"hidden_sizes": [16, 20], "num_attention_heads": [1, 2], "mlp_ratios": [2, 2]}
    config = SegformerConfig(
        patch_sizes=[7, 3], decoder_hidden_size=18, num_labels=num_labels, **blocks, **widths
    )
    return SegformerForSemanticSegmentation(config)


# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
NUM_CLASSES = 6


class Streets(Dataset):
    def __len__(self):
        return len(frames)

    def __getitem__(self, idx):
        pixel_values = torch.tensor(frames[idx].transpose(2, 0, 1), dtype=torch.float32)
        labels = torch.from_numpy(annotations[idx]).long()
        return {"pixel_values": pixel_values, "labels": labels}


loader = DataLoader(Streets(), batch_size=4)
model = load_model(num_labels=NUM_CLASSES).to(device)
optimizer = torch.optim.AdamW(model.parameters(), lr=6e-4)

# %%
model.train()
for batch in loader:
    pixel_values = batch["pixel_values"].to(device)
    labels = batch["labels"].to(device)
    optimizer.zero_grad()
    outputs = model(pixel_values=pixel_values, labels=labels)
    outputs.loss.backward()
    optimizer.step()
    print("Loss:", outputs.loss.item())

# %%
miou = MulticlassJaccardIndex(num_classes=NUM_CLASSES, ignore_index=255)
model.eval()
with torch.no_grad():
    for batch in loader:
        logits = model(pixel_values=batch["pixel_values"].to(device)).logits
        logits = F.interpolate(logits, size=batch["labels"].shape[-2:], mode="bilinear")
        miou.update(logits.argmax(dim=1).cpu(), batch["labels"])
print("Mean IoU:", miou.compute().item())
