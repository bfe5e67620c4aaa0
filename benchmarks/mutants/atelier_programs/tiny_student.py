# Distil a BERT teacher's logits and hidden states into a narrower student.

# %%
import torch
import torch.nn.functional as F
from torch import nn
from transformers import BertConfig, BertForSequenceClassification

# %% stand-in
data = [
    {
        "input_ids": torch.randint(1, 90, (6, 11)),
        "attention_mask": torch.ones(6, 11, dtype=torch.long),
    }
    for _ in range(3)
]
golds = [torch.randint(0, 4, (6,)) for _ in data]

# %%
big = BertConfig(
    vocab_size=90,
    hidden_size=32,
    num_hidden_layers=2,
    num_attention_heads=2,
    intermediate_size=64,
    num_labels=4,
)
small = BertConfig(
    vocab_size=90,
    hidden_size=20,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=40,
    num_labels=4,
)
teacher = BertForSequenceClassification(big).eval()
student = BertForSequenceClassification(small)
bridge = nn.Linear(small.hidden_size, big.hidden_size)
student.bert.embeddings.word_embeddings.weight.data = (
    teacher.bert.embeddings.word_embeddings.weight.data[:, :20].clone()
)


# %%
def distillation_loss(s, t, gold, temperature=2.0):
    soft = F.kl_div(
        F.log_softmax(s.logits / temperature, dim=-1),
        F.softmax(t.logits / temperature, dim=-1),
        reduction="batchmean",
    )
    projected = bridge(s.hidden_states[-1])
    wanted = t.hidden_states[-1]
    return soft * temperature**2 + F.mse_loss(projected, wanted) + F.cross_entropy(s.logits, gold)


# %%
optimizer = torch.optim.Adam([*student.parameters(), *bridge.parameters()], lr=1e-3)
for batch, gold in zip(data, golds, strict=True):
    with torch.no_grad():
        t_out = teacher(**batch, output_hidden_states=True)
    s_out = student(**batch, output_hidden_states=True)
    loss = distillation_loss(s_out, t_out, gold)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(round(loss.item(), 4))
