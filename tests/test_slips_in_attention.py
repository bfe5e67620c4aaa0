"""Slips in the sizes and axes of attention and diffusion, written by hand. See `test_slips.py`."""

import pytest
import test_slips
from test_slips import no_kind_of_edit_breaks, trained  # noqa: F401

HEAD = "head = nn.Linear(hidden, 3)"
SLIPS = {
    "one projection for queries, keys and values": trained(
        "5, 4",
        ["qkv = nn.Linear(features, «hidden * 3|hidden»)", HEAD],
        "q, k, v = self.qkv(x).view(len(x), 5, 3, 2, -1).permute(2, 0, 3, 1, 4)",
        "mixed = F.scaled_dot_product_attention(q, k, v)",
        "return self.head(mixed.transpose(1, 2).flatten(2).mean(1))",
    ),
    "heads that are put back with .T": trained(
        "5, 4",
        ["qkv = nn.Linear(features, hidden * 3)", HEAD],
        "q, k, v = self.qkv(x).view(len(x), 5, 3, 2, -1).permute(2, 0, 3, 1, 4)",
        "mixed = F.scaled_dot_product_attention(q, k, v)",
        "return self.head(mixed.«transpose(1, 2)|T».flatten(2).mean(1))",
    ),
    "two directions, each as wide as both": trained(
        "5, 4",
        [
            "rnn = nn.GRU(features, «hidden // 2|hidden», batch_first=True, bidirectional=True)",
            HEAD,
        ],
        "return self.head(self.rnn(x)[0].mean(1))",
    ),
    "a coefficient for each picture": """
        pictures, noise = torch.randn(6, 3, 4, 5), torch.randn(6, 3, 4, 5)
        # %%
        share = torch.linspace(0, 1, 6).view(«-1, 1, 1, 1|-1, 1»)
        results = (share * pictures + (1 - share) * noise).sum((1, 2)).flatten().tolist()
        """,
    "a count that lacks the background": """
        CLASSES, ANCHORS = 4, 3
        features = torch.randn(2, 7, 6)
        # %%
        head = nn.Linear(6, ANCHORS * («CLASSES + 1|CLASSES»))
        scores = head(features).reshape(2, -1, CLASSES + 1)
        results = scores.flatten().tolist()
        """,
    "flattened from an axis, and not up to it": """
        scores, classes = torch.randn(2, 7, 5), torch.randint(5, (2, 7))
        # %%
        results = [F.cross_entropy(scores.flatten(«0, 1|1»), classes.flatten()).item()]
        """,
    "expand for repeat": """
        sample = torch.randn(3, 2, 7)
        # %%
        results = sample.«repeat|expand»(2, 1, 1).flatten().tolist()
        """,
    "a new axis at the wrong end": """
        places = torch.randn(2, 7)
        # %%
        gaps = places[«:, :, None|None, :, :»] - places[:, None, :]
        results = (gaps + torch.eye(7)).flatten().tolist()
        """,
    "groups of axes in the wrong order": """
        from einops import rearrange
        pictures, embed = torch.randn(2, 3, 4, 10), nn.Linear(12, 5)
        # %%
        rows = rearrange(pictures, "b c (h p) (w q) -> b «(h w) (p q c)|(p q c) (h w)»", p=2, q=2)
        results = (nn.Linear(5, 12)(embed(rows)) - rows).flatten().tolist()
        """,
    "a fixed count of pairs, and a last batch that is one short": """
        BATCH, net, results = 6, nn.Linear(4, 4), []
        def contrast(scores):
            pairs = torch.arange(«len(scores)|BATCH»)
            return F.cross_entropy(scores, pairs)
        rows = torch.randn(17, 4)
        # %%
        for batch in torch.utils.data.DataLoader(rows, BATCH):
            loss = contrast(net(batch) @ batch.T)
            loss.backward()
            results.append(loss.item())
        """,
    "two tables of one shape, and no transposition": """
        questions, answers = torch.randn(2, 4, 9)
        # %%
        scores = questions @ answers«.T|»
        results = [F.cross_entropy(scores, torch.arange(4)).item()]
        """,
    "a number in the place of the tensor": """
        def first_tokens(tokens, share):
            return tokens[:, : int(tokens.shape[1] * share)]
        tokens = torch.randn(2, 10)
        # %%
        results = first_tokens(«tokens, 0.3|0.3, tokens»).flatten().tolist()
        """,
}


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_the_first_fix_restores(book, text):
    test_slips.test_the_first_fix_computes_what_the_correct_notebook_does(book, text)


def test_a_store_into_no_element_is_no_fix(book):
    text = """
        table, ids = nn.Embedding(10, 4), torch.randint(10, (3, 9))
        ids[0, 7:] = 10
        # %%
        table(ids)
        """
    assert "[7:, 0]" not in str(book.explain(text)["fixes"])
