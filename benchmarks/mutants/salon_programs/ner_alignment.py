"""Token classification as in the course: align labels with word ids, then a plain loop."""

# %%
import random

import torch
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader
from transformers import (
    BertConfig,
    BertForTokenClassification,
    DataCollatorForTokenClassification,
    PreTrainedTokenizerFast,
)

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(38))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 31
sentences = [[w + "-w1" * (random.random() < 0.3) for w in t.split()] for t in made_up(20, 3, 12)]
raw = Dataset.from_dict(
    {"tokens": sentences, "ner_tags": [random.choices(range(7), k=len(s)) for s in sentences]}
)


def load_model(num_labels):
    return BertForTokenClassification(BertConfig(vocab_size=42, num_labels=num_labels, **size))


# %%
label_names = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC"]


def tokenize_and_align(examples):
    tokenized = tokenizer(examples["tokens"], is_split_into_words=True)
    all_labels = []
    for i, tags in enumerate(examples["ner_tags"]):
        previous, aligned = None, []
        for word_id in tokenized.word_ids(batch_index=i):
            if word_id is None or word_id == previous:
                aligned.append(-100)
            else:
                aligned.append(tags[word_id])
            previous = word_id
        all_labels.append(aligned)
    tokenized["labels"] = all_labels
    return tokenized


encoded = raw.map(tokenize_and_align, batched=True, remove_columns=raw.column_names)
collator = DataCollatorForTokenClassification(tokenizer)
train_dataloader = DataLoader(encoded, batch_size=6, collate_fn=collator)

# %%
model = load_model(num_labels=len(label_names))
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
for batch in train_dataloader:
    loss = model(**batch).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()

# %%
model.eval()
correct = total = 0
for batch in train_dataloader:
    with torch.no_grad():
        predictions = model(**batch).logits.argmax(dim=-1)
    keep = batch["labels"] != -100
    correct += (predictions[keep] == batch["labels"][keep]).sum().item()
    total += keep.sum().item()
print("token accuracy", correct / total)
