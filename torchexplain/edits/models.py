"""Edits of how a whole model is used: which one is built, its head, its mode and its batch axis."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from torch import nn

from ..source import changes, syntax
from ..source.imports import spelled
from ..source.lookup import is_users_class
from ..source.sites import Site
from .spot import Candidate, Spot

AKIN = 0.7  # of the letters in the names of two models


def candidates(spot: Spot) -> Iterator[Candidate]:
    if isinstance(spot.site.node, ast.Assign):
        yield from _other_part(spot, spot.site.at(spot.site.node.targets[0]))
        built = spot.site.at(spot.site.node.value)
        model = spot.assigned if isinstance(built.node, ast.Call) else None
        if isinstance(model, nn.Module) and not is_users_class(type(model)):
            yield from _head_kept(spot, built, model) if spot.conflict.is_about_layout else ()
            yield from _other_model(spot, built) if spot.conflict.says("state_dict") else ()
    for call in spot.find(ast.Call) if spot.suspect.has_failed else ():
        if spot.conflict.says(r"(?i)\btrain(ing)?\b"):
            yield from _left_training(spot, call.at(call.node.func))
        yield from _two_batch_axes(spot, call)


def _other_part(spot: Spot, target: Site) -> Iterator[Candidate]:
    """The new layer was meant for one inside the part that it replaces, or for another name."""
    new, old = spot.value(spot.site.node.value), spot.suspect.visits[0].replaced
    if not (isinstance(new, nn.Module) and isinstance(target.node, ast.Attribute | ast.Subscript)):
        return
    owner = target.at(target.node.value)
    model, is_named = spot.value(owner.node), isinstance(target.node, ast.Attribute)
    if old is not None:
        whole, start = old, target.code
        mistake = f"{target.quoted} held more than one layer, and all of it is replaced"
    elif isinstance(model, nn.Module) and not is_users_class(type(model)) and is_named:
        whole, start = model, owner.code
        mistake = f"{owner.quoted} had no {target.quoted}, so the new layer is never run"
    else:
        return
    added = {*new.modules()}
    kinds = {type(each) for each in added if isinstance(each, nn.Linear | nn.Conv2d)}
    paths = [
        n for n, part in whole.named_modules() if n and type(part) in kinds and part not in added
    ]
    # A head is the last of its kind, and a stem the first.
    for path in dict.fromkeys([*paths[-1:], *paths[: nn.Linear not in kinds]]):
        code = start + changes.reaching(path)
        yield replace(spot.replacing(target, code, 1.2, mistake), is_backed=True, rebinds=True)


def _head_kept(spot: Spot, built: Site, model: nn.Module) -> Iterator[Candidate]:
    """A backbone still ends in its classifier, and what follows is built for that layer's input."""
    layers = [(path, part) for path, part in model.named_modules() if type(part) is nn.Linear]
    for path, head in layers[-1:]:
        surplus = head.out_features - head.in_features
        if spot.conflict.says(rf"and {head.in_features}x{head.out_features}\)"):
            return  # it raised itself
        if path and any(has - needs == surplus for has, needs in spot.conflict.sizes):
            target = spot.site.at(spot.site.node.targets[0])
            name, imports = spelled(spot.sources, built, "torch.nn.Identity")
            line = f"{target.code}{changes.reaching(path)} = {name}()"
            edits = [changes.insert_after(spot.site, line), *imports]
            mistake = f"{target.quoted} still has its head, and gives {head.out_features} scores"
            yield Candidate(built, edits, 1.1, "take its head off", mistake, rebinds=True)


def _other_model(spot: Spot, built: Site) -> Iterator[Candidate]:
    """The weights may be those of another model that the same library builds on another line."""
    while (inner := syntax.receiver(built)) and isinstance(inner.node, ast.Call):
        built = inner  # as before `.to(device)`
    function, name = built.at(built.node.func), syntax.argument(built, 0)
    for other in spot.sources.find(ast.Call):
        pair = function, other.at(other.node.func)
        if pair[0].code == pair[1].code and name and (theirs := syntax.argument(other, 0)):
            pair = name, theirs
        ours, new = (each.code for each in pair)
        if ours != new and SequenceMatcher(None, ours, new).ratio() > AKIN:
            mistake = f"this builds {pair[0].quoted}, and {other.place} builds `{new}`"
            yield replace(spot.replacing(pair[0], new, 1.2, mistake), rebinds=True)


def _two_batch_axes(spot: Spot, call: Site) -> Iterator[Candidate]:
    """Each sample holds several images, as crops or frames, and the model takes one at a time."""
    images = call.at(call.node.args[0]) if len(call.node.args) == 1 else None
    if images and spot.conflict.says("input to conv2d") and syntax.is_path(images.node):
        if getattr(spot.value(images.node), "ndim", 0) == 5:
            model, x = call.at(call.node.func).code, images.code
            each = f"{model}({x}.flatten(0, 1)).unflatten(0, {x}.shape[:2])"
            mistake = f"{images.quoted} has several images in each sample"
            are_crops = any(spot.sources.calls(name) for name in ("FiveCrop", "TenCrop"))
            for code, cost in ((each, 1.5), (f"{each}.mean(1)", 1.3 if are_crops else 1.55)):
                found = spot.replacing(call, code, cost, mistake)
                title = "run it on every image" + ", and average" * (code != each)
                yield replace(found, title=title, is_backed=True)


def _left_training(spot: Spot, model: Site) -> Iterator[Candidate]:
    """A model that no line here trains is still in training mode."""
    module, scope = spot.value(model.node), model.at(model.scope)
    is_in_a_model = spot.site.is_in("forward") or syntax.uses(scope, "backward")
    if isinstance(module, nn.Module) and module.training and not is_in_a_model:
        around = (model.at(node) for node in model.source.ancestors(model.node))
        outermost = next(each for each in around if each.parent is model.scope)
        line = f"{model.code}.eval()"
        edit, mistake = (
            changes.insert_before(outermost, line),
            f"{model.quoted} is in training mode",
        )
        if syntax.root_name(model.node) not in syntax.stores(outermost.node):
            yield Candidate(model, [edit], 1.2, f"add `{line}`", mistake, rebinds=True)
