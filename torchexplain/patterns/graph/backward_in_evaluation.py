"""An evaluation under `no_grad` still has the training step's backward."""

from __future__ import annotations

import ast

import torch

from ...inspection.finding import Finding, Proposal, mark
from ...inspection.scene import Scene
from ...source import changes, syntax
from ...source.sites import Site
from ._cuts import first_of
from ._training import following, modes_around, stepped_next

HOOKS = ("register_hook", "register_backward_hook", "register_full_backward_hook")
STEPS = ("zero_grad", "backward", "step", "clip_grad_norm_", "update", "unscale_")


def explain(scene: Scene) -> Finding | None:
    """Switching gradients on would end the error, and train on the held-out data."""
    call, stack = scene.failure.raised, scene.failure.stack
    header = next((mode for site in reversed(stack) for mode in modes_around(site)), None)
    if call is None or header is None or not first_of(scene, "grad off"):
        return None
    selves = (frame.live.f_locals.get("self") for frame in scene.failure.frames)
    if any(issubclass(type(each), torch.optim.Optimizer) for each in selves):
        return None  # a closure is there for its gradients
    attributes = (each for later in following(call) for each in later.find(ast.Attribute))
    reads_gradients = any(each.node.attr == "grad" for each in attributes)
    weights = stepped_next(scene)
    if not isinstance(call.parent, ast.Expr) or reads_gradients or scene.sources.calls(*HOOKS):
        return None
    if not all(isinstance(weight, torch.nn.Parameter) for weight in weights):
        return None
    if syntax.called(header.node) == "set_grad_enabled" and type(call.statement.parent) is ast.If:
        return None  # the step has its own condition, which disagrees with the header's
    owner = header.statement
    if syntax.called(header.node) != "set_grad_enabled" and not _is_evaluation(scene, call):
        return None
    steps = [s for s in call.block if s == call.statement or _is_step(scene, s)]
    always_off = owner.contains(call) and syntax.called(header.node) != "set_grad_enabled"
    if always_off:
        edits, title = [*map(changes.delete, steps)], "do not train during evaluation"
    else:
        test = "if torch.is_grad_enabled():"
        edits, title = [changes.wrap(s, test) for s in steps], "train only where gradients are on"
        if steps == call.block[call.block.index(steps[0]) :][: len(steps)]:
            edits = [changes.wrap(steps[0], test, steps[-1])]
    caveat = "The weights no longer change on this data."
    return Finding(
        f"{call.quoted} runs in an evaluation, under {header.quoted}, where the loss has no graph",
        call,
        "a training step during evaluation",
        mark(header, "gradients are off"),
        [Proposal(title, edits, caveat=caveat)],
    )


def _is_evaluation(scene: Scene, call: Site) -> bool:
    """Whether the model is trained elsewhere, or has been switched to evaluation."""
    others = (each for each in scene.sources.calls("backward") if each != call)
    models = [held.value for held in scene.heap.instances(torch.nn.Module)]
    switched = [model for model in models if not model.training]
    return any(not modes_around(each) for each in others) or 2 * len(switched) > len(models)


def _is_step(scene: Scene, statement: Site) -> bool:
    call = getattr(statement.node, "value", None)
    name = syntax.called(call) if isinstance(statement.node, ast.Expr) else ""
    owner = syntax.receiver(statement.at(call)) if call and name == "update" else None
    return name in STEPS and (not owner or isinstance(scene.value(owner), torch.amp.GradScaler))
