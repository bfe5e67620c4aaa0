"""A tensor of several elements is used as one number."""

from __future__ import annotations

import ast
from collections.abc import Iterator

import torch

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal
from ...inspection.operands import called_by
from ...inspection.scene import Scene
from ...source import changes, syntax
from ...source.imports import spelled
from ...source.sites import Site
from ...tensors import tensors_in
from ._misfit import finding, shown, trails


def explain(scene: Scene) -> Finding | None:
    site = scene.failure.raised
    if site is None:
        return None
    name, definitions = syntax.called(site.node), Definitions(scene)
    if name.lower().endswith("tensor") and site.node.args:
        part = site.at(site.node.args[0])
        if isinstance(part.node, ast.List | ast.ListComp) or tensors_in(definitions.value(part)):
            word, imports = spelled(scene.sources, site, "torch.stack")
            edit = changes.replace(site, f"{word}({part.code})")
            summary = (
                f"{part.quoted} is a list of tensors, "
                f"and {site.quoted} tries to make one number of each"
            )
            return Finding(
                summary, site, "takes numbers", proposals=[Proposal("stack them", [edit, *imports])]
            )
    for tensor, trail in trails(scene)[:1]:
        summary = (
            f"{called_by(scene, tensor)} is {shown(tensor.shape)}, "
            f"and {site.quoted} needs one number"
        )
        if test := _test(scene, site):
            summary = f"{test.quoted} is {shown(tensor.shape)}, and a test needs one truth value"
        is_a_count = "eq" in {op for stage in trail[:2] for op in stage.ops}
        reduction = ".mean()" if tensor.is_floating_point() else ".sum()" if is_a_count else ""
        proposals = []
        if name == "item" and reduction and (receiver := syntax.receiver(site)):
            edit = changes.suffixed(receiver, reduction)
            proposals.append(Proposal("reduce it first", [edit], guess=reduction == ".mean()"))
        proposals += _any_or_all(test) if test and tensor.dtype is torch.bool else ()
        return finding(scene, tensor, summary, site, f"has {tensor.numel()} elements", proposals)
    return None


def _test(scene: Scene, site: Site) -> Site | None:
    """That of an `if`, a `while` or an `assert`, if it is a tensor as a whole."""
    test = getattr(site.statement.node, "test", None)
    test = getattr(test, "operand", test)  # under a `not`
    is_whole = site.node in (test, site.statement.node) or isinstance(site.node, ast.UnaryOp)
    is_whole &= "Boolean value" in scene.message and not isinstance(test, ast.BoolOp)
    return site.at(test) if test and is_whole else None


def _any_or_all(test: Site) -> Iterator[Proposal]:
    """Both run, and only the user knows which is meant."""
    for word in ("any", "all"):
        edit = changes.suffixed(test, f".{word}()")
        yield Proposal(f"ask whether {word} of them hold", [edit], intent=word, guess=True)
