"""Edits of the names that a statement binds, where one value ends up in another's place."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

import torch

from ..source import changes, syntax
from ..source.sites import Site
from ..tensors.torch_private import storage_of
from .spot import Candidate, Spot
from .values import has_shape

FINITE = "parameters named_parameters children modules zip map filter enumerate".split()


def candidates(spot: Spot) -> Iterator[Candidate]:
    if isinstance(spot.site.node, ast.Assign):
        yield from _shared(spot.site)
        yield from _clobbered(spot)
        yield from _backwards(spot.site)
        yield from _written_through(spot)
        yield from _used_up(spot)
    elif isinstance(spot.site.node, ast.Expr) and not spot.site.is_shown:
        yield from _only_compared(spot.site)


def _shared(site: Site) -> Iterator[Candidate]:
    """`a = b = []` makes one list with two names."""
    targets, value = [*map(site.at, site.node.targets)], site.at(site.node.value)
    is_made = isinstance(value.node, ast.List | ast.Dict | ast.ListComp | ast.Call)
    if len(targets) > 1 and is_made and all(syntax.is_path(each.node) for each in targets):
        names = ", ".join(each.code for each in targets)
        edit = changes.replace(site, f"{names} = {', '.join([value.code] * len(targets))}")
        mistake = f"{' and '.join(each.quoted for each in targets)} name one and the same object"
        cost = 1.6 if isinstance(value.node, ast.Call) else 0.3
        yield Candidate(site, [edit], cost, "give each its own", mistake, rebinds=True)


def _written_through(spot: Spot) -> Iterator[Candidate]:
    """A later line writes to the new name, and so to the tensor that it was to be a copy of."""
    site = spot.site
    target, value = site.at(site.node.targets[0]), site.at(site.node.value)
    paths = (each for each in value.find(ast.expr) if syntax.is_path(each.node))
    own = _memory_of(spot.value(value.node))
    shared = (p for p in paths if own is not None and _memory_of(spot.value(p.node)) is own)
    original = next((each for each in shared if each.code != target.code), None)
    later = (each for each in syntax.in_scope(site, ast.expr) if each.line > site.line)
    if original and any(each.code == target.code and _is_written(each) for each in later):
        mistake = f"{target.quoted} shares its memory with {original.quoted}, and is written to"
        edit, title = changes.suffixed(value, ".clone()"), f"copy {original.quoted}"
        yield Candidate(site, [edit], 0.8, title, mistake, is_backed=True, rebinds=True)


def _memory_of(value: object) -> object:
    return storage_of(value) if isinstance(value, torch.Tensor) else None


def _is_written(site: Site) -> bool:
    match site.parent:
        case ast.Subscript(ctx=ast.Store(), value=owner) | ast.AugAssign(target=owner):
            return owner is site.node
    return getattr(site.parent, "attr", "").endswith("_")


def _used_up(spot: Spot) -> Iterator[Candidate]:
    """An iterator is kept under a name, and is empty for all but its first reader."""
    site = spot.site
    target, value = site.at(site.node.targets[0]), site.at(site.node.value)
    is_finite = syntax.called(value.node) in FINITE or type(value.node) is ast.GeneratorExp
    if is_finite and isinstance(spot.value(value.node), Iterator):
        mistake = f"{target.quoted} is an iterator, which its first reader uses up"
        inner = value.code[1:-1] if type(value.node) is ast.GeneratorExp else value.code
        found = spot.replacing(value, f"list({inner})", 0.9, mistake)
        yield replace(found, title="keep it as a list", is_backed=True, rebinds=True)


def _clobbered(spot: Spot) -> Iterator[Candidate]:
    """A spare part of a result is unpacked into the name of the call's own input."""
    site = spot.site
    parts = [*map(site.at, getattr(site.node.targets[0], "elts", ()))]
    given = syntax.loads(site.node.value) if isinstance(site.node.value, ast.Call) else set()
    for part in (each for each in parts if each.code != "_"):
        if [each.code for each in parts].count(part.code) > 1:
            mistake = f"two results are unpacked into {part.quoted}"
            cost = 0.5 if part == parts[-1] else 0.7
            yield replace(spot.replacing(part, "_", cost, mistake), rebinds=True)
    results = spot.value(site.node.value)
    for part, new in zip(parts, results if isinstance(results, tuple) else (), strict=False):
        old = spot.value(ast.Name(part.code, ast.Load()))
        if part.code in given and has_shape(old) and has_shape(new):
            if (old.shape, old.dtype) != (new.shape, new.dtype):
                mistake = f"unpacking replaces {part.quoted}, which is still needed"
                yield replace(spot.replacing(part, "_", 1.1, mistake), rebinds=True)


def _backwards(site: Site) -> Iterator[Candidate]:
    """A loop hands its item on to the next turn, and the item is what gets overwritten."""
    target, value = site.at(site.node.targets[0]), site.at(site.node.value)
    items = set().union(*(syntax.stores(getattr(o.node, "target", ast.Pass())) for o in site.loops))
    if target.code in items and type(value.node) is ast.Name:
        mistake, edits = (
            f"{site.quoted} assigns in the wrong direction",
            changes.swap(target, value),
        )
        yield Candidate(site, edits, 0.8, "swap its two sides", mistake, rebinds=True)


def _only_compared(site: Site) -> Iterator[Candidate]:
    match site.node.value:
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]) if syntax.is_path(left):
            edit = changes.replace(site, f"{site.at(left).code} = {site.at(right).code}")
            mistake = f"{site.quoted} compares, and assigns nothing"
            yield Candidate(site, [edit], 0.2, "write `=` for `==`", mistake, rebinds=True)
