"""Translation with BART, the seq2seq collator and a label-smoothed loss."""

# %%
import random

import torch
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn
from torch.utils.data import DataLoader
from transformers import (
    BartConfig,
    BartForConditionalGeneration,
    DataCollatorForSeq2Seq,
    PreTrainedTokenizerFast,
    get_linear_schedule_with_warmup,
)

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(49))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


stacks = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 34, "decoder_ffn_dim": 34}
heads = {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "d_model": 20}
model = BartForConditionalGeneration(
    BartConfig(vocab_size=53, max_position_embeddings=31, pad_token_id=0, **stacks, **heads)
)
books = Dataset.from_dict({"en": made_up(16, 4, 44), "fr": made_up(16, 3, 12)})

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"


def preprocess_function(examples):
    model_inputs = tokenizer(examples["en"], max_length=24, truncation=True)
    targets = tokenizer(text_target=examples["fr"], max_length=13, truncation=True)
    model_inputs["labels"] = targets["input_ids"]
    return model_inputs


tokenized = books.map(preprocess_function, batched=True, remove_columns=books.column_names)
data_collator = DataCollatorForSeq2Seq(tokenizer, model=model)
loader = DataLoader(tokenized, batch_size=6, collate_fn=data_collator)

# %%
model.to(device)
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
scheduler = get_linear_schedule_with_warmup(optimizer, 1, len(loader))
criterion = nn.CrossEntropyLoss(ignore_index=-100, label_smoothing=0.1)
for batch in loader:
    batch = batch.to(device)
    labels = batch.pop("labels")
    logits = model(**batch).logits
    loss = criterion(logits.transpose(1, 2), labels)
    loss.backward()
    optimizer.step()
    scheduler.step()
    optimizer.zero_grad()
    print(f"loss {loss.item():.3f}")

# %%
model.eval()
source = tokenizer(["w1 w8 w30", "w4 w4 w19 w2 w11"], padding=True, return_tensors="pt").to(device)
with torch.no_grad():
    memory = model.get_encoder()(**source).last_hidden_state
    translated = model.generate(**source, max_new_tokens=7)
print(memory.norm().item(), translated.cpu().numpy())
