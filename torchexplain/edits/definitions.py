"""Edits of a class or a function: a name, a parameter or a `return` that is wrong or missing."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from ..source import changes, syntax
from ..source.scopes import class_around
from ..source.sites import Site
from .spot import Candidate, Spot

# Python and torch call these by name, so a misspelt one is never called.
PROTOCOL = "__init__ __len__ __getitem__ __iter__ __call__ forward backward".split()
ONLY_ONE = 0.5  # the cost of an edit without which the code cannot be right
TWICE = 0.1  # it also ends the loss of the first value


def candidates(spot: Spot) -> Iterator[Candidate]:
    site = spot.site
    yield from _missing_super(spot) if spot.suspect.distance == 0 else ()
    if isinstance(site.node, ast.FunctionDef):
        yield from _missing_parameter(spot, site)
        yield from _decorated(site)
        yield from _swapped_parameters(site)
        if isinstance(site.parent, ast.ClassDef):
            yield from _misspelt_method(spot, site)
    elif isinstance(site.node, ast.ClassDef):
        yield from _missing_base_class(spot, site)
    elif isinstance(site.node, ast.Assign) and isinstance(site.parent, ast.ClassDef):
        yield from _not_a_field(spot, site.at(site.parent))
    elif site.function and isinstance(site.node, ast.stmt):
        yield from _missing_return(site)
        yield from _other_results(spot)
        yield from _yielded_whole(spot)
        yield from _attribute_never_set(spot) if spot.suspect.has_failed else ()


def _missing_parameter(spot: Spot, function: Site) -> Iterator[Candidate]:
    given = [each.arg for each in function.node.args.args]
    is_method = isinstance(function.parent, ast.ClassDef) and not function.node.decorator_list
    if is_method and "self" not in given and ("self" in syntax.loads(function.node) or not given):
        text, start = function.source.text, function.source.span(function.node)[0]
        at = text.index("(", start) + 1
        edit = changes.Change(function.source, at, at, "self" + ", " * (text[at] != ")"))
        mistake = f"the method `{function.node.name}` has no `self`"
        yield Candidate(function, [edit], ONLY_ONE, "give it `self`", mistake)


def _swapped_parameters(function: Site) -> Iterator[Candidate]:
    """Where all of its callers agree, it is the definition that has two in the wrong order."""
    arguments = function.node.args
    required = arguments.args[: len(arguments.args) - len(arguments.defaults)]
    given = [function.at(each) for each in required if each.arg not in ("self", "cls")]
    for one, other in pairwise(given):
        edits = [changes.replace(one, other.code), changes.replace(other, one.code)]
        pair = f"`{one.node.arg}` and `{other.node.arg}`"
        mistake = f"`{function.node.name}` takes {pair} in another order than it is given them"
        yield Candidate(one, edits, 1.85, f"swap the parameters {pair}", mistake, rebinds=True)


def _decorated(function: Site) -> Iterator[Candidate]:
    starts = function.source.line_starts
    for decorator in map(function.at, function.node.decorator_list):
        span = starts[decorator.line - 1], starts[decorator.node.end_lineno]
        edit, name = changes.Change(function.source, *span, ""), f"`@{decorator.code}`"
        mistake = f"`{function.node.name}` must not run under {name}"
        yield Candidate(decorator, [edit], 1.3, f"drop {name}", mistake)


def _yielded_whole(spot: Spot) -> Iterator[Candidate]:
    for whole in (each for each in spot.find(ast.Yield) if each.node.value):
        items = whole.at(whole.node.value)
        if isinstance(spot.value(items.node), Iterator | list) and type(items.node) is ast.Call:
            edit, title = changes.replace(whole, f"yield from {items.code}"), "write `yield from`"
            mistake = f"{items.quoted} is yielded whole, and not item by item"
            yield Candidate(whole, [edit], 1.0, title, mistake, rebinds=True)


def _other_results(spot: Spot) -> Iterator[Candidate]:
    """A function returns one value too few or too many."""
    site = spot.site
    if not (isinstance(site.node, ast.Return) and site.node.value and site.function):
        return
    result, name = site.at(site.node.value), site.function.name
    parts = [site.at(n).code for n in getattr(site.node.value, "elts", [site.node.value])]
    # Autograd wants one gradient for each input, and `None` for those that have none.
    spare = ["None"] * (name == "backward")
    spare += sorted(each for each in spot.locals - {"self"} if spot.unread.has(site, each))
    for code in spare:
        mistake = f"`{name}` does not return `{code}`"
        edit = changes.replace(result, ", ".join([*parts, code]))
        cost = 1.0 if code == "None" else 2.3
        yield Candidate(result, [edit], cost, f"return `{code}` too", mistake, rebinds=True)
    if len(parts) > 1:
        mistake = f"`{name}` returns `{parts[-1]}`, which its caller does not expect"
        yield spot.replacing(result, ", ".join(parts[:-1]), 2.2, mistake)


def _misspelt_method(spot: Spot, method: Site) -> Iterator[Candidate]:
    owner, name = method.at(method.parent or method.node), method.node.name
    defined = {each.name for each in owner.node.body if isinstance(each, ast.FunctionDef)}
    inherited = {n for base in owner.node.bases for n in dir(spot.value(base)) if n[0] != "_"}
    read = {each.node.attr for each in spot.sources.find(ast.Attribute)}
    if name in {*PROTOCOL, *inherited, *read}:
        return
    wanted = sorted({*PROTOCOL, *inherited} - defined)
    is_only_one = len(defined - {"__init__"}) == 1 and "forward" in inherited
    for other in get_close_matches(name, wanted, 1, 0.7) or ["forward"] * is_only_one:
        at = method.source.text.index(name, method.source.span(method.node)[0] + len("def"))
        edit = changes.Change(method.source, at, at + len(name), other)
        mistake = f"`{owner.node.name}` defines `{name}`, and it is `{other}` that gets called"
        yield Candidate(method, [edit], ONLY_ONE, f"name it `{other}`", mistake)


def _missing_base_class(spot: Spot, owner: Site) -> Iterator[Candidate]:
    methods = {each.name for each in owner.node.body if isinstance(each, ast.FunctionDef)}
    if "forward" in methods and not owner.node.bases:
        text, name = owner.source.text, owner.node.name
        start = text.index(name, owner.source.span(owner.node)[0] + len("class")) + len(name)
        base = spot.spelled("torch.nn.Module")
        edit = changes.Change(owner.source, start, text.index(":", start), f"({base})")
        mistake = f"`{name}` does not derive from `{base}`"
        yield Candidate(owner, [edit], ONLY_ONE, f"derive it from `{base}`", mistake)


def _not_a_field(spot: Spot, owner: Site) -> Iterator[Candidate]:
    """Without a type, a line of a dataclass takes no argument, and shifts those after it."""
    target, value = spot.site.at(spot.site.node.targets[0]), spot.site.node.value
    decorators = (getattr(each, "func", each) for each in owner.node.decorator_list)
    if "dataclass" in map(syntax.last_name, decorators) and type(value) is ast.Constant:
        edit = changes.replace(target, f"{target.code}: {type(value.value).__name__}")
        mistake = f"{target.quoted} has no type, so it is no field of `{owner.node.name}`"
        yield Candidate(target, [edit], 0.6, "give it a type", mistake, rebinds=True)


def _missing_return(site: Site) -> Iterator[Candidate]:
    function = site.function
    if function is None or function.name == "__init__":
        return
    last, mistake = site.at(function.body[-1]), f"`{function.name}` returns nothing"
    if not last.contains(site):
        return
    backwards = (c for c in syntax.in_scope(site, ast.Call) if syntax.called(c.node) == "backward")
    losses = (syntax.receiver(call) for call in backwards if site == last)
    for loss in (each for each in losses if each and type(each.node) is ast.Name):
        if type(last.node) is ast.Expr:  # as in an optimizer's closure
            edit = changes.insert_after(last, f"return {loss.code}")
            yield Candidate(site, [edit], 0.9, f"return {loss.quoted}", mistake, rebinds=True)
    is_unused = isinstance(site.node, ast.Expr) and not site.find(ast.Yield | ast.YieldFrom)
    if is_unused and site == site.block[-1] and not site.loops:
        edit = changes.replace(site, f"return {site.code}")
        yield Candidate(site, [edit], 1.0, "return its result", mistake)
    elif isinstance(site.node, ast.Assign) and isinstance(site.node.targets[0], ast.Name):
        name = site.node.targets[0].id
        is_branch = site == site.block[-1] and last.find(ast.Return)  # the other one returns
        edit = changes.insert_after(site if is_branch else last, f"return {name}")
        yield Candidate(site, [edit], 1.0, f"return `{name}`", mistake)


def _missing_super(spot: Spot) -> Iterator[Candidate]:
    """In the constructor that raised, or in that of an object which lacks its base's fields."""
    for owner in spot.sources.find(ast.ClassDef):
        is_named = spot.conflict.says(f"'{owner.node.name}' object has no attribute '_")
        for function in (f for f in owner.node.body if getattr(f, "name", "") == "__init__"):
            if owner.node.bases and (is_named or function is spot.site.function):
                yield from _base_set_up_first(spot, owner.at(function), owner.node.name, is_named)


def _base_set_up_first(spot: Spot, init: Site, owner: str, is_named: bool) -> Iterator[Candidate]:
    code = (s for s in init.node.body if type(getattr(s, "value", s)) is not ast.Constant)
    first = init.at(next(code))
    calls = [each for each in init.find(ast.Call) if syntax.called(each.node) == "__init__"]
    for late in (each.statement for each in calls if each.line > spot.site.line):
        edits = [changes.insert_before(first, late.code), changes.delete(late)]
        mistake = f"{spot.site.quoted} comes before {late.quoted}"
        yield Candidate(spot.site, edits, ONLY_ONE, f"call {late.quoted} first", mistake)
    if not calls:
        edit = changes.insert_before(first, "super().__init__()")
        mistake = f"`{owner}.__init__` never calls that of its base class"
        title = "call `super().__init__()` first"
        yield Candidate(first, [edit], 1.0, title, mistake, rebinds=is_named)


def _attribute_never_set(spot: Spot) -> Iterator[Candidate]:
    """A class reads one that it never sets, and sets another twice or in vain."""
    site = spot.site
    if (owner := class_around(site)) is None or "self" not in spot.scope:
        return
    own = [s for s in owner.find(ast.Attribute) if s.at(s.node.value).code == "self"]
    targets = [each for each in own if isinstance(each.node.ctx, ast.Store)]
    counts = Counter((each.function, each.node.attr) for each in targets)
    known = {name for _, name in counts} | {*dir(type(spot.scope["self"]))}
    missing = {s.node.attr for s in own if s.code not in spot.scope} - known
    for index, target in enumerate(targets):
        is_twice = counts[target.function, target.node.attr] > 1
        if is_twice or spot.unread.has(target, target.code):
            is_last = all(later.code != target.code for later in targets[index + 1 :])
            for name in sorted(missing):
                how = "a second time" if is_twice else "in vain"
                mistake = f"{target.quoted} is set {how}, and `self.{name}` never"
                cost = (TWICE if is_twice else 1.6) + 0.1 * (not is_last)
                yield spot.replacing(target, f"self.{name}", cost, mistake)
    plain = [s for s in owner.find(ast.Name) if s.is_in("__init__")]
    for target in (s for s in plain if isinstance(s.node.ctx, ast.Store) and s.code in missing):
        mistake = f"{target.quoted} is a local variable, so `self.{target.code}` is never set"
        yield spot.replacing(target, f"self.{target.code}", ONLY_ONE, mistake)
