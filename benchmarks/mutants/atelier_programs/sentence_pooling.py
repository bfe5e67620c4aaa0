# Sentence embeddings by mean pooling, trained with in-batch negatives.

# %%
import random

import torch
import torch.nn.functional as F
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import MPNetConfig, MPNetModel, PreTrainedTokenizerFast

# %% stand-in
words = "the a film plot cast was is very not good bad dull fine great slow and but it".split()
vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[MASK]", "[EOS]", *words])}
core = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "mask", "eos")}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, **special)
texts = [" ".join(random.choices(words, k=random.randint(4, 15))) for _ in range(18)]
paraphrases = [" ".join(t.split()[1:]) for t in texts]

# %%
encoder = MPNetModel(
    MPNetConfig(
        vocab_size=len(tokenizer),
        hidden_size=24,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=48,
        max_position_embeddings=13,
    )
)


def mean_pooling(model_output, attention_mask):
    token_embeddings = model_output.last_hidden_state
    mask = attention_mask.unsqueeze(-1).float()
    return (token_embeddings * mask).sum(1) / mask.sum(1).clamp(min=1e-9)


def embed(sentences):
    encoded = tokenizer(
        sentences, padding=True, truncation=True, max_length=11, return_tensors="pt"
    )
    output = encoder(**encoded)
    pooled = mean_pooling(output, encoded["attention_mask"])
    return F.normalize(pooled, dim=1)


# %%
opt = torch.optim.AdamW(encoder.parameters(), lr=1e-3)
for start in (0, 6, 12):
    anchors = embed(texts[start : start + 6])
    positives = embed(paraphrases[start : start + 6])
    similarity = anchors @ positives.T * 20
    loss = F.cross_entropy(similarity, torch.arange(len(anchors)))
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(loss.item())

# %%
encoder.eval()
with torch.no_grad():
    index = embed(texts)
    query = embed(["a very slow film"])
print((query @ index.T).topk(3).values.numpy())
