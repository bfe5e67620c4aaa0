import pytest


def test_with_no_cause_it_points_at_the_line_that_raised(book):
    book.run("%config TorchExplain.replay = 'never'", "def f(x):\n    return x.bincount()")
    report = book.explain("f(torch.tensor([-1, 3]))")
    assert (report["family"], report["cause"]["certainty"]) == ("other", "likely")
    assert report["cause"]["location"] == report["raised"]
    assert report["raised"]["code"].strip() == "return x.bincount()"
    assert [e["text"] for e in report["evidence"]] == ["`x` is int64[2], from -1 to 3, on cpu."]
    assert not report["fixes"][0]["edits"]


@pytest.mark.parametrize(
    "cell",
    [
        "d = {1: torch.ones(1)}\nfor k in d:\n    d[k + 1] = d[k]",
        "x = torch.ones(1)\n[x][3]",
        "x = torch.ones(1)\nassert x.sum() > 1",
        "x = torch.ones(1)\nlen(x, x)",
        "nn.Sequential(type('M', (nn.Module,), {'forward': lambda s, x: {}[0]})())(1)",
    ],
)
def test_pythons_own_errors_near_tensors_get_nothing(book, cell):
    book.run(cell)
    assert book.error is not None and book.report is None


def test_an_error_in_a_chain_that_no_name_holds_is_reported(book):
    assert book.explain("torch.ones(3).triu(1)")["pattern"] == "other-unknown"


def test_a_lazy_weight_is_described(book):
    report = book.explain("net = nn.LazyLinear(4)\n# %%\nnet.weight.numel()")
    assert any("float32[...]" in each["text"] for each in report["evidence"])
