"""Domain pretraining with masked words, then the encoder is reused for entailment."""

# %%
import random

import torch
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.utils.data import DataLoader
from torchmetrics import Accuracy
from transformers import (
    BertConfig,
    BertForMaskedLM,
    BertForSequenceClassification,
    DataCollatorForLanguageModeling,
    DataCollatorWithPadding,
    PreTrainedTokenizerFast,
)

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(63))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


tokenizer.add_special_tokens({"mask_token": "[MASK]"})
size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 31
mlm = BertForMaskedLM(BertConfig(vocab_size=68, max_position_embeddings=38, **size))
pairs = Dataset.from_dict(
    {"premise": made_up(18, 5, 45), "hypothesis": made_up(18, 3, 7), "label": [0, 1, 2] * 6}
)


def load_classifier(num_labels=2):
    config = BertConfig(vocab_size=68, max_position_embeddings=38, num_labels=num_labels, **size)
    return BertForSequenceClassification(config)


# %%
def encode(rows):
    return tokenizer(rows["premise"], rows["hypothesis"], truncation=True, max_length=29)


encoded = pairs.map(encode, batched=True)
encoded = encoded.remove_columns(["premise", "hypothesis"])
masker = DataCollatorForLanguageModeling(tokenizer, mlm_probability=0.3)
optimizer = torch.optim.AdamW(mlm.parameters(), lr=3e-3)
for batch in DataLoader(encoded.remove_columns("label"), batch_size=7, collate_fn=masker):
    loss = mlm(**batch).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
print("mlm", loss.item())

# %%
classifier = load_classifier(num_labels=3)
classifier.bert.load_state_dict(mlm.bert.state_dict(), strict=False)
encoded = encoded.rename_column("label", "labels")
loader = DataLoader(encoded, batch_size=5, collate_fn=DataCollatorWithPadding(tokenizer))
optimizer = torch.optim.AdamW(classifier.parameters(), lr=1e-3)
accuracy = Accuracy(task="multiclass", num_classes=3)
for batch in loader:
    outputs = classifier(**batch)
    outputs.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    accuracy.update(outputs.logits.argmax(dim=-1), batch["labels"])
print("nli", accuracy.compute().item())
