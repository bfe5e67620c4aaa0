"""The lines that put a value into a variable, an attribute or a list."""

from __future__ import annotations

import ast
import types
from collections.abc import Iterator

from ..source import syntax
from ..source.sites import Site
from .evaluate import UNKNOWN
from .heap import Held
from .scene import Scene

ADDING_METHODS = ("append", "extend", "insert", "appendleft", "add")


def class_definitions(scene: Scene, kind: type) -> list[Site]:
    """The user's own classes among a type and its bases."""
    found = []
    for base in kind.__mro__:
        methods = (m for m in vars(base).values() if isinstance(m, types.FunctionType))
        for site in filter(None, (scene.sources.definition(m.__code__) for m in methods)):
            if isinstance(site.parent, ast.ClassDef):
                found.append(site.at(site.parent))
                break
    return found


def bindings(scene: Scene, held: Held) -> list[Site]:
    """The targets that may have made this reference, the likeliest first."""
    if held.parent is None:
        if held.frame and held.frame.site:
            at = held.frame.site
            return sorted(
                syntax.assignments(at, held.key), key=lambda s: (s.line > at.line, -s.line)
            )
        return global_bindings(scene, held.key) if held.kind == "global" else []
    owner = held.parent.value
    outside = [
        site
        for site in _stores(scene.sources.find(ast.Attribute), held.key)
        if syntax.root_name(site.node) != "self" and scene.value(site.at(site.node.value)) is owner
    ]
    inside = [
        site
        for definition in class_definitions(scene, type(owner))
        for site in _stores(iter(definition.find(ast.Attribute)), held.key)
        if isinstance(site.node.value, ast.Name)
    ]
    return [*outside, *inside]


def _stores(sites: Iterator[Site], name: str) -> Iterator[Site]:
    return (s for s in sites if s.node.attr == name and isinstance(s.node.ctx, ast.Store))


def global_bindings(scene: Scene, name: str) -> list[Site]:
    raised = scene.failure.stack[0] if scene.failure.stack else None
    for cell in reversed(scene.sources.cells):
        for key in cell.keys:
            source = scene.sources[key]
            if name in source.text:
                found = syntax.assignments(Site(source, source.tree), name)[::-1]
                if raised and raised.source is source:
                    found = [s for s in found if s.line <= raised.line or s.loops]
                if found:
                    return found
    return []


def fillers(scene: Scene, container: Held) -> list[Site]:
    """The values that the user's code adds to a list or dict, the likeliest first."""
    references = scene.heap.holding(container.value)
    names = {held.key for held in references} | {held.holder.key for held in references}
    ranked = []
    for target, value in _additions(scene):
        known = scene.value(target)
        if known is container.value:
            ranked.append((0, value))
        elif (
            known is UNKNOWN
            and {syntax.last_name(target.node), syntax.root_name(target.node)} & names
        ):
            ranked.append((1, value))
        elif known is UNKNOWN:
            ranked.append((2, value))
    best = min((rank for rank, _ in ranked), default=0)
    return [value for rank, value in ranked if rank == best]


def _additions(scene: Scene) -> Iterator[tuple[Site, Site]]:
    for site in scene.sources.find(ast.Call | ast.AugAssign | ast.Assign):
        match site.node:
            case ast.Call(func=ast.Attribute(value=to, attr=name), args=[*_, value]):
                if name in ADDING_METHODS:
                    yield site.at(to), site.at(value)
            case ast.AugAssign(target=to, op=ast.Add(), value=ast.List(elts=values)):
                yield from ((site.at(to), site.at(value)) for value in values)
            case ast.Assign(targets=[ast.Subscript(value=to)], value=value):
                yield site.at(to), site.at(value)
            case ast.Assign(
                targets=[to], value=ast.ListComp(elt=value) | ast.DictComp(value=value)
            ):
                yield site.at(to), site.at(value)
