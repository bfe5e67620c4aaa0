# A small T5 that learns to shorten sentences.

# %%
import random

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

# %% stand-in
words = "the a film plot cast was is very not good bad dull fine great slow and but it".split()
vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[MASK]", "[EOS]", *words])}
core = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "mask", "eos")}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, **special)
texts = [" ".join(random.choices(words, k=random.randint(4, 15))) for _ in range(18)]
summaries = [" ".join(t.split()[::3]) + " [EOS]" for t in texts]

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
t5_config = T5Config(
    vocab_size=len(tokenizer),
    d_model=24,
    d_kv=8,
    d_ff=40,
    num_layers=1,
    num_heads=2,
    decoder_start_token_id=0,
    eos_token_id=3,
)
model = T5ForConditionalGeneration(t5_config).to(device)


def prepare(sources, targets):
    enc = tokenizer(sources, padding=True, return_tensors="pt")
    dec = tokenizer(targets, padding=True, return_tensors="pt")
    labels = dec["input_ids"]
    labels[labels == tokenizer.pad_token_id] = -100
    return enc["input_ids"].to(device), enc["attention_mask"].to(device), labels.to(device)


# %%
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for i in range(0, 15, 5):
    source_ids, source_mask, labels = prepare(texts[i : i + 5], summaries[i : i + 5])
    loss = model(input_ids=source_ids, attention_mask=source_mask, labels=labels).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(f"loss {loss.item():.3f}")

# %%
model.eval()
test = tokenizer(texts[15:], padding=True, return_tensors="pt").to(device)
generated = model.generate(
    test["input_ids"], attention_mask=test["attention_mask"], max_new_tokens=4, num_beams=2
)
print(generated.tolist())
