"""Edits of an element type that the code writes out, in whatever way it spells one."""

from __future__ import annotations

import ast
from collections.abc import Iterator

import numpy as np
import torch

from ..source import changes, syntax
from ..source.changes import Change
from ..source.imports import spelled
from ..source.sites import Site, quoted
from .spot import LOSSY, Candidate, Spot
from .values import has_fractions

# The commonest first, each with the method that converts to it.
TYPES = {
    "float32": "float",
    "int64": "long",
    "bool": "bool",
    "float64": "double",
    "int32": "int",
    "float16": "half",
    "uint8": "byte",
    "bfloat16": "bfloat16",
    "complex64": "cfloat",
    "complex128": "cdouble",
}
USUAL, TRIED = 3, 6  # how many of those most code uses, and how many an edit may write
PYTHONS = {float: "float64", int: "int64", bool: "bool"}
CASTS = "astype", "to", "type"
UNUSUAL, ASKED_FOR, OTHER = 1.0, 1.2, 1.6
CUT_OFF = 0.9  # no later cast brings back dropped fractions; only pixels lose them on purpose


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.expressions:
        if old := _written(spot, site):
            yield from _retyped(spot, site, old)


def _written(spot: Spot, site: Site) -> str:
    """The type that this expression names, if it is a type, or a function that converts."""
    node, value = site.node, spot.value(site.node)
    if _is_a_method(spot, site):
        return next((name for name, method in TYPES.items() if method == node.attr), "")
    if type(value) is torch.dtype or (type(value) is type and issubclass(value, np.generic)):
        is_spelled = type(node) is ast.Attribute and spot.value(node.value) in (torch, np)
        name = getattr(value, "__name__", None) or str(value).removeprefix("torch.")
        return name if is_spelled and name in TYPES else ""
    if type(value) is type and value in PYTHONS and site.code == value.__name__:
        return PYTHONS[value] if syntax.is_called(site) or _is_given_as_a_type(site) else ""
    if type(node) is ast.Constant and type(value) is str and _is_given_as_a_type(site):
        return {"float": "float64", "int": "int64"}.get(value, value if value in TYPES else "")
    return ""


def _is_a_method(spot: Spot, site: Site) -> bool:
    is_bare = type(site.node) is ast.Attribute and syntax.is_called(site)
    return is_bare and isinstance(spot.value(site.node.value), torch.Tensor | torch.nn.Module)


def _is_given_as_a_type(site: Site) -> bool:
    return getattr(site.parent, "arg", "") == "dtype" or syntax.called(site.parent) in CASTS


def _retyped(spot: Spot, site: Site, old: str) -> Iterator[Candidate]:
    whole = spot.around(site)
    is_fractional = has_fractions(spot.value(whole.node))
    others = ["complex64"] * spot.conflict.says("[Cc]omplex") + [*TYPES][:TRIED]
    for rank, new in enumerate(others):
        if new != old and (found := _rewritten(spot, site, new)):
            edit, title = found
            cost = _cost(spot, old, new) + 0.03 * rank + LOSSY * _loses(old, new, is_fractional)
            cost -= CUT_OFF * (
                new == "float32" and old[:3] == "int" and _is_given_fractions(spot, whole)
            )
            mistake = f"{whole.quoted} makes {old}, where {new} is needed"
            yield Candidate(
                site, [edit], cost, title, mistake, is_backed=cost < OTHER, has_facts=True
            )


def _is_given_fractions(spot: Spot, call: Site) -> bool:
    data = syntax.subject(call) if isinstance(call.node, ast.Call) else None
    return data is not None and has_fractions(spot.value(data.node))


def _loses(old: str, new: str, is_fractional: bool) -> bool:
    if "complex" in old + new:
        return "complex" not in new
    return is_fractional and "float" in old and "float" not in new


def _cost(spot: Spot, old: str, new: str) -> float:
    if new == "complex64":
        return UNUSUAL - 0.3 if "complex" in old else ASKED_FOR
    is_asked_for = new == "int64" and spot.conflict.says("Long")
    is_the_usual = new == ("float32" if "float" in old else "int64")
    if old not in [*TYPES][:USUAL] and (is_asked_for or is_the_usual):
        return UNUSUAL
    return ASKED_FOR if is_asked_for else OTHER


def _rewritten(spot: Spot, site: Site, new: str) -> tuple[Change, str] | None:
    """With the other type in the same spelling, and what to call that edit."""
    node, call = site.node, spot.around(site)
    if type(node) is ast.Attribute:
        is_torchs = new == "int64" and spot.value(node.value) is torch
        word = TYPES[new] if _is_a_method(spot, site) or is_torchs else new
        return changes.renamed_attribute(site, word), f"use `{word}` for `{node.attr}`"
    if type(node) is ast.Constant:
        code = site.code.replace(str(node.value), new)
    elif syntax.is_called(site):
        # Only an int's or a float's type is known before it becomes a tensor.
        if {site.code, new} not in ({"float", "int64"}, {"int", "float32"}):
            return None
        code = new.rstrip("3264")
    else:
        library = "torch" if torch.is_tensor(spot.value(call.node)) else "numpy"
        code, imports = spelled(spot.sources, site, f"{library}.{new}")
        if imports:
            return None
    return changes.replace(site, code), f"write {quoted(code)} for {site.quoted}"
