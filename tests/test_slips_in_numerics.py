"""Slips with distributions, matrices and complex numbers. See `test_slips.py`."""

import pytest
import test_slips
from test_slips import no_kind_of_edit_breaks  # noqa: F401

from harness import verified_lines


def fitted(*forward):
    body = "".join(f"        {line}\n" for line in forward)
    return (
        "from torch.distributions import Categorical, Normal\n"
        "x, y = torch.randn(6, 4), torch.randn(6, 2)\n# %%\n"
        "class Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
        "        self.body, self.log_std = nn.Linear(4, 2), nn.Parameter(torch.zeros(2))\n"
        f"    def forward(self, x):\n{body}"
        "net = Net()\n# %%\nopt, results = torch.optim.SGD(net.parameters(), lr=0.1), []\n"
        "for step in range(3):\n    loss = -(net(x) * torch.arange(6)).mean()\n"
        "    opt.zero_grad()\n    loss.backward()\n    opt.step()\n"
        "    results.append(loss.item())\n"
    )


SLIPS = {
    "a logarithm of 0 for a scale": fitted(
        "spread = self.log_std«.exp()|»", "return Normal(self.body(x), spread).log_prob(y).sum(1)"
    ),
    "a location and a scale in each other's place": fitted(
        "centre, spread = self.body(x), self.log_std.exp()",
        "return Normal(«centre, spread|spread, centre»).log_prob(y).sum(1)",
    ),
    "log-probabilities that are not summed": fitted(
        "policy = Normal(self.body(x), self.log_std.exp())", "return policy.log_prob(y)«.sum(-1)|»"
    ),
    "learned logits of 0 for probabilities": fitted(
        "prior = Categorical(«logits=|»self.log_std)",
        "return prior.log_prob(torch.arange(6) % 2) + self.body(x).sum(1)",
    ),
    "the inverse of a two-sided transform": """
        signal = torch.randn(3, 16)
        # %%
        spectrum = torch.fft.rfft(signal)
        smooth = torch.fft.«irfft|ifft»(spectrum * (torch.arange(9) < 4), n=16)
        results = F.gelu(smooth).flatten().tolist()
        """,
    "the frequencies of a two-sided transform": """
        signal = torch.randn(3, 16)
        # %%
        hertz = torch.fft.«rfftfreq|fftfreq»(16, 0.01)
        power = torch.fft.rfft(signal).abs()
        results = (power * hertz).flatten().tolist()
        """,
    "complex weights in double precision": """
        signal = torch.randn(3, 16)
        # %%
        weights = torch.ones(9, 2, dtype=torch.«complex64|complex128»)
        results = (torch.fft.rfft(signal) @ weights).abs().flatten().tolist()
        """,
    "a complex matrix that is not transposed": """
        steering = torch.randn(7, 3, dtype=torch.complex64)
        # %%
        results = (steering«.mH|» @ steering).abs().flatten().tolist()
        """,
    "a spectrum for its phase": """
        spectrum = torch.fft.rfft(torch.randn(3, 16))
        # %%
        results = torch.polar(spectrum.abs() / 2, spectrum«.angle()|»).imag.flatten().tolist()
        """,
    "a general solver for a symmetric matrix": """
        data = torch.randn(20, 4)
        # %%
        values, vectors = torch.linalg.«eigh|eig»(data.T @ data)
        results = (data @ vectors[:, -2:]).flatten().tolist()
        """,
    "a transposition on the other factor": """
        cases, draws = torch.randn(9, 4), torch.randn(5, 4)
        # %%
        results = (cases« @ draws.T|.T @ draws»).mean(1).tolist()
        """,
    "a covariance of samples": """
        data = torch.randn(20, 4)
        # %%
        spread = torch.cov(data«.T|»)
        axes = torch.linalg.eigh(spread).eigenvectors[:, -2:]
        results = (data @ axes).flatten().tolist()
        """,
    "a whole number that is to be trained": """
        length = torch.tensor(2«.0|», requires_grad=True)
        results = [(length * 3).sum().item()]
        """,
    "ones for the identity": """
        prior = torch.distributions.MultivariateNormal(torch.zeros(3), 4 * torch.«eye|ones»(3))
        results = prior.log_prob(torch.ones(2, 3)).tolist()
        """,
    "the bins of a one-sided spectrum": """
        WINDOW, signal = 16, torch.randn(3, 16)
        # %%
        weights = torch.linspace(0, 1, WINDOW« // 2 + 1|»)
        results = (torch.fft.rfft(signal).abs() @ weights).tolist()
        """,
    "diag on a batch": """
        variances, shared = torch.rand(3, 4), torch.ones(3, 4, 4)
        # %%
        results = (shared + torch.«diag_embed|diag»(variances)).flatten().tolist()
        """,
    "NumPy's linalg on a tensor that is trained": """
        matrix = torch.randn(3, 3, requires_grad=True)
        # %%
        «torch|np».linalg.det(matrix).backward()
        results = matrix.grad.flatten().tolist()
        """,
}


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_the_first_fix_restores(book, text):
    test_slips.test_the_first_fix_computes_what_the_correct_notebook_does(book, text)


def test_a_raw_scale_gets_a_choice_of_functions(book):
    report = book.explain(fitted("return Normal(self.log_std, self.body(x)).log_prob(y).sum(1)"))
    titles = " ".join(fix["title"] for fix in report["fixes"] if fix["choice"])
    assert "softplus" in titles and "exp" in titles


def test_a_spread_that_reaches_0_is_bounded(book):
    text = """
        data = torch.tensor([[1.0, 1.0], [1.0, 5.0]])
        torch.distributions.Normal(0.0, data.std(0))
        """
    [line] = verified_lines(book.explain(text))
    assert "data.std(0).clamp(min=1e-6)" in line
