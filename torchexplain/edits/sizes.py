"""Edits of a size. The new size is solved for, from the sizes in conflict."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sized
from dataclasses import replace
from typing import Any

import torch
from torch.utils.data import Dataset

from ..blame.conflict import LARGEST_KERNEL
from ..blame.suspects import NEAR
from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.lookup import is_users_class
from ..source.sites import Site
from ..tensors import spread
from .axes import is_axis
from .names import unfamiliarity
from .size_spellings import CHUNKED, spellings
from .spot import Candidate, Spot
from .values import has_shape, package_of, role_of

NEXT_NUMBER = 0.1  # the doubt in a kernel or a stride that is a little larger or smaller
ANY_LARGER, ANY_NAME = 0.3, 1.4  # the doubt in a size that is tried only because a name holds it
A_FACTOR, A_TERM = 0.25, 0.35  # the doubt in a size that is such a part of the size in conflict
SCRAMBLES, KEEPS_THE_MAP, SQUEEZED = 0.8, -0.75, -0.2
TO_A_POINT = 0.3  # a wide kernel lacks its padding more often than it was meant to be 1
NAMED_AS_TOO_LARGE = -0.3
MOST_SUITED = 16  # a kernel or a padding
WHILE_FULL = -0.5  # a fixed batch size serves until a short batch comes
CONFIGURED = -0.5  # no rule sees the layer that a setting stands for
SIZE_OPERATORS = ast.Add, ast.Sub, ast.Mult, ast.FloorDiv
UNSOLVED = 0.5  # where a size need only be large or small enough, any name would do


def candidates(spot: Spot) -> Iterator[Candidate]:
    if "shape" not in spot.conflict.aspects and not spot.suspect.has_failed:
        return
    numbers = {c: int(v) for c, v in spot.scope.items() if role_of(v) is int and v > 0}
    for site in spot.expressions:
        old = spot.value(site.node)
        is_argument = isinstance(site.parent, ast.Call | ast.keyword)
        if isinstance(site.parent, ast.UnaryOp) or is_axis(spot, site) or spot.picks_a_device(site):
            continue
        beside = {each.code for each in syntax.operands(site.at(site.parent or site.node))}
        if role_of(old) is int:
            callee = _callee(spot, site)
            # A layer may be square, but the user's own class has two parameters for a reason.
            twice = 0.8 if isinstance(callee, type) and is_users_class(callee) else 0.2
            yield from _divisors(spot, site, int(old))
            yield from _whole_length(spot, site, int(old))
            yield from _formula_nearby(spot, site)
            if is_argument and _is_given_to_a_class(spot, site):
                yield from _per_step(spot, site, int(old))
            for new, doubt in _solved(spot, site, int(old), numbers).items():
                for code, cost in spellings(spot, site, int(old), new, numbers):
                    if doubt in ((ANY_LARGER, ANY_NAME) if code.isdigit() else (NEXT_NUMBER,)):
                        continue
                    if code.isdigit() and old < 0 and _is_given_to_a_class(spot, site):
                        continue  # any number builds the layer, and nothing shows which one fits
                    cost += _wariness(spot, site, old, new) + twice * (code in beside)
                    cost += UNSOLVED * (doubt == ANY_NAME)
                    cost += CONFIGURED * (doubt == 0 and _is_configured(spot, site))
                    # A list may be shorter in a replay, whose loops are cut short.
                    needed = f"`{code}`" if code.startswith("len(") else new
                    fact = f"{old}, where {needed} is needed"
                    yield _resized(spot, site, code, cost, doubt, fact)
                    if _starts_a_square(site):
                        yield _resized(spot, site, code, cost - 0.2, doubt, fact, is_square=True)
            if is_argument and _is_given_to_a_class(spot, site):
                yield from _counters(spot, site, numbers)
        elif is_argument and _is_given_to_a_class(spot, site) and _may_stand_for_a_size(site, old):
            for code, new in numbers.items():
                cost = 1.6 + unfamiliarity(spot, site, code)
                yield _resized(spot, site, code, cost, 0.5, f"no size, where {new} is needed")


def _starts_a_square(site: Site) -> bool:
    sides = site.parent.elts if isinstance(site.parent, ast.Tuple) else []
    return len(sides) == 2 and site.node is sides[0] and site.at(sides[1]).code == site.code


def _counters(spot: Spot, site: Site, numbers: dict[str, int]) -> Iterator[Candidate]:
    """A loop that builds layers has another size in each turn, which no one turn can solve for."""
    for code in spot.counters:
        if code in numbers and code != site.code:
            cost = 1.6 if isinstance(site.node, ast.Constant) else 1.75
            yield _resized(spot, site, code, cost, 0.0, f"not the `{code}` of each turn")


def _divisors(spot: Spot, site: Site, old: int) -> Iterator[Candidate]:
    """A size is split into so many heads, groups or patches, as a layer or the message says."""
    call, said = spot.around(site), spot.conflict.said
    sizes: list[Any] = (
        sorted(said) if old in said and spot.conflict.says("divide|divisible") else []
    )
    if spot.suspect.distance == 0 and spot.value(call.node) is UNKNOWN:
        is_built = _is_given_to_a_class(spot, site) and type(site.parent) in (ast.Call, ast.keyword)
        sizes = [spot.value(each.node) for each in syntax.operands(call)] if is_built else sizes
    if old > 1:
        sizes = [size for size in sizes if type(size) is int and size > old]
        for size in [n for n in sizes if n % old][:1]:
            fitting = [count for count in range(1, min(old * 2, size)) if size % count == 0]
            for rank, new in enumerate(sorted(fitting, key=lambda n: abs(n - old))[:3]):
                cost = 0.7 + 0.1 * rank + 0.6 * (type(site.node) is not ast.Constant)
                fact = f"{old}, which does not divide {size}"
                yield _resized(spot, site, str(new), cost, 0.0, fact)


def _whole_length(spot: Spot, site: Site, old: int) -> Iterator[Candidate]:
    """An object's own count leaves out what was added to it, as a tokenizer's `vocab_size` does."""
    if isinstance(site.node, ast.Attribute) and "shape" in spot.conflict.aspects:
        owner = site.at(site.node.value)
        whole = spot.value(owner.node)
        if isinstance(whole, Sized) and not has_shape(whole) and old < len(whole) < 2 * old:
            mistake = f"{site.quoted} is {old}, and {owner.quoted} has {len(whole)} items"
            found = spot.replacing(site, f"len({owner.code})", 0.8, mistake)
            yield replace(found, is_backed=True, rebinds=True, has_facts=True)


def _formula_nearby(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A size stands bare, and a line on the way to the failure, or beside it, computes with it."""
    is_an_end = isinstance(site.parent, ast.Slice)  # the slice beside it is meant to differ
    if "shape" not in spot.conflict.aspects or is_an_end or not syntax.is_path(site.node):
        return
    beside = (each for each in spot.site.block if abs(each.line - site.line) <= NEAR)
    lines = {*beside, *(each.site for each in spot.suspect.path)} - {spot.site}
    formulas = (
        each for line in lines if not hasattr(line.node, "body") for each in line.find(ast.BinOp)
    )
    own = {
        each.code
        for each in formulas
        if each.at(each.node.left).code == site.code and type(each.node.op) in SIZE_OPERATORS
        if role_of(spot.value(each.node.right)) is int and each.code not in spot.site.code
    }
    for code in sorted(own):
        mistake = f"{spot.around(site).quoted} has {site.quoted}, where another line has `{code}`"
        yield replace(spot.replacing(site, code, 1.55, mistake, 0.2), is_backed=True)


def _per_step(spot: Spot, site: Site, old: int) -> Iterator[Candidate]:
    """A count of epochs is given to a scheduler that counts the steps of the loop inside them."""
    *_, failed = spot.suspect.path
    built = spot.value(spot.around(site).node)
    if old in spot.conflict.said and isinstance(built, torch.optim.lr_scheduler.LRScheduler):
        for loop in (each for each in failed.site.loops if isinstance(each.node, ast.For)):
            read = (name for name in syntax.loads(loop.node.iter) if name in spot.scope)
            for name in sorted(
                n for n in read if role_of(spot.scope[n]) in (Dataset, list | tuple)
            ):
                fact = f"{old}, but it is used up once for each item of `{name}`"
                yield _resized(spot, site, f"{changes.atom(site)} * len({name})", 0.6, 0.0, fact)


def _wariness(spot: Spot, site: Site, old: int, new: int) -> float:
    """A size of 1 broadcasts, so it ends errors by luck. A constant serves other lines too."""
    if new == 1 and syntax.called(spot.around(site).node).lower().startswith("adaptive"):
        return KEEPS_THE_MAP  # most such layers pool a whole map
    if (is_geometry := _shapes_a_map(spot, site)) and _keeps_the_map(spot, site, new):
        is_a_point = new == 1 and site == syntax.argument(spot.around(site), 2, "kernel_size")
        return KEEPS_THE_MAP + TO_A_POINT * is_a_point * (old // 2) ** 2
    targets = () if site.function or site.loops else getattr(site.parent, "targets", ())
    names = {target.id for target in targets if isinstance(target, ast.Name)}
    readers = sum(each.node.id in names for each in spot.sources.find(ast.Name)) if names else 0
    for_one = SQUEEZED if new == 1 and _is_squeezed(spot, site) else 0.4 + 0.6 * (old > 3)
    wariness = for_one * (new == 1) + 0.3 * (readers > 3)
    wariness += CHUNKED * (_is_a_factor(site) and new in spot.chunk_counts)
    wariness += 1.5 * (is_geometry and new > LARGEST_KERNEL >= old)
    wariness += NAMED_AS_TOO_LARGE * (is_geometry and spot.conflict.says(rf"Kernel size: \({old}"))
    return wariness + SCRAMBLES * _keeps_the_last_axis(spot, site, old)


def _is_a_factor(site: Site) -> bool:
    return type(site.node) is ast.Constant and type(getattr(site.parent, "op", None)) is ast.Mult


def _keeps_the_map(spot: Spot, site: Site, new: int) -> bool:
    """Whether a convolution's kernel and padding then suit each other, as they mostly do."""
    if not syntax.called((call := spot.around(site)).node).startswith("Conv"):
        return False
    given = [syntax.argument(call, *each) for each in ((2, "kernel_size"), (4, "padding"))]
    kernel, padding = (new if s == site else spot.value(s.node) if s else 0 for s in given)
    if site not in given or not (type(kernel) is type(padding) is int):
        return False
    stride = syntax.argument(call, 3, "stride")
    return kernel - 2 * padding in (1, spot.value(stride.node) if stride else 1)


def _is_squeezed(spot: Spot, site: Site) -> bool:
    """Whether it is a layer's last size, and a line on the way squeezes its result."""
    sizes = getattr(site.parent, "args", ())
    is_last = site.node in sizes[1:2] or getattr(site.parent, "arg", "") == "out_features"
    path = [each.site for each in spot.suspect.path]
    is_linear = _callee(spot, site) is torch.nn.Linear
    return is_last and is_linear and any(syntax.uses(each, "squeeze") for each in path)


def _keeps_the_last_axis(spot: Spot, site: Site, size: int) -> bool:
    """As the last size in `logits.reshape(-1, classes)` does. Another would mix the rows."""
    call = spot.around(site)
    owner = syntax.receiver(call) if syntax.called(call.node) in ("view", "reshape") else None
    data = spot.value(owner.node) if owner and call.node.args[-1:] == [site.node] else None
    return [*getattr(data, "shape", ())][-1:] == [size] and len(call.node.args) > 1


def _callee(spot: Spot, site: Site) -> Any:
    return spot.value(getattr(spot.around(site).node, "func", site.node))


def _is_given_to_a_class(spot: Spot, site: Site) -> bool:
    return isinstance(_callee(spot, site), type)


def _is_configured(spot: Spot, site: Site) -> bool:
    """Whether it is a number that is given by name, to anything but torch or a layer."""
    callee = _callee(spot, site)
    is_named = type(site.node) is ast.Constant and isinstance(site.parent, ast.keyword)
    if isinstance(callee, type):
        return is_named and not (is_users_class(callee) or issubclass(callee, torch.nn.Module))
    return is_named and callee is not UNKNOWN and package_of(callee) not in ("torch", "numpy")


def _may_stand_for_a_size(site: Site, value: Any) -> bool:
    is_positional = isinstance(site.parent, ast.Call) and site.node in site.parent.args
    return is_positional and isinstance(site.node, ast.Name) and type(value) in (bool, float)


def _resized(
    spot: Spot, site: Site, code: str, cost: float, doubt: float, fact: str, is_square: bool = False
) -> Candidate:
    """With `is_square`, the equal sizes beside it change too."""
    around = spot.around(site)
    inside = f" in {around.quoted}" if around != site else ""
    what = "the size" if isinstance(site.node, ast.Constant) else site.quoted
    found = spot.replacing(site, code, cost, f"{what}{inside} is {fact}", doubt)
    if is_square:
        sides = map(site.at, getattr(site.parent, "elts", ()))
        found = replace(found, changes=[changes.replace(side, code) for side in sides])
    is_read_off = syntax.called(syntax.expression(code)) in ("size", "len")
    is_near = spot.suspect.distance <= NEAR * is_read_off
    if is_read_off and spot.suspect.worked_before and re.search(r"^len\(|\(0\)$", code):
        found, is_near = replace(found, cost=cost + WHILE_FULL), True
    is_a_setting = _is_given_to_a_class(spot, site) or _is_configured(spot, site)
    is_solved = doubt in (0.0, A_FACTOR, A_TERM)
    return replace(
        found,
        is_backed=is_solved and (is_a_setting or is_near or is_square),
        # The layer that it asks has been replaced since.
        rebinds=spot.suspect.visits[0].replaced is not None and code.endswith(".in_features"),
    )


def _solved(spot: Spot, site: Site, old: int, numbers: dict[str, int]) -> dict[int, float]:
    """The sizes that could end the conflict, each with a doubt that it does."""
    found: dict[int, float] = {}
    options: list[tuple[int, float]] = []
    is_one_off = spot.conflict.is_off_by_one and not isinstance(site.node, ast.Constant)
    if spot.is_joined and any(has - needs == old for has, needs in spot.conflict.sizes[:2]):
        options += [(old // 2, A_TERM)] * (old % 2 == 0)  # each of two parts has that width
    options += [(1, 0.0)] * (old < 4 and _is_squeezed(spot, site))
    for has, needs in spot.conflict.sizes:
        options += [(needs, 0.0)] * (
            old == has or (old > has > needs and _ends_a_slice(spot, site))
        )
        if has and old > 0 and old * needs % has == 0:
            options.append((old * needs // has, A_FACTOR))
        if old == has < needs and spot.conflict.is_about_an_index:
            options += [(size, 0.0) for size in _room_for_all_ids(spot) if size > needs][:1]
        options.append((old + needs - has, A_TERM if spot.is_joined or is_one_off else 1.2))
        # Room for the largest index is enough, and a name may hold a larger count.
        options += [
            (n, ANY_LARGER)
            for n in numbers.values()
            if old == has < needs < n and spot.conflict.is_about_values
        ]
    if isinstance(site.node, ast.Constant):
        doubt = NEXT_NUMBER if (is_geometry := _shapes_a_map(spot, site)) else 1.0
        suited = range(MOST_SUITED) if is_geometry else ()
        options += [(n, doubt) for n in suited if _keeps_the_map(spot, site, n)]
        options += [(old + step, doubt) for step in (-1, 1, -2, 2) if old < 8]
        if _is_given_to_a_class(spot, site):  # the error may show only a multiple of its size
            options += [(n, ANY_LARGER) for n in numbers.values() if n in spot.conflict.said]
        elif old in spot.conflict.said and spot.suspect.distance == 0:  # a setting was spelled out
            options += [(n, ANY_LARGER) for code, n in numbers.items() if code.startswith("self.")]
    else:
        options += [(number, ANY_NAME) for number in numbers.values()]
        options += [(rows, 0.0) for rows in _short_batches(spot, old)]
        options += [(old + step, 0.4) for step in (-1, 1) if isinstance(site.parent, ast.Subscript)]
    options += [(rows, A_FACTOR) for rows in _first_axis(spot, site)]
    if _is_given_to_a_class(spot, site):
        options += [(old * count, A_FACTOR) for count in spot.chunk_counts]
        options += [(count, A_FACTOR) for count in spot.chunk_counts if _is_a_factor(site)]
    for new, doubt in options:
        if new != old and (
            new > 0 or (new == 0 and old < 3 and type(site.parent) is not ast.BinOp)
        ):
            found[new] = min(doubt, found.get(new, doubt))
    return found


def _ends_a_slice(spot: Spot, site: Site) -> bool:
    """A slice stops at the end of its axis, so the error does not show a larger end."""
    *_, failed = spot.suspect.path
    names = syntax.stores(site.parent) if isinstance(site.parent, ast.Assign) else set()
    ends = (each.at(each.node.upper) for each in failed.site.find(ast.Slice) if each.node.upper)
    return any(end == site or end.code in names for end in ends)


def _room_for_all_ids(spot: Spot) -> list[int]:
    """The batch that failed need not hold the largest id of the data that it came from."""
    tensors = (each for each in spot.scope.values() if type(each) is torch.Tensor)
    ids = (t for t in tensors if t.dtype is torch.int64 and t.dim() > 1)
    return sorted({int(values.high or 0) + 1 for values in map(spread, ids) if values})


def _first_axis(spot: Spot, site: Site) -> tuple[int, ...]:
    """The length of what is reshaped, for the first size of the new shape: mostly the batch."""
    call = spot.around(site)
    owner = syntax.receiver(call) if syntax.called(call.node) in ("view", "reshape") else None
    is_first = owner and len(call.node.args) > 1 and call.node.args[0] is site.node
    return tuple(getattr(spot.value(owner.node), "shape", ())[:1]) if owner and is_first else ()


def _short_batches(spot: Spot, size: int) -> set[int]:
    """The lengths of the tensors at hand, if a fixed size has served so far and none has it now."""
    names = spot.locals if spot.site.function else spot.of_this_turn
    tensors = (spot.scope[name] for name in names if torch.is_tensor(spot.scope.get(name)))
    lengths = {len(each) for each in tensors if each.dim() and not each.is_nested}
    given = (spot.scope.get(name) for name in syntax.parameters(spot.site))
    lengths |= {len(samples) for samples in given if type(samples) is list}  # as in collating
    has_served = spot.suspect.worked_before and size not in lengths
    return {length for length in lengths if has_served and length < size}


def _shapes_a_map(spot: Spot, site: Site) -> bool:
    """Whether it may be a kernel, a stride or a padding, which no mismatch can be solved for."""
    call = spot.around(site).node
    kind = re.search(r"(conv|pool)\w*[123]d", syntax.called(call).lower())
    is_channels = site.node in getattr(call, "args", [])[:2]
    is_channels |= getattr(site.parent, "arg", "") in ("in_channels", "out_channels", "groups")
    return bool(kind) and not (kind and kind[1] == "conv" and is_channels)
