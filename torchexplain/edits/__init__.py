"""General edits of a suspect statement: the slips of one token or one call, undone."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from dataclasses import replace

from ..source.sites import Site
from . import (
    adapters,
    advised,
    arguments,
    axes,
    bindings,
    blocks,
    branches,
    calls,
    choices,
    collecting,
    conditions,
    counts,
    definitions,
    element_types,
    exchanges,
    indexes,
    keywords,
    literals,
    models,
    names,
    namesakes,
    nesting,
    options,
    order,
    punctuation,
    resets,
    shifts,
    sizes,
    stacks,
    statements,
    surgery,
    tables,
)
from .spot import Candidate, Spot

__all__ = ["Candidate", "Spot", "candidates_at"]
KINDS = (
    *(axes, arguments, options, names, sizes, indexes, calls, counts, literals, exchanges),
    *(conditions, models, choices, namesakes, nesting, punctuation, adapters, stacks, statements),
    *(order, blocks, definitions, element_types, shifts, branches, bindings, resets, collecting),
    *(tables, keywords, advised, surgery),
)
DATA = 1.0


def candidates_at(spot: Spot) -> list[Candidate]:
    found: list[Candidate] = []
    for kind in (branches, counts) if spot.suspect.only_decides else KINDS:
        with suppress(Exception):  # any object may refuse to be looked at; the other kinds go on
            for each in kind.candidates(spot):
                found.append(_sparing_data(spot, axes.doubted_if_idle(spot, each)))
    return found


def _sparing_data(spot: Spot, candidate: Candidate) -> Candidate:
    """Numbers that stand for data are the last thing to change."""
    old, new = zip(*((c.old, c.text) for c in candidate.changes), strict=True)
    is_number = all(re.fullmatch(r"-?\d*", text) for text in (*old, *new))
    is_number |= isinstance(candidate.site.node, ast.BinOp)  # as for samples of many lengths
    if {*map(str.strip, (*old, *new))} == {",", "*"}:
        given = map(candidate.site.at, getattr(candidate.site.node, "args", ()))
        is_number |= not any(map(spot.has_outer_names, given))
    if is_number and _makes_data(spot, candidate.site) and not axes.is_axis(spot, candidate.site):
        return replace(candidate, cost=candidate.cost + (DATA / 2 if spot.site.function else DATA))
    return candidate


def _makes_data(spot: Spot, site: Site) -> bool:
    """Arithmetic on such data and on literals alone gives data too, as in `arange(30) % 4`."""
    if isinstance(site.node, ast.BinOp) and type(site.node.right) is ast.Constant:
        return spot.is_data(site) or _makes_data(spot, site.at(site.node.left))
    return spot.is_data(site)
