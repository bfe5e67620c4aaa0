"""What the user's code binds and never reads.

People compute a value in order to use it. A slip often leaves one unread, and its mend reads it.
"""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import ModuleType
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from ..source.changes import Change
from ..source.lookup import Sources, user_file_of
from ..source.scopes import class_around
from ..source.sites import Function, Site, Source
from ..source.syntax import called, expression, is_given_name, last_name, root_name

DATA = torch.Tensor, torch.nn.Module, np.ndarray, DataLoader, Dataset
SETTINGS = int, float
RECORDS = "dict", "Namespace", "SimpleNamespace"
TRAINING = "backward", "fit", "train", "step"
WORD = re.compile(r"[.\"']?\b\w+\b(?!=)")
Member = tuple[None, str]  # an attribute or a key, of whatever object
Variable = tuple[str, str]  # the name of its function, or "" at the top level, and its own


class _Reading:
    """What one source binds and reads."""

    def __init__(self, source: Source) -> None:
        self.members_set: set[tuple[str, str]] = set()  # each after the name of its class
        self.fields: set[tuple[str, str]] = set()  # those of them that a class's body sets
        self.members_read: set[tuple[str, str]] = set()  # of `self`
        self.others_read: set[tuple[str, str]] = set()  # each after the name that starts its path
        self.bases: set[tuple[str, str]] = set()  # each class with each of its bases
        self.trains = any(called(node) in TRAINING for node in source.nodes)
        self.dicts: list[tuple[str, set[str]]] = []  # the name and the keys of each
        self.spread: set[str] = set()  # the names of those that are passed with `**`
        self.names_read: set[str] = set()
        self.overwritten: list[Variable] = []  # or left unread at the end of a function
        self.left: set[str] = set()  # globals that it leaves for other sources to read
        self.defined: set[str] = set()  # its top-level functions
        self.sizes: set[str] = set()  # unpacked from a shape, of which people name every axis
        scopes: dict[Function | None, list[Site]] = defaultdict(list)
        for node in source.nodes:
            self._note_member(source, node)
            if isinstance(node, ast.Name):
                scopes[Site(source, node).function].append(Site(source, node))
            elif isinstance(node, Function):
                scopes[node] += []
                self.defined |= {node.name} if node in source.tree.body else set()
        for function, names in scopes.items():
            self._note_scope(function, names)

    def _note_member(self, source: Source, node: ast.AST) -> None:
        match node:
            case ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(value=str(name))):
                is_set = isinstance(node.ctx, ast.Store)
                is_own = isinstance(node, ast.Attribute) and last_name(node.value) == "self"
                if not (is_own or is_set):
                    self.others_read.add((root_name(node), name))
                elif is_own and not _is_compared_with_none(Site(source, node)):
                    around = class_around(Site(source, node))
                    owner = around.node.name if around else ""
                    (self.members_set if is_set else self.members_read).add((owner, name))
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=value):
                if "shape" == last_name(value) or "size" == called(value):
                    self.sizes |= {*map(last_name, names)}
            case ast.ClassDef(name=owner, body=body, bases=bases):
                methods = {each.name for each in body if isinstance(each, Function)} - {"forward"}
                self.members_set |= {(owner, name) for name in methods if name[0] != "_"}
                self.bases |= {(owner, last_name(base)) for base in bases}
            case ast.Dict(keys=keys, values=values):
                self.spread |= {last_name(v) for k, v in zip(keys, values, strict=True) if not k}
                self._note_dict(
                    source, node, {k.value for k in keys if isinstance(k, ast.Constant)}
                )
            case ast.Call(keywords=keywords):
                self.spread |= {last_name(each.value) for each in keywords if not each.arg}
                if called(node) in RECORDS:
                    self._note_dict(source, node, {each.arg for each in keywords if each.arg})

    def _note_dict(self, source: Source, node: ast.AST, keys: Iterable[object]) -> None:
        targets = getattr(Site(source, node).parent, "targets", [node])
        self.dicts.append((last_name(targets[0]), {*map(str, keys)}))

    def _note_scope(self, function: Function | None, names: list[Site]) -> None:
        inside = ast.walk(function) if function else ()
        read_inside = {n.id for n in inside if isinstance(n, ast.Name) and _is_read(n)}
        arguments = [*function.args.args, *function.args.kwonlyargs] if function else []
        label = function.name if function else ""
        self.overwritten += [(label, a.arg) for a in arguments if a.arg not in read_inside]
        bound = {a.arg for a in arguments} | {n.node.id for n in names if not _is_read(n.node)}
        uses: dict[str, list[Site]] = defaultdict(list)
        for site in sorted(names, key=_order):
            uses[site.node.id].append(site)
            is_foreign = site.node.id not in bound if function else len(uses[site.node.id]) == 1
            if _is_read(site.node) and is_foreign:
                self.names_read.add(site.node.id)
        for name, sites in uses.items():
            for site, following in zip(sites, [*sites[1:], None], strict=True):
                if not _is_read(site.node) and not _is_incidental(site):
                    self._note_binding(label, site, following, sites, name in read_inside)

    def _note_binding(
        self, label: str, site: Site, following: Site | None, uses: list[Site], is_read: bool
    ) -> None:
        name = site.node.id
        if following:
            is_replaced = not _is_read(following.node) and following.statement in site.block
            if is_replaced and not isinstance(following.parent, ast.AugAssign):
                self.overwritten.append((label, name))
        elif isinstance(site.statement.parent, ast.ClassDef):
            self.members_set.add((site.statement.parent.name, name))
            self.fields.add((site.statement.parent.name, name))
        elif not any(o.contains(use) for o in site.loops for use in uses if _is_read(use.node)):
            by_closure = is_read and not any(_is_read(use.node) for use in uses)
            if not label:
                self.left.add(name)
            elif not by_closure:
                self.overwritten.append((label, name))


def _is_compared_with_none(site: Site) -> bool:
    """To ask whether there is a layer is not to use it."""
    others = site.parent.comparators if isinstance(site.parent, ast.Compare) else []
    return [site.at(each).code for each in others] == ["None"]


def _is_read(name: ast.Name) -> bool:
    return not isinstance(name.ctx, ast.Store)


def _order(name: Site) -> tuple[int, int, int]:
    """A statement reads before it binds, but a comprehension in it binds first."""
    statement, around = name.statement.node, name.source.ancestors(name.node)
    binds_first = any(isinstance(node, ast.comprehension) for node in around)
    return (
        statement.lineno,
        statement.col_offset,
        1 if _is_read(name.node) else 2 * (not binds_first),
    )


def _is_incidental(target: Site) -> bool:
    """Nobody need read `_`, a `_part` of what is unpacked, or the counter of a loop."""
    loop = target.parent
    counts = isinstance(loop, ast.For | ast.comprehension) and called(loop.iter) == "range"
    pair = target.at(loop).parent if isinstance(loop, ast.Tuple) else None
    if isinstance(pair, ast.For | ast.comprehension) and called(pair.iter) == "enumerate":
        counts = loop.elts[0] is target.node  # type: ignore[union-attr]
    is_part = target.node.id.startswith("_") and not isinstance(target.parent, ast.Assign)
    return counts or is_part or not is_given_name(target.node.id)


def _is_a_library(value: object) -> bool:
    return issubclass(type(value), ModuleType) and not user_file_of(value)


_readings: WeakKeyDictionary[Source, _Reading] = WeakKeyDictionary()


def _reading(source: Source) -> _Reading:
    if source not in _readings:
        _readings[source] = _Reading(source)
    return _readings[source]


class Unread:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    @cached_property
    def bindings(self) -> Counter[Member | Variable]:
        return Counter(self._found())

    @cached_property
    def trains(self) -> bool:
        """Before a notebook trains, its settings are waiting for the cells that follow."""
        return any(_reading(each).trains for each in self._sources.everything())

    def _found(self) -> Iterator[Member | Variable]:
        sources = self._sources.everything()
        readings = [*map(_reading, sources)]
        owned = set().union(*(each.members_read for each in readings))
        namespace = self._sources.session.namespace
        others = set().union(*(each.others_read for each in readings))
        # `F.dropout` and `math.pi` are not the `dropout` and `pi` of a model.
        owned |= {("", name) for root, name in others if not _is_a_library(namespace.get(root))}
        members = {name for _, name in owned}
        # Many classes have a `self.conv`. One that shares no user's base must read its own.
        classes = {owner for each in readings for owner, _ in each.members_set}
        pairs = (pair for each in readings for pair in each.bases)
        related = {"", *(owner for pair in pairs if pair[1] in classes for owner in pair)}
        read = set().union(*(each.names_read for each in readings))
        spread = set().union(*(each.spread for each in readings))
        for source, reading in zip(sources, readings, strict=True):
            yield from reading.overwritten
            # A dict of which no key is ever spelled is used whole, or by computed keys.
            dicts = (keys for name, keys in reading.dicts if not (name and name in spread))
            keys = (key for each in dicts if self.trains and each & members for key in each)
            yield from ((None, name) for name in {*keys} - members)
            for owner, name in reading.members_set - owned:
                is_read = name in members if owner in related else ("", name) in owned
                is_waiting = not self.trains and (owner, name) in reading.fields
                yield from [] if is_read or is_waiting else [(None, name)]
            left = reading.left | reading.defined
            if not self.trains and source.key != self._sources.failing:
                left = {name for name in left if type(namespace.get(name)) not in SETTINGS}
            yield from (("", name) for name in left - read if source.cell)

    @property
    def globals(self) -> frozenset[str]:
        """The data, layers and loaders among the top-level names."""
        namespace = self._sources.session.namespace
        names = (name for scope, name in self.bindings if scope == "")
        return frozenset(name for name in names if issubclass(type(namespace.get(name)), DATA))

    def has(self, at: Site, code: str) -> bool:
        """Whether a name, attribute or item that could be written at a site is never read."""
        node = expression(code)
        if not isinstance(node, ast.Name):
            return (None, last_name(node)) in self.bindings
        scopes = {at.function.name if at.function else "", ""}
        return any((scope, code) in self.bindings for scope in scopes)

    def may_revive(self, changes: Iterable[Change]) -> bool:
        """A quick estimate of whether a patch puts an unread binding to use."""
        new = {word for change in changes for word in WORD.findall(change.text)}
        old = {word for c in changes for word in WORD.findall(c.old)}
        return not self._words.isdisjoint(new - old)

    @cached_property
    def _words(self) -> set[str]:
        marks = {True: ".\"'", False: [""]}
        return {mark + name for scope, name in self.bindings for mark in marks[scope is None]}

    def change(self, patched: Sources) -> tuple[int, int]:
        """How many unread bindings a patch puts to use, and how many it leaves unread."""
        after = Unread(patched).bindings
        sizes = {name for each in self._sources.everything() for name in _reading(each).sizes}
        orphans = (key for key in after - self.bindings if key[0] is None or key[1] not in sizes)
        return (self.bindings - after).total(), len([*orphans])
