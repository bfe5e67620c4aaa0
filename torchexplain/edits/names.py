"""Edits that read another variable, attribute or item in place of the one that is written."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType

import numpy as np
import torch

from ..inspection.evaluate import UNKNOWN
from ..source import changes, syntax
from ..source.sites import Function, Site, quoted
from ..tensors import torch_private
from ..trace.gating import may_call
from .spot import Candidate, Spot
from .values import has_shape, members_of, package_of, role_of

DATA = torch.Tensor, np.ndarray, int, list | tuple
CODE = ModuleType | type | MethodType | FunctionType | BuiltinFunctionType
PAIRING = ast.BinOp, ast.Compare
ENDS = (
    *(("in_features", "out_features"), ("in_channels", "out_channels")),
    *(("num_embeddings", "embedding_dim"), ("input_size", "hidden_size")),
)
CLOSED, LEFT_OVER = 1.3, 0.5
NEAR = 2  # statements from the failure, within which a name may be of the wrong kind altogether


def candidates(spot: Spot) -> Iterator[Candidate]:
    for site in spot.find(ast.Name, ast.Attribute, ast.Subscript):
        value = spot.value(site.node)
        yield from _other_weights(spot, site) if spot.suspect.has_failed else ()
        yield from _other_state(spot, site)
        yield from _other_end(spot, site)
        if value is UNKNOWN:
            yield from _misspelt(spot, site)
            yield from _other_owners(spot, site)
        elif _is_a_name(site) and (not isinstance(value, CODE) or _is_handed_over(spot, site)):
            yield from _others(spot, site)
        elif isinstance(getattr(site.node, "value", None), ast.Call):
            yield from _other_fields(spot, site)
        elif site.code == "self" and syntax.is_called(site):
            for code in spot.unused_layers:
                yield spot.replacing(site, code, 1.8, f"the model calls itself, and never `{code}`")


def _other_weights(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A layer's bias is taken for its weight, or the reverse."""
    other = {"bias": "weight", "weight": "bias"}.get(getattr(site.node, "attr", ""))
    if other and role_of(layer := spot.value(site.node.value)) is torch.nn.Module:
        if torch_private.member_tables(layer)["parameter"].get(other) is not None:
            code = f"{site.at(site.node.value).code}.{other}"
            mistake = f"{spot.around(site).quoted} reads {site.quoted} where it needs `{code}`"
            # Nearly every layer has a weight, so a call that a bias cannot serve was meant for it.
            is_meant = other == "weight" and not _is_filled_nearby(site, code)
            found = spot.replacing(site, code, 1.2 if is_meant else 2.4, mistake)
            yield replace(found, is_backed=is_meant, may_dodge=not is_meant)


def _other_state(spot: Spot, site: Site) -> Iterator[Candidate]:
    """Models, optimizers, schedulers and scalers are all saved alike, and load only their own."""
    is_saved = getattr(site.parent, "attr", "") == "state_dict"
    # With `strict=False` a model takes any other state, and loads nothing of it.
    is_saved &= role_of(spot.value(site.node)) is not torch.nn.Module
    if is_saved and syntax.uses([*spot.suspect.path][-1].site, "load_state_dict"):
        owners = (c for c, value in spot.scope.items() if hasattr(type(value), "load_state_dict"))
        for code in (c for c in owners if role_of(spot.scope[c]) != role_of(spot.value(site.node))):
            mistake = f"the state of {site.quoted} is saved where that of `{code}` is needed"
            yield replace(spot.replacing(site, code, 1.0, mistake), is_backed=True)


def _other_end(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A layer is asked for the size of its output in place of its input's, or the reverse."""
    pair = next((each for each in ENDS if getattr(site.node, "attr", "") in each), None)
    if pair and package_of(spot.value(site.node.value)) == "torch":
        other = pair[pair[0] == site.node.attr]
        mistake = f"{site.quoted} is read where the layer's `{other}` is needed"
        edit, title = changes.renamed_attribute(site, other), f"read `{other}`"
        # The line may have replaced that layer, whose old sizes no rehearsal then finds.
        yield Candidate(site, [edit], 0.9, title, mistake, is_backed=True, rebinds=True)


def _is_filled_nearby(site: Site, code: str) -> bool:
    calls = (call for each in site.block for call in each.find(ast.Call))
    filling = (call for call in calls if syntax.called(call.node).endswith("_"))
    return any(code in call.code for call in filling)


def _other_fields(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A call gives a record, and another of its fields was meant."""
    call, old = site.at(site.node.value), spot.value(site.node)
    fields = dict(members_of(spot.value(call.node)))
    for suffix, value in fields.items() if any(each is old for each in fields.values()) else ():
        if value is not old and has_shape(value):
            taken = quoted(site.code.removeprefix(call.code).strip())
            mistake = f"{taken} is taken from {call.quoted}, where `{suffix}` is needed"
            is_one_number = has_shape(old) and len(value.shape) == 0 < len(old.shape)
            fits_any = is_one_number and spot.conflict.says("must match the size")
            cost = 1.4 + 1.2 * fits_any - 0.6 * (_wants_one_number(spot) and _is_a_loss(value))
            found = spot.replacing(site, call.code + suffix, cost, mistake)
            title, is_backed = f"take `{suffix}` for {taken}", _is_another_sort(old, value)
            yield replace(found, title=title, is_backed=is_backed, may_dodge=not is_backed)


def _is_handed_over(spot: Spot, site: Site) -> bool:
    is_argument = isinstance(site.parent, ast.Call) and site.node in site.parent.args
    is_argument &= type(site.node) is ast.Name
    return is_argument and spot.suspect.distance <= NEAR


def _is_a_name(site: Site) -> bool:
    is_item = isinstance(site.node, ast.Subscript)
    keyed = not is_item or isinstance(getattr(site.node.slice, "value", None), str)
    return syntax.is_path(site.node) and keyed and site.code != "self"


def _others(spot: Spot, site: Site) -> Iterator[Candidate]:
    if spot.is_filled(site) and isinstance(spot.value(site.node), torch.nn.Parameter | None):
        return  # the call would overwrite whatever stood there instead
    old = spot.value(site.node)
    role, around = role_of(old), spot.around(site)
    is_operand = isinstance(site.parent, ast.Call | ast.keyword) and spot.takes_any_type(around)
    operands = [each.code for each in syntax.operands(site.at(site.parent or site.node))]
    beside = {*operands} if operands.count(site.code) < 2 else set()  # or that call takes twins
    is_refused = spot.conflict.is_about_kind and spot.suspect.has_failed
    is_copied = _is_copied(site) and role is not int
    is_indexed = isinstance(site.parent, ast.Subscript) and site.parent.value is site.node
    inside = syntax.loads(site.parent) if site.parent and is_indexed else set()
    for code, value in spot.scope.items():
        is_alike = role_of(value) == role
        is_unread = spot.unread.has(site, code)
        if has_shape(value) and site.code.startswith(f"{code}."):
            continue  # that is to leave a step out, which has a cost of its own
        # Sizes are solved for, and a text may be a path, which must stay as it is.
        is_solved = role is int and is_alike and not (is_unread or _is_left_over(spot, site, code))
        if value is old or code == "self" or is_solved:
            continue
        is_an_item = code in spot.parts.inner_names and spot.suspect.distance == 0
        is_text = isinstance(value, str) and (is_alike or not is_an_item)
        if is_text or isinstance(value, bytes | type):
            continue
        is_idle_data = is_unread and role_of(value) in DATA
        if not is_alike and not (is_operand and (is_idle_data or spot.suspect.distance <= NEAR)):
            continue
        if role_of(value) is int and spot.picks_a_device(site):
            continue
        is_odd = not is_alike and not is_refused
        if is_odd and role in DATA[:2] and role_of(value) is int and old.ndim:
            continue  # a number fits wherever a tensor did not
        cost = 1.8 + 0.3 * is_odd + 0.9 * (code in beside) + unfamiliarity(spot, site, code)
        # A part in place of its model ends an error by skipping the rest.
        cost += 1.2 * (isinstance(old, torch.nn.Module) and code.startswith(f"{site.code}."))
        cost += 0.0 if is_refused or is_copied else _unlikeness(spot, old, value)
        # One number fits any other operand.
        is_paired = type(site.parent) in PAIRING or spot.conflict.says("must match the size")
        is_paired &= is_alike and role is torch.Tensor
        cost += 1.2 * (is_paired and value.dim() == 0 < old.dim())
        cost += 1.2 * (role_of(value) is int and value == 1)  # it fits or divides any size
        cost += -0.8 * is_copied + 1.2 * (code in inside)
        is_a_field = code.startswith(site.code.rpartition(".")[0] + ".")  # of the same record
        wants_a_loss = getattr(site.parent, "attr", "") == "backward"
        wants_a_loss |= is_a_field and _wants_one_number(spot)
        if wants_a_loss and _is_a_loss(value):
            # One term in place of the whole loss leaves out whichever other term is at fault.
            cost += 0.5 if _is_a_loss(old) and _is_made_from(site, code) else -1.0
        reader = "the line" if around == site else around.quoted
        mistake = f"{reader} reads {site.quoted} where it needs {quoted(code)}"
        doubt = (
            0.0 if is_unread or is_copied else 0.5 * is_odd + 0.4 * (spot.suspect.distance > NEAR)
        )
        cost += 0.2 * (not (is_unread or is_copied))
        is_a_skip = is_alike and code in _branch_inputs(spot, site)
        cost -= 0.6 * is_a_skip
        found = spot.replacing(site, code, cost, mistake, doubt)
        # A value of the wrong kind altogether was surely not the one that was meant.
        is_backed = is_a_skip or (_is_another_sort(old, value) and code not in beside)
        may_dodge = (is_alike and not is_backed) or not (is_alike or is_refused)
        yield replace(found, may_dodge=may_dodge, is_backed=is_backed)


def _is_made_from(site: Site, name: str) -> bool:
    return any(name in syntax.loads(t.statement.node) for t in syntax.assignments(site, site.code))


def _branch_inputs(spot: Spot, site: Site) -> set[str]:
    """A skip connection adds to a branch what went into it, on this line or the one before."""
    total = site.parent
    if not (isinstance(total, ast.BinOp) and type(total.op) is ast.Add and spot.suspect.has_failed):
        return set()
    branch = total.right if total.left is site.node else total.left
    made = syntax.assignments(site, branch.id) if isinstance(branch, ast.Name) else ()
    earlier = [each.statement.node for each in made if each.line < site.line][-1:]
    calls = (n for root in (branch, *earlier) for n in ast.walk(root) if isinstance(n, ast.Call))
    return {name for call in calls for each in call.args for name in syntax.loads(each)}


def _is_another_sort(old: object, new: object) -> bool:
    """Whether the tensors differ so much that no forgotten step would turn one into the other."""
    if not (isinstance(old, torch.Tensor) and isinstance(new, torch.Tensor)) or not new.dim():
        return False
    return old.dim() != new.dim() or old.is_floating_point() != new.is_floating_point()


def _is_copied(site: Site) -> bool:
    """Whether two results or items of one statement are written alike, as after a paste."""
    items = site.parent.values if isinstance(site.parent, ast.Dict) else []
    items = site.parent.elts if isinstance(site.parent, ast.List) else items
    if sum(site.at(each).code == site.code for each in items) > 1:
        return True
    around = (site.at(node) for node in (site.node, *site.source.ancestors(site.node)))
    for item in (each for each in around if isinstance(each.parent, ast.Tuple)):
        if isinstance(item.at(item.parent or item.node).parent, ast.Assign | ast.Return):
            return sum(item.at(n).code == item.code for n in item.parent.elts) > 1  # type: ignore[union-attr]
    return False


def _unlikeness(spot: Spot, old: object, new: object) -> float:
    """Tensors that get mixed up are of one sort, unless that is just what the error is about."""
    if not (isinstance(old, torch.Tensor) and isinstance(new, torch.Tensor)):
        return 0.0
    is_other_type = old.is_floating_point() != new.is_floating_point()
    return 0.4 * (is_other_type and "dtype" not in spot.conflict.aspects)


def _wants_one_number(spot: Spot) -> bool:
    return spot.conflict.says("only for scalar outputs")


def _is_a_loss(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.dim() == 0 and value.grad_fn is not None


def unfamiliarity(spot: Spot, site: Site, code: str) -> float:
    """People mix up names of one scope or one owner. A like spelling only breaks ties."""
    new = syntax.expression(code)
    root, old_root = syntax.root_name(new), syntax.root_name(site.node)
    is_far = root not in spot.locals and root not in (old_root, *spot.records)
    is_far &= not isinstance(spot.site.node, Function)  # a default can only be a global
    is_idle = is_far and has_shape(spot.scope.get(code)) and spot.unread.has(site, code)
    is_deeper = not isinstance(new, ast.Name) and root not in (old_root, "self", *spot.records)
    is_familiar = root in spot.globals_read or root in spot.written.bound_with(old_root)
    is_familiar |= role_of(spot.scope.get(code)) is torch.nn.Module and not site.function
    distance = 0.2 if is_idle else 0.3 if is_familiar else 0.7
    # That no other line reads a global says nothing where no global is ever read.
    distance += CLOSED * (spot.is_closed and not isinstance(site.node, ast.Constant))
    distance = distance * is_far - LEFT_OVER * _is_left_over(spot, site, root)
    return distance + 0.5 * is_deeper - 0.15 * _likeness(site.code, code)


def _is_left_over(spot: Spot, site: Site, local: str) -> bool:
    """A line that was moved into a function may still read a global of the cell that it left."""
    if not (site.function and syntax.is_path(site.node) and local in spot.locals - {"self"}):
        return False
    return syntax.root_name(site.node) not in {*spot.locals, *spot.written.declared_globals}


@lru_cache(maxsize=4096)
def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).quick_ratio()


def _other_owners(spot: Spot, site: Site) -> Iterator[Candidate]:
    """A method is asked of an object that lacks it, and another within reach has it."""
    if isinstance(site.node, ast.Attribute) and spot.value(site.node.value) is not UNKNOWN:
        owner, name = site.at(site.node.value), site.node.attr
        for code, value in spot.scope.items():
            if may_call(getattr(type(value), name, None)) and not has_shape(value):
                mistake = f"{owner.quoted} has no `{name}`, but {quoted(code)} has"
                is_whole = code.isidentifier() and not isinstance(value, torch.nn.Module)
                cost = 1.0 + 0.3 * (not is_whole) + unfamiliarity(spot, owner, code) / 2
                # The whole data set has all that a part of it lacks, and is other data.
                cost += 1.7 * isinstance(spot.value(owner.node), torch.utils.data.Subset)
                yield spot.replacing(owner, code, cost, mistake)


def _misspelt(spot: Spot, site: Site) -> Iterator[Candidate]:
    """An attribute or a key that its owner does not have."""
    if isinstance(site.node, ast.Name) or (owner := spot.value(site.node.value)) is UNKNOWN:
        return
    known = {suffix.strip('.[]"'): suffix for suffix, _ in members_of(owner)}
    if isinstance(site.node, ast.Attribute):
        known = {name: f".{name}" for name in dir(type(owner)) if name[0] != "_"} | known
    start = site.at(site.node.value).code
    # A model's result has only some of the fields that its kin have.
    for suffix in [s for s, field in members_of(owner) if torch.is_tensor(field)][:3]:
        if isinstance(site.node.value, ast.Call) and role_of(owner) is Mapping:
            mistake = f"{quoted(start)} has no `{syntax.last_name(site.node)}`, but has `{suffix}`"
            yield replace(spot.replacing(site, start + suffix, 1.5, mistake), is_backed=True)
    for rank, name in enumerate(get_close_matches(syntax.last_name(site.node), [*known], 3, 0.5)):
        mistake = f"{quoted(start)} has no `{syntax.last_name(site.node)}`, but it has `{name}`"
        yield spot.replacing(site, start + known[name], 1.8 + 0.3 * rank, mistake)
