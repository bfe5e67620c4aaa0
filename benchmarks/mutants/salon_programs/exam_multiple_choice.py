"""Science exam questions with five options, scored by MAP at three."""

# %%
import random

import pandas as pd
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForMultipleChoice, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(59))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 22, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 37
model = BertForMultipleChoice(BertConfig(vocab_size=63, **size))
exam = pd.DataFrame({key: made_up(11, 2, 9) for key in ["prompt", *"ABCDE"]})
exam["answer"] = list("ABCDEEDCBAE")

# %%
options = "ABCDE"
option_to_index = {option: i for i, option in enumerate(options)}


def preprocess(row):
    first = [row["prompt"]] * len(options)
    second = [row[option] for option in options]
    example = dict(tokenizer(first, second, return_token_type_ids=True))
    example["label"] = option_to_index[row["answer"]]
    return example


def collate(features):
    labels = [f["label"] for f in features]
    keys = ("input_ids", "token_type_ids", "attention_mask")
    flat = [{k: f[k][i] for k in keys} for f in features for i in range(len(options))]
    batch = tokenizer.pad(flat, padding=True, return_tensors="pt")
    batch = {k: v.view(len(features), len(options), -1) for k, v in batch.items()}
    batch["labels"] = torch.tensor(labels, dtype=torch.int64)
    return batch


batch_size = 3
examples = [preprocess(row) for _, row in exam.iterrows()]
loader = DataLoader(examples, batch_size=batch_size, collate_fn=collate)

# %%
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3)
for batch in loader:
    loss = model(**batch).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()

# %%
model.eval()
scores = []
for batch in loader:
    with torch.no_grad():
        scores.append(model(**batch).logits)
top3 = torch.cat(scores).topk(3, dim=1).indices
truth = torch.tensor([e["label"] for e in examples]).unsqueeze(1)
print("MAP", ((top3 == truth) / torch.arange(1, 4)).sum(1).mean().item())
