"""Speech emotion recognition: Wav2Vec2 features, averaged over time."""

# %%
import random

import numpy as np
import torch
from sklearn.metrics import accuracy_score
from torch import nn
from torch.utils.data import DataLoader
from transformers import Wav2Vec2Config, Wav2Vec2FeatureExtractor, Wav2Vec2Model

# %% stand-in
size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
size["intermediate_size"] = 31
convs = {"conv_dim": (12, 12), "conv_stride": (5, 4), "conv_kernel": (10, 8), "mask_time_prob": 0.0}
wav2vec = Wav2Vec2Model(
    Wav2Vec2Config(num_conv_pos_embeddings=8, num_conv_pos_embedding_groups=2, **convs, **size)
)
extractor = Wav2Vec2FeatureExtractor()
clips = [
    {"audio": np.random.randn(random.randint(500, 900), 2), "emotion": i % 7} for i in range(18)
]


# %%
def collate_audio(items):
    waves = [item["audio"].mean(axis=1) for item in items]
    batch = extractor(waves, sampling_rate=16000, padding=True, return_tensors="pt")
    return batch.input_values, torch.tensor([item["emotion"] for item in items])


class EmotionModel(nn.Module):
    def __init__(self, num_labels):
        super().__init__()
        self.wav2vec = wav2vec
        self.wav2vec.freeze_feature_encoder()
        self.dense = nn.Linear(wav2vec.config.hidden_size, 22)
        self.out_proj = nn.Linear(22, num_labels)

    def forward(self, input_values):
        hidden_states = self.wav2vec(input_values).last_hidden_state
        pooled = hidden_states.mean(dim=1)
        return self.out_proj(torch.tanh(self.dense(pooled)))


# %%
loader = DataLoader(clips, batch_size=4, collate_fn=collate_audio)
model = EmotionModel(num_labels=7)
class_weights = 1 / np.bincount([c["emotion"] for c in clips])
criterion = nn.CrossEntropyLoss(weight=torch.tensor(class_weights, dtype=torch.float))
optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)
for waves, emotions in loader:
    loss = criterion(model(waves), emotions)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

# %%
model.eval()
all_logits = []
with torch.no_grad():
    for waves, _ in loader:
        all_logits.append(model(waves))
predicted = torch.cat(all_logits).argmax(dim=1).numpy()
print(loss.item(), accuracy_score([c["emotion"] for c in clips], predicted))
