"""The ways to write a size, in the user's own names where they can give it."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator

import numpy as np
import torch

from ..inspection.heap import attributes
from ..source import changes, syntax
from ..source.sites import Site
from .names import unfamiliarity
from .spot import Spot
from .values import role_of

HALVED = 1.95  # for each of two parts that are joined; more often the next layer is not doubled
CHUNKED = -0.5  # a width is a multiple of the parts that it is cut into


def spellings(
    spot: Spot, site: Site, old: int, new: int, numbers: dict[str, int]
) -> list[tuple[str, float]]:
    """The best name for a size, and the best formula."""
    is_literal = not site.find(ast.Name)
    named = [
        (code, 1.4 + 0.4 * is_literal + unfamiliarity(spot, site, code))
        for code, number in numbers.items()
        if number == new and not _is_bound_here(site, code)
    ]
    named += ((code, 1.3) for code in _held_by_layers(spot, site, new))
    formulas = [
        (str(new), (2.0 if isinstance(site.node, ast.Constant) else 2.3) if is_literal else 3.0)
    ]
    if not is_literal:
        formulas += _related(spot, site, old, new, numbers)
    read_off = sorted(_read_from_tensors(spot, new), key=lambda each: each[1])[:1]
    best = min([*formulas, *read_off], key=lambda each: each[1])
    # A size that is read off also suits the next batch, which a formula may not.
    is_repeated = spot.suspect.worked_before and bool(site.function or site.loops)
    kept = dict([best, *read_off * is_repeated])
    by_cost = sorted(named, key=lambda each: each[1] - spot.unread.has(site, each[0]))
    return [*by_cost[:2], *kept.items()]


def _held_by_layers(spot: Spot, site: Site, size: int) -> Iterator[str]:
    """Another attribute of the object that is asked, or the width of the layer that is replaced."""
    if isinstance(site.node, ast.Attribute):
        owner = site.at(site.node.value)
        held = attributes(spot.value(owner.node)).items()
        names = (n for n, value in held if type(value) is int and value == size and n[0] != "_")
        yield from (f"{owner.code}.{n}" for n in names if f"{owner.code}.{n}" not in spot.scope)
    if attributes(spot.suspect.visits[0].replaced).get("in_features") == size:
        yield f"{site.at(spot.site.node.targets[0]).code}.in_features"


def _is_bound_here(site: Site, code: str) -> bool:
    return any(
        site.at(target).code == code for target in getattr(site.statement.node, "targets", ())
    )


def _related(
    spot: Spot, site: Site, old: int, new: int, numbers: dict[str, int]
) -> Iterator[tuple[str, float]]:
    own = changes.atom(site)
    operands = [site.at(node) for node in ast.iter_child_nodes(site.node)]
    bare = [each for each in operands if role_of(spot.value(each.node)) is int]
    bare = [each for each in bare if type(site.node) is ast.BinOp and spot.value(each.node) == new]
    # A table that was made one smaller than some count is too small by just that one.
    is_cut_short = spot.conflict.is_about_an_index and new == old + 1
    for operand in bare:
        yield operand.code, 0.6 if is_cut_short else 1.35 if spot.conflict.is_off_by_one else 1.6
    if abs(new - old) == 1 and not bare:
        # A count is often one short, and an end one too far. An option is seldom either.
        is_option = isinstance(site.parent, ast.keyword) and new < old
        # Where counting starts at 1, the end or the table is easily left one short.
        counts_from_one = spot.conflict.is_about_values or syntax.called(site.parent) in (
            "arange",
            "range",
        )
        cost = (
            (1.2 if counts_from_one and new > old else 1.7) if spot.conflict.is_off_by_one else 1.9
        )
        if new > old and site.code.endswith("// 2"):  # the bins of a one-sided spectrum
            cost = min(cost, 1.2)
        is_a_counter = site.code in (*spot.counters, *spot.parts.inner_names)
        if is_a_counter and isinstance(site.parent, ast.Subscript):
            cost = min(cost, 1.5)  # the next item, or the one before
        yield f"{site.code} {'+' if new > old else '-'} 1", cost + 0.6 * is_option
    if new == old // 2 + 1 < old - 1 and spot.sources.calls("rfft", "rfft2", "stft"):
        yield f"{own} // 2 + 1", 1.2
    if isinstance(site.node, ast.BinOp):
        left, right = site.at(site.node.left), site.at(site.node.right)
        a, b = spot.value(left.node), spot.value(right.node)
        results = (
            {"*": int(a) * int(b), "+": int(a) + int(b)} if role_of(a) is role_of(b) is int else {}
        )
        for sign in (sign for sign, result in results.items() if result == new != a):
            yield f"{changes.atom(left)} {sign} {changes.atom(right)}", 1.4
    near = {code: n for code, n in numbers.items() if unfamiliarity(spot, site, code) < 0.4}
    for code, number in [("2", 2), *near.items(), ("3", 3), ("4", 4)]:
        extra = 0.5 * (code in ("3", "4"))
        if old * number == new:
            is_chunked = code.isdigit() and number in spot.chunk_counts
            yield f"{own} * {code}", 1.9 + (CHUNKED if is_chunked else extra)
        if old * number * number == new:
            yield f"{own} * {code} * {code}", 2.4 + extra
        if new * number == old and code != site.code:
            # A size that an object stores is better mended where it is stored.
            is_half = code == "2" and (spot.is_joined or spot.is_bidirectional)
            cost = HALVED if is_half else 2.3 + extra
            yield f"{own} // {code}", cost + 0.2 * site.code.startswith("self.")
    # Each of the parts that are joined has a term of its own.
    is_one_part = (
        spot.is_joined and (old, new) in spot.conflict.sizes and not spot.conflict.is_about_values
    )
    is_one_part &= syntax.is_path(site.node)
    for code in _of(numbers, new - old):
        cost = 1.55 if is_one_part and code != site.code else 2.0
        yield f"{site.code} + {code}", cost + 0.1 * (code not in near)
    if 1 < new - old < old and spot.is_joined:
        yield f"{site.code} + {new - old}", 2.15
    side = math.isqrt(new // old) if old > 0 else 0
    if side > 1 and old * side * side == new:
        yield f"{own} * {side} * {side}", 2.4
    yield from ((f"{code} * 2", 2.4) for code, number in near.items() if number * 2 == new)


def _of(numbers: dict[str, int], size: int) -> list[str]:
    return [code for code, number in numbers.items() if number == size]


def _read_from_tensors(spot: Spot, new: int) -> Iterator[tuple[str, float]]:
    """A size that a local tensor or list has, such as that of the batch."""
    # At the top level, only a batch is sure to be there when the line runs.
    names = spot.locals if spot.site.function else spot.of_this_turn
    for code, value in spot.scope.items():
        if code in names and role_of(value) is torch.Tensor:
            sizes = value.shape if spot.site.function else value.shape[:1]
            axes = (axis for axis, size in enumerate(sizes) if size == new)
            yield from ((f"{code}.size({axis})", 1.7 + 0.1 * axis) for axis in axes)
        elif code in names and role_of(value) is np.ndarray and value.shape[:1] == (new,):
            yield f"len({code})", 1.75
        elif type(value) in (list, tuple, dict) and len(value) == new:
            is_beside = code in syntax.loads(spot.site.node) and spot.suspect.has_failed
            if is_beside or (new > 1 and unfamiliarity(spot, spot.site, code) < 0.4):
                yield f"len({code})", 1.4 if is_beside else 2.1
