"""Edits of a call's arguments: another order, one more or one fewer."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

import torch

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.sites import Site
from ..trace.gating import is_users_callable, may_call
from .names import unfamiliarity
from .spot import DOUBLING, GEOMETRY, IMPLICATED, JOINS, Candidate, Spot
from .values import has_shape, role_of

SHAPED = "view reshape expand repeat zeros ones empty rand randn new_zeros".split()
COUNTING = "arange", "range", "enumerate"
NEAR = 3  # statements from the failure


def candidates(spot: Spot) -> Iterator[Candidate]:
    return (each for each in _all(spot) if not spot.may_write_files(each.site))


def _all(spot: Spot) -> Iterator[Candidate]:
    yield from _reordered(spot)
    yield from _spread(spot)
    yield from _merged(spot)
    for call in spot.find(ast.Call):
        yield from _dropped(spot, call)
        yield from _receiver_exchanged(spot, call)
        yield from _not_passed_through(spot, call)
        yield from _regrouped(spot, call)
        yield from _size_added(spot, call)
        yield from _part_added(spot, call)
        yield from _state_paired(spot, call)
        yield from _start_added(spot, call)


def _reordered(spot: Spot) -> Iterator[Candidate]:
    for site in spot.find(ast.Call, ast.Tuple, ast.List, ast.BinOp):
        node = site.node
        if isinstance(node, ast.BinOp):
            items = [node.left, node.right] if isinstance(node.op, ast.MatMult) else []
        else:
            items = node.args if isinstance(node, ast.Call) else node.elts
            items = items if len(items) > 1 else [k.value for k in getattr(node, "keywords", ())]
        for (i, one), (j, other) in combinations(enumerate(map(site.at, items[:8])), 2):
            values = spot.value(one.node), spot.value(other.node)
            texts = sum(isinstance(value, str | bytes) for value in values)
            is_text = texts > (spot.suspect.distance == 0 and spot.conflict.is_about_kind)
            is_safe = role_of(values[0]) == role_of(values[1]) or spot.takes_any_type(site)
            is_safe &= j - i > 1 or getattr(site.parent, "slice", None) is not node  # see `indexes`
            if one.code != other.code and is_safe and not is_text:
                if ast.Starred in map(type, items) or (_is_record(one) and _is_record(other)):
                    continue
                cost = 1.1 + 0.6 * (j - i > 1) + 0.3 * (role_of(values[0]) != role_of(values[1]))
                cost += 0.5 * all(isinstance(each.node, ast.Constant) for each in (one, other))
                cost += 0.7 * isinstance(one.parent, ast.keyword)
                are_layers = all(role_of(value) is torch.nn.Module for value in values)
                callee = spot.value(getattr(node, "func", node))
                cost += 0.9 * (are_layers and not is_users_callable(callee))
                is_flag_moved = sum(type(value) is bool for value in values) == 1
                cost += 0.7 * (is_flag_moved and not spot.conflict.is_about_kind)  # as a size of 1
                cost += 0.4 * (j - i > 1 and role_of(values[0]) is int)
                cost += 0.7 * (isinstance(node, ast.Tuple) and isinstance(site.parent, ast.Assign))
                names = f"{one.quoted} and {other.quoted}"
                mistake = f"{names} are in each other's place in {site.quoted}"
                yield Candidate(site, changes.swap(one, other), cost, f"swap {names}", mistake)


def _merged(spot: Spot) -> Iterator[Candidate]:
    """Of two dicts that are merged the last one wins, and that is the one with the defaults."""
    for site in spot.find(ast.Dict, ast.BinOp):
        match site.node:
            case ast.Dict(keys=[None, None], values=[a, b]) | ast.BinOp(a, ast.BitOr(), b):
                if role_of(spot.value(a)) is role_of(spot.value(b)) is Mapping:
                    one, other = site.at(a), site.at(b)
                    mistake = f"{other.quoted} overrides {one.quoted}"
                    title = f"swap {one.quoted} and {other.quoted}"
                    yield Candidate(site, changes.swap(one, other), 1.0, title, mistake, 0.0, True)


def _receiver_exchanged(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A method's own tensor is its first argument, as in `index.gather(1, table)`."""
    owner = syntax.receiver(call)
    is_read = spot.suspect.has_failed and not syntax.called(call.node).endswith("_")
    if owner and is_read and torch.is_tensor(spot.value(owner.node)):
        for other in map(call.at, call.node.args):
            if torch.is_tensor(spot.value(other.node)) and other.code != owner.code:
                names = f"{owner.quoted} and {other.quoted}"
                edits = [changes.replace(owner, changes.atom(other))]
                edits.append(changes.replace(other, owner.code))
                mistake = f"{names} are in each other's place in {call.quoted}"
                yield Candidate(call, edits, 1.4, f"swap {names}", mistake)


def _spread(spot: Spot) -> Iterator[Candidate]:
    """A list holds several sequences, where it should hold their items."""
    for site in spot.find(ast.List, ast.Tuple) if spot.conflict.is_about_kind else ():
        items = [*map(site.at, site.node.elts)]
        inner = [each for each in items if isinstance(spot.value(each.node), list | Iterator)]
        if inner and len(items) > 1 and not isinstance(site.parent, ast.Subscript):
            edits = [changes.replace(each, f"*{changes.atom(each)}") for each in inner]
            mistake = f"{site.quoted} holds {inner[0].quoted} whole, and not its items"
            yield Candidate(site, edits, 1.3, "unpack the parts with `*`", mistake)


def _is_record(item: Site) -> bool:
    """One of the samples that a list spells out. Their order is no slip."""
    is_whole = isinstance(item.node, ast.Tuple | ast.List | ast.Dict) and not item.find(ast.Name)
    return is_whole and isinstance(item.parent, ast.List)


def _dropped(spot: Spot, call: Site) -> Iterator[Candidate]:
    given = [*call.node.keywords, *call.node.args]
    given += [item for each in call.node.args if isinstance(each, ast.List) for item in each.elts]
    for argument in map(call.at, given):
        is_option = isinstance(argument.node, ast.keyword)
        is_count = is_option and role_of(spot.value(argument.node.value)) is int
        cost = 1.9 if is_option and not (is_count and spot.suspect.distance) else 2.7
        cost = min(cost, 2.2) if is_count and argument.node.arg in GEOMETRY else cost
        if spot.suspect.distance == 0 and spot.value(call.node) is UNKNOWN:  # this call raised
            is_last = not is_option and argument.node is call.node.args[-1]
            is_flag = is_option and type(spot.value(argument.node.value)) is bool
            cost = 1.75 if is_flag or (is_last and _is_for_its_effect(call)) else cost
        elif syntax.called(call.node) in COUNTING and argument.code.removeprefix("start=") == "1":
            is_shifted = spot.conflict.is_off_by_one or spot.conflict.says("out of bounds")
            is_shifted &= syntax.called(call.node) == "enumerate"  # a range has an end to mend too
            cost = 1.2 if spot.conflict.is_about_an_index or is_shifted else 1.7
        if is_popped := syntax.called(call.node) == "pop" and argument.code == "0":
            cost = 1.2  # what was pushed on the way down is needed in the reverse order
        option = argument.node.arg if is_option else None
        is_unreduced = option == "reduction" and spot.conflict.says("scalar outputs")
        if is_unreduced or (option and spot.is_implicated(option, spot.value(argument.node.value))):
            cost = IMPLICATED
        # Without an option that the user wrote, another branch of that function may run.
        is_own = is_option and spot.suspect.has_failed and spot.suspect.distance > 0
        is_own &= is_users_callable(spot.value(call.node.func))
        if inspect.isfunction(spot.value(argument.node.value if is_option else argument.node)):
            continue  # the user wrote that function for this call
        owner = argument.at(argument.parent or call.node)
        if len(given) > 1 or not isinstance(argument.node, ast.GeneratorExp | ast.Call):
            edit = changes.without_argument(owner, argument.node)
            site = argument.at(argument.node.value) if is_option else argument
            mistake = f"{call.quoted} should not be given {argument.quoted}"
            # A library that is not asked for something cannot refuse it.
            is_refused = spot.suspect.has_failed and not may_call(spot.value(call.node.func))
            title, cost = f"drop {argument.quoted}", cost + 0.5 * is_own
            may_dodge = is_refused or is_own or (is_option and _has_a_purpose(spot, argument))
            is_backed = option in DOUBLING and spot.conflict.is_off_by_half
            yield Candidate(
                site, [edit], cost, title, mistake, 0.0, is_backed, may_dodge, is_popped
            )


def _has_a_purpose(spot: Spot, option: Site) -> bool:
    """A wrong value was still chosen over the default. A flag has no third value to be."""
    is_unknown = spot.conflict.says(f"keyword argument '{option.node.arg}'")
    return not (is_unknown or type(spot.value(option.node.value)) is bool)


def _not_passed_through(spot: Spot, call: Site) -> Iterator[Candidate]:
    """`x, y = f(x, y)`, where the function takes and gives only the first."""
    targets = getattr(call.parent, "targets", ())
    given = [call.at(each).code for each in call.node.args]
    if targets and spot.suspect.has_failed and len(given) > 1:
        pair = call.at(targets[0])
        if [pair.at(each).code for each in getattr(pair.node, "elts", ())] == given:
            first, rest = given[0], call.source.span(call.node.args[0])[1]
            end = call.source.span(call.node.args[-1])[1]
            edits = [changes.replace(pair, first), changes.Change(call.source, rest, end, "")]
            mistake = f"{call.at(call.node.func).quoted} takes only `{first}`"
            yield Candidate(call, edits, 1.3, f"pass only `{first}` through it", mistake)


def _is_for_its_effect(call: Site) -> bool:
    """Such as `step(loss)`. Where a result is wanted, it would lack what the argument gave."""
    return isinstance(call.parent, ast.Expr) and len(call.node.args) == 1


def _regrouped(spot: Spot, call: Site) -> Iterator[Candidate]:
    """Several arguments become one sequence, or one becomes several."""
    arguments, span = [*map(call.at, call.node.args)], call.source.span
    if not spot.takes_any_type(call):
        return
    is_near = spot.suspect.has_failed or spot.suspect.distance <= NEAR
    for first, last in combinations_with_replacement(arguments[:5] if is_near else (), 2):
        start, end = span(first.node)[0], span(last.node)[1]
        if first != last:
            edit = changes.Change(call.source, start, end, f"({call.source.text[start:end]})")
            mistake = f"{call.quoted} is given separate arguments where it takes one sequence"
            cost = 1.3 if spot.suspect.has_failed else 2.0
            yield Candidate(call, [edit], cost, "pass them as one tuple", mistake)
        elif spot.suspect.has_failed and role_of(spot.value(first.node)) in (int, torch.Tensor):
            mistake = f"{call.quoted} is given one value where it takes a sequence"
            is_joined = len(arguments) == 1 and syntax.called(call.node) in (*JOINS, "stack")
            yield spot.replacing(first, f"({first.code},)", 1.8 + is_joined, mistake)
    for argument in arguments:
        role = role_of(spot.value(argument.node))
        is_legacy = syntax.called(call.node).endswith("Tensor") and len(arguments) == 1
        if is_legacy and role is int:
            mistake = f"{call.quoted} takes {argument.quoted} for a length, and not for its value"
            yield spot.replacing(argument, f"[{argument.code}]", 0.9, mistake)
        stars = "*" if role == list | tuple else "**" if hasattr(role, "keys") else ""
        if isinstance(argument.node, ast.List | ast.Tuple) and argument.code[0] in "([":
            edit = changes.replace(argument, argument.code[1:-1].strip().removesuffix(","))
            mistake = f"{call.quoted} is given one sequence where it takes separate arguments"
            yield Candidate(argument, [edit], 1.4, "drop the brackets", mistake)
        elif stars:
            edit = changes.replace(argument, stars + changes.atom(argument))
            mistake = f"{argument.quoted} is passed whole, and not as separate arguments"
            cost = 1.2 if spot.value(call.node) is UNKNOWN and spot.conflict.is_about_kind else 1.5
            yield Candidate(argument, [edit], cost, f"unpack it with `{stars}`", mistake)
        elif isinstance(argument.node, ast.Starred):
            edit = changes.replace(argument, argument.at(argument.node.value).code)
            mistake = f"{argument.quoted} is unpacked where one sequence is needed"
            yield Candidate(argument, [edit], 1.5, "pass it whole", mistake)
            if role_of(spot.value(argument.node.value)) is Mapping:
                edit = changes.replace(argument, f"*{argument.code}")
                mistake = f"{argument.quoted} passes the keys, and not the values"
                yield Candidate(argument, [edit], 0.8, "unpack it with `**`", mistake)


def _size_added(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A list of sizes or of axes lacks one."""
    if syntax.called(call.node) not in SHAPED or not spot.conflict.is_about_layout:
        return
    sizes = getattr(call.node.args[0], "elts", call.node.args) if call.node.args else []
    if not sizes or any(role_of(spot.value(each)) is not int for each in sizes):
        return
    used, mistake = {call.at(each).code for each in sizes}, f"{call.quoted} lacks an axis"
    yield from _axis_kept(spot, call, call.at(sizes[0])) if used == {"-1"} else ()
    yield from _one_for_each_sample(spot, call, [*map(call.at, sizes)])
    for code, cost in _missing_sizes(spot, call, used):
        for size in map(call.at, sizes):
            edit = changes.replace(size, f"{code}, {size.code}")
            in_front = {"-1": -0.2, "1": -0.02} if size.node is sizes[0] else {}  # as a batch's
            price = cost + in_front.get(code, 0.1)
            yield Candidate(call, [edit], price, f"add `{code}` before {size.quoted}", mistake)
        edit = changes.replace(size, f"{size.code}, {code}")
        # What is stored in a blank tensor shows just which axis it lacks.
        is_backed = not code.strip("-").isdigit() and spot.conflict.says(r"expand\(")
        title = f"add `{code}` after {size.quoted}"
        yield Candidate(call, [edit], cost - 0.4 * is_backed, title, mistake, is_backed=is_backed)


def _one_for_each_sample(spot: Spot, call: Site, sizes: list[Site]) -> Iterator[Candidate]:
    """A coefficient for each sample needs a 1 for every other axis of the data."""
    if all(each.code == "1" for each in sizes[1:]):
        ranks = {len(shape) + batch for shape in spot.conflict.shapes for batch in (0, 1)}
        for more in (n for n in (2, 3, 4) if len(sizes) + n in ranks):
            edit = changes.replace(sizes[-1], sizes[-1].code + ", 1" * more)
            title, mistake = f"add {more} axes of size 1", f"{call.quoted} lacks {more} axes"
            yield Candidate(call, [edit], 1.1, title, mistake, is_backed=True)


def _axis_kept(spot: Spot, call: Site, free: Site) -> Iterator[Candidate]:
    """A `view(-1)` that was to keep the rows or the samples whole."""
    owner = syntax.receiver(call)
    if not (owner and torch.is_tensor(data := spot.value(owner.node)) and data.dim() > 2):
        return
    paths = (each for each in owner.find(ast.expr) if syntax.is_path(each.node))
    tensors = (each for each in paths if torch.is_tensor(spot.value(each.node)))
    name = next((each.code for each in tensors if spot.value(each.node).shape == data.shape), "")
    for axis, form, cost in ((-1, "-1, {}", 1.6), (0, "{}, -1", 1.7)):
        size = f"{name}.size({axis})" if name else spot.named(data.size(axis))
        edit, title = changes.replace(free, form.format(size)), f"keep the axis of `{size}`"
        yield Candidate(call, [edit], cost, title, f"{call.quoted} lacks an axis", is_backed=True)


def _missing_sizes(spot: Spot, call: Site, used: set[str]) -> Iterator[tuple[str, float]]:
    """Names that no line reads, and those whose number some operand or the message has."""
    yield from ((code, 1.95) for code in ("1", "-1") if code == "1" or code not in used)
    met = {*spot.conflict.said, *(size for shape in spot.conflict.shapes for size in shape)}
    sizes = [spot.value(node) for node in ast.walk(call.node) if isinstance(node, ast.Constant)]
    beside, found = syntax.loads(spot.site.node), {}
    for code, value in spot.scope.items():
        if role_of(value) is int and value > 1:
            is_near = code in beside | spot.locals | spot.globals_read
            if value in met or is_near or spot.unread.has(call, code):
                cost = 1.75 + 0.4 * (value not in met) + 0.15 * (code in used)
                # It is simpler to put the size in the place of one that it conflicts with.
                cost += 0.8 * any((size, value) in spot.conflict.sizes for size in sizes)
                found[code] = cost + unfamiliarity(spot, call, code) / 2
    yield from sorted(found.items(), key=lambda each: each[1])[:4]


def _part_added(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A list of tensors to join lacks one."""
    parts = getattr(call.node.args[0], "elts", ()) if call.node.args else ()
    if syntax.called(call.node) in JOINS and parts and has_shape(last := spot.value(parts[-1])):
        cost, used = (1.1 if len(parts) == 1 else 2.1), syntax.loads(call.node)
        for code in sorted(spot.locals & spot.scope.keys() - used):
            if type(value := spot.scope[code]) is type(last) and value.ndim == last.ndim:
                end = call.at(parts[-1])
                edit = changes.replace(end, f"{end.code}, {code}")
                mistake = f"{call.quoted} leaves out `{code}`"
                yield Candidate(call, [edit], cost, f"join `{code}` too", mistake)


def _state_paired(spot: Spot, call: Site) -> Iterator[Candidate]:
    """An LSTM is given one state, as a GRU would be."""
    state = syntax.argument(call, 1, "hx")
    if state and isinstance(spot.value(call.node.func), torch.nn.LSTM | torch.nn.LSTMCell):
        if torch.is_tensor(hidden := spot.value(state.node)):
            mistake = f"{call.quoted} is given only {state.quoted}, and an LSTM has two states"
            idle = (code for code in sorted(spot.scope) if spot.unread.has(call, code))
            twins = (c for c in idle if torch.is_tensor(spot.scope[c]) and c != state.code)
            cells = {code: 0.9 for code in twins if spot.scope[code].shape == hidden.shape}
            cells[f"{spot.spelled('torch.zeros_like')}({state.code})"] = 1.85
            for code, cost in cells.items():
                found = spot.replacing(state, f"({state.code}, {code})", cost, mistake)
                yield replace(found, is_backed=True)


def _start_added(spot: Spot, call: Site) -> Iterator[Candidate]:
    """A loop looks one item back, which in its first turn is the last."""
    loop = spot.site
    if call.parent is loop.node and type(loop.node) is ast.For and call.code.startswith("range("):
        back = f"{loop.at(loop.node.target).code} - 1"
        if len(call.node.args) == 1 and any(each.code == back for each in loop.find(ast.BinOp)):
            end = call.at(call.node.args[0])
            mistake = f"{call.quoted} starts at 0, where `{back}` is -1"
            edit = changes.replace(end, f"1, {end.code}")
            yield Candidate(call, [edit], 0.9, "start at 1", mistake, rebinds=True)
