"""Steps that give what a value holds, or the same value as another kind of object."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, MappingView
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import PackedSequence
from torch.utils.data import DataLoader, Dataset

from ..source import syntax
from ..source.imports import spelled
from ..source.lookup import is_users_class
from ..source.sites import Site
from ..tensors import torch_private
from .spot import Spot, Steps
from .values import has_shape, role_of

BATCH = "32"  # where the code names no size
LOOPED = "enumerate", "tqdm"
TIDYINGS = "strip", "lower", "upper"  # of a text, before it is looked up


def other_kinds(spot: Spot, site: Site, value: Any) -> Steps:
    role, has_failed = role_of(value), spot.suspect.has_failed
    is_argument = isinstance(site.parent, ast.Call | ast.keyword)
    is_at_the_error = spot.suspect.distance == 0 and not isinstance(site.parent, ast.For)
    if isinstance(site.parent, ast.For | ast.comprehension) and site.parent.iter is site.node:
        yield from [("range({})", 1.2)] if role is int else []
        yield from [("enumerate({})", 1.5)] if type(site.parent.target) is ast.Tuple else []
        yield from [(".items()", 1.3), (".values()", 1.4)] if role is Mapping else []
        yield from [("zip(*{})", 1.9)] if role == list | tuple else []
    elif role is Mapping and syntax.called(site.parent) in ("list", "sum", "tuple"):
        yield ".values()", 1.1
    if role is torch.nn.Module and spot.conflict.is_about_kind:
        yield from [(".parameters()", 0.9), (".state_dict()", 1.0)] if is_argument else []
        tables = torch_private.members(value).values()
        yield from [(".weight", 1.2)] if any("weight" in each for each in tables) else []
    if has_shape(value) or role == list | tuple:
        idle = (c for c in spot.locals if c in spot.scope and spot.unread.has(site, c))
        # A number at the top level that no line reads yet is a setting, and no position.
        is_counted = bool(spot.site.function or spot.site.loops)
        indexes = (c for c in sorted(idle) if _is_an_index(spot.scope[c], is_counted))
        yield from ((f"[{code}]", 2.0) for code in indexes)
        is_operand = is_argument or (has_failed and isinstance(site.parent, ast.BinOp))
        if role == list | tuple and is_operand and syntax.is_path(site.node):
            yield from ((f"[{code}]", 1.4) for code in spot.counters)
        if site.is_in("__getitem__") and site.code.startswith("self."):
            position = syntax.parameters(site)[1:]
            is_picked = isinstance(site.parent, ast.Subscript)
            yield from ((f"[{code}]", 1.2) for code in position if not is_picked)
        if spot.conflict.is_about_layout:
            limits = _unread_sizes(spot, site)
            # Several unread settings are more likely waiting for cells that have not run yet.
            limits = limits if len(limits) < 3 else []
            yield from ((f"[:{code}]", 1.6 + 0.3 * len(limits)) for code in limits)
        yield from ((name + "({})", 2.4) for name in spot.unused_functions)
    if role == list | tuple and is_argument and value and all(map(torch.is_tensor, value)):
        name, imports = spelled(spot.sources, site, "torch.utils.data.TensorDataset")
        is_loaded = syntax.called(site.parent) in ("DataLoader", "random_split") and not imports
        yield from [(name + "(*{})", 0.7)] if is_loaded else []
    if role is str and spot.conflict.is_about_values and not isinstance(site.node, ast.Constant):
        tidyings = () if spot.may_write_files(site) else TIDYINGS
        yield from ((f".{name}()", 1.5) for name in tidyings if getattr(value, name)() != value)
    if role is np.ndarray and _is_added_to_a_list(spot, site):
        yield ".tolist()", 1.0
    yield from _batched(spot, site, value)
    yield from _facts_meant(spot, site) if has_shape(value) else ()
    if has_failed and is_argument and role in (Mapping, str, torch.Tensor):
        beside = getattr(spot.around(site).node, "args", ())
        is_paired = any(isinstance(each, ast.List) and len(each.elts) == 1 for each in beside)
        yield "[{}]", 1.2 if is_paired else 2.4
    if role is torch.Tensor and getattr(site.parent, "elt", None) is site.node:
        is_a_term = syntax.called(spot.around(site).node) == "sum"
        yield from ((".sum()", 1.3), (".mean()", 1.7)) if is_a_term and value.dim() else ()
    if isinstance(site.parent, ast.Return) and role is not Mapping:
        if spot.conflict.says("item assignment|no attribute '(items|keys)'"):
            key = syntax.last_name(getattr(site.node, "func", site.node)) or "value"
            yield f'{{"{key.removesuffix("_score")}": {{}}}}', 1.3
    if isinstance(value, DataLoader) and spot.conflict.is_about_kind and is_at_the_error:
        yield from ((".dataset", 1.6), ("iter({})", 1.5), ("next(iter({}))", 1.9))
    if isinstance(value, PackedSequence) and is_at_the_error:
        name, imports = spelled(spot.sources, site, "torch.nn.utils.rnn.pad_packed_sequence")
        packings = spot.sources.calls("pack_padded_sequence")
        is_batch_first = any(syntax.keyword(each.node, "batch_first") for each in packings)
        option = ", batch_first=True" * is_batch_first
        yield from [] if imports else [(f"{name}({{}}{option})[0]", 0.9)]
    if isinstance(value, MappingView) and has_failed:
        yield "list({})", 1.2
    if isinstance(value, Iterator):
        yield from [("list({})", 1.5), *[("next({})", 1.7)] * spot.conflict.is_about_kind]
    is_sized = role in (list | tuple, Mapping, Dataset, torch.Tensor, np.ndarray)
    is_sized &= type(value) is not torch.Size and type(site.node) is not ast.Tuple
    # One number would fit any tensor that this one did not.
    if is_sized and is_argument and has_failed and spot.conflict.is_about_kind:
        yield "len({})", 1.1 if spot.conflict.wants_the_length_of(value) else 2.0
    if role in (int, float) and is_argument and has_failed:
        for step, cost in spot.wrapping("torch.tensor", 2.0):
            yield from ((step, cost), (step.replace("{}", "[{}]"), cost + 0.05))
    if role == list | tuple and has_failed:
        yield from spot.wrapping("numpy.array", 2.1)
    if role is torch.Tensor and has_failed:
        yield from [(".tolist()", 2.4)] if value.dim() == 1 else []
        yield from [(".any()", 2.45), (".all()", 2.45)] if value.dtype is torch.bool else []
    if "strides" in spot.conflict.aspects:
        if role is torch.Tensor and value.layout is torch.strided and not value.is_contiguous():
            yield ".contiguous()", 1.9
        if role is np.ndarray and not value.flags.c_contiguous:
            yield ".copy()", 1.6


def _is_added_to_a_list(spot: Spot, site: Site) -> bool:
    """NumPy then adds up the numbers, where two lists would be joined."""
    is_added = isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, ast.Add)
    sides = syntax.operands(site.at(site.parent or site.node)) if is_added else ()
    return any(type(spot.value(each.node)) is list for each in sides)


def _facts_meant(spot: Spot, site: Site) -> Steps:
    """A tensor stands where its device, its type or one of its sizes was meant."""
    parent = site.parent
    if isinstance(parent, ast.keyword) and parent.arg in ("device", "dtype"):
        yield f".{parent.arg}", 0.7
    elif isinstance(parent, ast.Subscript) and parent.value is site.node:
        is_literal = not site.at(parent.slice).find(ast.Name | ast.Tuple | ast.List)
        if is_literal and isinstance(parent.ctx, ast.Load) and type(site.node) is not ast.Call:
            yield ".shape", 0.8 if spot.conflict.is_about_kind else 2.1


def _batched(spot: Spot, site: Site, value: Any) -> Steps:
    """A data set gives single samples to a loop that is written for batches."""
    is_pairs = type(value) is list and type(next(iter(value), None)) is tuple
    is_indexed = is_users_class(type(value)) and {"__getitem__", "__len__"} <= {*dir(type(value))}
    is_data_set = role_of(value) is Dataset or (is_indexed and role_of(value) is type(value))
    is_samples = is_pairs or (is_data_set and not isinstance(value, DataLoader))
    is_looped = isinstance(site.parent, ast.For) or syntax.called(site.parent) in LOOPED
    is_handed_over = spot.suspect.has_failed and isinstance(site.parent, ast.Call)
    is_whole = is_looped or isinstance(site.parent, ast.Assign) or (is_handed_over and is_data_set)
    if is_samples and is_whole and spot.conflict.is_about_layout:
        name, imports = spelled(spot.sources, site, "torch.utils.data.DataLoader")
        given = (
            syntax.argument(each, 1, "batch_size") for each in spot.sources.calls("DataLoader")
        )
        # A name only breaks the tie between settings that no line reads.
        sizes = sorted(_unread_sizes(spot, site), key=lambda code: "batch" not in code.lower())
        size = next(iter([*(each.code for each in given if each), *sizes]), BATCH)
        if not imports:
            cost = 1.6 + 0.3 * (size == BATCH) + 0.2 * is_pairs
            targets = getattr(site.parent, "targets", ())
            is_named = any("load" in syntax.last_name(each) for each in targets)  # a tie-break
            options = f"batch_size={size}" + ", shuffle=True" * _feeds_a_training(spot)
            yield f"{name}({{}}, {options})", cost - 0.05 * is_named


def _feeds_a_training(spot: Spot) -> bool:
    loops = (loop for each in spot.suspect.path for loop in (each.site, *each.site.loops))
    return any(map(syntax.is_a_training, loops))


def _is_an_index(value: Any, may_be_a_number: bool) -> bool:
    is_whole = has_shape(value) and re.search("int|bool", str(getattr(value, "dtype", "")))
    return (may_be_a_number and role_of(value) is int) or type(value) is slice or bool(is_whole)


def _unread_sizes(spot: Spot, site: Site) -> list[str]:
    numbers = (code for code, value in spot.scope.items() if role_of(value) is int and value > 1)
    return [code for code in numbers if spot.unread.has(site, code)]
