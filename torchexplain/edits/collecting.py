"""Edits of a line that collects values in a list, or takes one out."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

import torch

from ..source import changes, syntax
from ..source.sites import Site
from .spot import Candidate, Spot
from .values import has_shape, role_of


def candidates(spot: Spot) -> Iterator[Candidate]:
    site = spot.site
    if isinstance(site.node, ast.AugAssign) and isinstance(site.node.op, ast.Add):
        yield from _spread(spot)
    elif isinstance(site.node, ast.Assign) and isinstance(site.node.value, ast.Subscript):
        yield from _left_in(spot, site.at(site.node.value))
    elif store := _appended_to(site):
        yield from _never_emptied(spot, store)
        yield from _at_the_front(spot, store)
        yield from _copied(spot, site.at(site.node.value.args[0]))


def _appended_to(statement: Site) -> Site | None:
    call = statement.at(statement.node.value) if isinstance(statement.node, ast.Expr) else None
    is_append = call and syntax.called(call.node) == "append" and call.node.args
    return syntax.receiver(call) if call and is_append else None


def _spread(spot: Spot) -> Iterator[Candidate]:
    """`+=` takes a tensor or a `Sequential` apart, where it was to add the whole."""
    site = spot.site
    store, item = site.at(site.node.target), site.at(site.node.value)
    value = spot.value(item.node)
    if isinstance(spot.value(store.node), list | torch.nn.ModuleList):
        if has_shape(value) or role_of(value) is torch.nn.Module:
            edit = changes.replace(site, f"{store.code}.append({item.code})")
            mistake = f"`+=` adds the parts of {item.quoted}, and not the whole"
            yield Candidate(site, [edit], 0.6, "use `append` for `+=`", mistake, rebinds=True)


def _at_the_front(spot: Spot, store: Site) -> Iterator[Candidate]:
    """What is collected on the way down is needed in the reverse order."""
    call = store.at(spot.site.node.value)
    if store.loops and isinstance(spot.value(store.node), list | torch.nn.ModuleList):
        if spot.site.function and "shape" in spot.conflict.aspects:
            item = call.at(call.node.args[0])
            edits = [changes.rename(call, "insert"), changes.replace(item, f"0, {item.code}")]
            mistake = f"{store.quoted} is filled in one order, and used in the other"
            yield Candidate(call, edits, 1.75, "insert at the front", mistake, 0.3, rebinds=True)


def _left_in(spot: Spot, item: Site) -> Iterator[Candidate]:
    """An item is read, and was to be taken out as well."""
    store, index = item.at(item.node.value), item.at(item.node.slice)
    key, kind = spot.value(index.node), type(spot.value(store.node))
    is_refused = type(key) is str and spot.conflict.says(f"keyword argument '{re.escape(key)}'")
    if is_refused or (kind is list and index.code == "-1" and item.loops):
        code = f"{changes.atom(store)}.pop({index.code * is_refused})"
        mistake = f"{item.quoted} is read, and stays in {store.quoted}"
        found = spot.replacing(item, code, 0.8 if is_refused else 1.4, mistake)
        yield replace(found, rebinds=True, has_facts=True)


def _never_emptied(spot: Spot, store: Site) -> Iterator[Candidate]:
    """Lists that are filled together, or that one object holds, are emptied together."""
    name = syntax.last_name(store.node)
    twins = {syntax.last_name(each.node) for each in filter(None, map(_appended_to, store.block))}
    for statement in spot.sources.find(ast.Assign | ast.Expr):
        emptied = _emptied(statement)
        if not emptied or (twin := syntax.last_name(emptied.node)) == name:
            continue
        code = emptied.code.removesuffix(twin) + name
        is_held_too = "." in code and code == store.code and not statement.is_in("__init__")
        if twin in twins or is_held_too:
            beside = (each.code for each in statement.block)
            if not any(each.startswith((f"{code}.clear", f"{code} = ")) for each in beside):
                line = statement.code.replace(emptied.code, code, 1)
                mistake = f"{emptied.quoted} is emptied here, and `{code}` is not"
                edit = changes.insert_after(statement, line)
                yield Candidate(statement, [edit], 0.7, f"add `{line}`", mistake, rebinds=True)


def _emptied(statement: Site) -> Site | None:
    match statement.node:
        case ast.Assign(targets=[target], value=ast.List(elts=[])):
            return statement.at(target)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=store, attr="clear"))):
            return statement.at(store)
    return None


def _copied(spot: Spot, item: Site) -> Iterator[Candidate]:
    """Two lists are given the same, and a value that was made for one of them goes unread."""
    others = (each for each in item.block if each != item.statement and _appended_to(each))
    if any(each.at(each.node.value.args[0]).code == item.code for each in others):
        for code in sorted(spot.locals & spot.scope.keys()):
            if spot.unread.has(item, code):
                mistake = f"{item.quoted} goes into two lists, and `{code}` into none"
                found = spot.replacing(item, code, 1.2, mistake)
                yield replace(found, rebinds=True)
