"""A loss has weights for another number of classes than the model gives."""

from __future__ import annotations

from dataclasses import replace

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal
from ...inspection.operands import functional_call
from ...inspection.scene import Scene
from ...inspection.trail import trail_of, wanted_for
from ...source import changes, syntax
from ...tensors import tensors_in
from ._misfit import finding


def explain(scene: Scene) -> Finding | None:
    _, arguments = functional_call(scene) or ("", [])
    if (
        "weight tensor should be defined" not in scene.message
        or len(tensors := tensors_in(arguments)) < 3
    ):
        return None
    classes, weights = tensors[0].shape[1], tensors[2]
    trail = trail_of(scene, weights)
    counted = [stage for stage in trail if "bincount" in stage.ops] or trail[-1:]
    site = counted[0].site if counted else None
    counts = [
        c for c in Definitions(scene).calls_behind(site) if syntax.called(c.node) == "bincount"
    ]
    caveat = "A class with no samples gets a count of 0."
    proposals = [
        Proposal(
            "count every class",
            [changes.with_keyword(c, "minlength", str(classes))],
            caveat=caveat,
            guess=True,
        )
        for c in counts[:1]
        if len(weights) < classes
    ]
    summary = f"the loss has weights for {weights.numel()} classes, and the model gives {classes}"
    at = counts[0] if counts else site
    found = finding(scene, weights, summary, at, "too few or too many", proposals)
    # It may as well be the model that has the wrong number.
    return replace(found, observed=found.observed and bool(proposals)).wanting(
        wanted_for(scene, trail[-1:])
    )
