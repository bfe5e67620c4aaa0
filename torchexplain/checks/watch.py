"""The listener that runs all the checks on one replay."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler
from torch.optim.optimizer import register_optimizer_step_post_hook as after_each_step
from torch.optim.optimizer import register_optimizer_step_pre_hook as before_each_step
from torch.overrides import TorchFunctionMode

from ..replay.swapping import intercepted
from ..replay.watching import RECURRENT, Listener, Operation
from ..source.lookup import Sources
from ..source.sites import Stack
from ..tensors import tensors_in, torch_private
from . import learning
from .axes import Batch
from .calls import Call, Check, Forward, is_module, user_frames
from .flaws import KINDS, Flaw
from .ledger import Ledger
from .lineage import Lineage
from .losses import LOSSES, Losses
from .mixing import ATTENTION, Mixing
from .modes import Modes
from .oversights import Oversights
from .reach import Reach
from .tokens import Tokens

BACKWARD = torch.Tensor.backward, torch.autograd.backward
WHOLE_CALLS = RECURRENT | {ATTENTION, "backward", "grad"}  # their own ops are not followed
OPS_PER_PASS = 20_000


class Checks(Listener):
    """Watches one run. When it has ended, `flaws` says what is wrong and `account` what was seen.

    It stops looking when `passes` backward passes, and the steps after them, are over. It changes
    nothing that the run computes, holds no tensor, and never raises.
    """

    def __init__(self, sources: Sources, passes: float = 2) -> None:
        self.flaws: list[Flaw] = []
        self.checked: list[str] = []
        self.unchecked: list[str] = []
        self.errors: list[str] = []  # of the checks themselves
        self.passes = 0
        self._sources, self._most_passes = sources, passes
        self._ops_left = OPS_PER_PASS * passes
        self._where: Callable[[], Stack] = tuple
        self._is_on = False
        self._stepping = 0  # the id of the optimizer whose step is not followed
        self._forward: Forward | None = None
        self._lineage = lineage = Lineage()
        self._ledger, self._mixing = Ledger(lineage, sources), Mixing(lineage, sources)
        self._losses, self._reach = Losses(lineage, sources), Reach(lineage, sources)
        self._modes = Modes(lineage, sources, self._ledger)
        self._all: list[Check] = [self._ledger, self._mixing, self._losses, self._modes]
        self._oversights = Oversights(lineage, sources, self._ledger)
        self._all += [self._reach, self._oversights, Tokens(lineage, sources)]

    @property
    def account(self) -> str:
        """What was checked and what could not be, as a phrase."""
        gaps = f"could not check {_listed(self.unchecked)}" if self.unchecked else ""
        return "; ".join(filter(None, [self.coverage, gaps]))

    @property
    def coverage(self) -> str:
        return f"checked {_listed(self.checked)}" if self.checked else ""

    @contextmanager
    def installed(self, where: Callable[[], Stack]) -> Iterator[None]:
        self._where, self._is_on = where, True
        ledger = self._ledger
        noted: list[tuple[type, str, Callable[[Any, Stack], None]]] = [
            (torch.nn.Module, "__init__", self._lineage.layers.on_built),
            (Optimizer, "__init__", ledger.on_optimizer),
            (LRScheduler, "__init__", self._oversights.on_scheduler),
            (Optimizer, "zero_grad", ledger.on_zero_grad),
            (torch.nn.Module, "zero_grad", ledger.on_zero_grad),
            (torch.nn.Module, "train", self._modes.on_switch),
        ]
        try:
            with ExitStack() as undo:
                undo.enter_context(intercepted(torch.nn.Module, "__call__", self._module))
                for owner, name, hear in noted:
                    undo.enter_context(intercepted(owner, name, self._after(hear)))
                for fetcher in torch_private.FETCHERS:
                    undo.enter_context(intercepted(fetcher, "fetch", self._fetch))
                undo.enter_context(before_each_step(self._before_step))
                undo.enter_context(after_each_step(self._after_step))
                undo.enter_context(_Calls(self))
                yield
        finally:
            self._is_on, self._where = False, tuple
            self._safely(self._conclude)

    def _safely(self, work: Callable[..., Any], *args: Any) -> Any:
        was_on, self._is_on = self._is_on, False
        try:
            with torch_private.unwatched():
                return work(*args)
        except Exception as error:
            self.errors.append(f"{work.__name__}: {error!r}")
            return None
        finally:
            self._is_on = was_on and self._ops_left > 0

    def _tell(self, event: str, *args: Any) -> None:
        for check in self._all:
            getattr(check, event)(*args)

    def _after(self, hear: Callable[[Any, Stack], None]) -> Callable[..., Any]:
        def handle(real: Callable[..., Any], owner: Any, /, *args: Any, **kwargs: Any) -> Any:
            result = real(owner, *args, **kwargs)
            if self._is_on:
                self._safely(hear, owner, self._where())
            return result

        return handle

    def _before_step(self, optimizer: Optimizer, args: Any, kwargs: dict[str, Any]) -> None:
        if self._is_on:
            self._safely(self._ledger.before_step, optimizer, self._where())
            # Its many small ops tell nothing, unless it runs the model again.
            if not any(map(callable, [*args[1:], *kwargs.values()])):
                self._is_on, self._stepping = False, id(optimizer)

    def _after_step(self, optimizer: Optimizer, *arguments: Any) -> None:
        if self._stepping == id(optimizer):
            self._is_on, self._stepping = True, 0
        if self._is_on:
            self._safely(self._ledger.after_step, optimizer)

    def cell_begins(self, count: int) -> None:
        if self._stepping:  # the step raised
            self._is_on, self._stepping = True, 0

    def _unfollowed(self, real: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        was_on, self._is_on = self._is_on, False
        try:
            return real(*args, **kwargs)
        finally:
            self._is_on = was_on

    def _fetch(self, real: Callable[..., Any], fetcher: Any, indices: Any) -> Any:
        batch = self._unfollowed(real, fetcher, indices)
        if self._is_on and fetcher.auto_collation:
            stacks = fetcher.collate_fn is torch.utils.data.default_collate
            self._safely(self._on_batch, batch, len(indices), stacks)
        return batch

    def _on_batch(self, value: Any, size: int, is_stacked: bool) -> None:
        fields = tensors_in(getattr(value, "__dict__", {}).get("data", value))
        self._reach.on_batch(fields)
        batch = Batch(size, is_certain=is_stacked or size > 2, is_loaded=is_stacked)
        for tensor in fields if size > 1 else ():
            dims = [dim for dim, length in enumerate(tensor.shape[:2]) if length == size]
            if dims == [0] or (dims and is_stacked) or (dims == [1] and size > 3):
                self._lineage.set_axis(tensor, batch, dims[0])

    def _module(self, real: Callable[..., Any], module: Any, /, *args: Any, **kwargs: Any) -> Any:
        is_outermost = self._is_on and self._forward is None
        if is_outermost:
            self._forward = self._safely(self._begin, module, tensors_in([args, kwargs], 4))
        forward = self._forward
        if not self._is_on:
            return real(module, *args, **kwargs)
        result, running = None, self._lineage.layers.running
        running.append(module)
        try:
            if kwargs and forward:
                self._safely(self._tell, "before_layer", module, forward, kwargs)
            result = real(module, *args, **kwargs)
            if self._is_on and forward:
                self._safely(self._tell, "on_layer", module, forward, result)
            return result
        finally:
            running.pop()
            if is_outermost and forward:
                self._forward = None
                self._safely(self._end, forward, tensors_in(result))

    def _begin(self, module: torch.nn.Module, inputs: list[torch.Tensor]) -> Forward | None:
        if type(module).__module__ == torch.nn.MSELoss.__module__:
            return None
        model, stack = module, self._where()
        for depth, (frame, _) in enumerate(user_frames(self._sources), 1):
            code = frame.f_code
            owner: Any = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
            is_method = is_module(owner) and hasattr(type(owner), code.co_name)
            if is_method and any(each is module for each in owner.modules()):
                model, stack = owner, self._where()[:-depth] or stack
        mark = self._lineage.mark_for(("forward", stack, id(model), model.training))
        forward = Forward(module, model, stack, inputs, mark)
        self._tell("before_forward", forward)
        return forward

    def _end(self, forward: Forward, outputs: list[torch.Tensor]) -> None:
        for output in outputs:
            if (origin := self._lineage.of(output)).weight is None:
                origin.marks |= forward.mark
        self._tell("after_forward", forward, outputs)

    def after_op(self, op: Operation) -> None:
        if self._is_on and not op.makes_views:
            self._ops_left -= 1
            self._safely(self._on_op, op)

    def _on_op(self, op: Operation) -> None:
        origins, marks = [*map(self._lineage.of, op.inputs)], 0
        for origin in origins:
            marks |= origin.marks
        self._lineage.follow(op, origins, marks)
        for check in self._all:
            check.on_op(op, origins, marks)

    def call(self, func: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if not self._is_on:
            return func(*args, **kwargs)
        call = Call(getattr(func, "__name__", ""), func, args, kwargs, self._where)
        if func in BACKWARD:
            return self._backward(call)
        if call.name in WHOLE_CALLS or func in LOSSES:
            call.result = self._unfollowed(func, *args, **kwargs)
            self._safely(self._mark_results, call)
        else:
            call.result = func(*args, **kwargs)
            if call.name == "__get__" and not isinstance(call.result, torch.Tensor):
                return call.result
        if self._is_on:
            self._safely(self._tell, "on_call", call)
        return call.result

    def _mark_results(self, call: Call) -> None:
        marks = self._lineage.marks_of(call.tensors)
        for result in tensors_in(call.result):
            self._lineage.of(result).marks |= marks

    def _backward(self, call: Call) -> Any:
        if self.passes >= self._most_passes:
            self._ops_left, self._is_on = 0, False
            return call.func(*call.args, **call.kwargs)
        self.passes += 1
        self._safely(self._tell, "before_backward", tensors_in(call.args[:1]), call)
        result = self._unfollowed(call.func, *call.args, **call.kwargs)
        self._safely(self._tell, "after_backward", call)
        return result

    def _conclude(self) -> None:
        self._tell("conclude")
        found = [*learning.flaws_in(self._ledger), *(f for c in self._all for f in c.flaws)]
        found = [*{(flaw.kind, flaw.site): flaw for flaw in reversed(found)}.values()][::-1]
        self.flaws = sorted(found, key=lambda flaw: (not flaw.sure, [*KINDS].index(flaw.kind)))
        updates = any(each.is_used for each in self._ledger.passes)
        topics = {
            "gradients": bool(self.passes),
            "updates": updates,
            "the loss": bool(self.passes or self._losses.seen),
            "that samples stay apart": self._mixing.followed_a_batch,
            "the modes of dropout and batch norm": bool(self._modes.uses),
        }
        self.checked = [topic for topic, was_seen in topics.items() if was_seen]
        self.unchecked = [topic for topic, was_seen in topics.items() if not was_seen]


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


class _Calls(TorchFunctionMode):
    def __init__(self, checks: Checks) -> None:
        super().__init__()
        self.checks = checks

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self.checks.call(func, args, kwargs or {})
