"""Edits of a line that means to change a layer of a model that is already built."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from dataclasses import replace

from torch import nn

from ..source import changes
from ..source.imports import spelled
from ..source.sites import Site
from .options import defaults_of
from .spot import Candidate, Spot


def candidates(spot: Spot) -> Iterator[Candidate]:
    site = spot.site
    if not isinstance(site.node, ast.Assign):
        return
    target, value = site.at(site.node.targets[0]), site.at(site.node.value)
    holder = spot.value(target.node.value) if type(target.node) is ast.Subscript else None
    is_a_layer = spot.suspect.visits[0].replaced is not None or type(holder) is nn.Sequential
    if value.code == "None" and is_a_layer:
        name, imports = spelled(spot.sources, site, "torch.nn.Identity")
        edits = [changes.replace(value, f"{name}()"), *imports]
        mistake = f"{target.quoted} is set to None, and is still called"
        yield Candidate(site, edits, 0.8, "let it pass its input on", mistake, rebinds=True)
    if isinstance(target.node, ast.Attribute):
        yield from _rebuilt(spot, target, value)


def _rebuilt(spot: Spot, setting: Site, value: Site) -> Iterator[Candidate]:
    """A layer reads its sizes only when it makes its weights."""
    owner = setting.at(setting.node.value)
    layer = spot.value(owner.node)
    kind, weight = type(layer), getattr(layer, "weight", None)
    if vars(nn).get(kind.__name__) is not kind or weight is None:
        return
    defaults = defaults_of(kind)
    sizes = [name for name, default in defaults.items() if default is inspect.Parameter.empty]
    if setting.node.attr not in sizes:
        return
    given = [value.code if n == setting.node.attr else f"{owner.code}.{n}" for n in sizes]
    held = {**vars(layer), "bias": getattr(layer, "bias", None) is not None}
    for name in (each for each in defaults if each in held and each not in sizes):
        is_default = held[name] in (defaults[name], *((defaults[name],) * n for n in (1, 2, 3)))
        given += [f"{name}={held[name]!r}"] * (not is_default)
    word, imports = spelled(spot.sources, setting, f"torch.nn.{kind.__name__}")
    move = f".to({owner.code}.weight.device)" * (not weight.is_cpu)
    edit = changes.replace(spot.site, f"{owner.code} = {word}({', '.join(given)}){move}")
    mistake = f"setting {setting.quoted} does not resize the weights of {owner.quoted}"
    found = Candidate(spot.site, [edit, *imports], 0.3, f"build {owner.quoted} anew", mistake)
    yield replace(found, is_backed=True, rebinds=True)
