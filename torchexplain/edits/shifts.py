"""Edits that move ids or labels which have left their range."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from ..source import changes, syntax
from ..source.sites import Site, quoted
from .spot import Candidate, Spot
from .values import has_shape

# Ids are mostly raised to keep 0 free, and lowered in the belief that they count from 1.
LOWERED_BY_ONE, NEEDLESS, LACKING = 0.3, 1.1, 1.45


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.expressions if spot.conflict.is_about_an_index else ():
        if _are_whole_numbers(spot.value(site.node)):
            yield from _needless(spot, site)
            yield from _lacking(spot, site)
            yield from _counted_from_one(site)


def _are_whole_numbers(value: object) -> bool:
    return has_shape(value) and "int" in str(getattr(value, "dtype", ""))


def _is_a_shift(spot: Spot, node: ast.AST | None) -> bool:
    is_a_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    return is_a_sum and type(spot.value(node.right)) is int  # type: ignore[union-attr]


def _needless(spot: Spot, site: Site) -> Iterator[Candidate]:
    if _is_a_shift(spot, site.node):
        data = site.at(site.node.left)
        step = quoted(site.code.rpartition(data.code)[2].lstrip(") "))
        mistake = f"{step} moves the values of {data.quoted} out of their range"
        is_lowered = isinstance(site.node.op, ast.Sub) and spot.value(site.node.right) == 1
        found = spot.replacing(site, data.code, LOWERED_BY_ONE if is_lowered else NEEDLESS, mistake)
        yield replace(found, title=f"drop {step}", is_backed=True, has_facts=True)


def _counted_from_one(site: Site) -> Iterator[Candidate]:
    match site.node.args if syntax.called(site.node) == "arange" else ():
        case [ast.Constant(1) as start, ast.BinOp(count, ast.Add(), ast.Constant(1)) as end]:
            edits = [changes.without_argument(site, start)]
            edits.append(changes.replace(site.at(end), site.at(count).code))
            mistake = f"{site.quoted} counts from 1, and indices count from 0"
            found = Candidate(site, edits, 0.6, "count from 0", mistake)
            yield replace(found, is_backed=True, has_facts=True)


def _lacking(spot: Spot, site: Site) -> Iterator[Candidate]:
    """Only where the values are made, since a variable may be read in other places too."""
    is_whole_result = isinstance(site.parent, ast.Assign | ast.Return)
    if is_whole_result and spot.conflict.is_off_by_one and not _is_a_shift(spot, site.node):
        mistake = f"{site.quoted} reaches one beyond the last index"
        found = spot.replacing(site, f"{changes.atom(site)} - 1", LACKING, mistake)
        yield replace(found, title=f"subtract 1 from {site.quoted}", has_facts=True)
