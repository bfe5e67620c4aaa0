"""Records each run of a user's statement, the variables that it saw, and what fed it.

Python's line tracer does the recording, so the user's code is not rewritten, and numbers, arrays
and settings are followed just as tensors are. A tensor is also known by its identity, since it
may travel by a way that no name shows, and by its storage, which another name may write to.
"""

from __future__ import annotations

import ast
import sys
import traceback
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from types import CodeType, FrameType
from typing import Any
from weakref import WeakKeyDictionary, ref

import torch

from ..inspection.evaluate import UNKNOWN, evaluate
from ..replay.watching import Listener, Operation
from ..source.lookup import Sources
from ..source.sites import Site, Source, Stack
from ..tensors import is_tensor, torch_private
from ..tensors.torch_private import Node
from .accesses import Accesses, accesses_of

# A statement keeps the variables of its latest visits only, since they may hold large tensors.
KEPT_WITH_TENSORS, KEPT_OTHERWISE = 3, 32
VISIT_LIMIT = 3000  # of one statement; after that its function is no longer followed
FILES = 0  # stands for the owner of a file, among the ids of objects
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


@dataclass(eq=False, slots=True)
class Visit:
    """One run of a statement, or of the body of a lambda."""

    site: Site
    caller: Visit | None
    code: CodeType
    frame: int  # the number of its function's call; 0 at the top level
    number: int  # in the order in which they began
    globals: dict[str, Any]
    locals: dict[str, Any] | None  # as it began; None once later visits have displaced it
    inputs: list[Visit] = field(default_factory=list)  # those that made what it reads
    makers: dict[Site, Visit] = field(default_factory=dict)  # of the tensors that its ops took
    autocasts: tuple[tuple[str, torch.dtype], ...] = ()  # those that were on, by device type
    is_grad_on: bool = True
    replaced: torch.nn.Module | None = None  # the part of a model that its assignment displaced

    @property
    def names(self) -> dict[str, Any]:
        return {**self.globals, **(self.locals or {})}

    @contextmanager
    def in_its_modes(self) -> Iterator[None]:
        """Its `no_grad` or `autocast` block has ended by the time that edits are tried."""
        with ExitStack() as stack:
            stack.enter_context(torch.set_grad_enabled(self.is_grad_on))
            for kind, dtype in self.autocasts:
                stack.enter_context(torch.autocast(kind, dtype))
            yield

    @property
    def is_top_level(self) -> bool:
        return self.frame == 0

    @property
    def chain(self) -> list[Visit]:
        """Itself and the visits that called it, the outermost last."""
        return [self, *self.caller.chain] if self.caller else [self]


class Visits(Listener):
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.numbers = count(1)
        self.counts: Counter[Site] = Counter()
        self.latest: dict[Site, deque[Visit]] = defaultdict(deque)
        self.contexts: dict[Site, set[Site]] = defaultdict(set)  # top-level statements around it
        # The last visit to set a global or an attribute, by the id of its owner and its name.
        self.setters: dict[tuple[int, str], Visit] = {}
        self.skipped: set[CodeType] = set()
        self.trained: Visit | None = None  # the last to complete a backward pass
        self.current: Visit | None = None
        self._made: dict[int, tuple[ref[torch.Tensor], Visit]] = {}  # by the tensor's id
        self._writers: WeakKeyDictionary[Any, Visit] = WeakKeyDictionary()  # by storage
        self._shared_lines: dict[Source, set[int]] = {}
        self._accesses: dict[Site, Accesses] = {}
        self._outer_tracer: Any = None

    @contextmanager
    def installed(self, where: Callable[[], Stack]) -> Iterator[None]:
        self._outer_tracer = sys.gettrace()
        homes, skipped = self.sources.candidates, self.skipped
        # A file that no cell imports, such as a start-up hook, is not the user's to mend.
        own = {source.key for source in self.sources.everything()}
        libraries: set[str] = set()

        def on_call(frame: FrameType, event: str, argument: object) -> _Call | None:
            code = frame.f_code
            if code.co_filename in libraries:
                return None
            if own.isdisjoint(key for key, _ in homes(code.co_filename)):
                libraries.add(code.co_filename)
                return None
            if code.co_name in COMPREHENSIONS or code in skipped:
                return None
            return frame.f_trace if isinstance(frame.f_trace, _Call) else _Call(self, frame)

        sys.settrace(on_call)
        try:
            yield
        finally:
            self.stop()

    def before_op(self, op: Operation) -> None:
        if self.current:
            for tensor in op.inputs:
                made, maker = self._made.get(id(tensor), (None, None))
                if made and maker and made() is tensor:
                    self.current.makers[maker.site] = maker
            for storage in _storages_of_data(op.inputs) if self._writers else ():
                if writer := self._writers.get(storage):
                    self.current.makers[writer.site] = writer

    def after_op(self, op: Operation) -> None:
        if self.current:
            self._made |= {id(tensor): (ref(tensor), self.current) for tensor, _ in op.made}
            self._writers |= dict.fromkeys(_storages_of_data(op.written), self.current)

    def after_backward(self, roots: Sequence[Any], nodes: list[Node], result: Any) -> None:
        if not result:  # a derivative that `autograd.grad` returns is one more step on the way
            frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
            self.trained = next(filter(None, map(self.running_in, frames)), self.trained)

    def stop(self) -> None:
        sys.settrace(self._outer_tracer)
        self.current = None
        self._made.clear()
        self._writers.clear()

    def release(self) -> None:
        """Drops every variable that was kept."""
        for visits in self.latest.values():
            for visit in visits:
                visit.locals = visit.replaced = None
        self.latest.clear()
        self.setters.clear()
        self.trained = None

    def running_in(self, frame: FrameType) -> Visit | None:
        """The visit that a frame is in, or was in when it raised."""
        return frame.f_trace.visit if isinstance(frame.f_trace, _Call) else None

    def accesses(self, site: Site) -> Accesses:
        if site not in self._accesses:
            self._accesses[site] = accesses_of(site.node)
        return self._accesses[site]

    def shares_its_line(self, statement: Site) -> bool:
        """As in `if a: b` and `a; b`, where Python announces only the first statement."""
        source = statement.source
        if source not in self._shared_lines:
            starts = Counter(node.lineno for node in source.nodes if isinstance(node, ast.stmt))
            self._shared_lines[source] = {line for line, count in starts.items() if count > 1}
        return statement.line in self._shared_lines[source]

    def keep(self, visit: Visit) -> None:
        self.counts[visit.site] += 1
        self.contexts[visit.site].add(visit.chain[-1].site)
        kept = self.latest[visit.site]
        kept.append(visit)
        if len(kept) > KEPT_WITH_TENSORS:
            is_heavy = any(map(is_tensor, (visit.locals or {}).values()))
            if is_heavy or len(kept) > KEPT_OTHERWISE:
                kept.popleft().locals = None


class _Call:
    """The tracer of one frame."""

    def __init__(self, visits: Visits, frame: FrameType) -> None:
        self._visits = visits
        self.visit: Visit | None = None
        self._setters: dict[str, Visit] = {}
        self._is_lambda = frame.f_code.co_name == "<lambda>"
        self._is_top_level = frame.f_code.co_name == "<module>"
        self._number = 0 if self._is_top_level else next(visits.numbers)
        outer = frame.f_back
        while outer is not None and not isinstance(outer.f_trace, _Call):
            outer = outer.f_back
        self._caller = visits.running_in(outer) if outer else None
        # A library that calls back, as an optimizer does its closure, has its own use for a result.
        is_for_effect = self._caller and isinstance(self._caller.site.node, ast.Expr)
        is_for_effect = is_for_effect and outer is frame.f_back
        self._is_used = not is_for_effect and frame.f_code.co_name != "__init__"

    def __call__(self, frame: FrameType, event: str, argument: object) -> _Call:
        if event in ("line", "opcode") and (site := self._site(frame)):
            if self.visit is None or not _goes_on(self.visit.site, site):
                frame.f_trace_opcodes = self._visits.shares_its_line(site)
                self._begin(site, frame)
            self._visits.current = self.visit
        elif event == "return":
            self._visits.current = caller = self._caller
            if argument is None and caller and self.visit and self._is_used:
                if self.visit not in caller.inputs:  # it may lack a `return`
                    caller.inputs.append(self.visit)
        return self

    def _site(self, frame: FrameType) -> Site | None:
        site = self._visits.sources.site(frame.f_code, frame.f_lasti)
        if site and self._is_lambda:
            around = (n for n in site.source.ancestors(site.node) if isinstance(n, ast.Lambda))
            return next((site.at(node.body) for node in around), None)
        return site.statement if site else None

    def _begin(self, site: Site, frame: FrameType) -> None:
        visits, names = self._visits, dict(frame.f_locals)
        if torch_private.is_in_a_transform():
            names = {name: torch_private.untransformed(value) for name, value in names.items()}
        numbers = self._number, next(visits.numbers)
        visit = Visit(site, self._caller, frame.f_code, *numbers, frame.f_globals, names)
        before = self.visit
        self.visit, casting = visit, filter(torch.is_autocast_enabled, ("cpu", "cuda"))
        visit.autocasts = tuple((kind, torch.get_autocast_dtype(kind)) for kind in casting)
        visit.is_grad_on = torch.is_grad_enabled()
        accesses, scope = visits.accesses(site), id(frame.f_globals)
        found = [self._setter(name, names, scope) for name in accesses.reads]
        for owner, name in _owned(accesses.attributes_read, visit):
            # A copy of an object has its attributes from the lines that built the original.
            as_built = visits.setters.get((id(type(owner)), name))
            found.append(visits.setters.get((id(owner), name), as_built))
        found += (visits.setters.get((FILES, path)) for path in accesses.files_loaded)
        visits.setters |= {(FILES, path): visit for path in accesses.files_saved}
        visit.inputs = [each for each in found if each]
        if isinstance(site.node, ast.Raise) and before and before.site.node is site.parent:
            visit.inputs += before.inputs  # its test is taken to be right, and so is no suspect
        # To set a part of an object changes the whole, whose own code may be a library's.
        wholes = [node for each in accesses.attributes_set for node in _wholes(each)]
        changed = accesses.changes | {node.id for node in wholes if type(node) is ast.Name}
        for name in accesses.sets | changed:
            if self._is_top_level or (name not in names and name in changed):
                visits.setters[scope, name] = visit
            else:
                self._setters[name] = visit
        if accesses.attributes_set and isinstance(site.node, ast.Assign):
            old = evaluate(site.node.targets[0], visit.names)
            visit.replaced = old if issubclass(type(old), torch.nn.Module) else None
        holders = [node for node in wholes if type(node) is ast.Attribute]
        for owner, name in _owned([*accesses.attributes_set, *holders], visit):
            visits.setters[id(owner), name] = visit
            if frame.f_code.co_name == "__init__":
                visits.setters[id(type(owner)), name] = visit
        # What a call gives comes from its `return`, and what a class holds from all of its body.
        if self._caller and (accesses.gives or isinstance(self._caller.site.node, ast.ClassDef)):
            self._caller.inputs[:] = [*self._caller.inputs[:200], visit]
        visits.keep(visit)
        if visits.counts[site] > VISIT_LIMIT:
            visits.skipped.add(frame.f_code)
            frame.f_trace_lines = frame.f_trace_opcodes = False

    def _setter(self, name: str, names: dict[str, Any], scope: int) -> Visit | None:
        if self._is_top_level or name not in names:
            return self._visits.setters.get((scope, name))
        return self._setters.get(name, self._caller)


def _storages_of_data(tensors: Sequence[torch.Tensor]) -> list[torch.UntypedStorage]:
    """Every step writes to the weights, which says nothing about a failure."""
    storages = (torch_private.storage_of(each) for each in tensors if not each.requires_grad)
    return [each for each in storages if each is not None]


def _goes_on(running: Site, line: Site) -> bool:
    """Python comes back to a `with` line to leave the block, after an error too."""
    return line == running or (isinstance(line.node, ast.With) and line.contains(running))


def _wholes(part: ast.expr) -> Iterator[ast.expr]:
    """`model.head` and `model` for `model.head.fc`. Each part of `self` is read by name."""
    while isinstance(part, ast.Attribute | ast.Subscript):
        part = part.value
        yield from [] if getattr(part, "id", "") == "self" else [part]


def _owned(attributes: list[ast.Attribute], visit: Visit) -> Iterator[tuple[Any, str]]:
    for node in attributes:
        owner = evaluate(node.value, visit.locals or {})
        owner = evaluate(node.value, visit.globals) if owner is UNKNOWN else owner
        if owner is not UNKNOWN:
            yield owner, node.attr
