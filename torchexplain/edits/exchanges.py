"""Edits that call another function of the same owner."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import torch

from ..inspection.evaluate import UNKNOWN, evaluate
from ..source import changes, syntax
from ..source.sites import Site
from ..trace.gating import may_call
from .axes import is_idle_squeeze
from .called_for import called_for
from .spot import LOSSY, Candidate, Spot
from .values import has_fractions, has_shape

# Functions and classes that take much the same arguments, after the cost of mixing them up.
ALIKE = [
    group.split()
    for group in """
    1.5 cat stack
    1.7 concatenate stack vstack hstack dstack
    1.1 sample rsample
    1.4 rearrange repeat
    1.6 squeeze unsqueeze
    1.6 view reshape permute
    1.7 transpose permute
    1.7 expand repeat
    1.7 repeat repeat_interleave
    1.6 matmul mm bmm mul dot outer
    1.6 max argmax amax
    1.6 min argmin amin
    1.7 sort argsort
    1.7 split chunk
    1.7 gather index_select
    1.7 tensor stack as_tensor
    1.7 from_numpy as_tensor
    1.7 Tensor tensor FloatTensor LongTensor
    1.7 zeros zeros_like
    1.7 ones ones_like
    2.3 ones eye
    1.7 randn randn_like
    1.7 rand rand_like
    1.9 size dim numel
    1.7 append extend
    1.7 parameters named_parameters state_dict children modules
    1.7 items values keys
    1.7 ModuleList Sequential
    1.9 train eval
    1.6 item numpy tolist
    1.9 shape size ndim
    1.9 rand randn randint randperm
    2.2 arange linspace
    1.8 flatten ravel squeeze
    1.9 LSTM LSTMCell
    1.9 GRU GRUCell
    2.4 Embedding EmbeddingBag
    1.8 max maximum
    1.8 min minimum
    1.9 max min
    1.9 no_grad enable_grad
    1.9 CrossEntropyLoss NLLLoss BCEWithLogitsLoss BCELoss MSELoss
    1.9 cross_entropy nll_loss binary_cross_entropy_with_logits binary_cross_entropy mse_loss
    1.4 BatchNorm1d LayerNorm
    1.5 BatchNorm2d LayerNorm
    2.1 Linear Embedding
    2.1 Conv2d ConvTranspose2d
    2.1 Conv1d ConvTranspose1d
    1.7 LSTM GRU RNN
    1.7 LSTMCell GRUCell RNNCell
    1.7 transform fit_transform
    1.2 fit fit_transform
    1.4 agg transform
    1.5 count nunique
    1.3 sum cumsum
    1.3 prod cumprod
    1.1 logsumexp log_softmax
    1.1 argwhere flatnonzero
    1.1 shuffle permutation
    1.4 PixelShuffle PixelUnshuffle
    1.4 pixel_shuffle pixel_unshuffle
    1.3 diag diag_embed
    1.5 pairwise_distance cdist
    1.6 loc iloc
    1.7 values indices
    2.0 view reshape expand
    1.4 floor round ceil
    1.2 fmod remainder
    1.4 any all
    1.3 log log1p log2
    1.2 equal eq
    1.2 allclose isclose
    1.5 hstack column_stack
    1.3 Categorical OneHotCategorical
    2.0 argmax softmax
    2.05 mean flatten
    """.strip().splitlines()
]
OPPOSITES = {"min": "max", "max": "min"}  # among Python's own
BLANKS = "zeros", "ones", "empty", "rand", "randn"
ONE_AXIS = "squeeze", "unsqueeze"
# What most code calls. A rarer function may have been picked in place of any of these.
COMMON = """
    mean sum argmax max min view reshape size unsqueeze squeeze permute transpose flatten softmax
    log_softmax sigmoid tanh relu gelu silu float long item abs exp log sqrt pow norm std topk
    repeat expand split chunk gather clamp detach clone numpy tolist t
    masked_fill cat stack tensor from_numpy zeros ones full arange linspace randn rand randint
    randperm zeros_like ones_like randn_like matmul mm bmm einsum where
    cross_entropy mse_loss one_hot normalize interpolate pad dropout parameters state_dict
    Linear Sequential ReLU GELU SiLU Tanh Sigmoid Conv2d Conv1d ConvTranspose2d Embedding Parameter
    BatchNorm1d BatchNorm2d LayerNorm MaxPool2d AdaptiveAvgPool2d Dropout Flatten ModuleList
    LSTM GRU CrossEntropyLoss MSELoss BCELoss BCEWithLogitsLoss Adam AdamW SGD
""".split()
WITH_EFFECTS = "to cpu cuda backward no_grad device save load eval train".split()  # common too
SELDOM = "hstack", "vstack", "dstack"
JOINING = {"cat", "concatenate", "stack", *SELDOM}  # they lose no data
FOR_CLASS_NUMBERS = {
    "BCEWithLogitsLoss": "CrossEntropyLoss",
    "binary_cross_entropy_with_logits": "cross_entropy",
}
ADVICE = re.compile(r"(?i:consider|use|using|try)\W+(?:[\w.]+\.)?(\w+)\W+instead")
RARE, UNLIKE, CLOSEST = 1.15, 0.9, 4
AKIN = 0.45  # of their letters


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.find(ast.Attribute):
        yield from _exchanged(spot, site)
    for call in spot.find(ast.Call):
        yield from _like_its_model(spot, call)
    for site in (each for each in spot.find(ast.Name) if syntax.is_called(each)):
        if site.code in OPPOSITES and site.code not in spot.scope:
            new = OPPOSITES[site.code]
            mistake = f"{spot.around(site).quoted} uses `{site.code}` where it needs `{new}`"
            yield spot.replacing(site, new, 1.6, mistake)


def _like_its_model(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A blank tensor takes a size from another, and needs its other axes or its type too."""
    name = syntax.called(call.node)
    if name in BLANKS and torch.is_tensor(spot.value(call.node)) and not call.node.keywords:
        paths = (each for each in call.find(ast.expr) if syntax.is_path(each.node))
        model = next((each for each in paths if torch.is_tensor(spot.value(each.node))), None)
        if model and len(call.node.args) == 1:
            code = f"{call.at(call.node.func).code}_like({model.code})"
            yield spot.replacing(call, code, 1.5, f"{call.quoted} is not like {model.quoted}")


def _commoner(owner: object, old: str) -> dict[str, float]:
    """The common functions that are spelled most like a rare one, which completion offers too."""
    if isinstance(owner, torch.nn.Module):
        owner = torch.nn.Module
    elif torch.is_tensor(owner):
        owner = torch.Tensor
    elif not any(owner is each for each in (torch, torch.nn, torch.nn.functional)):
        return {}
    if old in (*COMMON, *WITH_EFFECTS, "sin", "cos") or not callable(getattr(owner, old, None)):
        return {}
    kin = (n for n in COMMON if n[0].isupper() == old[0].isupper() and hasattr(owner, n))
    shares = {name: _shared(old.lower(), name.lower()) for name in kin}
    costs = {name: RARE + UNLIKE * (1 - share) for name, share in shares.items() if share >= AKIN}
    return dict(sorted(costs.items(), key=lambda each: each[1])[:CLOSEST])


def _shared(one: str, other: str) -> float:
    """The share of their letters that lie in one common run."""
    return 2 * SequenceMatcher(None, one, other).find_longest_match().size / len(one + other)


def _exchanged(spot: Spot, site: Site) -> Iterator[Candidate]:
    if (owner := spot.value(site.node.value)) is UNKNOWN:
        return
    old, call = site.node.attr, site.at(site.parent or site.node)
    others: dict[str, float] = {}
    for price, *group in (each for each in ALIKE if old in each):
        others |= {name: float(price) for name in group if name not in others}
    if "LongTensor" in others and has_fractions(spot.value(spot.around(site).node)):
        others["LongTensor"] += LOSSY
    if old in ("Tensor", "FloatTensor") and spot.conflict.says("Long|integ|int64"):
        others |= {name: others[name] - 0.5 for name in ("tensor", "LongTensor")}
    if re.search(r"[123]d", old):
        others |= {re.sub(r"[123]d", f"{rank}d", old): 1.2 for rank in "123"}
    if "pool" in old.lower():
        prefix = "Adaptive" if old[0].isupper() else "adaptive_"
        others[old.removeprefix(prefix) if old.startswith(prefix) else prefix + old] = 1.6
    if old.endswith("_") and not old.startswith("_"):
        others[old[:-1]] = 1.2
    if old in FOR_CLASS_NUMBERS:
        others[FOR_CLASS_NUMBERS[old]] = 1.35 if spot.conflict.says("arget|Long") else 2.3
    if any(is_idle_squeeze(spot, call, spot.value(n)) for n in getattr(call.node, "args", ())[-1:]):
        others["unsqueeze"] = 0.9
    others |= called_for(spot, call, old)
    advised = ADVICE.findall(spot.conflict.message) if spot.conflict.says(rf"\b{old}\b") else []
    others |= dict.fromkeys(advised, 1.0)
    if owner is not np and old in COMMON:  # nobody types a common name for a rare one
        others |= {name: others[name] + UNLIKE for name in others if name in SELDOM}
    others = {name: cost + 0.03 * rank for rank, (name, cost) in enumerate(others.items())}
    is_printed = isinstance(spot.site.node, ast.Expr) and not spot.suspect.has_failed
    is_used_for_a_value = not (is_printed or isinstance(call.parent, ast.Expr))
    for name, cost in (_commoner(owner, old) if is_used_for_a_value else {}).items():
        others.setdefault(name, cost)
    data = syntax.subject(call) if isinstance(call.node, ast.Call) else None
    if data and 1 not in getattr(spot.value(data.node), "shape", (1,)):
        others.pop("squeeze", None)  # it would do nothing
    if not any(has_shape(spot.value(each)) for each in getattr(call.node, "args", ())[:1]):
        others.pop(f"{old}_like", None)  # NumPy would make one number of it
    for name, cost in others.items():
        new = evaluate(ast.Attribute(ast.Name("owner"), name), {"owner": owner})
        new = getattr(type(owner), name, UNKNOWN) if new is UNKNOWN else new
        if name != old and new is not UNKNOWN and (not callable(new) or may_call(new)):
            edit = changes.renamed_attribute(site, name)
            mistake = f"{spot.around(site).quoted} uses `{old}` where it needs `{name}`"
            # That loss takes only class numbers that its scores have room for.
            is_backed = name in ("CrossEntropyLoss", "cross_entropy") or old in ("item", *ONE_AXIS)
            is_backed |= {old, name} <= JOINING or name in advised
            title = f"use `{name}` for `{old}`"
            # What a list then holds shows only in a replay.
            rebinds = isinstance(call.parent, ast.Expr) and not spot.suspect.has_failed
            rebinds &= isinstance(owner, list)
            # So does what a write did to its tensor, whose result is the same either way.
            rebinds |= old == f"{name}_" and spot.conflict.is_about_values
            found = Candidate(site, [edit], cost, title, mistake, is_backed=is_backed)
            yield replace(found, rebinds=rebinds)
