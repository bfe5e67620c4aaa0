"""A bi-encoder for FAQ search, trained with in-batch negatives."""

# %%
import random

import pandas as pd
import torch
import torch.nn.functional as F
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import MPNetConfig, MPNetModel, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(73))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 26, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 41
encoder = MPNetModel(MPNetConfig(vocab_size=77, max_position_embeddings=32, **size))
faq = pd.DataFrame({"query": made_up(21, 3, 8), "answer": made_up(21, 8, 48)})

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
encoder = encoder.to(device)


def mean_pooling(model_output, attention_mask):
    token_embeddings = model_output[0]
    mask = attention_mask.unsqueeze(-1).float()
    return (token_embeddings * mask).sum(1) / mask.sum(1).clamp(min=1e-9)


def embed(texts):
    encoded = tokenizer(texts, padding=True, truncation=True, max_length=19, return_tensors="pt")
    encoded = encoded.to(device)
    output = encoder(**encoded)
    return F.normalize(mean_pooling(output, encoded["attention_mask"]), p=2, dim=1)


# %%
batch_size = 8
optimizer = torch.optim.AdamW(encoder.parameters(), lr=1e-3)
for start in range(0, len(faq), batch_size):
    chunk = faq.iloc[start : start + batch_size]
    q = embed(chunk["query"].tolist())
    a = embed(chunk["answer"].tolist())
    scores = q @ a.T * 20
    labels = torch.arange(len(scores), device=device)
    loss = F.cross_entropy(scores, labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"rows from {start}: {loss.item():.4f}")

# %%
encoder.eval()
answers = faq["answer"].tolist()
with torch.no_grad():
    index = torch.cat([embed(answers[i : i + 6]) for i in range(0, len(answers), 6)])
    query = embed(["w3 w14 w15"])
hits = torch.topk(torch.mm(query, index.T)[0], k=3)
print(hits.indices.tolist(), hits.values.cpu().numpy().round(3))
