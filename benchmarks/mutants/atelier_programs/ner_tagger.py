# Token classification with DistilBERT, padded by hand.

# %%
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader
from transformers import DistilBertConfig, DistilBertForTokenClassification

# %% stand-in
TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
corpus = [
    (torch.randint(1, 60, (n,)).tolist(), torch.randint(0, 5, (n,)).tolist())
    for n in [7, 11, 9, 6, 13, 8, 10, 12]
]


# %%
def collate(examples):
    ids = [torch.tensor(tokens) for tokens, _ in examples]
    tags = [torch.tensor(tags, dtype=torch.long) for _, tags in examples]
    input_ids = pad_sequence(ids, batch_first=True, padding_value=0)
    labels = pad_sequence(tags, batch_first=True, padding_value=-100)
    return {"input_ids": input_ids, "attention_mask": (input_ids != 0).long(), "labels": labels}


train_dl = DataLoader(corpus, batch_size=4, collate_fn=collate)

# %%
cfg = DistilBertConfig(
    vocab_size=60, dim=24, n_layers=1, n_heads=3, hidden_dim=40, num_labels=len(TAGS)
)
tagger = DistilBertForTokenClassification(cfg)
opt = torch.optim.AdamW(tagger.parameters(), lr=2e-3)
for epoch in range(2):
    for batch in train_dl:
        loss = tagger(**batch).loss
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, loss.item())

# %%
tagger.eval()
hits = total = 0
for batch in train_dl:
    with torch.no_grad():
        logits = tagger(batch["input_ids"], attention_mask=batch["attention_mask"]).logits
    predicted = logits.argmax(dim=-1)
    keep = batch["labels"] != -100
    hits += (predicted[keep] == batch["labels"][keep]).sum().item()
    total += keep.sum().item()
print("token accuracy", hits / total)
