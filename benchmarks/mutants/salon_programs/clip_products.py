"""Fine-tune CLIP on product photos and titles, then classify photos zero-shot."""

# %%
import random

import numpy as np
import torch
import torch.nn.functional as F
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader, Dataset
from transformers import CLIPConfig, CLIPModel, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(35))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 39
text = {
    "vocab_size": 39,
    "max_position_embeddings": 15,
    "eos_token_id": 3,
    "bos_token_id": 2,
    **size,
}
vision = {"image_size": 20, "patch_size": 5, **size}
model = CLIPModel(CLIPConfig(text_config=text, vision_config=vision, projection_dim=10))
photos = np.random.randint(0, 255, (17, 20, 20, 3), dtype=np.uint8)
titles = made_up(17, 2, 24)


# %%
class Products(Dataset):
    def __len__(self):
        return len(titles)

    def __getitem__(self, idx):
        image = torch.from_numpy(photos[idx]).permute(2, 0, 1).float() / 255
        return image, titles[idx]


def contrastive_loss(logits):
    targets = torch.arange(len(logits))
    return (F.cross_entropy(logits, targets) + F.cross_entropy(logits.t(), targets)) / 2


# %%
BATCH_SIZE = 6
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3, weight_decay=0.2)
for images, captions in DataLoader(Products(), batch_size=BATCH_SIZE):
    tokens = tokenizer(
        list(captions), padding=True, truncation=True, max_length=15, return_tensors="pt"
    )
    out = model(
        input_ids=tokens.input_ids, attention_mask=tokens.attention_mask, pixel_values=images
    )
    loss = contrastive_loss(out.logits_per_image)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"{loss.item():.4f}")

# %%
model.eval()
prompts = tokenizer(["w1 w2", "w1 w7 w9", "w1 w20", "w30"], padding=True, return_tensors="pt")
gallery = torch.stack([Products()[i][0] for i in range(7)])
with torch.no_grad():
    text_features = model.get_text_features(**prompts).pooler_output
    image_features = model.get_image_features(pixel_values=gallery).pooler_output
text_features = F.normalize(text_features, dim=-1)
image_features = F.normalize(image_features, dim=-1)
probs = (100 * image_features @ text_features.T).softmax(dim=-1)
print(probs.argmax(dim=-1).tolist())
