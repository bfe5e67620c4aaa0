"""Slips in the indices and lengths of graphs, boxes and sequences. See `test_slips.py`."""

import pytest
import test_slips
from test_slips import no_kind_of_edit_breaks  # noqa: F401

SLIPS = {
    "a fixed batch size beside ids of the same length": """
        users, songs, ids = torch.randn(8, 4), torch.randn(40, 4), torch.arange(8) * 3 + 9
        # %%
        results = []
        for turn in range(2):
            liked = ids + turn
            rows = songs[liked]
            scores = users @ rows.T
            own = torch.arange(«len(rows)|32»)
            results.append(F.cross_entropy(scores, own).item())
        """,
    "a fixed length for arrays of many": """
        clouds = [np.ones(n, "float32") * n for n in (4, 7, 5)]
        # %%
        def padded(clouds):
            whole = torch.zeros(len(clouds), 9)
            for at, cloud in enumerate(clouds):
                count = «len(cloud)|32»
                whole[at, :count] = torch.from_numpy(cloud)
            return whole
        results = padded(clouds).flatten().tolist()
        """,
    "the start of a block for the block": """
        data, SIZE = torch.randn(12, 5), 4
        # %%
        results = []
        for start in range(0, len(data), SIZE):
            batch = data[start« : start + SIZE|»]
            results += batch.softmax(dim=1).flatten().tolist()
        """,
    "the second item for the rest": """
        order = torch.randperm(6)
        # %%
        rest = order[1«:|»]
        results = rest[rest > 1].tolist() + [rest.size(0)]
        """,
    "a row for a column whose largest is taken too": """
        clicks = torch.stack([torch.arange(9) % 4, torch.arange(9) % 5], 1)
        # %%
        seen = torch.zeros(clicks[:, 0].max() + 1, clicks[:, 1].max() + 1)
        users = clicks[:, 0]
        items = clicks[«:, |»1]
        seen[users, items] = 1
        results = seen.flatten().tolist()
        """,
    "nodes that count from 1": """
        count, states = 6, torch.randn(6, 3)
        # %%
        loops = torch.arange(«count|1, count + 1»)
        results = states[loops].flatten().tolist()
        """,
    "fields that are joined, and not stacked": """
        parts = [torch.randn(6, 4) for _ in range(3)]
        # %%
        fields = torch.«stack|cat»(parts, dim=1)
        results = fields[:, 1:, :2].flatten().tolist()
        """,
    "an upsampling without its stride": """
        coarse, fine = torch.randn(2, 4, 5, 5), torch.randn(2, 3, 10, 10)
        # %%
        up = nn.ConvTranspose2d(4, 3, kernel_size=2«, stride=2|»)
        results = torch.cat([up(coarse), fine], dim=1).flatten().tolist()
        """,
    "a list of an agent's that is filled elsewhere than its twin": """
        class Agent:
            def __init__(self):
                self.scores, self.rewards = [], []
        agent = Agent()
        def act():
            agent.scores.append(torch.rand(()))
        def finish():
            total = torch.stack(agent.scores) * torch.tensor(agent.rewards)
            agent.rewards.clear()«
            agent.scores.clear()|»
            return total.sum().item()
        # %%
        results = []
        for episode in range(3):
            for turn in range(4):
                act()
                agent.rewards.append(turn / 2)
            results.append(finish())
        """,
    "patches without their stride": """
        pictures, places, PATCH = torch.randn(2, 3, 12, 12), torch.randn(1, 16, 5), 3
        # %%
        cut = nn.Conv2d(3, 5, kernel_size=PATCH«, stride=PATCH|»)
        results = (cut(pictures).flatten(2).mT + places).flatten().tolist()
        """,
    "a layer that flattens the batch too": """
        pictures, codes = torch.randn(6, 1, 4, 4), torch.randn(6, 3)
        # %%
        body = nn.Sequential(nn.Conv2d(1, 2, 3), nn.Flatten(«|0»))
        results = torch.cat([body(pictures), codes], dim=1).flatten().tolist()
        """,
    "a convolution that was to upsample": """
        coarse, fine = torch.randn(2, 4, 6, 6), torch.randn(2, 3, 12, 12)
        # %%
        up = nn.«ConvTranspose2d|Conv2d»(4, 3, kernel_size=2, stride=2)
        results = torch.cat([up(coarse), fine], dim=1).flatten().tolist()
        """,
    "a window of 1 for an output of 1": """
        pictures = torch.randn(2, 3, 12, 12)
        # %%
        body = nn.Sequential(nn.Conv2d(3, 8, 3), nn.Conv2d(8, 5, 3, 2), nn.«Adaptive|»AvgPool2d(1))
        results = nn.Linear(5, 2)(body(pictures).flatten(1)).flatten().tolist()
        """,
    "tensor for cat": """
        states = [torch.randn(3, 2) for _ in range(4)]
        # %%
        batch = torch.«cat|tensor»(states)
        results = (batch * torch.ones(12, 1)).flatten().tolist()
        """,
    "whole numbers in a packed sequence": """
        from torch.nn.utils.rnn import pack_padded_sequence
        visits, rnn = torch.rand(3, 5, 2).numpy() * 9, nn.GRU(2, 4, batch_first=True)
        # %%
        data = torch.tensor(visits, dtype=torch.«float32|long»)
        packed = pack_padded_sequence(data, torch.tensor([5, 3, 2]), batch_first=True)
        results = rnn(packed)[1].flatten().tolist()
        """,
}


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_the_first_fix_restores(book, text):
    test_slips.test_the_first_fix_computes_what_the_correct_notebook_does(book, text)
