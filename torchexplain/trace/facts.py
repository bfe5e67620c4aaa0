"""The facts of a value that can make a call fail: its kind, sizes, types, devices and settings."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any, Literal

import numpy as np
import torch
from torch.utils.data import DataLoader

from ..inspection.heap import attributes
from ..source.names import closed_over
from ..tensors import describe, is_tensor, torch_private

Aspect = Literal["kind", "rank", "shape", "dtype", "device", "grad", "strides", "values", "variety"]
ITEMS, DEPTH, SAMPLE = 8, 4, 256
SETTINGS = (bool, str, type(None), torch.dtype, torch.device, slice)
NAMED = (type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)


@dataclass(frozen=True)
class Facts:
    """Plain data, so it outlives the replay."""

    entries: tuple[tuple[Aspect, object], ...]
    spoken: str
    is_layer: bool

    def about(self, aspects: Collection[Aspect]) -> tuple[object, ...]:
        return tuple(fact for aspect, fact in self.entries if aspect in aspects)

    @property
    def sizes(self) -> list[int]:
        shapes: Any = self.about(["shape"])
        return [size for shape in shapes for size in shape]

    @property
    def varieties(self) -> list[int]:
        """How many different numbers a sample of each of its tensors and arrays holds."""
        counts: Any = self.about(["variety"])
        return [*counts]

    @property
    def is_empty(self) -> bool:
        return bool(self.about(["dtype"])) and not any(self.elements)

    @property
    def has_integers(self) -> bool:
        return any(str(dtype).endswith(("int64", "int32")) for dtype in self.about(["dtype"]))

    @property
    def empties(self) -> int:
        """How many of its tensors and arrays have no elements."""
        pairs: Any = pairwise(self.entries)
        return sum(after == "dtype" and 0 in shape for (_, shape), (after, _) in pairs)

    @property
    def elements(self) -> list[int]:
        shapes: Any = self.about(["shape"])
        return [*map(math.prod, shapes)]


def facts_of(value: Any) -> Facts:
    with torch_private.unwatched():
        return Facts(
            tuple(_entries(value, DEPTH)), spoken(value), isinstance(value, torch.nn.Module)
        )


def _entries(value: Any, depth: int) -> Iterator[tuple[Aspect, object]]:
    kind = type(value)
    yield "kind", value if issubclass(kind, SETTINGS[:-1]) else kind.__name__
    if is_tensor(value) and not torch.nn.parameter.is_lazy(value):
        yield from _of_tensor(value)
    elif issubclass(kind, np.ndarray):
        yield from (("rank", value.ndim), ("shape", value.shape), ("dtype", value.dtype.name))
        sample = value.ravel()[:SAMPLE]
        yield "values", hash(sample.tobytes())
        if value.dtype.kind in "biuf":
            yield "variety", len({*sample.tolist()})
    elif issubclass(kind, int | np.integer):
        yield "shape", (int(value),)
    elif issubclass(kind, float | np.floating):
        yield "values", float(value)
    elif issubclass(kind, (*NAMED, GeneratorType, slice, range)):
        yield "kind", getattr(value, "__name__", None) or str(value)
        # Another function may have made it with options, as `vmap` does.
        for held in closed_over(value) if kind is FunctionType and depth else ():
            if type(held) in (int, tuple, *SETTINGS):
                yield from _entries(held, 1)
    elif issubclass(kind, torch.nn.Module):
        yield from _of_module(value)
    elif issubclass(kind, list | tuple | Mapping) and depth:
        yield from (("rank", len(value)), ("shape", (len(value),)))
        items = iter(value.values() if issubclass(kind, Mapping) else value)
        first = [*islice(items, ITEMS)]
        last = value[max(ITEMS, len(value) - ITEMS // 2) :] if kind is list else ()  # as just added
        if kind is dict:  # any one of an optimizer's many settings may be the fault
            last = [each for each in islice(items, 3 * ITEMS) if type(each) in SETTINGS]
        for item in (*first, *last):
            yield from _entries(item, depth - 1)
    elif kind.__module__.startswith("pandas") and hasattr(value, "to_numpy"):
        yield from _entries(value.to_numpy(), 0)
    elif issubclass(kind, DataLoader):  # which stands for its data, however deep that lies
        yield from (("shape", (value.batch_size or 0,)), ("kind", value.drop_last))
        for part in (value.dataset, value.collate_fn, type(value.sampler)):
            yield from _entries(part, depth)
    elif depth > 1:
        for item in islice(attributes(value).values(), 4 * ITEMS):
            yield from _entries(item, depth - 2)


def _of_tensor(tensor: torch.Tensor) -> Iterator[tuple[Aspect, object]]:
    yield "rank", tensor.dim()
    yield "shape", () if tensor.is_nested else tuple(tensor.shape)
    yield "dtype", tensor.dtype
    yield "device", tensor.device
    yield "grad", tensor.requires_grad
    if tensor.layout is torch.strided and not (tensor.is_meta or tensor.is_nested):
        yield "strides", tensor.is_contiguous()
        sample = tensor.detach().flatten()[:: tensor.numel() // SAMPLE + 1]
        numbers = tuple(sample.tolist())
        yield from (("values", hash(numbers)), ("variety", len({*numbers})))
    elif tensor.is_sparse:
        yield "strides", tensor.is_coalesced()


def _of_module(module: torch.nn.Module) -> Iterator[tuple[Aspect, object]]:
    for part in torch_private.parts_of(module):
        yield "kind", type(part).__name__
        for name, setting in vars(part).items():
            if name[0] != "_" and type(setting) in (int, float, tuple, *SETTINGS):
                yield from _entries(setting, 1)
        tables = torch_private.member_tables(part)
        for tensor in (*tables["parameter"].values(), *tables["buffer"].values()):
            if tensor is not None and not torch.nn.parameter.is_lazy(tensor):
                yield from islice(_of_tensor(tensor), 5)


def spoken(value: Any, depth: int = 1) -> str:
    """A value in a few words, without its contents."""
    kind = type(value)
    if is_tensor(value):
        return describe(value) + ("" if value.is_cpu else f" on {value.device}")
    if issubclass(kind, np.ndarray):
        return f"an array {value.dtype.name}{list(value.shape)}"
    if kind.__module__.startswith("PIL.") and hasattr(value, "mode"):
        return f"a picture of mode {value.mode}"
    if kind in (int, float, torch.Size, *SETTINGS) and kind is not str:
        return str(value)
    if issubclass(kind, torch.nn.Module) and kind.__module__.startswith("torch."):
        with suppress(Exception):  # a layer that was built with a tensor for a setting
            return f"{kind.__name__}({', '.join(value.extra_repr().split(', ')[:2])})"
    if issubclass(kind, list | tuple) and depth and 0 < len(value) <= 3:
        name = "tuple" if hasattr(kind, "n_fields") else kind.__name__  # as `max` returns
        return f"a {name} of ({', '.join(spoken(item, 0) for item in value)})"
    if issubclass(kind, NAMED):
        return f"the {'class' if issubclass(kind, type) else 'function'} `{value.__name__}`"
    return f"{'an' if kind.__name__[0] in 'aeiouAEIOU' else 'a'} {kind.__name__}"
