# Multi-label head over ELECTRA's first token plus a few tabular features.

# %%
import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset
from transformers import ElectraConfig, ElectraModel

# %% stand-in
token_array = np.random.randint(1, 70, (15, 11))
meta_array = np.random.randn(15, 3)
flag_array = np.random.randint(0, 2, (15, 6))


# %%
class ToxicTagger(nn.Module):
    def __init__(self, config, n_meta, n_flags):
        super().__init__()
        self.backbone = ElectraModel(config)
        self.drop = nn.Dropout(0.2)
        self.out = nn.Linear(config.hidden_size + n_meta, n_flags)

    def forward(self, ids, mask, meta):
        hidden = self.backbone(input_ids=ids, attention_mask=mask).last_hidden_state
        first = hidden[:, 0]
        joined = torch.cat([self.drop(first), meta], dim=1)
        return self.out(joined)


# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
ids = torch.tensor(token_array, dtype=torch.long)
meta = torch.tensor(meta_array, dtype=torch.float)
flags = torch.tensor(flag_array, dtype=torch.float)
loader = DataLoader(TensorDataset(ids, meta, flags), batch_size=5)
config = ElectraConfig(
    vocab_size=70,
    embedding_size=16,
    hidden_size=28,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=56,
)
net = ToxicTagger(config, 3, 6).to(device)
loss_fn = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(net.parameters(), lr=1e-3)

# %%
for b_ids, b_meta, b_flags in loader:
    b_mask = (b_ids > 0).long()
    logits = net(b_ids.to(device), b_mask.to(device), b_meta.to(device))
    loss = loss_fn(logits, b_flags.to(device))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(loss.item(), logits.sigmoid().detach().cpu().numpy().mean())
