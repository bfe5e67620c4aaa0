"""Disaster tweets: a Dataset that tokenizes each row, and a pooled BERT with a linear head."""

# %%
import random

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import f1_score
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(50))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 39
bert = BertModel(BertConfig(vocab_size=54, max_position_embeddings=40, **size))
df = pd.DataFrame({"text": made_up(22, 3, 52), "target": np.arange(22) % 3})

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"


class TweetDataset(Dataset):
    def __init__(self, frame):
        self.texts, self.targets = frame.text.values, frame.target.values

    def __len__(self):
        return len(self.texts)

    def __getitem__(self, i):
        enc = tokenizer(
            self.texts[i],
            max_length=18,
            padding="max_length",
            truncation=True,
            return_tensors="pt",
        )
        target = torch.tensor(self.targets[i], dtype=torch.long)
        return {"ids": enc.input_ids.flatten(), "mask": enc.attention_mask.flatten(), "y": target}


class TweetClassifier(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.bert = bert
        self.out = nn.Linear(bert.config.hidden_size, n_classes)

    def forward(self, ids, mask):
        _, pooled = self.bert(input_ids=ids, attention_mask=mask, return_dict=False)
        return self.out(pooled)


# %%
loader = DataLoader(TweetDataset(df), batch_size=5, shuffle=True)
model = TweetClassifier(df.target.nunique()).to(device)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3)
for d in loader:
    outputs = model(d["ids"].to(device), d["mask"].to(device))
    loss = nn.CrossEntropyLoss()(outputs, d["y"].to(device))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

# %%
model.eval()
preds, truth = [], []
with torch.no_grad():
    for d in loader:
        outputs = model(d["ids"].to(device), d["mask"].to(device))
        preds.extend(outputs.argmax(dim=1).cpu().numpy())
        truth.extend(d["y"].numpy())
print("macro F1", f1_score(truth, preds, average="macro"))
