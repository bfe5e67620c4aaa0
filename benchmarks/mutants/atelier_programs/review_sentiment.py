# Three-way review sentiment with BERT and a padding collator.

# %%
import random

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch.utils.data import DataLoader
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    DataCollatorWithPadding,
    PreTrainedTokenizerFast,
)

# %% stand-in
words = "the a film plot cast was is very not good bad dull fine great slow and but it".split()
vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[MASK]", "[EOS]", *words])}
core = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "mask", "eos")}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, **special)
texts = [" ".join(random.choices(words, k=random.randint(4, 15))) for _ in range(18)]
stars = [i % 3 for i in range(len(texts))]

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
config = BertConfig(
    vocab_size=len(tokenizer),
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=12,
    num_labels=3,
)
model = BertForSequenceClassification(config)
model.to(device)

# %%
rows = []
for text, star in zip(texts, stars, strict=True):
    row = tokenizer(text, truncation=True, max_length=12)
    row["labels"] = star
    rows.append(row)
loader = DataLoader(rows, batch_size=6, shuffle=True, collate_fn=DataCollatorWithPadding(tokenizer))

# %%
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for batch in loader:
    batch = {k: v.to(device) for k, v in batch.items()}
    outputs = model(**batch)
    loss = outputs.loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(round(loss.item(), 4))

# %%
model.eval()
inputs = tokenizer(["the film was good", "dull plot"], padding=True, return_tensors="pt").to(device)
with torch.no_grad():
    logits = model(**inputs).logits
print(torch.softmax(logits, dim=-1).cpu().numpy().round(3))
