"""Steps that give a tensor or an array another shape."""

from __future__ import annotations

import math
from itertools import combinations, permutations
from typing import Any

import numpy as np
import torch

from ..source import syntax
from ..source.imports import spelled
from ..tensors import torch_private
from .spot import Spot, Steps
from .values import has_fractions, has_shape, role_of

# Between the layouts of images and of sequences.
ORDERS = {3: ("2, 0, 1", "1, 2, 0"), 4: ("0, 3, 1, 2", "0, 2, 3, 1")}


def reshapings(spot: Spot, value: Any) -> Steps:
    shape, rank, is_tensor = tuple(value.shape), value.ndim, torch.is_tensor(value)
    for axis in dict.fromkeys((0, 1, -1) if rank > 1 else (0, 1)[: rank + 1]):
        added = "[None]" if axis == 0 else "[:, None]" if axis == 1 else "[..., None]"
        yield (
            f".unsqueeze({axis})" if is_tensor else added,
            1.88 + 0.03 * abs(axis) + 0.03 * (not is_tensor),
        )
    if rank in (1, 2) and is_tensor and spot.conflict.aspects == ("kind", "rank"):
        yield "[None, None]", 2.05  # one sample with one channel
    for axis in (axis for axis, size in enumerate(shape) if size == 1):
        yield f".squeeze({-1 if axis == rank - 1 > 1 else axis})", 1.85
    yield from [(".squeeze()", 1.8)] if 1 < shape.count(1) < rank else []
    yield from _reorderings(spot, value)
    if rank > 1:
        yield ".reshape(-1)", 2.4
    if rank > 2:
        # A loss would take all of the flattened scores for classes.
        cost = 2.6 if spot.conflict.says("target size") and math.prod(shape[2:]) > 1 else 1.9
        yield ".flatten(1)" if is_tensor else "{}.reshape(len({}), -1)", cost
        yield from [(".flatten(0, 1)", 2.3), (".flatten(2)", 2.3)] if is_tensor else []
    yield from _reductions(spot, value, rank)
    yield from _unflattened(spot, shape) if is_tensor else ()
    yield from _split(spot, shape) if is_tensor and rank > 1 else ()
    yield from _upsampled(spot, value) if is_tensor and rank == 4 else ()
    yield from _one_hot(spot, value) if is_tensor and value.dtype is torch.int64 else ()
    if shape == (0,):  # an empty list has lost the width of its rows
        yield from ((f".reshape(-1, {size})", 1.3) for size in sorted(spot.conflict.said - {0})[:3])
    for size in {size for pair in spot.conflict.sizes for size in pair}:
        yield from _solved(spot, shape, size, is_tensor)


def _unflattened(spot: Spot, shape: tuple[int, ...]) -> Steps:
    """Rows become the square images that a convolution's weight has the channels for."""
    weights = (each for each in spot.conflict.shapes if len(each) == 4 and len(shape) == 2)
    for channels in {size for weight in weights for size in weight[:2] if size}:
        if channels * (side := math.isqrt(shape[1] // channels)) * side == shape[1]:
            yield f".view(-1, {channels}, {side}, {side})", 1.9 + 0.4 * (side == 1)


def _split(spot: Spot, shape: tuple[int, ...]) -> Steps:
    """To a shape that no line reads, or with the last axis split into two of a layer's sizes."""
    for code in sorted(spot.locals & spot.scope.keys()):
        sizes = spot.scope[code]
        if type(sizes) in (tuple, torch.Size) and {*map(type, sizes)} == {int}:
            yield from [(f".view({code})", 2.2)] if spot.unread.has(spot.site, code) else []
    if spot.site.function and spot.conflict.lacks_an_axis:
        own = {c: n for c, n in spot.scope.items() if c.split(".")[0] in spot.locals}
        factors = {c: n for c, n in own.items() if role_of(n) is int and 1 < n < shape[-1]}
        for (one, a), (other, b) in permutations(factors.items(), 2):
            if a * b == shape[-1] and one.startswith("self.") == other.startswith("self."):
                order = 0.05 * ([*factors].index(one) > [*factors].index(other))
                yield f".unflatten(-1, ({one}, {other}))", 1.65 + order


def _one_hot(spot: Spot, labels: torch.Tensor) -> Steps:
    """Class numbers meet scores that have one more axis, with room for the largest."""
    name, imports = spelled(spot.sources, spot.site, "torch.nn.functional.one_hot")
    for *lead, classes in filter(None, spot.conflict.shapes):
        is_fitting = (*lead,) == labels.shape and labels.numel() and labels.max() < classes
        if is_fitting and lead and spot.suspect.has_failed and not imports:
            yield f"{name}({{}}, {spot.named(classes)}).float()", 1.7


def _upsampled(spot: Spot, maps: torch.Tensor) -> Steps:
    """Scores come at a fraction of the size of the masks that the same line reads."""
    for code in sorted(syntax.loads(spot.site.node)) if maps.requires_grad else ():
        shape = spot.scope[code].shape if has_shape(spot.scope.get(code)) else ()
        sides = zip(shape[-2:], maps.shape[-2:], strict=False)
        factors = [wanted / has for wanted, has in sides if has]
        if len(factors) == 2 and factors[0] == factors[1] > 1 and factors[0].is_integer():
            name, imports = spelled(spot.sources, spot.site, "torch.nn.functional.interpolate")
            cost = 2.5 if spot.sources.calls("Conv2d") else 1.7  # those layers may be at fault
            if not imports:
                yield f'{name}({{}}, size={code}.shape[-2:], mode="bilinear")', cost


def _reorderings(spot: Spot, value: Any) -> Steps:
    rank, is_tensor = value.ndim, torch.is_tensor(value)
    is_for_a_product = spot.has_product and spot.suspect.distance == 0
    if rank == 2:
        takes_rows = syntax.uses(spot.site, "cov", "corrcoef")  # for variables, and not samples
        yield ".T", 1.1 if takes_rows else 1.5 if is_for_a_product else 2.0
    if rank > 1 and is_tensor and value.is_complex() and spot.has_product:
        yield ".mH", 1.1
    for a, b in combinations(range(rank), 2) if 2 < rank < 6 else ():
        axes = (-2, -1) if a == rank - 2 and is_for_a_product else (a, b)
        cost = 1.5 if axes == (-2, -1) else 2.0 if b == a + 1 else 2.7
        yield f".{'transpose' if is_tensor else 'swapaxes'}{axes}", cost
    is_of_heads = rank == 4 and bool(spot.site.function) and not spot.sources.calls("Conv2d")
    for order in ORDERS.get(rank, ()):
        yield f".{'permute' if is_tensor else 'transpose'}({order})", 2.1 if is_of_heads else 1.95


def _reductions(spot: Spot, value: Any, rank: int) -> Steps:
    if rank:
        yield from (("[0]", 2.6), ("[-1]", 2.5))
    if rank and sum(map(bool, spot.conflict.shapes)) < 2:  # one number would fit any other operand
        yield from ((".mean()", 2.3), (".sum()", 2.4))
    for axis in range(min(rank, 3)) if rank > 1 else ():
        yield from ((f".mean({axis})", 2.5), (f".sum({axis})", 2.55))
    if rank > 1:
        yield from [(".argmax(1)", 2.3)] if "float" in str(value.dtype) else []
        # A recurrent layer sums a sequence up in its last step, and an encoder in its first token.
        is_encoded = rank == 3 and _has_class_token(spot)
        yield "[:, -1]", 2.1 if rank == 3 and not is_encoded else 2.8
        yield "[:, 0]", 1.75 if is_encoded else 2.6
        yield from (("[:, :-1]", 2.68), ("[:, 1:]", 1.8 if is_encoded else 2.7))
    if rank == 2 and value.shape[1] == 2 and has_fractions(value):
        if abs(value.sum(1) - 1).max() < 1e-3:  # the second class's probability says it all
            yield "[:, 1]", 1.4
    if rank > 2:
        yield from ((".argmax(-1)", 2.4), (".sum(-1)", 2.6))
    if rank == 4:
        yield ".mean((2, 3))", 2.3


def _solved(spot: Spot, shape: tuple[int, ...], size: int, is_tensor: bool) -> Steps:
    """Steps that give an axis this size, where a name holds it."""
    names = [code for code, value in spot.scope.items() if role_of(value) is int and value == size]
    names = names if size > 1 else []
    for name in sorted(names, key=lambda code: code.split(".")[0] not in spot.locals)[:1]:
        for axis, has in enumerate(shape[:2]):
            if has > size:
                lead = ":, " * axis
                yield from ((f"[{lead}:{name}]", 2.9), (f"[{lead}-{name}:]", 2.95))
            elif has == 1 and is_tensor:
                sizes = (name if each == axis else "-1" for each in range(len(shape)))
                yield f".expand({', '.join(sizes)})", 2.4
        if len(shape) == 1 and is_tensor:
            yield f".expand({name}, -1)", 2.6
        if size and int(np.prod(shape)) % size == 0:
            yield f".reshape(-1, {name})", 3.1


def _has_class_token(spot: Spot) -> bool:
    models = (each for each in spot.scope.values() if role_of(each) is torch.nn.Module)
    parts = (part for model in models for part in torch_private.parts_of(model))
    names = (name for part in parts for name in torch_private.member_tables(part)["parameter"])
    return any(name.endswith(("cls_token", "class_token")) for name in names)
