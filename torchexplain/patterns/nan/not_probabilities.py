"""Raw scores, log-probabilities or unscaled targets are given where probabilities are needed."""

from __future__ import annotations

import ast
from collections.abc import Iterator

import torch

from ...inspection.building import building, wanted_to_build
from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.operands import called_by, functional_call, given, handovers, operand_notes
from ...inspection.scene import Scene
from ...inspection.trail import Stage, stage_name, trail_of
from ...source import changes, syntax
from ...source.imports import spelled
from ...source.sites import Site
from ...tensors import spread


def explain(scene: Scene) -> Finding | None:
    name, arguments = functional_call(scene) or ("", [])
    if name == "binary_cross_entropy":
        return _swapped(scene, *arguments[:2]) or _scores(scene, arguments[0])
    raised = scene.failure.raised
    called = syntax.called(raised.node) if raised else ""
    if raised is None or called not in (
        "multinomial",
        "Categorical",
        "Bernoulli",
        "OneHotCategorical",
        "bernoulli",
    ):
        return None
    part = syntax.subject(raised) if called.islower() else syntax.argument(raised, 0, "probs")
    if part is None or syntax.keyword(raised.node, "logits"):
        return None
    value = scene.value(part)
    tensor = value if isinstance(value, torch.Tensor) else next(iter(given(scene)), None)
    values = spread(tensor) if tensor is not None else None
    summary = (
        f"{part.quoted} holds scores or log-probabilities{f' ({values})' if values else ''}, "
        f"and `{called}` takes it for probabilities, which cannot be negative"
    )
    is_learned = tensor is not None and tensor.requires_grad and tensor.is_leaf
    if values and values.low == values.high == 0 and not is_learned:
        return Finding(
            f"{part.quoted} is 0 throughout, so `{called}` has nothing to draw",
            raised,
            "no weight left",
            operand_notes(scene),
        )
    if called[0].isupper():
        keyword = syntax.keyword(raised.node, "probs")
        edit = changes.replace(raised.at(keyword) if keyword else part, f"logits={part.code}")
    else:
        edit = changes.suffixed(part, ".sigmoid()" if called == "bernoulli" else ".softmax(-1)")
    return Finding(
        summary,
        raised,
        "not probabilities",
        operand_notes(scene),
        [Proposal("treat them as logits", [edit])],
        observed=False,
    )


def _swapped(scene: Scene, scores: torch.Tensor, target: torch.Tensor) -> Finding | None:
    raised = scene.failure.raised
    parts = [*map(raised.at, getattr(raised.node, "args", ()))] if raised else []
    if raised is None or len(parts) != 2 or scores.requires_grad or not target.requires_grad:
        return None
    first, second = (part.quoted for part in parts)
    summary = f"{second} comes from the model, yet it is given as the target, after {first}"
    proposal = Proposal(f"swap {first} and {second}", changes.swap(*parts))
    return Finding(summary, raised, "in the wrong order", operand_notes(scene), [proposal])


def _scores(scene: Scene, scores: torch.Tensor) -> Finding | None:
    raised, trail = scene.failure.raised, trail_of(scene, scores)
    if raised is None or not isinstance(raised.node, ast.Call):
        return None
    last = next(
        (
            stage
            for stage in trail
            if stage.is_learned or stage.ops & {"tanh", "relu", "sigmoid", "_log_softmax"}
        ),
        None,
    )
    source = (
        f" from {stage_name(scene, last)}, with no sigmoid"
        if last and "sigmoid" not in last.ops
        else ""
    )
    summary = (
        f"{called_by(scene, scores, 'the prediction')} is {spread(scores)}{source}; "
        "this loss takes probabilities, between 0 and 1"
    )
    if last and "sigmoid" in last.ops:
        site = next(
            (
                stage.site
                for stage in trail[: trail.index(last)]
                if stage.ops & {"add", "mul", "sum", "sub", "div"}
            ),
            None,
        )
        return Finding(summary, site, "leaves 0 to 1", operand_notes(scene))
    with_logits, squashed = [*_with_logits(scene, raised)], [*_squashed(scene, last, scores)]
    squashes_later = bool(scene.sources.calls("sigmoid"))
    bounds = (c.at(c.node.comparators[-1]) for c in scene.sources.find(ast.Compare))
    as_probability = any(getattr(each.node, "value", None) == 0.5 for each in bounds)
    as_probability |= bool(last and not last.is_learned)
    proposals = (
        [*squashed, *with_logits]
        if as_probability and not squashes_later
        else [*with_logits, *squashed]
    )
    site = next((p.cause for p in proposals), raised)
    evidence = mark(last.site if last and last.site != site else None, "gives raw scores")
    wants = wanted_to_build(scene, last.layer) if last and last.layer else frozenset()
    return Finding(
        summary,
        site,
        "no sigmoid before the loss",
        [*evidence, *operand_notes(scene)],
        proposals,
        wants=wants,
    )


def _with_logits(scene: Scene, raised: Site) -> Iterator[Proposal]:
    made = Definitions(scene).aliases(raised.at(raised.node.func))[-1]
    for part in made.find(ast.Attribute):
        if name := {
            "BCELoss": "BCEWithLogitsLoss",
            "binary_cross_entropy": "binary_cross_entropy_with_logits",
        }.get(part.node.attr):
            edit = changes.replace(part, f"{part.at(part.node.value).code}.{name}")
            caveat = (
                "The model still gives raw scores: apply `sigmoid` to read them as probabilities."
            )
            yield Proposal(f"use `{name}`", [edit], caveat=caveat, cause=part, intent="scores")


def _squashed(scene: Scene, last: Stage | None, scores: torch.Tensor) -> Iterator[Proposal]:
    title, built = (
        "end the model with a sigmoid",
        building(scene, last.layer)[-1:] if last and last.layer else (),
    )
    if last and built and (not last.is_learned or syntax.called(built[0].parent) == "Sequential"):
        word, imports = spelled(scene.sources, built[0], "torch.nn.Sigmoid")
        kept = f"{built[0].code}, " * last.is_learned
        yield Proposal(
            title,
            [changes.replace(built[0], f"{kept}{word}()"), *imports],
            cause=built[0],
            intent="probabilities",
        )
    elif last and last.site and last.site.is_in("forward") and isinstance(last.site.node, ast.Call):
        inner = (
            last.site.at(last.site.node.args[0])
            if not last.is_learned and last.site.node.args
            else last.site
        )
        yield Proposal(
            title,
            [changes.replace(last.site, f"{changes.atom(inner)}.sigmoid()")],
            cause=last.site,
            intent="probabilities",
        )
    else:
        for part in handovers(scene, scores)[:1]:
            yield Proposal(
                "apply a sigmoid first",
                [changes.suffixed(part, ".sigmoid()")],
                cause=part,
                intent="probabilities",
            )
