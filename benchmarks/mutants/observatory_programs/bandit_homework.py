# %%
# HW4, question 2: REINFORCE on a contextual bandit with unavailable arms
import torch
from torch import nn, optim
from torch.distributions import Categorical, kl_divergence

torch.manual_seed(11)
num_arms = 6
num_features = 9

# %% stand-in
contexts = torch.randn(80, 9)
payoff_table = torch.sigmoid(contexts @ torch.randn(9, 6))
available = torch.rand(80, 6) > 0.3
available[:, 0] = True

# %%
class PolicyNet(nn.Module):
    def __init__(self, n_in, n_out):
        super(PolicyNet, self).__init__()
        self.fc1 = nn.Linear(n_in, 20)
        self.fc2 = nn.Linear(20, n_out)

    def forward(self, x, mask):
        h = torch.relu(self.fc1(x))
        scores = self.fc2(h)
        scores = scores.masked_fill(~mask, float("-inf"))
        return torch.softmax(scores, dim=-1)


policy = PolicyNet(num_features, num_arms)
my_optimizer = optim.SGD(policy.parameters(), lr=0.3)

# %%
baseline = 0.0
all_rewards = []
for episode in range(8):
    idx = torch.randint(0, len(contexts), (16,))
    probs = policy(contexts[idx], available[idx])
    m = Categorical(probs=probs)
    arm = m.sample()
    chance = payoff_table[idx].gather(1, arm.unsqueeze(1)).squeeze(1)
    reward = torch.bernoulli(chance)
    policy_loss = -(m.log_prob(arm) * (reward - baseline)).mean()
    my_optimizer.zero_grad()
    policy_loss.backward()
    my_optimizer.step()
    baseline = 0.9 * baseline + 0.1 * reward.mean().item()
    all_rewards.append(reward)
print("average reward", torch.cat(all_rewards).mean().item())

# %%
# (c) how far did we move from the uniform policy?
allowed = available.float()
uniform = Categorical(probs=allowed / allowed.sum(dim=1, keepdim=True))
final_probs = policy(contexts, available).detach()
kl = kl_divergence(Categorical(probs=final_probs), uniform)
print("KL", kl.mean().item())
greedy = final_probs.argmax(dim=1)
print("greedy payoff", payoff_table[torch.arange(len(greedy)), greedy].mean().item())
