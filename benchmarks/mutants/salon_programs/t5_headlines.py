"""Headline generation with T5: fine-tune, generate, and score the word overlap."""

# %%
import random

import numpy as np
import pandas as pd
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader, Dataset
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(47))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


model = T5ForConditionalGeneration(
    T5Config(
        vocab_size=51,
        d_model=16,
        d_kv=8,
        d_ff=26,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=0,
        eos_token_id=3,
    )
)
news = pd.DataFrame({"article": made_up(11, 9, 35), "headline": made_up(11, 2, 10)})


# %%
class NewsData(Dataset):
    def __init__(self, frame, source_len, target_len):
        self.frame = frame
        self.source_len = source_len
        self.target_len = target_len

    def __len__(self):
        return len(self.frame)

    def encode(self, text, n):
        return tokenizer(
            text, max_length=n, padding="max_length", truncation=True, return_tensors="pt"
        )

    def __getitem__(self, index):
        row = self.frame.iloc[index]
        source = self.encode(row.article, self.source_len)
        target = self.encode(row.headline, self.target_len)
        labels = target["input_ids"].squeeze()
        labels[labels == tokenizer.pad_token_id] = -100
        return source["input_ids"].squeeze(), source["attention_mask"].squeeze(), labels


loader = DataLoader(NewsData(news, 21, 9), batch_size=3)

# %%
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for ids, mask, labels in loader:
    outputs = model(input_ids=ids, attention_mask=mask, labels=labels)
    loss = outputs[0]
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
print("last loss", loss.item())

# %%
model.eval()
guesses = []
for ids, mask, _ in loader:
    generated = model.generate(input_ids=ids, attention_mask=mask, max_new_tokens=5, num_beams=2)
    guesses += tokenizer.batch_decode(generated, skip_special_tokens=True)
pairs = zip(guesses, news.headline, strict=True)
print("overlap", np.mean([len(set(g.split()) & set(h.split())) for g, h in pairs]))
