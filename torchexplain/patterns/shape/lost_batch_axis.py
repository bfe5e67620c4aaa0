"""A model that takes batches is given one sample."""

from __future__ import annotations

import ast
from math import prod
from typing import cast

import torch
from torch.utils.data import DataLoader, Dataset

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal
from ...inspection.operands import handovers, layers_entered
from ...inspection.scene import Scene
from ...inspection.trail import trail_of
from ...source import changes, syntax
from ...source.sites import Site
from .._resizing import CONVOLUTIONS
from ._layers import demand_of, unmet_demand
from ._misfit import finding, shown, trails


def explain(scene: Scene) -> Finding | None:
    sample = _sample(scene)
    if sample is None:
        return _from_a_finished_call(scene)
    parts = handovers(scene, sample)
    if not parts:
        return None
    calls = [part for part in parts if not part.is_in("forward")] or parts
    part = calls[0]
    summary = f"{part.quoted} is one sample of shape {shown(sample.shape)}, with no batch axis"
    if found := _iterated_dataset(scene, part):
        dataset, loaders = found
        summary += f": {dataset.quoted} is a data set, where a DataLoader would give batches"
        proposals = [
            Proposal(f"iterate over `{name}`", [changes.replace(dataset, name)]) for name in loaders
        ]
        return finding(scene, sample, summary, dataset, "yields single samples", proposals)
    proposals = [
        Proposal("add a batch axis", [changes.suffixed(p, ".unsqueeze(0)")], cause=p)
        for p in calls[:2]
    ]
    return finding(scene, sample, summary, part, "no batch axis", proposals)


def _sample(scene: Scene) -> torch.Tensor | None:
    """The model's input, if its first layer that knows of batches would take it as one sample."""
    entered = layers_entered(scene)
    if not entered or (sample := entered[0].input) is None:
        return None
    shape, unmet = tuple(sample.shape), unmet_demand(scene)
    first = next(filter(None, map(demand_of, entered[0].layer.modules())), None)
    if first is None:
        return None
    if isinstance(first.layer, CONVOLUTIONS):
        missing = not first.takes_rank(shape) and first.is_met_by((1, *shape))
    elif isinstance(first.layer, torch.nn.RNNBase):
        missing = (
            len(shape) == 2 and shape[-1] == first.size and not _is_table_of_rows(scene, sample)
        )
    else:
        flat = len(shape) == 1 or (
            unmet is not None and unmet[1].dim() == 2 and len(shape) > 1 and unmet[1] is not sample
        )
        missing = (
            flat
            and prod(shape) == first.size
            and shape[-1] < first.size + (len(shape) == 1)
            and first.size > 1
        )
    return sample if missing else None


def _is_table_of_rows(scene: Scene, sample: torch.Tensor) -> bool:
    """Rows of a batch, each with no axis of time."""
    trail = trail_of(scene, sample)
    return not any("select" in s.ops and not s.is_collated for s in trail[:3]) and (
        any(s.is_collated for s in trail[:3])
        or torch.is_grad_enabled()
        and layers_entered(scene)[0].layer.training
    )


def _from_a_finished_call(scene: Scene) -> Finding | None:
    """The model took the sample, and its output lacks the axis that a later line names."""
    if "imension out of range" not in scene.message and "too many indices" not in scene.message:
        return None
    for tensor, trail in trails(scene)[:1]:
        learned = [stage for stage in trail if stage.is_learned]
        entry = learned[-1] if learned else None
        if entry is None or entry.layer is None or entry.given is None or tensor.dim() != 1:
            continue
        is_plain = isinstance(entry.layer, (torch.nn.Linear, *CONVOLUTIONS))
        if is_plain and len(entry.given.shape) >= len(cast(torch.Tensor, entry.layer.weight).shape):
            continue  # it got a batch, so a later step took that axis away
        calls = [
            s
            for s in entry.result.stack
            if isinstance(s.node, ast.Call) and not s.is_in("forward") and s.node.args
        ]
        for call in calls[-1:]:
            part = call.at(call.node.args[0])
            summary = (
                f"{part.quoted} is one sample of shape {shown(entry.given.shape)}, "
                "with no batch axis, so the output has none"
            )
            proposals = [
                Proposal("add a batch axis", [changes.suffixed(part, ".unsqueeze(0)")], alone=True)
            ]
            raised = scene.failure.raised
            axes = (
                [n for n in ast.walk(raised.node) if isinstance(n, ast.Constant) and n.value == 1]
                if raised
                else []
            )
            if raised and axes and isinstance(raised.node, ast.Call):
                proposals.append(
                    Proposal(
                        "name the last axis",
                        [changes.replace(raised.at(axes[0]), "-1")],
                        cause=raised,
                    )
                )
            return finding(scene, tensor, summary, part, "no batch axis", proposals, entry)
    return None


def _iterated_dataset(scene: Scene, part: Site) -> tuple[Site, list[str]] | None:
    definitions = Definitions(scene)
    for each in (
        name for feeder in definitions.ancestry(part)[:3] for name in feeder.find(ast.Name)
    ):
        binding = definitions.binding(each)
        if binding and isinstance(loop := binding.statement.node, ast.For):
            iterated = binding.at(loop.iter)
            while syntax.called(iterated.node) in ("enumerate", "tqdm"):
                iterated = iterated.at(iterated.node.args[0])
            if isinstance(definitions.value(iterated), Dataset):
                named = [
                    link for link in definitions.aliases(iterated) if syntax.is_path(link.node)
                ]
                loaders = _loaders_of(scene, named[-1])
                return (named[-1], loaders) if loaders else None
    return None


def _loaders_of(scene: Scene, site: Site) -> list[str]:
    """A replay hides the names that its cells do not read, so the source is asked."""
    calls = scene.sources.calls(DataLoader.__name__)
    over_it = (c for c in calls if site.code in (part.code for part in syntax.operands(c)))
    return [c.at(c.parent.targets[0]).code for c in over_it if isinstance(c.parent, ast.Assign)]
