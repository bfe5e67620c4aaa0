# Direct preference optimisation against a frozen copy of the policy.

# %%
import copy

import torch
import torch.nn.functional as F
from transformers import MistralConfig, MistralForCausalLM

# %% stand-in
chosen = torch.randint(1, 52, (3, 10))
rejected = torch.randint(1, 52, (3, 10))
rejected[:, :4] = chosen[:, :4]

# %%
policy = MistralForCausalLM(
    MistralConfig(
        vocab_size=52,
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        num_key_value_heads=1,
    )
)
reference = copy.deepcopy(policy).eval()
BETA, PROMPT_LEN = 0.1, 4


def sequence_logps(model, input_ids):
    labels = input_ids.clone()
    labels[:, :PROMPT_LEN] = -100
    logits = model(input_ids=input_ids).logits[:, :-1]
    labels = labels[:, 1:]
    counted = labels != -100
    safe = labels.masked_fill(~counted, 0)
    per_token = logits.log_softmax(-1).gather(2, safe.unsqueeze(-1)).squeeze(-1)
    return (per_token * counted).sum(-1)


# %%
both = torch.cat([chosen, rejected], dim=0)
with torch.no_grad():
    ref_good, ref_bad = sequence_logps(reference, both).chunk(2)
optimizer = torch.optim.RMSprop(policy.parameters(), lr=1e-3)
for step in range(3):
    good, bad = sequence_logps(policy, both).chunk(2)
    margin = BETA * ((good - ref_good) - (bad - ref_bad))
    loss = -F.logsigmoid(margin).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(step, loss.item(), (margin > 0).float().mean().item())
