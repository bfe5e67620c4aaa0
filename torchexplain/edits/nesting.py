"""Edits that move a bracket: which call takes an argument, and which value takes a method."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

import torch

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.sites import Site, quoted
from ..trace.gating import may_call
from .conditions import ONE_TRUTH
from .spot import Candidate, Spot
from .values import has_shape

PRODUCTS = ast.Mult | ast.Div | ast.FloorDiv | ast.MatMult
ARRANGED = re.compile(
    r"([\w.]+)(\.m?[TH]|\.(?:t|transpose|unsqueeze)\([-\d, ]*\)|\[[:., ]*None[:., ]*\])"
)


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.find(ast.Call):
        if not spot.may_write_files(site):
            yield from _steps_exchanged(spot, site)
            yield from _argument_moved(spot, site)
            yield from _bracket_moved(spot, site)
    for site in spot.find(ast.BinOp, ast.Compare, ast.Call):
        yield from _method_moved(spot, site)
    for site in spot.find(ast.BinOp, ast.Compare, ast.IfExp):
        yield from _regrouped(spot, site)
    for site in spot.find(ast.BinOp) if spot.conflict.is_about_layout else ():
        yield from _on_the_other_operand(spot, site)


def _method(spot: Spot, site: Site) -> tuple[Site, str] | None:
    """`x` and `.sum(1)` in `x.sum(1)`, unless `x` is a module or a layer's owner."""
    owner = syntax.receiver(site)
    if owner is None or not (has_shape(spot.value(owner.node)) or isinstance(owner.node, ast.Call)):
        return None
    after = site.source.text[site.source.span(owner.node)[1] : site.source.span(site.node)[1]]
    return owner, after[after.index(".") :]


def _steps_exchanged(spot: Spot, call: Site) -> Iterator[Candidate]:
    if (outer := _method(spot, call)) and (inner := _method(spot, outer[0])):
        mistake = f"{quoted(inner[1])} comes before {quoted(outer[1])}, and must come after it"
        code = changes.atom(inner[0]) + outer[1] + inner[1]
        yield spot.replacing(call, code, 1.3 if spot.suspect.has_failed else 2.1, mistake)
    elif len(call.node.args) == 1 and isinstance(call.node.args[0], ast.Call):
        inside = call.at(call.node.args[0])
        if len(inside.node.args) == 1 and not (inside.node.keywords or call.node.keywords):
            one, other = call.at(call.node.func), call.at(inside.node.func)
            if not (_method(spot, inside) or _method(spot, call)):
                names = f"{other.quoted} and {one.quoted}"
                mistake = f"{names} are applied in the wrong order"
                cost = 1.7 if spot.value(call.node) is UNKNOWN else 2.1
                edits, title = changes.swap(one, other), f"swap {names}"
                yield Candidate(call, edits, cost, title, mistake, is_backed=cost < 2)


def _argument_moved(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A closing bracket stands one argument too early or too late."""
    if not call.node.args or not isinstance(call.node.args[0], ast.Call | ast.List | ast.Tuple):
        return
    inner = call.at(call.node.args[0])
    ours, theirs = (_given(each) for each in (call, inner))
    closing = call.source.span(inner.node)[1] - 1
    bracket = call.source.text[closing]
    if bracket not in ")]" or syntax.called(call.node) == "Sequential":
        return
    # Another library's call may take any number of positional arguments, and make nothing of them.
    is_option = bool(theirs) and isinstance(theirs[-1].node, ast.keyword)
    if len(theirs) > 1 and (is_option or may_call(spot.value(call.node.func))):
        moved, end = theirs[-1], call.source.span(theirs[-2].node)[1]
        edit = changes.Change(call.source, end, closing + 1, f"{bracket}, {moved.code}")
        mistake = f"{moved.quoted} stands inside {inner.quoted}, and belongs to the call around it"
        yield Candidate(call, [edit], 1.6, f"move {moved.quoted} out", mistake)
    if len(ours) > 1 and theirs:
        moved = ours[1]
        end = call.source.span(moved.node)[1]
        edit = changes.Change(call.source, closing, end, f", {moved.code}{bracket}")
        mistake = f"{moved.quoted} stands outside {inner.quoted}, and belongs inside it"
        yield Candidate(call, [edit], 1.6, f"move {moved.quoted} in", mistake)


def _bracket_moved(spot: Spot, call: Site) -> Iterator[Candidate]:
    """`relu(layer)(x)` for `relu(layer(x))`, and `layer(x + skip)` for `layer(x) + skip`."""
    if len(call.node.args) != 1 or call.node.keywords or spot.value(call.node) is not UNKNOWN:
        return
    function, given = call.at(call.node.func), call.at(call.node.args[0])
    outer = call.parent
    if isinstance(outer, ast.Call) and outer.func is call.node and callable(spot.value(given.node)):
        whole = call.at(outer)
        code = f"{function.code}({given.code}{whole.code.removeprefix(call.code)})"
        mistake = f"{call.quoted} is closed before {given.quoted} is called"
        yield replace(spot.replacing(whole, code, 0.8, mistake), is_backed=True)
    elif isinstance(given.node, ast.BinOp) and isinstance(given.node.op, ast.Add | ast.Sub):
        first = given.at(given.node.left)
        if given.code.startswith(first.code):
            code = f"{function.code}({first.code}){given.code.removeprefix(first.code)}"
            mistake = f"{function.quoted} is given the whole sum, and not only {first.quoted}"
            yield replace(spot.replacing(call, code, 1.6, mistake), is_backed=True)


def _given(site: Site) -> list[Site]:
    node = site.node
    return [*map(site.at, [*node.args, *node.keywords] if type(node) is ast.Call else node.elts)]


def _method_moved(spot: Spot, site: Site) -> Iterator[Candidate]:
    """`a == b.sum()` for `(a == b).sum()`, or the reverse."""
    if (last := _last_operand(site)) and (parts := _trailing(spot, last)):
        for owner, step in parts:
            inner = changes.rewritten(site, {last: changes.atom(owner)})
            code = (inner if isinstance(site.node, ast.Call) else f"({inner})") + step
            mistake = f"{quoted(step)} is applied to {owner.quoted}, and not to the whole"
            is_a_share = isinstance(site.node, ast.Compare) and step == ".mean()"
            if is_a_share and torch.is_tensor(spot.value(owner.node)):
                code = f"({inner}).float(){step}"  # torch takes no mean of truths
            yield spot.replacing(site, code, 1.7, mistake)
    if (outer := _method(spot, site)) and (last := _last_operand(outer[0])):
        if has_shape(spot.value(last.node)):
            code = changes.rewritten(outer[0], {last: changes.atom(last) + outer[1]})
            mistake = f"{quoted(outer[1])} is applied to the whole, and not to {last.quoted}"
            yield replace(
                spot.replacing(site, code, 1.8, mistake), is_backed=spot.suspect.has_failed
            )


def _on_the_other_operand(spot: Spot, site: Site) -> Iterator[Candidate]:
    """`a.T @ b` for `a @ b.T`, and `a * b[:, None]` for `a[:, None] * b`."""
    pair = site.at(site.node.left), site.at(site.node.right)
    for has, lacks in (pair, pair[::-1]):
        found = ARRANGED.fullmatch(has.code)
        if found and has_shape(spot.value(lacks.node)) and not ARRANGED.fullmatch(lacks.code):
            bare, step = found.groups()
            edits = [changes.replace(has, bare), changes.suffixed(lacks, step)]
            mistake = f"{quoted(step)} is applied to {quoted(bare)}, and belongs to {lacks.quoted}"
            title = f"move {quoted(step)} to {lacks.quoted}"
            cost = 1.05 if isinstance(site.node.op, ast.MatMult) else 1.4
            cost += 0.2 * (spot.value(site.node) is not UNKNOWN)  # these operands fit as they are
            yield Candidate(site, edits, cost, title, mistake, is_backed=True)


def _trailing(spot: Spot, site: Site) -> Iterator[tuple[Site, str]]:
    steps = ""
    while method := _method(spot, site):
        site, steps = method[0], method[1] + steps
        yield site, steps


def _last_operand(site: Site) -> Site | None:
    match site.node:
        case ast.BinOp(right=last) | ast.Compare(comparators=[last]) | ast.Call(args=[*_, last]):
            return site.at(last)
    return None


def _regrouped(spot: Spot, site: Site) -> Iterator[Candidate]:
    """Operators bind otherwise than their writer thought."""
    text, span = site.source.text, site.source.span
    match site.node:
        case ast.Compare(comparators=[ast.BinOp(op=ast.BitAnd() | ast.BitOr()) as middle, *_]):
            start, end = span(site.node)
            first, second = text[start : span(middle.left)[1]], text[span(middle.right)[0] : end]
            sign = "&" if isinstance(middle.op, ast.BitAnd) else "|"
            mistake = f"`{sign}` binds more tightly than a comparison in {site.quoted}"
            yield spot.replacing(site, f"({first}) {sign} ({second})", 0.9, mistake)
        case ast.Compare(comparators=[middle, _]):
            start, end = span(site.node)
            first, second = text[start : span(middle)[1]], text[span(middle)[0] : end]
            mistake = f"{site.quoted} {ONE_TRUTH}"
            yield spot.replacing(site, f"({first}) & ({second})", 0.9, mistake)
        case ast.IfExp(body=body, orelse=orelse):
            start, end = span(site.node)
            if isinstance(body, ast.BinOp):
                # The other branch was to leave the sum or the product as it is.
                is_neutral = site.at(orelse).code == ("1" if isinstance(body.op, PRODUCTS) else "0")
                yield from _bracketed(site, span(body.right)[0], end, 0.4 if is_neutral else 1.1)
            if isinstance(orelse, ast.BinOp):
                yield from _bracketed(site, start, span(orelse.left)[1], 1.1)
        case ast.BinOp(left=left, right=right):
            for one, other in _neighbours(left, right):
                is_a_size = all(type(spot.value(each)) is int for each in (one, other))
                cost = 1.4 if is_a_size or spot.value(site.node) is UNKNOWN else 1.9
                yield from _bracketed(site, span(one)[0], span(other)[1], cost)


def _bracketed(site: Site, start: int, end: int, cost: float) -> Iterator[Candidate]:
    if (code := site.source.text[start:end]).count("(") == code.count(")"):
        edit = changes.Change(site.source, start, end, f"({code})")
        mistake = f"{quoted(code)} lacks its parentheses in {site.quoted}"
        yield Candidate(site, [edit], cost, f"put {quoted(code)} in brackets", mistake)


def _neighbours(left: ast.expr, right: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    if isinstance(right, ast.BinOp) and isinstance(right.op, PRODUCTS):
        yield left, right.left
    if isinstance(left, ast.BinOp):
        yield left.right, right
