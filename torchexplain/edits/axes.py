"""Edits of the axes that a call names: by number, in a list of paddings, or in a pattern."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, permutations
from types import ModuleType
from typing import Any

import torch

from ..source import changes, syntax
from ..source.sites import Site, quoted
from .spot import Candidate, Spot
from .values import has_shape

AXES = (0, 1, -1, 2, -2, 3)
AXIS_KEYWORDS = ("dim", "axis", "start_dim", "end_dim", "dims", "dim0", "dim1")
OVER_SEVERAL_AXES = "sum mean amax amin std var norm logsumexp flip".split()
# Calls whose small numbers are all axes, and those that take a count and then an axis.
ALONG_AXES = """
    sum mean max min amax amin argmax argmin prod std var median any all logsumexp cumsum cumprod
    softmax log_softmax Softmax LogSoftmax cat concat concatenate stack unbind squeeze unsqueeze
    expand_dims transpose swapaxes movedim moveaxis permute flatten Flatten size sort argsort flip
    gather scatter scatter_ scatter_add scatter_add_ index_select index_add index_add_
""".split()
OVER_CLASSES = "argmax argmin softmax log_softmax".split()  # seldom over axis 0, the batch
IDLE = 1.2
GROUP = re.compile(r"\([\w ]+\)|\w+")  # one axis of a pattern
REORDERING = "permute", "transpose"
THEN_AN_AXIS = "chunk split topk repeat_interleave roll norm normalize".split()


def candidates(spot: Spot) -> Iterator[Candidate]:
    found = (each for kind in KINDS for each in kind(spot))
    return (each for each in found if not spot.may_write_files(each.site))


def is_axis(spot: Spot, site: Site) -> bool:
    """Whether it is a small literal that picks an axis or an item."""
    number, parent = spot.value(site.node), site.parent
    is_literal = isinstance(site.node, ast.Constant | ast.UnaryOp) and not site.find(ast.Name)
    if type(number) is not int or not is_literal or abs(number) > 4:
        return False
    if isinstance(parent, ast.Tuple):
        parent = site.at(parent).parent
    if isinstance(parent, ast.keyword):
        return parent.arg in AXIS_KEYWORDS
    if isinstance(parent, ast.Call):
        name = syntax.called(parent)
        is_last = parent.args[-1] is site.node and len(parent.args) > 1 + _is_function(spot, parent)
        return name in ALONG_AXES or (name in THEN_AN_AXIS and is_last)
    return isinstance(parent, ast.Subscript)


def _is_function(spot: Spot, call: ast.Call) -> bool:
    return isinstance(spot.value(getattr(call.func, "value", call.func)), ModuleType)


def _other_axes(spot: Spot) -> Iterator[Candidate]:
    for site in spot.expressions:
        if is_axis(spot, site):
            old, around = spot.value(site.node), spot.around(site)
            is_size = syntax.last_name(around.node) == "shape"
            what = "item" if isinstance(around.node, ast.Subscript) and not is_size else "axis"
            for rank, new in enumerate(axis for axis in AXES if axis != old):
                if is_idle_squeeze(spot, around, new):
                    continue
                mistake = f"{around.quoted} takes {what} {old} where {new} is needed"
                title = f"take {what} {new} in {around.quoted}"
                edit = changes.replace(site, str(new))
                is_odd = new == 0 and syntax.called(around.node) in OVER_CLASSES
                cost = 1.0 + 0.08 * rank + 0.5 * is_odd + 1.0 * _breaks_the_order(spot, site, new)
                cost += 0.5 * _reads_a_one(spot, around, new)
                yield Candidate(site, [edit], cost, title, mistake)


def _reads_a_one(spot: Spot, asking: Site, axis: int) -> bool:
    """Whether it would read a size of 1, which fits almost anywhere."""
    part = getattr(asking.node, "func", None) or getattr(asking.node, "value", None)
    if not (isinstance(part, ast.Attribute) and part.attr in ("size", "shape")):
        return False
    shape = getattr(spot.value(part.value), "shape", ())
    return -len(shape) <= axis < len(shape) and shape[axis] == 1


def doubted_if_idle(spot: Spot, candidate: Candidate) -> Candidate:
    """Nobody writes a call that leaves its tensor as it is, such as `transpose(1, 1)`."""
    is_call = isinstance(candidate.site.node, ast.Call)
    call = candidate.site if is_call else spot.around(candidate.site)
    name = syntax.called(call.node)
    owner = syntax.receiver(call) if name in ("transpose", "flatten", "permute") else None
    if not (owner and torch.is_tensor(data := spot.value(owner.node))):
        return candidate
    with suppress(Exception):  # the call may then raise, or be given more than literals
        new: Any = syntax.expression(changes.edited(call, candidate.changes) or "")
        if ast.dump(new.func) == ast.dump(call.node.func):
            options = {each.arg: ast.literal_eval(each.value) for each in new.keywords}
            result = getattr(data, name)(*map(ast.literal_eval, new.args), **options)
            if (result.shape, result.stride()) == (data.shape, data.stride()):
                return replace(candidate, cost=candidate.cost + IDLE)
    return candidate


def is_idle_squeeze(spot: Spot, call: Site, axis: object) -> bool:
    """Whether that axis is longer than 1, so that squeezing it does nothing."""
    data = syntax.subject(call) if syntax.called(call.node) == "squeeze" else None
    shape = getattr(spot.value(data.node), "shape", ()) if data else ()
    return type(axis) is int and -len(shape) <= axis < len(shape) and shape[axis] > 1


def _breaks_the_order(spot: Spot, axis: Site, new: int) -> bool:
    """People list the axes of a reduction from the first to the last."""
    if syntax.called(spot.around(axis).node) not in OVER_SEVERAL_AXES:
        return False
    listed = [new if n is axis.node else spot.value(n) for n in getattr(axis.parent, "elts", ())]
    return all(type(n) is int and n >= 0 for n in listed) and listed != sorted(listed)


def _more_or_fewer(spot: Spot) -> Iterator[Candidate]:
    """A reduction runs over one axis too few or too many."""
    for call in spot.find(ast.Call):
        node = call.node
        if syntax.called(node) not in OVER_SEVERAL_AXES or type(node.func) is not ast.Attribute:
            continue
        given = [node.func.value, *node.args][_is_function(spot, node) :]
        named = [each.value for each in node.keywords if each.arg in AXIS_KEYWORDS]
        if len(given) == 1 and not named and has_shape(data := spot.value(given[0])):
            name = "dim" if torch.is_tensor(data) else "axis"
            for first in range(1, data.ndim - 1):
                yield spot.adding(call, name, str(tuple(range(first, data.ndim))), 1.5)
        for site in map(call.at, named or given[1:2]):
            parts = [*map(site.at, getattr(site.node, "elts", [site.node]))]
            if has_shape(data := spot.value(given[0])) and all(is_axis(spot, p) for p in parts):
                old = [spot.value(part.node) for part in parts]
                for new, cost in _axis_sets(old, data.ndim):
                    code = str(new[0] if len(new) == 1 else new)
                    mistake = f"{call.quoted} runs over {site.quoted} where `{code}` is needed"
                    yield spot.replacing(site, code, cost, mistake)


def _axis_sets(old: list[int], rank: int) -> Iterator[tuple[tuple[int, ...], float]]:
    shift = rank * all(axis < 0 for axis in old)
    taken = {axis % max(rank, 1) for axis in old}
    free = [axis for axis in range(rank) if axis not in taken]
    for count in range(1, len(free)):
        for more in combinations(free, count):
            yield tuple(axis - shift for axis in sorted({*taken, *more})), 1.2 + 0.3 * count
    if len(old) > 1:
        yield from ((rest, 1.6) for rest in combinations(old, len(old) - 1))


def _other_orders(spot: Spot) -> Iterator[Candidate]:
    """A list of all axes in another order. People often write the inverse of the one they need."""
    for site in spot.find(ast.Call, ast.Tuple):
        items = [*map(site.at, getattr(site.node, "elts", None) or getattr(site.node, "args", ()))]
        old = [spot.value(each.node) for each in items if is_axis(spot, each)]
        if len(items) not in (3, 4, 5) or sorted(old) != [*range(len(items))]:
            continue
        call = site if isinstance(site.node, ast.Call) else spot.around(site)
        for new in permutations(range(len(old))):
            moved = sum(a != b for a, b in zip(old, new, strict=True))
            is_inverse = [old[axis] for axis in new] == sorted(old)
            if 2 < moved < 5 or (moved == 5 and is_inverse):  # two are merely swapped
                edits = [changes.replace(*pair) for pair in zip(items, map(str, new), strict=True)]
                cost = 1.1 if is_inverse else 1.5 + 0.5 * (len(old) > 3 and new[0] != old[0])
                mistake = f"{call.quoted} puts the axes in another order than `{new}`"
                yield Candidate(call, edits, cost, f"order the axes as `{new}`", mistake)


def _other_pairs(spot: Spot) -> Iterator[Candidate]:
    """Both axes of a transposition are others. For a product, those are the last two."""
    for call in spot.find(ast.Call):
        owner = syntax.receiver(call) if syntax.called(call.node) == "transpose" else None
        axes = [*map(call.at, call.node.args)]
        data = spot.value(owner.node) if owner and len(axes) == 2 else None
        if torch.is_tensor(data) and data.dim() > 2 and all(is_axis(spot, a) for a in axes):
            old = {spot.value(each.node) % data.dim() for each in axes}
            for new in (
                pair for pair in combinations(range(data.dim()), 2) if old.isdisjoint(pair)
            ):
                is_for_product = spot.has_product and new[0] == data.dim() - 2
                codes = ("-2", "-1") if is_for_product else tuple(map(str, new))
                edits = [changes.replace(*each) for each in zip(axes, codes, strict=True)]
                title = f"exchange the axes {' and '.join(codes)}"
                mistake = f"{call.quoted} exchanges other axes than {' and '.join(codes)}"
                yield Candidate(call, edits, 1.3 if is_for_product else 1.9, title, mistake)


def _other_ranks(spot: Spot) -> Iterator[Candidate]:
    """An order of axes for a batch is given to one sample, or the reverse."""
    for call in spot.find(ast.Call):
        owner = syntax.receiver(call) if syntax.called(call.node) in REORDERING else None
        items = [part for each in call.node.args for part in getattr(each, "elts", [each])]
        old = [spot.value(each) for each in items if is_axis(spot, call.at(each))]
        if owner and has_shape(data := spot.value(owner.node)) and len(old) == len(items) > 2:
            for new in ([0, *(axis + 1 for axis in old)], [axis - 1 for axis in old if axis]):
                if sorted(new) == [*range(data.ndim)]:
                    start, end = call.source.span(items[0])[0], call.source.span(items[-1])[1]
                    code = ", ".join(map(str, new))
                    mistake = f"{call.quoted} orders {len(old)} axes, where there are {len(new)}"
                    edit = changes.Change(call.source, start, end, code)
                    yield Candidate(call, [edit], 1.1, f"order the axes as `{code}`", mistake)


def _paddings(spot: Spot) -> Iterator[Candidate]:
    """torch lists a padding's pairs from the last axis to the first."""
    for site in spot.find(ast.Tuple, ast.List):
        items = [site.at(item).code for item in site.node.elts]
        if syntax.called(spot.around(site).node) != "pad" or len(items) % 2:
            continue
        pairs = [", ".join(items[at : at + 2]) for at in range(0, len(items), 2)]
        options = [(pairs[::-1], 1.0), (["0, 0", *pairs], 1.3), (pairs[1:], 1.5)]
        for new, cost in (*options, (pairs * 2, 1.7)):
            if new and new != pairs:
                mistake = f"{site.quoted} pads other axes than were meant; the last one comes first"
                yield spot.replacing(site, f"({', '.join(new)})", cost, mistake)


def _transposes(spot: Spot) -> Iterator[Candidate]:
    """`.T` reverses every axis, and `.t()` takes no more than two."""
    for site in spot.find(ast.Attribute):
        value, owner = spot.value(site.node.value), site.at(site.node.value)
        if site.node.attr in ("T", "t") and torch.is_tensor(value) and value.dim() > 2:
            whole = site if site.node.attr == "T" else site.at(site.parent or site.node)
            mistake = f"{owner.quoted} has {value.dim()} axes, and {whole.quoted} is for matrices"
            cost = 0.8 if spot.has_product else 1.75
            yield spot.replacing(whole, f"{changes.atom(owner)}.transpose(-2, -1)", cost, mistake)
            for axis in range(value.dim() - 2):
                code = f"{changes.atom(owner)}.transpose({axis}, {axis + 1})"
                yield spot.replacing(whole, code, 1.35 if value.dim() > 3 else 1.8, mistake)


def _flattened_from(spot: Spot) -> Iterator[Candidate]:
    """One axis says where `flatten` starts, and may have been meant as the place where it ends."""
    for call in spot.find(ast.Call):
        end = syntax.argument(call, 0) if syntax.called(call.node) == "flatten" else None
        if end and len(call.node.args) == 1 and end.code != "0" and is_axis(spot, end):
            mistake = f"{call.quoted} flattens from axis {end.code}, and not up to it"
            edit = changes.replace(end, f"0, {end.code}")
            yield Candidate(call, [edit], 1.4, "flatten from axis 0", mistake, is_backed=True)


def _axis_names(spot: Spot) -> Iterator[Candidate]:
    """In a pattern, as einsum and einops take them."""
    for site in spot.find(ast.Constant):
        if type(site.node.value) is str and "->" in site.code:
            for code, cost, mistake in _patterns(site.code):
                yield spot.replacing(site, code, cost, f"{mistake} in {site.quoted}")


def _patterns(code: str) -> Iterator[tuple[str, float, str]]:
    gap = " " * bool(re.search(r"\w \w", code))
    name = re.compile(r"\w+" if gap else r"\w")
    every = dict.fromkeys(name.findall(code))
    if gap and "," not in code:
        left, _, right = code[1:-1].partition("->")
        yield f"{code[0]}{right.strip()} -> {left.strip()}{code[-1]}", 1.5, "the sides are reversed"
    for side in re.finditer(r"[\w ()]+", code):
        names = [*name.finditer(code, *side.span())]
        groups = [*GROUP.finditer(code, *side.span())] if "(" in side[0] else []
        pairs = (p for p in combinations(groups, 2) if "(" in p[0][0] + p[1][0])
        for a, b in (*combinations(names, 2), *pairs):
            new = code[: a.start()] + b[0] + code[a.end() : b.start()] + a[0] + code[b.end() :]
            yield new, 1.6, f"the axes `{a[0]}` and `{b[0]}` are in each other's place"
        is_result = side.start() > code.index("->")
        for a, b in combinations(names if gap else (), 2):
            if not {"(", ")"} & {*(run := code[a.start() : b.end()])}:
                if code[a.start() - 1] + code[b.end()] == "()":
                    new = code[: a.start() - 1] + run + code[b.end() + 1 :]
                    yield new, 1.6, f"the axes `{run}` are merged"
                else:
                    new = f"{code[: a.start()]}({run}){code[b.end() :]}"
                    yield new, 1.6, f"the axes `{run}` are not merged"
        for old in names:
            start, end = code[: old.start()], code[old.end() :]
            for other in (each for each in every if each not in (n[0] for n in names)):
                mistake = f"the axis {quoted(old[0])} stands where `{other}` is needed"
                yield start + other + end, 1.5 if is_result else 1.8, mistake
                lacking = f"{'the result' if is_result else 'an operand'} lacks `{other}`"
                yield start + old[0] + gap + other + end, 1.9, lacking
                if old is names[0]:
                    yield start + other + gap + old[0] + end, 1.7, lacking
            if is_result and len(names) > 1:
                yield start + end.removeprefix(gap), 1.9, f"the result keeps `{old[0]}`"


KINDS = (
    _other_axes,
    _more_or_fewer,
    _other_orders,
    _other_pairs,
    _other_ranks,
    _paddings,
    _transposes,
    _flattened_from,
    _axis_names,
)
