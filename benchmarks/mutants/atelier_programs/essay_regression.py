# Essay scoring with layer pooling and an LSTM on top of XLM-R, saved and reloaded.

# %%
import torch
from torch import nn
from transformers import XLMRobertaConfig, XLMRobertaModel

# %% stand-in
essays = torch.randint(2, 75, (10, 14))
grades = [round(1 + 0.4 * i, 1) for i in range(10)]


# %%
class CFG:
    width = 24
    rnn = 9
    batch = 5


class Scorer(nn.Module):
    def __init__(self):
        super().__init__()
        config = XLMRobertaConfig(
            vocab_size=75,
            hidden_size=CFG.width,
            num_hidden_layers=2,
            num_attention_heads=4,
            intermediate_size=40,
            max_position_embeddings=16,
            output_hidden_states=True,
        )
        self.roberta = XLMRobertaModel(config)
        self.lstm = nn.LSTM(config.hidden_size * 2, CFG.rnn, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(CFG.rnn * 2, 1)

    def forward(self, ids):
        outputs = self.roberta(ids, attention_mask=ids.ne(1))
        layers = torch.cat(outputs.hidden_states[-2:], dim=-1)
        states, _ = self.lstm(layers)
        return self.fc(states.mean(1)).squeeze(-1)


# %%
scorer = Scorer()
targets = torch.tensor(grades, dtype=torch.float)
optimizer = torch.optim.AdamW(scorer.parameters(), lr=2e-3)
for x, y in zip(essays.split(CFG.batch), targets.split(CFG.batch), strict=True):
    loss = nn.functional.mse_loss(scorer(x), y)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())
torch.save(scorer.state_dict(), "fold0.pt")

# %%
restored = Scorer().eval()
restored.load_state_dict(torch.load("fold0.pt"))
print(restored(essays[:3]).detach().numpy())
