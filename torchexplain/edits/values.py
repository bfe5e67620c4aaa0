"""What sort of thing a traced value is, and which parts it has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch.nn.parameter import is_lazy
from torch.utils.data import DataLoader, Dataset

from ..inspection.evaluate import UNKNOWN
from ..inspection.heap import attributes
from ..source.lookup import is_users_class
from ..tensors import torch_private

MEMBERS = 40  # of one object or dict, that are offered as names


def members_of(value: Any) -> Iterator[tuple[str, Any]]:
    """The items of a dict and the fields of a record or of a user's object, as suffixes."""
    kind = type(value)
    if issubclass(kind, Mapping):
        keys = (key for key in islice(value, MEMBERS) if type(key) is str and key.isidentifier())
        is_record = kind.__module__ not in ("builtins", "collections")
        for key in keys:
            yield f".{key}" if is_record and key in attributes(value) else f'["{key}"]', value[key]
    elif issubclass(kind, tuple):
        yield from (
            (f".{name}", getattr(value, name)) for name in getattr(kind, "__match_args__", ())
        )
    elif is_users_class(value if kind is type else kind) or "Namespace" in kind.__name__:
        found = {**vars(kind), **attributes(value)} if kind is not type else {**vars(value)}
        if issubclass(kind, torch.nn.Module):
            found.pop("training", None)  # which it lacks until `super().__init__()` has run
            for table in torch_private.members(value).values():
                found |= table
        public = ((n, v) for n, v in found.items() if n.isidentifier() and n[0] != "_")
        named = ((n, v) for n, v in public if not hasattr(v, "__get__"))
        yield from ((f".{name}", member) for name, member in islice(named, MEMBERS))


def package_of(function: Any) -> str:
    """A native method names no module, so its owner's class does."""
    owner = getattr(function, "__self__", function)
    return (getattr(function, "__module__", None) or type(owner).__module__).partition(".")[0]


def has_shape(value: Any) -> bool:
    return hasattr(type(value), "shape")


def is_dense(value: Any) -> bool:
    """An array, or a tensor that takes all the usual ops."""
    if role_of(value) is torch.Tensor:
        return value.layout is torch.strided and not (value.is_nested or is_lazy(value))
    return role_of(value) is np.ndarray


def has_fractions(value: Any) -> bool:
    is_real = is_dense(value) and "float" in str(value.dtype)
    return is_real and bool((value != value.round()).any())


def role_of(value: Any) -> object:
    """Values of one role can stand in each other's place."""
    for role in (torch.Tensor, torch.nn.Module, np.ndarray, bool, list | tuple, Mapping):
        if issubclass(type(value), role):
            return role
    if issubclass(type(value), DataLoader | Dataset):
        return Dataset
    if issubclass(type(value), int | np.integer):
        return int
    return UNKNOWN if value is UNKNOWN else type(value)
