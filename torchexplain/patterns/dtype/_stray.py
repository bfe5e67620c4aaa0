"""Which operand has the wrong element type, and which type it needs."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.utils.rnn import PackedSequence

from ...inspection.evaluate import values_in, visible
from ...inspection.operands import CLASS_LOSSES, failing_layer, functional_call, given
from ...inspection.scene import Scene
from ...replay.watching import Raised
from ...tensors import graph_of, is_tensor, leaves_of, on_host, tensors_in
from .. import catalog

PLAIN = (type(None), bool, int, float, str, slice, type(...), torch.dtype, torch.Size)


@dataclass(frozen=True)
class Stray:
    tensor: torch.Tensor
    needed: torch.dtype


def survives(tensor: torch.Tensor, dtype: torch.dtype) -> bool:
    """Whether converting keeps the values, rounding between floats aside."""
    if tensor.is_complex():
        return dtype.is_complex
    values = None if dtype.is_floating_point else on_host(tensor)
    if values is None:
        return dtype.is_floating_point
    return not tensor.requires_grad and torch.equal(values.to(dtype).to(values.dtype), values)


def find_stray(scene: Scene) -> Stray | None:
    ranked = sorted(_candidates(scene), key=lambda stray: _rank(scene, stray), reverse=True)
    call = _retriable(scene)
    working = (stray for stray in ranked if call is None or _gets_past(call, stray))
    return next(working, None) or next(iter(ranked), None)


def _candidates(scene: Scene) -> Iterator[Stray]:
    tensors = given(scene)
    if (entered := failing_layer(scene)) and len(tensors) < 2:  # it checked for itself
        tensors = [*tensors_in(entered.arguments), *[*entered.layer.parameters()][:1]]
    arguments = entered.arguments if entered else ()
    layouts = {id(part) for each in arguments if type(each) is PackedSequence for part in each[1:]}
    tensors = [tensor for tensor in tensors if id(tensor) not in layouts]
    if "can be converted to an index" in scene.message:  # the bound of a slice, or of a range
        frame, site = scene.failure.user_frames[-1]
        node = site.node.iter if isinstance(site.node, ast.For) else site.node
        values = tensors_in([value for _, value in values_in(node, visible(frame))])
        tensors = [
            tensor for tensor in values if tensor.numel() == 1 and tensor.is_floating_point()
        ]
    types = [*(t.dtype for t in tensors), torch.get_default_dtype(), torch.long, torch.bool]
    lowered = [tensor.dtype for tensor in tensors if _is_lowered(tensor)]
    types = [dtype for dtype in types if [dtype] != lowered]  # several were lowered on purpose
    for tensor in tensors:
        is_weight = isinstance(tensor, torch.nn.Parameter) or _views_a_weight(tensor)
        if not is_weight or _is_odd_weight(scene, tensor):
            yield from (Stray(tensor, d) for d in dict.fromkeys(types) if d != tensor.dtype)


def _is_lowered(tensor: torch.Tensor) -> bool:
    """Half precision that comes from wider weights, as autocast's does, is no type to spread."""
    weights = leaves_of(graph_of([tensor])) if tensor.element_size() == 2 else []
    return bool(weights) and all(weight.dtype != tensor.dtype for weight in weights)


def _is_odd_weight(scene: Scene, tensor: torch.Tensor) -> bool:
    types = [held.value.dtype for held in scene.heap.instances(torch.nn.Parameter)]
    return tensor.dtype == torch.float64 and 2 * types.count(tensor.dtype) < len(types)


def _views_a_weight(tensor: torch.Tensor) -> bool:
    edges = (
        tensor.grad_fn.next_functions
        if tensor.grad_fn and tensor.grad_fn.name() == "TBackward0"
        else ()
    )
    return any(node and node.name().endswith("AccumulateGrad") for node, _ in edges)


def _rank(scene: Scene, stray: Stray) -> tuple[bool, ...]:
    tensor, needed, tensors = stray.tensor, stray.needed, given(scene)
    name, arguments = functional_call(scene) or ("", [])
    asked = None
    if (
        re.search(r"\bindex|indices|\bids\b", scene.message, re.I)
        and "Index put" not in scene.message
    ):
        is_flags = len(tensors) == 2 and tensor.dim() > 0 and survives(tensor, torch.bool)
        is_mask = is_flags and tensor.shape == tensors[0].shape[: tensor.dim()]
        asked = torch.bool if is_mask and tensor is not tensors[0] else torch.long
    elif re.search(r"\bmask|masked_|condition|~", scene.message):
        asked = torch.bool
    elif name in CLASS_LOSSES and tensor is arguments[1] and tensor.shape != arguments[0].shape:
        asked = torch.long
    weights = {t.dtype for t in tensors if t.requires_grad and not _is_odd_weight(scene, t)}
    return (
        needed == asked and survives(tensor, needed),
        needed == asked and not tensor.requires_grad and tensor is not tensors[0],
        survives(tensor, needed),
        needed in weights and not tensor.requires_grad,
        needed == torch.get_default_dtype(),
        tensor is not tensors[0] if tensors else False,
    )


def _retriable(scene: Scene) -> Raised | None:
    calls = (scene.trace.call, scene.trace.op) if scene.trace else ()
    pure = (call for call in calls if call and call.name not in ("backward", "grad"))
    return next((c for c in pure if _is_plain([*c.args, *c.kwargs.values()])), None)


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))
    return on_host(value) is not None if is_tensor(value) else type(value) in PLAIN


def _gets_past(call: Raised, stray: Stray) -> bool:
    """Tries the call on copies on the host, where a bad index cannot kill a GPU."""

    def copied(value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(copied, value))
        if not is_tensor(value):
            return value
        return value.detach().to(
            "cpu", stray.needed if value is stray.tensor else value.dtype, copy=True
        )

    try:
        with warnings.catch_warnings(action="ignore"):
            call.func(*map(copied, call.args), **{k: copied(v) for k, v in call.kwargs.items()})
    except Exception as error:
        pattern = catalog.match(f"{type(error).__name__}: {error}")
        return pattern is not None and pattern.family != "dtype"
    return True
