"""Steps that take in another tensor at hand, whose size is just the one that is missing."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from ..source import syntax
from ..source.imports import spelled
from ..source.sites import Site
from .spot import Spot, Steps
from .values import role_of

JOINED, LOOKED_UP = 1.55, 1.3
AS_WIDE = 0.5  # many tensors are as wide as the one that needs doubling
OTHER_ORDER = 0.1


def with_neighbours(spot: Spot, site: Site, value: Any) -> Steps:
    is_data = role_of(value) in (torch.Tensor, np.ndarray) and not getattr(value, "is_nested", 0)
    if is_data and value.ndim and "shape" in spot.conflict.aspects and _is_named(site):
        for code, other in _at_hand(spot, site, role_of(value)):
            yield from _joined(spot, site, value, code, other)
            yield from _repeated(spot, value, code, other)
            yield from _looked_up(spot, site, value, code, other)


def _is_named(site: Site) -> bool:
    return syntax.is_path(site.node) and not isinstance(site.node, ast.Subscript)


def _at_hand(spot: Spot, site: Site, role: object) -> Iterator[tuple[str, Any]]:
    """At the top level, a name that a later line binds is not there yet."""
    if site.function:
        names = spot.locals
    else:
        names = {each.code for each in site.at(site.scope).find(ast.Name) if each.line < site.line}
    for code in sorted(names - {site.code}):
        other = spot.scope.get(code)
        if role_of(other) is role and not getattr(other, "is_nested", 0):
            yield code, other


def _joined(spot: Spot, site: Site, value: Any, code: str, other: Any) -> Steps:
    """A skip connection or a condition never joins the features."""
    is_whole = isinstance(site.parent, ast.Assign | ast.Return | ast.Call)
    if not is_whole or value.ndim != other.ndim:
        return
    function, option = (
        ("torch.cat", "dim") if torch.is_tensor(value) else ("numpy.concatenate", "axis")
    )
    name, imports = spelled(spot.sources, site, function)
    for axis in () if imports else range(1, value.ndim):
        ours, theirs = [*value.shape], [*other.shape]
        width, more = ours.pop(axis), theirs.pop(axis)
        lacking = (has for has, needs in spot.conflict.sizes if needs - has == more)
        fits = any(has == width or spot.is_joined for has in lacking)
        if ours == theirs and (
            fits or (other.dtype == value.dtype and spot.unread.has(site, code))
        ):
            cost = JOINED + AS_WIDE * (width == more or more == 1)
            yield f"{name}([{{}}, {code}], {option}={axis})", cost
            yield f"{name}([{code}, {{}}], {option}={axis})", cost + OTHER_ORDER


def _repeated(spot: Spot, shared: Any, code: str, batch: Any) -> Steps:
    """One token or state stands for all the samples of a batch."""
    if torch.is_tensor(shared) and shared.ndim == batch.ndim and len(shared) == 1:
        if (1, len(batch)) in spot.conflict.sizes and spot.is_joined:
            yield f".expand({code}.size(0){', -1' * (shared.ndim - 1)})", LOOKED_UP


def _looked_up(spot: Spot, site: Site, table: Any, code: str, ids: Any) -> Steps:
    """A table stands whole where the rows of a batch's ids were meant."""
    passing = spot.locals - {"self"} if site.function else spot.of_this_turn
    is_batch = code in passing and syntax.root_name(site.node) not in passing
    if is_batch and "int" in str(ids.dtype) and ids.ndim == 1 and len(ids):
        are_rows = 0 <= ids.min() <= ids.max() < len(table)
        if are_rows and (len(table), len(ids)) in spot.conflict.sizes:
            yield f"[{code}]", LOOKED_UP
