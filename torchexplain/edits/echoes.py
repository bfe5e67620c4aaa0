"""The steps that the user applies on other lines, one of which a value may lack."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from typing import Any

import torch

from ..inspection.heap import is_table
from ..source import syntax
from ..source.sites import Site
from ..tensors.torch_private import weights_of
from .spot import Spot
from .values import has_shape, role_of

BORROWED_COST = 1.6
ARRANGING = "view", "reshape", "transpose", "permute", "expand", "repeat"
SHIFTED = {"1:": ":-1", ":-1": "1:"}
RESULTS = ast.Assign, ast.Tuple, ast.Return


def borrowed_steps(spot: Spot) -> dict[str, float]:
    """The steps that neighbouring lines apply to their values, and the rest of what they slice."""
    found: dict[str, float] = {}
    site = spot.site
    lines = (site.at(node) for node in site.source.nodes if abs(node.lineno - site.line) <= 6)
    near = (each for each in lines if each.function is site.function)
    for each in near:
        if isinstance(each.node, ast.Subscript) and _picks_rows(spot, each):
            owner = each.at(each.node.value)
        elif syntax.called(each.node) in ARRANGING:
            owner = syntax.receiver(each) or each
        else:
            continue
        step = each.code.partition(owner.code)[2].lstrip(")")
        if (
            step
            and "\n" not in step
            and not any(isinstance(n, ast.JoinedStr) for n in each.source.ancestors(each.node))
        ):
            # Rows that are picked by a tensor are picked from all the data that goes with them.
            rows = spot.value(getattr(each.node, "slice", each.source.tree))
            is_picked = has_shape(rows) or type(rows) is list
            found[step] = BORROWED_COST + (-0.3 if is_picked else 0.25)
            is_beside = abs(each.line - site.line) <= 1  # such slices come in pairs
            found |= dict.fromkeys(_complements(each), BORROWED_COST - 0.15 * is_beside)
    return found


def twins_reductions(site: Site) -> Iterator[tuple[str, float]]:
    """The two sums of a ratio stand on neighbouring lines, and run over the same axes."""
    if isinstance(site.parent, ast.Assign):
        block = site.block
        at = block.index(site.statement)
        for twin in (*block[max(at - 1, 0) : at], *block[at + 1 : at + 2]):
            call = twin.at(getattr(twin.node, "value", None) or twin.node)
            if syntax.called(call.node) in ("sum", "mean") and (owner := syntax.receiver(call)):
                if call.node.args or call.node.keywords:
                    yield call.code.partition(owner.code)[2].lstrip(")"), BORROWED_COST - 0.1


def twins_layers(spot: Spot, site: Site) -> Iterator[tuple[str, float]]:
    """The layer that takes the result of a like call on another line, as each block is pooled."""
    if not (isinstance(site.parent, ast.Assign) and (name := syntax.called(site.node))):
        return
    values = [each.at(getattr(each.node, "value", None) or each.node) for each in site.block]
    for earlier, call in zip([site, *values], values, strict=False):
        if isinstance(call.node, ast.Call) and len(call.node.args) == 1:
            given = (
                earlier if isinstance(call.node.args[0], ast.Name) else call.at(call.node.args[0])
            )
            is_twin = given != site and syntax.called(given.node) == name
            if is_twin and _is_weightless(spot.value(call.node.func)):
                yield call.at(call.node.func).code + "({})", BORROWED_COST - 0.2


def _is_weightless(layer: Any) -> bool:
    return role_of(layer) is torch.nn.Module and not [*weights_of(layer)]


def _picks_rows(spot: Spot, subscript: Site) -> bool:
    """By a slice, or by a name if it stands right beside, as where inputs and labels are split."""
    index, gap = subscript.node.slice, abs(subscript.line - spot.site.line)
    name = getattr(index, "operand", index)
    is_named = isinstance(name, ast.Name)
    others = (each.node for each in subscript.loops if each not in spot.site.loops)
    counters = (syntax.stores(loop.target) for loop in others if isinstance(loop, ast.For))
    if any(names & syntax.loads(index) for names in counters):
        return False  # outside its loop, a counter holds only the last turn
    is_twin = gap == 0 or (gap == 1 and type(subscript.parent) in RESULTS)
    is_twin |= gap <= 3 and is_named and has_shape(spot.value(name))
    return bool(subscript.find(ast.Slice)) or (is_named and is_twin)


def taken_elsewhere(spot: Spot, site: Site, value: Any) -> Iterator[tuple[str, float]]:
    """The parts that other lines take of the same name, and the item next to such a part."""
    if not syntax.is_path(site.node) or getattr(site.parent, "value", None) is site.node:
        return
    is_keyed = role_of(value) is Mapping or is_table(value)
    for each in spot.subscripts.get(site.code, ()):
        index = each.node.slice
        if is_keyed and isinstance(index, ast.Constant | ast.List):
            yield f"[{each.at(index).code}]", 2.0
        elif each.function is site.function and each.source is site.source:
            *lead, last = getattr(index, "elts", None) or [index]
            start = "".join(f"{each.at(part).code}, " for part in lead)
            if type(number := getattr(last, "value", None)) is int:
                yield from ((f"[{start}{number ^ 1}]", 1.7), (f"[{start}{number}]", 1.9))


def _complements(subscript: Site) -> Iterator[str]:
    """`[n:]` for `[:n]`, and the reverse. `[1:]` goes with `[:-1]`, which is as long."""
    index = getattr(subscript.node, "slice", None)
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    for at, part in enumerate(parts):
        if isinstance(part, ast.Slice) and (part.lower is None) != (part.upper is None):
            codes = [ast.unparse(each) for each in parts if each]
            codes[at] = SHIFTED.get(codes[at]) or ast.unparse(ast.Slice(part.upper, part.lower))
            yield f"[{', '.join(codes)}]"
