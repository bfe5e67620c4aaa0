"""The events of a run that checks hear, besides its ops."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import FrameType
from typing import Any

import torch

from ..replay.watching import Operation
from ..source.lookup import Sources
from ..source.sites import Site, Stack
from ..tensors import tensors_in
from .flaws import Flaw
from .lineage import Lineage, Origin


@dataclass
class Call:
    """A torch function that Python code has called, and what it gave."""

    name: str
    func: Any
    args: Sequence[Any]
    kwargs: dict[str, Any]
    where: Callable[[], Stack]
    result: Any = None

    @cached_property
    def stack(self) -> Stack:
        return self.where()

    @cached_property
    def tensors(self) -> list[torch.Tensor]:
        return tensors_in([*self.args, *self.kwargs.values()])

    def given(self, place: int, name: str, default: Any = None) -> Any:
        return self.args[place] if place < len(self.args) else self.kwargs.get(name, default)


@dataclass
class Forward:
    """A call of a module from outside any other."""

    module: torch.nn.Module
    model: torch.nn.Module  # the module itself, or the one whose method calls it
    stack: Stack  # as far as the call of the model
    inputs: list[torch.Tensor]
    mark: int  # on all that it returns


class Check:
    """One family of checks. Its methods run unseen by the replay, and change no tensor."""

    def __init__(self, lineage: Lineage, sources: Sources) -> None:
        self.lineage, self.sources = lineage, sources
        self._found: dict[tuple[str, Site | None], Flaw] = {}

    def add(self, flaw: Flaw) -> None:
        known = self._found.get((flaw.kind, flaw.site))
        if known is None or flaw.sure > known.sure:
            self._found[flaw.kind, flaw.site] = flaw

    def on_op(self, op: Operation, origins: list[Origin], marks: int) -> None:
        """After an op that is no view, with the origins of its inputs and all their marks."""

    def on_call(self, call: Call) -> None: ...

    def before_forward(self, forward: Forward) -> None: ...

    def before_layer(
        self, layer: torch.nn.Module, forward: Forward, given: Mapping[str, Any]
    ) -> None:
        """Before each call of a module that is given keywords, with those."""

    def on_layer(self, layer: torch.nn.Module, forward: Forward, result: Any) -> None:
        """After each call of a module, the outermost included."""

    def after_forward(self, forward: Forward, outputs: list[torch.Tensor]) -> None: ...

    def before_backward(self, roots: list[torch.Tensor], call: Call) -> None: ...

    def after_backward(self, call: Call) -> None: ...

    def conclude(self) -> None:
        """Add the flaws that only the whole run shows."""

    @property
    def flaws(self) -> list[Flaw]:
        return [*self._found.values()]


def user_frames(sources: Sources) -> Iterator[tuple[FrameType, Site]]:
    """The running frames of the user's code, from the inside out."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if sources.is_users(frame.f_code) and (site := sources.site(frame.f_code, frame.f_lasti)):
            yield frame, site
        frame = frame.f_back


def names_for(value: object, sources: Sources) -> dict[Site, str]:
    """How each running frame of the user's can spell an object."""
    found = {}
    for frame, site in user_frames(sources):
        names = {**frame.f_globals, **frame.f_locals}
        spellings = [name for name in (*frame.f_locals, *names) if names[name] is value]
        for holder, held in frame.f_locals.items():
            if frame.f_code.co_varnames[:1] == (holder,) and frame.f_code.co_argcount:
                fields = getattr(held, "__dict__", {})
                fields = {**fields, **(dict(held.named_children()) if is_module(held) else {})}
                spellings += [f"{holder}.{name}" for name in fields if fields[name] is value]
        if name := next((each for each in spellings if not each.startswith("_")), ""):
            found[site] = name
    return found


def is_module(value: object) -> bool:
    return issubclass(type(value), torch.nn.Module)
