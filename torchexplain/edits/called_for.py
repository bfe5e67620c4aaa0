"""The other function that a call's own result, or the error, points to."""

from __future__ import annotations

import ast
import re

import numpy as np
import torch

from ..inspection.evaluate import UNKNOWN
from ..source import syntax
from ..source.sites import Site
from ..tensors import tensors_in
from .spot import Spot
from .values import role_of

FOURIER = re.compile(r"(i?)(r?)(fft(?:[2n]|freq)?)")


def called_for(spot: Spot, call: Site, old: str) -> dict[str, float]:
    """By name, each with the cost of having written `old` for it."""
    result, conflict = spot.value(call.node), spot.conflict
    given = [spot.value(each) for each in getattr(call.node, "args", ())]
    if old == "tensor" and conflict.is_about_layout and int in map(role_of, given):
        return {"zeros": 1.0, "arange": 1.05, "ones": 1.1}  # a length was taken for a value
    if old == "tensor" and result is UNKNOWN and tensors_in(given[:1]):
        return {"stack": 1.2, "cat": 1.3}
    if old == "ones" and conflict.says("square matri|two-dimensional"):
        return {"eye": 1.0}
    if old == "arange" and len(given) == 3 and getattr(result, "shape", ()) == (1,):
        return {"linspace": 0.4}  # a count was taken for a step
    if (
        old in ("zeros", "ones")
        and result is UNKNOWN
        and any(t.dim() > 1 for t in tensors_in(given))
    ):
        return {f"{old}_like": 1.0}
    if old == "item" and result is UNKNOWN:
        return {"tolist": 1.15, "numpy": 1.3}  # they lose no value, as a sum would
    if old in ("max", "min") and conflict.says("used as indices|argument 'indices'"):
        return {f"arg{old}": 1.0}
    if old == "extend" and result is UNKNOWN and conflict.says("iteration over|not iterable"):
        return {"append": 0.8}
    if old == "expand" and result is UNKNOWN and 1 in [n for n in given if type(n) is int]:
        return {"repeat": 1.2}  # a 1 keeps an axis as it is there, and here that takes a -1
    if old == "loc" and conflict.is_off_by_one:
        return {"iloc": 0.9}  # a slice of labels holds its end
    if old in ("eig", "eigvals") and conflict.says("[Cc]omplex"):
        return {f"{old}h": 0.6}
    if old == "cat" and (conflict.lacks_an_axis or conflict.says("too many indices")):
        return {"stack": 1.05}
    if old in ("GRU", "RNN") and conflict.says("'tuple' object has no attribute 'dim'"):
        return {"LSTM": 1.2}  # its state is a pair
    if type(result) in (torch.nn.Conv1d, torch.nn.Conv2d) and result.kernel_size[0] in (2, 4):
        return {old.replace("Conv", "ConvTranspose"): 1.5} if result.stride[0] == 2 else {}
    if re.fullmatch(r"(Avg|Max)Pool\dd", old) and getattr(result, "kernel_size", 0) in (1, (1, 1)):
        return {f"Adaptive{old}": 0.8}  # a window of 1 pools nothing
    if old == "diag" and any(len({*getattr(each, "shape", ())}) > 1 for each in given):
        return {"diag_embed": 0.7}  # its rows are no square matrix
    if parts := FOURIER.fullmatch(old):
        return _other_sided(call, *parts.groups())
    if old in ("rand", "randn", "randint") and conflict.says("indices"):
        return {"randperm": 1.0}
    may_skip = hasattr(np, f"nan{old}") and role_of(result) in (torch.Tensor, np.ndarray)
    return {f"nan{old}": 0.7} if may_skip and (result != result).any() else {}


def _other_sided(call: Site, inverse: str, real: str, rest: str) -> dict[str, float]:
    """A transform, its inverse and its frequencies all keep one side of the spectrum, or both."""
    beside = (
        syntax.called(each.node) for each in call.at(call.scope).find(ast.Call) if each != call
    )
    differ = [found[2] != real for found in map(FOURIER.fullmatch, beside) if found]
    share = sum(differ) / len(differ) if differ else 0.5
    return {inverse + "r" * (not real) + rest: 1.9 - 1.1 * share - 0.1 * ("freq" in rest)}
