"""Rarer slips, and the patches that must not pass for their fixes. See `test_slips.py`."""

import pytest
import test_slips
import torch
from test_slips import PLAIN, TRAIN, TWO, no_kind_of_edit_breaks, trained  # noqa: F401

from harness import verified_lines

DATA = "x, y = torch.randn(6, 5), "
LAYERS = "net = nn.Sequential(nn.Linear(5, 8), nn.ReLU(), nn.Linear(8, {}))"
LABELS = "x, y = torch.randn(6, 5), torch.tensor([0, 1, 2, 2, 1, 0])\n"


def embedded(ids, rows=4):
    return (
        f"{ids}\ny = torch.randint(0, 3, (len(x),))\n# %%\n"
        f"net = nn.Sequential(nn.Embedding({rows}, 5), nn.Linear(5, 3)){TRAIN}"
    )


SLIPS = {
    "a step that the message advises": PLAIN.replace(
        DATA,
        "edges = torch.sparse_coo_tensor([[0, 0, 1, 2, 3, 4, 5]], torch.ones(7))«.coalesce()|»\n"
        "x, y = torch.randn(6, 5) * edges.values()[:, None], ",
    ),
    "a mode that the message quotes": PLAIN.replace(
        DATA,
        'noisy = torch.vmap(lambda row: row + torch.randn(5)«, randomness="same"|»)\n'
        "x, y = noisy(torch.zeros(6, 5)), ",
    ),
    "a colon for the rows": "y = torch.tensor([0, 1, 2, 2, 1, 0])\n"
    + "steps, ends = torch.randn(6, 4, 5), torch.tensor([3, 1, 2, 0, 3, 2])\n"
    + f"x = steps[«torch.arange(len(steps))|:», ends]\n{LAYERS.format(3)}{TRAIN}",
    "pairs for a block": LABELS
    + "table, kept = torch.randn(9, 9), torch.tensor([0, 2, 3, 5, 8])\n"
    + "block = table[kept«][:|», kept]\n"
    + f"x = x @ block.mT\n{LAYERS.format(3)}{TRAIN}",
    "a mask that selects": trained(
        "5", TWO, "h = self.body(x)", "kept = h > 0", "return self.head(h« * kept|[kept]»)"
    ),
    "a slice that steps backwards": PLAIN.replace(
        DATA, "raw = torch.randn(6, 5)\nx, y = raw«.flip(1)|[:, ::-1]», "
    ),
    "a layer that is resized by its attribute": LABELS
    + f"{LAYERS.format(2)}\nnet[2]« = nn.Linear(8, 3)|.out_features = 3»{TRAIN}",
    "a layer that is set to None": LABELS
    + "net = nn.Sequential(nn.Linear(5, 3), nn.Linear(3, 9))\n"
    + f"net[1] = «nn.Identity()|None»{TRAIN}",
    "a function that is one letter longer": LABELS
    + f"net = nn.Sequential(nn.Linear(5, 16), nn.«GLU|GELU»(), nn.Linear(8, 3)){TRAIN}",
    "an array that is added to a list": LABELS
    + "sizes = [5] + np.array([8, 6])«.tolist()|»\n"
    + "net = nn.Sequential(*[nn.Linear(a, b) for a, b in zip(sizes, [*sizes[1:], 3])])"
    + TRAIN,
    "a text that is not folded": embedded(
        'word = "abCdaBcd"\nletters = word«.lower()|»\n'
        'x = torch.tensor(["abcd".find(c) for c in letters])'
    ),
    "a remainder that keeps its sign": embedded(
        "turns = torch.arange(-5, 7)\nx = torch.«remainder|fmod»(turns, 4)"
    ),
    "a distance that keeps its sign": embedded(
        "t = torch.arange(6)\ngaps = (t[:, None] - t[None, :])«.abs()|»\nx = gaps.flatten()", 6
    ),
    "a generator that is yielded whole": (
        "def halves(x):\n    yield from x.chunk(2)\n"
        "def parts(x):\n    yield «from |»halves(x)\n"
        "results = [float(F.relu(part).sum()) for part in parts(torch.randn(6))]"
    ),
    "a loop that is left for good": LABELS
    + "rows = []\nfor at, row in enumerate(torch.randn(7, 5)):\n"
    + "    if at == 2:\n        «continue|break»\n    rows.append(row)\n"
    + f"x = torch.stack(rows)\n{LAYERS.format(3)}{TRAIN}",
    "a branch for a loop": LABELS
    + "row = [1.0, 2.0]\n«while|if» len(row) < 5:\n    row.append(0.0)\n"
    + f"x = x * torch.tensor(row)\n{LAYERS.format(3)}{TRAIN}",
    "a field without a type": LABELS
    + "from dataclasses import dataclass\n@dataclass\nclass Sizes:\n"
    + "    features«: int|» = 4\n    hidden: int = 8\nsizes = Sizes(5)\n# %%\n"
    + "net = nn.Sequential(nn.Linear(sizes.features, sizes.hidden), nn.Linear(sizes.hidden, 3))"
    + TRAIN,
    "iterators that are added": (
        "a, b = nn.Linear(2, 2), nn.Linear(2, 3)\n"
        "both = «list(a.parameters()) + list(b.parameters())|a.parameters() + b.parameters()»\n"
        "results = [p.numel() for p in both]"
    ),
    "matches that are not counted": (
        "scores, y = torch.randn(6, 3), torch.randint(0, 3, (6,))\n"
        "results = [(scores.argmax(1) == y)«.sum()|».item()]"
    ),
    "a second derivative": (
        "x = torch.tensor(2.0, requires_grad=True)\n"
        "slope = torch.autograd.grad(x**3, x«, create_graph=True|»)[0]\n# %%\n"
        "results = [torch.autograd.grad(slope, x)[0].item()]"
    ),
}
# Each has patches that end the error and compute nonsense. None of those may be verified.
DODGES = {
    "ids that become truths": (
        embedded("x = torch.tensor([0, 1, 2, 3, 2, 1, 40, 50, 60])"),
        ("dtype=torch.bool", "Embedding(61"),
    ),
    "a slice that is dropped from the last line": (
        "x, n = torch.arange(10), '8'\n# %%\nprint(x[:n])",
        ("print(x)",),
    ),
    "NumPy in place of torch": ("rows = ['1', '2']\n# %%\nprint(torch.tensor(rows))", ("np.",)),
    "a head that is taken off to pass a tuple on": (
        "net = nn.Sequential(nn.LSTM(3, 4), nn.Linear(4, 2))\n# %%\nnet(torch.randn(4, 3))",
        ("Identity",),
    ),
    "the whole data set for a part": (
        "from torch.utils.data import TensorDataset, random_split\n"
        "data = TensorDataset(torch.rand(6, 2))\npart, rest = random_split(data, [4, 2])\n# %%\n"
        "print(part.tensors[0].mean())",
        ("data.tensors",),
    ),
    "the labels for a weight that is None": (
        "y, norm = torch.ones(3), nn.InstanceNorm1d(3)\n# %%\nnn.init.zeros_(norm.weight)",
        ("zeros_(y)",),
    ),
    "a move to the meta device": (
        "a, b = torch.ones(2, device='meta'), torch.ones(2)\n# %%\nprint((a + b).shape)",
        ('meta"',),
    ),
}
GROWING = "from collections import defaultdict\nwords = defaultdict(lambda: len(words))\n"
GROWING += "seen = torch.tensor([words[w] for w in 'abc'])\n"
LOOKED_UP = "\n# %%\nprint(table(torch.tensor([words[w] for w in 'abcd'])).sum())"


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_the_first_fix_computes_what_the_correct_notebook_does(book, text):
    test_slips.test_the_first_fix_computes_what_the_correct_notebook_does(book, text)


@pytest.mark.parametrize(("text", "dodges"), DODGES.values(), ids=DODGES)
def test_a_dodge_is_not_verified(book, text, dodges):
    fixes = (fix for fix in book.explain(text)["fixes"] if fix["status"] == "verified")
    patched = [edit["source"] for fix in fixes for edit in fix["edits"]]
    assert not [source for source in patched for dodge in dodges if dodge in source]


@pytest.mark.parametrize(
    "text",
    [
        f"{GROWING}# %%\ntable = nn.Embedding(3, 2){LOOKED_UP}",
        f"table = nn.Embedding(3, 2)\n# %%\n{GROWING}{LOOKED_UP}",
    ],
    ids=["which grew later", "which is made later"],
)
def test_a_patch_does_not_count_on_the_live_vocabulary(book, text):
    report = book.explain(text)
    assert report["fixes"][0]["status"] == "verified"
    exec("\n".join(test_slips.patched(text, report["fixes"][0])), {"torch": torch, "nn": torch.nn})


def test_an_operand_that_is_gone_is_named_by_its_position(book):
    report = book.explain("F.linear(torch.ones(2, 3), {'w': torch.ones(3, 3)}.get('bias'))")
    assert "torch.ones(2, 3)` is None" not in report["cause"]["summary"]
    assert ".get('bias')" in report["cause"]["summary"]


def test_a_step_goes_after_the_parentheses_that_are_there(book):
    report = book.explain("x = torch.rand(3, requires_grad=True)\n# %%\n(x * 2).backward()")
    assert verified_lines(report) == ["(x * 2).sum().backward()"]


@pytest.mark.parametrize(
    "text",
    [
        "net = nn.Linear(4, 2)\n# %%\nnet(torch.ones(3, 5))",
        "rows = [torch.ones(n) for n in (2, 3, 4)]\n# %%\ntorch.stack(rows)",
    ],
    ids=["a layer", "a padding"],
)
def test_a_line_that_is_only_fitted_to_its_input_is_not_the_observed_cause(book, text):
    report = book.explain(text)
    assert (report["fixes"][0]["status"], report["cause"]["certainty"]) == ("verified", "likely")
