"""A set of statements to run, closed under what they need and what they make stale."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from types import ModuleType
from typing import Literal

import torch

from ..source.dataflow import Inserted, Position, Step
from ..source.lookup import Sources
from .edits import Edits
from .past import Past, Seed
from .plan import Plan

INSTANT = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef


class Selection:
    def __init__(
        self,
        past: Past,
        seeds: Collection[Seed],
        patched: Sources,
        sliced: Literal["none", "slow", "all"],
        for_user: bool = False,
        as_now: bool = False,
    ) -> None:
        """`sliced` says from which cells single statements are taken."""
        self.past, self.flow, self.sources = past, past.flow, past.sources
        self.namespace = self.sources.session.namespace
        self.sliced, self.for_user, self.as_now = sliced, for_user, as_now
        self.run: set[Step] = set()
        self.barred: dict[Step, str] = {}
        files = {seed for seed in (*seeds, *patched.overlay) if isinstance(seed, str)}
        self.edits = Edits(self.flow, patched, files)
        self.patched, self.written = self.edits.replaced, self.edits.written
        whole = [seed for seed in seeds if isinstance(seed, int)]
        self.required = {s for s in self.flow.steps(past.failed[0]) if s >= past.failed}
        self.required |= self.edits.required | {seed for seed in seeds if isinstance(seed, tuple)}
        self.required |= {step for count in whole for step in self.flow.steps(count)}
        self._add(self.required)
        cells = {*whole, *(seed[0] for seed in seeds if isinstance(seed, tuple))}
        for count in cells | {step[0] for step in (*self.written, *self.patched)}:
            self._add(() if self._is_sliced(count) else self.flow.steps(count))
        cells = set() if for_user or as_now else cells
        self.changed = {s for s in self.run if s[0] in cells or s[0] in patched.overlay}
        self._add([*self._altered()])
        self._close()

    def _altered(self) -> Iterator[Step]:
        """What a cell's first run did to an object, such as adding a hook, must not linger."""
        for step in self.changed:
            names = self.flow.names(step)
            for name in self._objects(names.changes & names.reads):
                maker = self.flow.binder(name, step) if step[0] != self.sources.failing else None
                if maker and self._is_cheap(maker) and name not in self.flow.names(maker).imports:
                    yield maker

    def _is_sliced(self, count: int) -> bool:
        return self.sliced == "all" or (self.sliced == "slow" and self.past.is_slow(count))

    def _is_cheap(self, step: Step) -> bool:
        return not self.past.is_slow(step[0])

    def _add(self, steps: Iterable[Step]) -> None:
        for wanted in steps:
            if wanted in self.run:
                continue
            for step in [wanted] if self._is_sliced(wanted[0]) else self.flow.steps(wanted[0]):
                slow = self.past.too_slow.get(step, "") if self.sliced != "none" else ""
                reason = (
                    "" if self.for_user or step in self.patched else self.past.bar(step) or slow
                )
                if not reason:
                    self.run.add(step)
                elif step == wanted and step not in self.required and self.flow.has_run(step):
                    self.barred[step] = reason

    def _objects(self, names: set[str]) -> set[str]:
        if self.sources.session.is_fresh:
            return names
        return {
            n for n in names if n in self.namespace and type(self.namespace[n]) is not ModuleType
        }

    def _values(self, step: Step) -> set[str]:
        """The names to which running a statement again gives new objects."""
        names = self.flow.names(step)
        same = set() if names.imports and self.edits.reloads(step) else names.imports
        return names.binds - same - names.constants

    def _reads(self, step: Position) -> set[str]:
        if isinstance(step, Inserted):
            return self.flow.reached(self.written[step].reads, step)
        return self.flow.reads(step)

    @staticmethod
    def _in_order(steps: Iterable[Step], inserted: Iterable[Inserted]) -> list[Position]:
        return sorted([*steps, *inserted])

    def _close(self) -> None:
        size = -1
        while size != len(self.run):
            size = len(self.run)
            self._add_readers()
            waiting: list[Position] = [*self.run, *self.written]
            while waiting:
                before = {*self.run}
                self._add([maker for step in waiting for maker in self._overwritten(step)])
                waiting = [*(self.run - before)]

    def _add_readers(self) -> None:
        """Whatever read an object that is now built anew, in order."""
        new: set[str] = set()
        words: set[str] = set()
        start = min([*self.run, *self.written], default=self.past.failed)[0]
        cells = {step[0] for step in (*self.run, *self.written)}
        for cell in self.sources.cells:
            if cell.count < start or not (
                cell.count in cells or self.flow.mentions(cell.count, words)
            ):
                continue
            own = (step for step in self.written if step[0] == cell.count)
            for step in self._in_order(self.flow.steps(cell.count), own):
                if isinstance(step, Inserted):
                    made = self.written[step].binds | self._objects(self.written[step].changes)
                else:
                    if (
                        new
                        and step not in self.run
                        and self._reads(step) & new
                        and self._matters(step)
                    ):
                        self._add([step])
                    if step not in self.run:
                        new -= self.flow.names(step).binds if self.flow.has_run(step) else set()
                        continue
                    changes = self.flow.names(step).changes if step in self.changed else set()
                    made = self._values(step) | self._objects(changes)
                words |= self.flow.carriers(made - new)
                new |= made

    def _matters(self, step: Step) -> bool:
        count, names = step[0], self.flow.names(step)
        if count == self.sources.failing and not self._is_sliced(count):
            return True
        if not self.flow.has_run(step):
            return False
        if self.sliced == "all" or (
            count != self.sources.failing and self.past.was_replaced(count)
        ):
            later = [other for other in self._in_order(self.run, self.written) if other > step]
            alters = (
                names.changes if self.sliced == "all" and not self.past.was_replaced(count) else ()
            )
            read = {name for other in later for name in self._reads(other)}
            return bool(self._objects(read & {*alters})) or self._feeds(step, later)
        return True

    def _feeds(self, step: Step, later: list[Position]) -> bool:
        """Also through others, as a model reaches a training through the trainer that holds it."""
        seen = {*later}
        for other in later:
            makers = {self.flow.binder(name, other) for name in self._reads(other)}
            if step in makers:
                return True
            if self.sliced == "all":
                later += (new := {each for each in makers if each and each > step} - seen)
                seen |= new
        return False

    def _overwritten(self, step: Position) -> Iterator[Step]:
        """The makers of values that a statement read, and that are gone by its turn."""
        for name in self._reads(step):
            maker = self.flow.binder(name, step)
            if maker is None or maker in self.run:
                continue
            if name not in self.namespace or (self.for_user and self.sources.session.is_fresh):
                yield maker
            elif self.as_now and step[0] != self.sources.failing:
                continue
            elif name not in self.flow.names(maker).imports:
                later = [s for s in self.flow.later_binders(name, step) if self.flow.has_run(s)]
                earlier = (s for s in self.run if s < maker and name in self.flow.names(s).binds)
                own = all(other[0] == step[0] for other in later) and step not in self.written
                if any(earlier) or (later and (not own or self._may_rewind(maker))):
                    yield maker
                elif step in self.written and self._is_cheap(maker) and self._has_grown(name, step):
                    yield maker

    def _has_grown(self, name: str, since: Position) -> bool:
        """A patch must not count on what later lines put into a container."""
        kind = type(self.namespace[name])
        if issubclass(kind, defaultdict):  # even a lookup adds to it
            return since[0] < self.sources.failing
        counts = self.flow.mentioning(name) if issubclass(kind, list | dict | set) else ()
        later = (s for n in counts for s in self.flow.steps(n) if since < s <= self.past.failed)
        return any(name in self.flow.names(step).changes for step in later)

    def _may_rewind(self, maker: Step) -> bool:
        """A cell that rebinds its own input needs the value from before, if that comes cheaply."""
        return self.sliced != "all" and self._is_cheap(maker)

    def widen(self, repeatedly: bool, slow_too: bool) -> bool:
        """Add the makers of the objects that it reads, and say whether there were any."""
        first, size = len(self.run), -1
        while size != len(self.run) and (repeatedly or size < 0):
            size = len(self.run)
            read = [(name, self.flow.binder(name, s)) for s in self.run for name in self._reads(s)]
            self._add(
                maker
                for name, maker in read
                if maker and name not in self.flow.names(maker).imports
                if slow_too or self._is_cheap(maker)
            )
            self._close()
        return len(self.run) > first

    def plan(self) -> Plan:
        failed = self.past.failed
        slow = {
            s for s in self.run if s < failed and self.sliced != "none" and not self._is_cheap(s)
        }
        brief = {s for s in slow if not isinstance(self.flow.node(s), INSTANT)}
        kept: set[str] = set()
        bound: set[str] = set()
        for step in self._in_order(self.run, self.written):
            kept |= self._reads(step) - bound
            if not isinstance(step, Inserted):
                names = self.flow.names(step)
                unsure = (
                    names.binds
                    if step in brief or not self.flow.has_run(step)
                    else names.conditional
                )
                unsure = unsure if step < failed else names.conditional
                kept |= {
                    n for n in unsure - bound if n in names.conditional or not self._is_model(n)
                }
                bound |= names.binds
        # A library or another cell's object may call a function that these statements define.
        kept |= {name for step in self.run for name in self.flow.names(step).deferred} - bound
        kept -= self.edits.too_early  # a live value would hide that the patch reads it unbound
        cells = {step[0] for step in (*self.run, *self.written)} | {self.sources.failing}
        return Plan(
            cells=tuple(sorted(cells)),
            steps=frozenset(self.run),
            reimported=self.edits.modules,
            brief=frozenset(brief),
            failure=self.past.failure,
            kept=frozenset(kept),
            rebuilt=frozenset(bound - kept),
            patched=frozenset(self.patched),
            reads_leftovers=any(self.flow.names(step).binds & kept for step in self.barred),
            left_out=tuple(
                f"{self.flow.place(s)} ({why})" for s, why in sorted(self.barred.items())
            ),
        )

    def _is_model(self, name: str) -> bool:
        return issubclass(type(self.namespace.get(name)), torch.nn.Module | torch.optim.Optimizer)
