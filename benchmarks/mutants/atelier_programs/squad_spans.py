# Extractive question answering: train on spans, then pick the best one.

# %%
import torch
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertForQuestionAnswering

# %% stand-in
encodings = {
    "input_ids": torch.randint(1, 80, (12, 19)).tolist(),
    "token_type_ids": [[0] * 6 + [1] * 13] * 12,
    "attention_mask": [[1] * 17 + [0] * 2] * 12,
    "start_positions": torch.randint(6, 11, (12,)).tolist(),
    "end_positions": torch.randint(11, 17, (12,)).tolist(),
}


# %%
class SquadDataset(Dataset):
    def __init__(self, encodings):
        self.encodings = encodings

    def __len__(self):
        return len(self.encodings["input_ids"])

    def __getitem__(self, idx):
        return {key: torch.tensor(val[idx]) for key, val in self.encodings.items()}


train_set = SquadDataset(encodings)

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
config = BertConfig(
    vocab_size=80,
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=64,
    type_vocab_size=2,
    max_position_embeddings=24,
)
model = BertForQuestionAnswering(config).to(device)
optim = torch.optim.AdamW(model.parameters(), lr=5e-4)
for batch in DataLoader(train_set, batch_size=4):
    input_ids = batch["input_ids"].to(device)
    attention_mask = batch["attention_mask"].to(device)
    segments = batch["token_type_ids"].to(device)
    starts = batch["start_positions"].to(device)
    ends = batch["end_positions"].to(device)
    outputs = model(
        input_ids,
        attention_mask=attention_mask,
        token_type_ids=segments,
        start_positions=starts,
        end_positions=ends,
    )
    optim.zero_grad()
    outputs.loss.backward()
    optim.step()
    print(outputs.loss.item())

# %%
model.eval()
question = train_set[0]["input_ids"].unsqueeze(0).to(device)
with torch.no_grad():
    answer = model(question)
scores = answer.start_logits[0][:, None] + answer.end_logits[0][None, :]
print(divmod(scores.triu().argmax().item(), scores.size(1)))
