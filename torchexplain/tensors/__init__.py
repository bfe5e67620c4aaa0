"""Small helpers on tensors and graphs that every layer with torch shares."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeGuard

import torch
from torch.nn.parameter import is_lazy

from ..report.units import number
from .torch_private import Node, history_of, storage_of

CONTEXT_BYTES = 2**30  # at most what a process needs of a GPU besides its tensors
READ_LIMIT = 20_000_000  # elements that a report reads of one tensor


def is_tensor(value: object) -> TypeGuard[torch.Tensor]:
    return issubclass(type(value), torch.Tensor)  # isinstance would run a proxy's code


def tensors_in(value: Any, depth: int = 3) -> list[torch.Tensor]:
    if is_tensor(value):
        return [value]
    found = []
    if depth and issubclass(type(value), (list, tuple, dict)):
        # This runs for every op of a replay, so it recurses only into containers.
        for item in dict.values(value) if isinstance(value, dict) else value:
            if issubclass(type(item), torch.Tensor):
                found.append(item)
            elif issubclass(type(item), (list, tuple, dict)):
                found += tensors_in(item, depth - 1)
    return found


def describe(tensor: torch.Tensor) -> str:
    is_shapeless = tensor.is_nested or is_lazy(tensor)
    return f"{type_name(tensor.dtype)}{'[...]' if is_shapeless else list(tensor.shape)}"


def type_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def _has_values(tensor: torch.Tensor) -> bool:
    exotic = tensor.is_meta or tensor.is_nested or tensor.is_quantized or tensor.is_complex()
    return not (exotic or is_lazy(tensor)) and storage_of(tensor) is not None


def is_finite(tensor: torch.Tensor) -> bool:
    if not (tensor.is_floating_point() and tensor.element_size() > 1 and _has_values(tensor)):
        return True
    return math.isfinite(tensor.detach().sum()) or bool(tensor.isfinite().all())  # a sum is quicker


def on_host(tensor: torch.Tensor) -> torch.Tensor | None:
    """Its values, if there are not too many and its device still answers."""
    if not _has_values(tensor) or tensor.numel() > READ_LIMIT:
        return None
    return None if tensor.is_cuda and context_is_dead() else tensor.detach().cpu()


@dataclass(frozen=True)
class Spread:
    """A tensor's values in brief. `low` and `high` are of the finite ones."""

    described: str
    count: int
    low: float | None
    high: float | None
    nans: int
    infinities: int

    def __str__(self) -> str:
        span = ""
        if self.low is not None and self.high is not None:
            low, high = number(self.low), number(self.high)
            span = f"all {low}" if self.low == self.high else f"from {low} to {high}"
        flaws = (
            f"{n} {what}" for n, what in ((self.nans, "NaN"), (self.infinities, "infinite")) if n
        )
        return ", ".join(filter(None, [self.described, span, *flaws]))


def spread(tensor: torch.Tensor) -> Spread | None:
    if (values := on_host(tensor)) is None:
        return None
    values = values.double()
    finite = values[values.isfinite()]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (None, None)
    counts = (int(mask.sum()) for mask in (values.isnan(), values.isinf()))
    return Spread(describe(tensor), values.numel(), low, high, *counts)


def bytes_of(storage: torch.UntypedStorage) -> torch.Tensor:
    return torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)


def graph_of(roots: Iterable[Any], seen: set[Node] | None = None) -> Iterator[Node]:
    """The autograd nodes behind tensors, gradient edges or nodes, each once."""
    seen = set() if seen is None else seen
    waiting = [history_of(r) if is_tensor(r) else getattr(r, "node", r) for r in roots]
    while waiting:
        node = waiting.pop()
        if node is not None and node not in seen:
            seen.add(node)
            yield node
            waiting += [following for following, _ in node.next_functions]


def leaves_of(nodes: Iterable[Node]) -> list[torch.Tensor]:
    return [node.variable for node in nodes if node.name().endswith("AccumulateGrad")]


def allowed_bytes(device: torch.device) -> int:
    with torch.cuda.device(device):  # some releases leave the device that they are asked about set
        total = torch.cuda.mem_get_info(device)[1]
        return int(total * torch.cuda.get_per_process_memory_fraction(device))


def context_is_dead() -> bool:
    """Whether an earlier CUDA error has left the device unusable. Never starts CUDA."""
    devices = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else ()
    # To ask a GPU that is not in use would start a context on it, which may fail too.
    for device in filter(torch.cuda.memory_reserved, devices):
        try:
            torch.cuda.synchronize(device)
        except RuntimeError as error:
            if "out of memory" not in str(error):
                return True
    return False
