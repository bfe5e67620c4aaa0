"""A suspect statement with the values that it saw, and an edit of it."""

from __future__ import annotations

import ast
import inspect
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from types import ModuleType
from typing import Any

import torch

from ..blame.conflict import Conflict
from ..blame.suspects import Suspect
from ..blame.unread import Unread
from ..blame.written import Written
from ..inspection.evaluate import UNKNOWN, evaluate
from ..source import changes, syntax
from ..source.changes import Change
from ..source.imports import spelled
from ..source.lookup import Sources
from ..source.sites import Function, Site, quoted
from ..tensors.batches import contents
from ..trace.accesses import own_nodes
from ..trace.evaluating import Parts
from ..trace.gating import is_users_callable, may_call
from .values import MEMBERS, has_shape, members_of, package_of, role_of

Steps = Iterator[tuple[str, float]]  # each is a suffix, or a template with `{}`, and its cost
LOSSY = 2.1  # cutting the fractions off ends many errors, and is seldom what was meant
JOINS = "cat", "concat", "concatenate", "hstack"
GEOMETRY = "kernel_size stride padding dilation groups num_layers output_padding".split()
DOUBLING = ("bidirectional",)  # it doubles a size, which the next layer may allow for already
IMPLICATED = 1.2  # the cost of adding or dropping an option that the error points to
GIVE_THEIR_MODEL = "to cpu cuda eval train requires_grad_ half float double bfloat16".split()


@dataclass(frozen=True)
class Candidate:
    """`cost` says how unlikely the slip is: about 1 for a wrong axis, 3 for a missing line."""

    site: Site
    changes: Sequence[Change]
    cost: float
    title: str  # what to do
    mistake: str  # what is wrong, as the start of a headline
    doubt: float = 0.0  # how unlikely it is to end the error, which only delays its trial
    # It seldom fits by chance: the user does it nearby, it was solved for, or it loses no data.
    is_backed: bool = False
    # It may only avoid the fault, by taking other data or by leaving out what was refused.
    may_dodge: bool = False
    rebinds: bool = False  # its result reaches other lines than the trace shows
    has_facts: bool = False  # `mistake` says what the line gives


@dataclass
class Spot:
    suspect: Suspect
    parts: Parts
    conflict: Conflict
    sources: Sources
    unread: Unread
    written: Written

    @property
    def site(self) -> Site:
        return self.suspect.site

    @cached_property
    def expressions(self) -> list[Site]:
        """Those that the statement reads, without any inside a string or an annotation."""
        statement, skipped = self.site.node, set()
        if isinstance(
            statement, ast.ClassDef | ast.Import | ast.ImportFrom | ast.Assert | ast.Raise
        ):
            return []
        for node in own_nodes(statement):
            hidden = [getattr(node, field, None) for field in ("annotation", "returns")]
            hidden += [node] if isinstance(node, ast.JoinedStr) else []
            hidden += node.decorator_list if isinstance(node, Function) else []
            skipped |= {inner for outer in filter(None, hidden) for inner in ast.walk(outer)}
        return [
            self.site.at(node)
            for node in own_nodes(statement)
            if isinstance(node, ast.expr) and node not in skipped
            if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        ]

    def find(self, *kinds: type) -> list[Site]:
        return [site for site in self.expressions if isinstance(site.node, kinds)]

    def value(self, node: ast.AST) -> Any:
        if node in self.parts.values:
            return self.parts.values[node]
        return self.assigned if node in self._same_model else evaluate(node, self._names)

    @cached_property
    def _same_model(self) -> list[ast.AST]:
        """The calls of a chain that gives the assigned model. Few of them can be evaluated."""
        node: Any = getattr(self.site.node, "value", None)
        found: list[ast.AST] = []
        while syntax.called(node) in GIVE_THEIR_MODEL and type(node.func) is ast.Attribute:
            found += [node, node := node.func.value]
        return found if found and role_of(self.assigned) is torch.nn.Module else []

    @cached_property
    def _names(self) -> dict[str, Any]:
        return {**self.suspect.visits[0].names, **self.parts.inner_names}

    @cached_property
    def assigned(self) -> Any:
        """What later statements found under the name that this one assigns to."""
        own, fed = self.suspect.visits[0], self.suspect.feeds and self.suspect.feeds.visits[0]
        names = fed.names if fed and fed.frame == own.frame else own.names
        targets = getattr(self.site.node, "targets", ())
        return (
            evaluate(targets[0], own.globals if own.is_top_level else names) if targets else UNKNOWN
        )

    def named(self, size: int) -> str:
        """A size by a name that holds it, or else as a number."""
        names = (code for code, v in self.scope.items() if role_of(v) is int and v == size)
        return min(names, key=lambda code: code not in self.locals, default=str(size))

    @cached_property
    def locals(self) -> set[str]:
        """At the top level, the globals that this cell mentions."""
        if self.site.function:
            return {*(self.suspect.visits[0].locals or ()), *self.parts.inner_names}
        return {node.id for node in self.site.source.nodes if isinstance(node, ast.Name)}

    @cached_property
    def globals_read(self) -> set[str]:
        """By its function."""
        return syntax.loads(self.site.function) - self.locals if self.site.function else set()

    @cached_property
    def is_closed(self) -> bool:
        """Whether its class or function gets all of its data and settings as arguments."""
        if not self.site.function:
            return False
        *_, outermost, _ = self.site.source.ancestors(self.site.node)  # the last is the module
        if not isinstance(outermost, Function | ast.ClassDef):
            return False
        given = {each.arg for each in ast.walk(outermost) if isinstance(each, ast.arg)}
        foreign = syntax.loads(outermost) - syntax.stores(outermost) - given
        known = self.suspect.visits[0].globals
        values = (known[name] for name in foreign if name in known)
        is_code = all(
            isinstance(each, ModuleType | type) or inspect.isroutine(each) for each in values
        )
        return is_code and len(given - {"self"}) > 1

    @cached_property
    def records(self) -> set[str]:
        """The global dicts of settings whose keys its function reads."""
        around = self.site.at(self.site.function) if self.site.function else None
        keyed = (s.node.value for s in around.find(ast.Subscript)) if around else ()
        names = {node.id for node in keyed if isinstance(node, ast.Name)}
        return {name for name in names if type(self._names.get(name)) is dict}

    @cached_property
    def scope(self) -> dict[str, Any]:
        """The names, attributes and items that could be written here, with their values."""
        found, host = {}, self.sources.session.host_names
        for name, value in self._names.items():
            if (
                syntax.is_given_name(name)
                and name not in host
                and not isinstance(value, ModuleType)
            ):
                found[name] = value
                if name in self.locals or not isinstance(value, torch.nn.Module):
                    found |= {name + suffix: member for suffix, member in self._members(value)}
        # A constructor that stores `size` as `self.size` has no use for the longer spelling.
        for name in self.locals if self.site.is_in("__init__") else ():
            if type(found.get(name)) is int and found.get(f"self.{name}") is found[name]:
                del found[f"self.{name}"]
        return found

    def _members(self, value: Any) -> Iterator[tuple[str, Any]]:
        """A vocabulary has a number for each word, and none of them is a setting."""
        items = islice(value.values(), MEMBERS) if issubclass(type(value), dict) else ()
        is_a_table = {*map(type, items)} == {int}
        for suffix, member in members_of(value):
            if not (is_a_table and suffix[0] == "[") or suffix[2:-2] in self.written.keys:
                yield suffix, member

    @cached_property
    def counters(self) -> list[str]:
        """The numbers that the loops around it count with."""
        bound = (
            syntax.stores(getattr(loop.node, "target", ast.Pass())) for loop in self.site.loops
        )
        return [n for names in bound for n in sorted(names) if role_of(self.scope.get(n)) is int]

    @cached_property
    def of_this_turn(self) -> set[str]:
        """The names that the loops around it bind on earlier lines."""
        names = (each for loop in self.site.loops for each in loop.find(ast.Name))
        earlier = (each for each in names if each.line < self.site.line)
        return {each.code for each in earlier if isinstance(each.node.ctx, ast.Store)}

    @cached_property
    def unused_layers(self) -> list[str]:
        """Those within reach that no line calls."""
        layers = (code for code, value in self.scope.items() if role_of(value) is torch.nn.Module)
        return [code for code in layers if self.unread.has(self.site, code)]

    @cached_property
    def unused_functions(self) -> list[str]:
        """The user's own, that no line calls."""
        functions = (name for name, value in self._names.items() if inspect.isfunction(value))
        unread = (name for name in functions if self.unread.has(self.site, name))
        found = [name for name in unread if is_users_callable(self._names[name])]
        own = vars(type(self._names["self"])) if "self" in self._names else {}
        methods = (f"self.{name}" for name, value in own.items() if inspect.isfunction(value))
        return [*found, *(code for code in methods if self.unread.has(self.site, code))]

    @cached_property
    def is_joined(self) -> bool:
        """Whether widths may add up, on the way to the failure or just before it."""
        *_, failed = sites = [each.site for each in self.suspect.path]
        return any(syntax.uses(site, *JOINS) for site in (*sites, failed.at(failed.scope)))

    @property
    def is_bidirectional(self) -> bool:
        return any(each.node.arg in DOUBLING for each in self.site.find(ast.keyword))

    @cached_property
    def chunk_counts(self) -> set[int]:
        """Into so many equal parts is a result cut on the way to the failure."""
        *_, failed = path = [each.site for each in self.suspect.path]
        calls = [call.node for site in path for call in site.find(ast.Call)]
        counts = [n for call in calls if syntax.called(call) == "chunk" for n in call.args[:1]]
        if self.conflict.says("is invalid for input of size"):
            views = (c.node for c in failed.find(ast.Call) if syntax.uses(c, "view", "reshape"))
            counts += (size for call in views for size in call.args[1:])
        found = {n.value for n in counts if type(n) is ast.Constant and type(n.value) is int}
        found |= {*map(int, re.findall(r"not enough values.*?(\d+)", self.conflict.message))}
        return found & {*range(2, 10)}

    @cached_property
    def has_product(self) -> bool:
        by_operator = any(isinstance(each.node.op, ast.MatMult) for each in self.find(ast.BinOp))
        return by_operator or syntax.uses(self.site, "matmul", "mm", "bmm")

    @cached_property
    def subscripts(self) -> dict[str, list[Site]]:
        """Those of the statement's names anywhere in the user's code, by what is subscripted."""
        found, names = defaultdict(list), syntax.loads(self.site.node)
        for each in self.sources.find(ast.Subscript):
            if syntax.root_name(each.node) in names:
                found[each.at(each.node.value).code].append(each)
        return found

    def replacing(
        self, site: Site, code: str, cost: float, mistake: str, doubt: float = 0.0
    ) -> Candidate:
        loose = not isinstance(syntax.expression(code), TIGHT)
        change = changes.replace_with_sum(site, code) if loose else changes.replace(site, code)
        return Candidate(
            site, [change], cost, f"write {quoted(code)} for {site.quoted}", mistake, doubt
        )

    def adding(self, call: Site, name: str, code: str, cost: float) -> Candidate:
        option, edit = quoted(f"{name}={code}"), changes.with_keyword(call, name, code)
        return Candidate(call, [edit], cost, f"add {option}", f"{call.quoted} lacks {option}")

    def spelled(self, dotted: str) -> str:
        return spelled(self.sources, self.site, dotted)[0]

    def wrapping(self, function: str, cost: float) -> Steps:
        """A call of that function around a value, if the user's imports reach it."""
        name, imports = spelled(self.sources, self.site, function)
        yield from [] if imports else [(name + "({})", cost)]

    def takes_any_type(self, call: Site) -> bool:
        """Whether an argument of another type is known to be safe there.

        Native code may crash on one, as NumPy's `Generator.random` does on a wrong `out`.
        """
        if not isinstance(call.node, ast.Call):
            return True
        function = self.value(call.node.func)
        if function is UNKNOWN or isinstance(function, torch.nn.Module):
            return True
        if package_of(function) in ("torch", "builtins") or is_users_callable(function):
            return True
        code = inspect.getattr_static(function, "__init__") if type(function) is type else function
        return self.suspect.has_failed and inspect.isfunction(getattr(code, "__func__", code))

    def is_implicated(self, option: str, value: object) -> bool:
        """Whether the message quotes this setting, or it leaves a size half as large as needed."""
        if option in DOUBLING:
            return value is False and self.conflict.is_off_by_half
        return type(value) is bool and self.conflict.says(rf"\b{option}={value}")

    def is_filled(self, site: Site) -> bool:
        """Whether a function writes into it, as those of `nn.init` do."""
        is_first = isinstance(site.parent, ast.Call) and site.parent.args[:1] == [site.node]
        function = self.value(site.parent.func) if is_first else None  # type: ignore[union-attr]
        return inspect.isfunction(function) and function.__name__.endswith("_")

    def picks_a_device(self, site: Site) -> bool:
        """Another number there would be another GPU, which the session may not have touched."""
        is_moved = syntax.called(self.around(site).node) in ("to", "cuda", "device", "set_device")
        return is_moved or getattr(site.parent, "arg", "") in ("device", "map_location")

    def may_write_files(self, site: Site) -> bool:
        """Whether it lies in a library's call that is given a path, and may act on an option."""
        for call in (each for each in self.find(ast.Call) if each.contains(site)):
            given = map(self.value, [*call.node.args, *(k.value for k in call.node.keywords)])
            paths = (v for v in given if isinstance(v, os.PathLike) or type(v) is str)
            if not may_call(self.value(call.node.func)) and any(map(os.path.exists, paths)):
                return True
        return False

    def has_outer_names(self, site: Site) -> bool:
        """Other names than the counters of the statement's comprehensions."""
        return any(each.code not in self.parts.inner_names for each in site.find(ast.Name))

    def is_data(self, site: Site) -> bool:
        """Whether it is, or lies in, a call that makes an array from literals alone.

        That is how data comes in, and the code must fit the data.
        """
        for call in (each for each in self.find(ast.Call) if each.contains(site)):
            given = [*call.node.args, *(keyword.value for keyword in call.node.keywords)]
            value, owner = self.value(call.node), getattr(call.node.func, "value", call.node.func)
            is_plain = has_shape(value) and not getattr(value, "requires_grad", False)
            is_made = isinstance(self.value(owner), ModuleType) and is_plain
            is_made &= not any(has_shape(v) for node in given for v in contents(self.value(node)))
            if is_made and (site == call or not self.has_outer_names(site)):
                return True
        return False

    def around(self, site: Site) -> Site:
        """The call or subscript that takes an expression, or else the expression itself."""
        outer = (site.at(node) for node in site.source.ancestors(site.node))
        taking = (o for o in outer if isinstance(o.node, ast.Call | ast.Subscript | ast.stmt))
        found = next(taking, site)
        return site if isinstance(found.node, ast.stmt) else found


TIGHT = changes.ATOMS | ast.Constant | ast.Tuple | ast.Starred | ast.UnaryOp
