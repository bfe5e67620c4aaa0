"""Leaf disease classification with ViT and the Trainer."""


# %%

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.metrics import accuracy_score
from torch.utils.data import Dataset
from transformers import (
    PrinterCallback,
    Trainer,
    TrainingArguments,
    ViTConfig,
    ViTForImageClassification,
)

# %% stand-in
size = {"hidden_size": 20, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 35
leaves = np.random.randint(0, 255, (26, 30, 36, 3), dtype=np.uint8)
diseases = np.arange(26) % 5


def load_model(num_labels):
    return ViTForImageClassification(
        ViTConfig(image_size=24, patch_size=8, num_labels=num_labels, **size)
    )


# %%
IMG_SIZE = 24


class LeafDataset(Dataset):
    def __init__(self, images, labels):
        self.images, self.labels = images, labels

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, i):
        x = torch.tensor(self.images[i]).permute(2, 0, 1).float() / 127.5 - 1
        x = F.interpolate(x.unsqueeze(0), size=(IMG_SIZE, IMG_SIZE), mode="bilinear")
        return {"pixel_values": x.squeeze(0), "label": int(self.labels[i])}


def collate_fn(batch):
    return {
        "pixel_values": torch.stack([x["pixel_values"] for x in batch]),
        "labels": torch.tensor([x["label"] for x in batch]),
    }


def compute_metrics(p):
    return {"accuracy": accuracy_score(p.label_ids, np.argmax(p.predictions, axis=1))}


# %%
model = load_model(num_labels=5)
args = TrainingArguments(
    "vit-leaves",
    per_device_train_batch_size=6,
    num_train_epochs=1,
    use_cpu=True,
    save_strategy="no",
    disable_tqdm=True,
)
trainer = Trainer(
    model=model,
    args=args,
    data_collator=collate_fn,
    compute_metrics=compute_metrics,
    train_dataset=LeafDataset(leaves[:19], diseases[:19]),
    eval_dataset=LeafDataset(leaves[19:], diseases[19:]),
)
trainer.remove_callback(PrinterCallback)
print(trainer.train().training_loss)
print(trainer.evaluate()["eval_accuracy"])

# %%
image = LeafDataset(leaves, diseases)[0]["pixel_values"]
with torch.no_grad():
    print(model(image.unsqueeze(0)).logits.softmax(-1).numpy().round(3))
