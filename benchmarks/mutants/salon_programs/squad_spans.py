"""Extractive question answering with offsets, then decoding of one answer."""

# %%
import random

import numpy as np
import torch
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader
from transformers import (
    DistilBertConfig,
    DistilBertForQuestionAnswering,
    PreTrainedTokenizerFast,
    default_data_collator,
)

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(57))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


model = DistilBertForQuestionAnswering(
    DistilBertConfig(
        vocab_size=61, dim=24, n_layers=1, n_heads=2, hidden_dim=36, max_position_embeddings=44
    )
)
squad = Dataset.from_dict(
    {"question": made_up(14, 3, 6), "context": made_up(14, 12, 60), "answer_start": [5, 9] * 7}
)

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"


def preprocess(examples):
    inputs = tokenizer(
        examples["question"],
        examples["context"],
        max_length=33,
        truncation="only_second",
        padding="max_length",
        return_offsets_mapping=True,
    )
    offsets = inputs.pop("offset_mapping")
    starts = []
    for i, char in enumerate(examples["answer_start"]):
        first = inputs.sequence_ids(i).index(1)
        starts.append(next(t for t in range(first, 33) if offsets[i][t][1] > char))
    inputs["start_positions"] = starts
    inputs["end_positions"] = [s + 2 for s in starts]
    return inputs


features = squad.map(preprocess, batched=True, remove_columns=squad.column_names)
loader = DataLoader(features, batch_size=5, collate_fn=default_data_collator)

# %%
model.to(device)
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
for batch in loader:
    batch = {k: v.to(device) for k, v in batch.items()}
    outputs = model(**batch)
    outputs.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print("loss", outputs.loss.item())

# %%
model.eval()
inputs = tokenizer("w3 w8 w1", "w5 w9 w12 w40 w7 w22 w31", return_tensors="pt").to(device)
with torch.no_grad():
    outputs = model(**inputs)
start_logits = outputs.start_logits[0].cpu().numpy()
end_logits = outputs.end_logits[0].cpu().numpy()
start = int(np.argmax(start_logits))
end = start + int(np.argmax(end_logits[start:]))
print(start, end, tokenizer.decode(inputs["input_ids"][0, start : end + 1]))
