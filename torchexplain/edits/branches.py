"""Edits of a test that sent the code the wrong way, and of a branch that should have left."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from dataclasses import replace

import torch

from ..inspection.evaluate import UNKNOWN, evaluate
from ..source import changes, syntax
from ..source.sites import Site
from ..trace.accesses import accesses_of
from .spot import Candidate, Spot
from .values import has_shape, role_of

OPPOSITES: dict[type, str] = {
    ast.Eq: "!=",
    ast.NotEq: "==",
    ast.Is: "is not",
    ast.IsNot: "is",
    ast.In: "not in",
    ast.NotIn: "in",
}
REVERSED: dict[type, str] = {ast.Gt: "<", ast.GtE: "<=", ast.Lt: ">", ast.LtE: ">="}
BOUNDARIES: dict[type, str] = {ast.Gt: ">=", ast.GtE: ">", ast.Lt: "<=", ast.LtE: "<"}
# To invert a test that always goes one way is to change a setting, which may only avoid the fault.
AT_THE_ERROR, VARYING, SETTLED = 1.3, 1.45, 2.3
AFFIRMS = -0.2  # most tests are written without a negation
Others = Iterator[tuple[str, float, str]]  # the new code, its cost, and what is wrong


def candidates(spot: Spot) -> Iterator[Candidate]:
    for test in _tests(spot):
        is_a_branch = test.parent is spot.site.node
        for site in (each for each in spot.expressions if test.contains(each)):
            for code, cost, fact in (*_inverted(spot, site, test), *_others(spot, site)):
                is_said = fact.startswith(test.quoted)
                start = "the test" if is_said else f"{test.quoted} decides wrongly:"
                found = spot.replacing(site, code, cost, f"{start} {fact}")
                yield replace(found, rebinds=is_a_branch, may_dodge=cost > 2)
    for site in spot.find(ast.IfExp):
        one, other = site.at(site.node.body), site.at(site.node.orelse)
        pair = f"{one.quoted} and {other.quoted}"
        mistake, edits = f"{pair} are in each other's place", changes.swap(one, other)
        is_sure = _reads_none(site)
        cost = 0.1 if is_sure else SETTLED
        yield Candidate(site, edits, cost, f"swap {pair}", mistake, may_dodge=not is_sure)
    if isinstance(spot.site.node, ast.If):
        yield from _not_left(spot)
        yield from _other_keyword(spot)
    elif isinstance(spot.site.node, ast.Expr) and spot.suspect.distance == 0:
        yield from _unguarded(spot)


def _tests(spot: Spot) -> Iterator[Site]:
    site = spot.site
    yield from [site.at(site.node.test)] if spot.suspect.only_decides else []
    for call in spot.find(ast.Call):
        yield from map(call.at, call.node.args * (syntax.called(call.node) == "set_grad_enabled"))
    for each in spot.find(ast.ListComp, ast.GeneratorExp, ast.DictComp):
        yield from (each.at(test) for loop in each.node.generators for test in loop.ifs)


def _reads_none(choice: Site) -> bool:
    """Whether the arm that is taken for `None` is the one that reads the value."""
    match choice.node.test:
        case ast.Compare(left=left, ops=[op], comparators=[ast.Constant(value=None)]):
            arms = choice.node.body, choice.node.orelse
            for_none, for_value = arms if isinstance(op, ast.Is) else arms[::-1]
            return syntax.root_name(left) in syntax.loads(for_none) - syntax.loads(for_value)
    return False


def _inverted(spot: Spot, site: Site, test: Site) -> Others:
    *_, failed = spot.suspect.path
    is_near = spot.site.contains(failed.site) or isinstance(spot.site.node, ast.With)
    varies = _may_vary(spot, test)
    cost = (AT_THE_ERROR if is_near else VARYING) if varies else SETTLED
    fact = f"{site.quoted} is the opposite of what is meant"
    match site.node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield site.at(operand).code, cost + AFFIRMS, fact
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in OPPOSITES:
            cost = min(cost, 1.75) if isinstance(site.parent, ast.BoolOp) else cost
            cost += AFFIRMS * isinstance(op, ast.NotEq | ast.NotIn)
            yield f"{site.at(left).code} {OPPOSITES[type(op)]} {site.at(right).code}", cost, fact
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in REVERSED:
            code = f"{site.at(left).code} {REVERSED[type(op)]} {site.at(right).code}"
            yield code, cost + 0.1, fact
        case ast.Name() | ast.Attribute() if site == test and varies:
            yield f"not {site.code}", cost + 0.2, fact


def _may_vary(spot: Spot, test: Site) -> bool:
    """Whether it asks about the data or the phase, and not about a setting."""
    is_of_data = any(has_shape(spot.value(each.node)) for each in test.find(ast.Name))
    is_of_data |= any(isinstance(each, ast.In | ast.NotIn) for each in ast.walk(test.node))
    # One that never went the other way would, once inverted, just skip the line that failed.
    is_around = any(spot.site.contains(each.site) for each in [*spot.suspect.path][1:])
    is_of_data &= not (is_around or spot.site.find(ast.Return | ast.Continue))
    return spot.suspect.varies or is_of_data or isinstance(spot.site.node, ast.With)


def _others(spot: Spot, site: Site) -> Others:
    match site.node:
        case ast.BoolOp(op=ast.And(), values=values) if spot.suspect.only_decides:
            yield " or ".join(site.at(each).code for each in values), 1.4, "`and` needs all to hold"
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in BOUNDARIES:
            one, other = site.at(left), site.at(right)
            sides = [spot.value(left), spot.value(right)]
            is_met = type(sides[0]) is type(sides[1]) is int and sides[0] == sides[1]
            # A filter has many turns, of which the last is all that is known.
            cost = 1.1 if is_met else 1.8 if spot.suspect.only_decides else 1.4
            cost -= 0.1 * isinstance(op, ast.LtE | ast.Gt)  # ranges mostly hold their lower end
            fact = f"{one.quoted} may be just {other.quoted}"
            yield f"{one.code} {BOUNDARIES[type(op)]} {other.code}", cost, fact
            if isinstance(op, ast.Gt | ast.Lt) and spot.suspect.only_decides:
                yield f"{one.code} != {other.code}", 1.9, f"{site.quoted} holds on one side only"
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[ast.Constant(value=int(rank))]):
            counted = site.at(left)
            if counted.code.endswith((".dim()", ".ndim")) and spot.value(left) == rank:
                fact = f"it holds for {rank} axes, which need no such step"
                yield f"{counted.code} == {rank - 1}", 0.45, fact
        case ast.Constant(value=str(text)) if isinstance(site.parent, ast.Compare):
            given = (evaluate(site.parent.left, each.names) for each in spot.suspect.visits)
            # A library may give a member of an enumeration, which equals its text.
            seen = [str.__str__(each) for each in given if issubclass(type(each), str)]
            for new in dict.fromkeys(seen) if text not in seen else ():
                if new.isidentifier():
                    fact = f"{site.at(site.parent.left).quoted} is `{new}`"
                    yield site.code.replace(text, new), 1.0, fact
        case ast.Tuple(elts=[_, _, *_] as kinds) if syntax.called(site.parent) == "isinstance":
            tested = spot.value(site.parent.args[0])  # type: ignore[union-attr]
            for kind in (each for each in kinds if spot.value(each) is type(tested)):
                rest = [site.at(each).code for each in kinds if each is not kind]
                code = rest[0] if len(rest) == 1 else f"({', '.join(rest)})"
                yield code, 1.2, f"it lets {site.at(kind).quoted} through"


def _not_left(spot: Spot) -> Iterator[Candidate]:
    """A branch does nothing, or computes a result and drops it, and the code goes on below it."""
    site = spot.site
    last = site.at(site.node.body[-1])
    if isinstance(last.node, ast.Pass) and len(site.node.body) == 1 and not site.node.orelse:
        for word in ["continue"] * bool(site.loops) + ["return"] * bool(site.function):
            mistake = f"the branch for {site.at(site.node.test).quoted} does not leave"
            edit = changes.replace(last, word)
            yield Candidate(last, [edit], 0.8, f"write `{word}` for `pass`", mistake, rebinds=True)
    elif isinstance(last.node, ast.Expr) and site.function and not last.find(ast.Yield):
        function = getattr(last.node.value, "func", None)
        callee = spot.value(function) if function else None
        is_idle = function is None or role_of(callee) is torch.nn.Module
        is_idle |= inspect.isfunction(callee) and callee.__module__ == "torch.nn.functional"
        gives = any(each.node.value for each in site.at(site.function).find(ast.Return))
        if gives and is_idle:
            mistake = f"{last.quoted} is computed, and not returned"
            edit = changes.replace(last, f"return {last.code}")
            yield Candidate(last, [edit], 0.6, "return it", mistake, rebinds=True)


def _other_keyword(spot: Spot) -> Iterator[Candidate]:
    """A branch leaves its loop for good and not for one turn, or runs once and not until done."""
    site = spot.site
    last, test = site.at(site.node.body[-1]), site.at(site.node.test)
    if new := {"break": "continue", "continue": "break"}.get(last.code):
        mistake = f"the branch for {test.quoted} has `{last.code}` where it needs `{new}`"
        edit, title = changes.replace(last, new), f"write `{new}` for `{last.code}`"
        yield Candidate(last, [edit], 1.15, title, mistake, is_backed=True, rebinds=True)
    start = site.source.span(site.node)[0]
    changed = {name for each in site.node.body for name in accesses_of(each).sets}
    if site.code.startswith("if") and not site.node.orelse:
        if changed & syntax.loads(test.node):
            edit = changes.Change(site.source, start, start + len("if"), "while")
            mistake = f"the branch for {test.quoted} runs only once"
            title = "write `while` for `if`"
            yield Candidate(test, [edit], 0.9, title, mistake, is_backed=True, rebinds=True)


def _unguarded(spot: Spot) -> Iterator[Candidate]:
    """A line is run for each layer of a model, and some have no such weight."""
    site = spot.site
    for part in (each for each in spot.find(ast.Attribute) if each.node.attr in ("weight", "bias")):
        layer, value = part.at(part.node.value), spot.value(part.node)
        is_each = layer.code in (*spot.of_this_turn, *syntax.parameters(site))
        if is_each and role_of(spot.value(layer.node)) is torch.nn.Module:
            if value is None or value is UNKNOWN:
                test = f'getattr({layer.code}, "{part.node.attr}", None) is not None'
                mistake = f"{site.quoted} runs for layers that have no `{part.node.attr}` too"
                edits, title = [changes.wrap(site, f"if {test}:")], "skip the layers that have none"
                yield Candidate(site, edits, 2.2, title, mistake, may_dodge=True, rebinds=True)
