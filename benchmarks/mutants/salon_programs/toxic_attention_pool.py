"""Multi-label comment tagging: attention pooling over the last two layers."""

# %%
import random

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn
from torch.utils.data import DataLoader
from torchmetrics.classification import MultilabelAUROC
from transformers import ElectraConfig, ElectraModel, PreTrainedTokenizerFast

# %% stand-in
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{i}" for i in range(44))]
core = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", eos_token="[SEP]")


def made_up(n, low, high):
    return [" ".join(random.choices(WORDS[4:], k=random.randint(low, high))) for _ in range(n)]


size = {"hidden_size": 20, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 35
electra = ElectraModel(
    ElectraConfig(vocab_size=48, embedding_size=12, max_position_embeddings=30, **size)
)
comments = made_up(27, 4, 44)
flags = np.random.randint(0, 2, (27, 5))

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"


def collate(rows):
    texts, tags = zip(*rows, strict=True)
    enc = tokenizer(list(texts), padding=True, truncation=True, max_length=23, return_tensors="pt")
    return enc, torch.tensor(np.array(tags), dtype=torch.float)


class Tagger(nn.Module):
    def __init__(self, encoder, n_tags):
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size * 2
        self.score = nn.Sequential(nn.Linear(width, 11), nn.Tanh(), nn.Linear(11, 1))
        self.head = nn.Linear(width, n_tags)

    def forward(self, input_ids, attention_mask):
        out = self.encoder(input_ids, attention_mask=attention_mask, output_hidden_states=True)
        states = torch.cat(out.hidden_states[-2:], dim=-1)
        scores = self.score(states).squeeze(-1).masked_fill(attention_mask == 0, -1e4)
        context = torch.bmm(scores.softmax(dim=1).unsqueeze(1), states).squeeze(1)
        return self.head(context)


# %%
dl = DataLoader(list(zip(comments, flags, strict=True)), batch_size=7, collate_fn=collate)
net = Tagger(electra, 5).to(device)
bce = nn.BCEWithLogitsLoss(pos_weight=torch.full((5,), 2.0).to(device))
opt = torch.optim.Adam(net.parameters(), lr=3e-3)
auroc = MultilabelAUROC(num_labels=5)

# %%
for enc, y in dl:
    logits = net(enc["input_ids"].to(device), enc["attention_mask"].to(device))
    loss = bce(logits, y.to(device))
    opt.zero_grad()
    loss.backward()
    opt.step()
    auroc.update(logits.detach().sigmoid().cpu(), y.long())
    print(round(loss.item(), 4))
print("auroc", auroc.compute().item())
