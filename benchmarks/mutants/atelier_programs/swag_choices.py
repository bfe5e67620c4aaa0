# Multiple choice with ALBERT: flatten, tokenize, unflatten.

# %%
import random

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AlbertConfig, AlbertForMultipleChoice, PreTrainedTokenizerFast

# %% stand-in
words = "the a film plot cast was is very not good bad dull fine great slow and but it".split()
vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[MASK]", "[EOS]", *words])}
core = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "mask", "eos")}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, **special)
texts = [" ".join(random.choices(words, k=random.randint(4, 15))) for _ in range(18)]
quiz = [
    {"context": t, "endings": random.sample(words, 4), "answer": i % 4}
    for i, t in enumerate(texts[:9])
]

# %%
N_CHOICES = 4


def make_batch(items):
    firsts = [q["context"] for q in items for _ in range(N_CHOICES)]
    seconds = [ending for q in items for ending in q["endings"]]
    flat = tokenizer(
        firsts, seconds, padding="max_length", truncation=True, max_length=10, return_tensors="pt"
    )
    batch = {k: v.view(len(items), N_CHOICES, -1) for k, v in flat.items()}
    batch["labels"] = torch.tensor([q["answer"] for q in items], dtype=torch.long)
    return batch


# %%
config = AlbertConfig(
    vocab_size=len(tokenizer),
    embedding_size=8,
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=12,
)
chooser = AlbertForMultipleChoice(config)
optimizer = torch.optim.AdamW(chooser.parameters(), lr=1e-3)
for at in range(0, 9, 3):
    batch = make_batch(quiz[at : at + 3])
    result = chooser(**batch)
    result.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(result.loss.item())

# %%
chooser.eval()
exam = make_batch(quiz)
with torch.no_grad():
    picks = chooser(**exam).logits.argmax(dim=-1)
print((picks == exam["labels"]).float().mean().item())
