"""Slot filling with BERT, a BiLSTM and a small hand-written CRF."""


# %%

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader
from transformers import BertConfig, BertModel

# %% stand-in
size = {"hidden_size": 28, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 43
encoder = BertModel(BertConfig(vocab_size=71, **size))
lengths = np.random.randint(4, 14, 15)
corpus = [
    (np.random.randint(1, 71, n).tolist(), np.random.randint(0, 9, n).tolist()) for n in lengths
]


# %%
def pad_batch(samples):
    ids = pad_sequence([torch.tensor(s[0]) for s in samples], batch_first=True)
    tags = pad_sequence([torch.tensor(s[1]) for s in samples], batch_first=True, padding_value=0)
    return ids, tags, ids != 0


class CRF(nn.Module):
    def __init__(self, num_tags):
        super().__init__()
        self.trans = nn.Parameter(torch.randn(num_tags, num_tags) * 0.1)

    def forward(self, emissions, tags, mask):
        gold = (emissions.gather(2, tags.unsqueeze(2)).squeeze(2) * mask).sum(1)
        gold = gold + (self.trans[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
        alpha = emissions[:, 0]
        for t in range(1, emissions.size(1)):
            step = torch.logsumexp(alpha.unsqueeze(2) + self.trans, dim=1) + emissions[:, t]
            alpha = torch.where(mask[:, t].unsqueeze(1), step, alpha)
        return (torch.logsumexp(alpha, dim=1) - gold).mean()


class BertBiLSTMCRF(nn.Module):
    def __init__(self, bert, rnn_dim, num_tags):
        super().__init__()
        self.bert = bert
        self.lstm = nn.LSTM(bert.config.hidden_size, rnn_dim, batch_first=True, bidirectional=True)
        self.hidden2tag = nn.Linear(rnn_dim * 2, num_tags)
        self.crf = CRF(num_tags)

    def forward(self, ids, tags, mask):
        sequence_output = self.bert(ids, attention_mask=mask)[0]
        lstm_out, _ = self.lstm(sequence_output)
        return self.crf(self.hidden2tag(lstm_out), tags, mask)


# %%
model = BertBiLSTMCRF(encoder, rnn_dim=10, num_tags=9)
optim = torch.optim.Adam(model.parameters(), lr=0.01)
for ids, tags, mask in DataLoader(corpus, batch_size=4, collate_fn=pad_batch):
    nll = model(ids, tags, mask)
    optim.zero_grad()
    nll.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optim.step()
    print(f"nll {nll.item():.3f}")
