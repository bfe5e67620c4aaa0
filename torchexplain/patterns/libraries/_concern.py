"""Whether an error that torch did not raise is about a tensor, a model or a batch."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np
import torch

from ...inspection.definitions import Definitions
from ...inspection.evaluate import UNKNOWN, values_in, visible
from ...inspection.feeding import feeders
from ...inspection.scene import Scene
from ...source import syntax
from ...source.failure import Failure, Frame
from ...source.sites import Site
from ...tensors import is_tensor
from ...tensors.batches import contents, entries
from ._calls import callee, class_names, dotted, names_of, value_of
from ._known import is_built_on_torch, is_known_refusal, library_of
from ._values import closest

# These are about the machine or the program's text, wherever they are raised.
UNRELATED = (OSError, ImportError, NameError, SyntaxError, MemoryError, RecursionError)
COMPUTED = ast.Call | ast.Subscript | ast.BinOp
# What people ask of a tensor, and neither of an array nor of a table.
OF_TENSORS = "to cuda cpu unsqueeze permute detach float long numel contiguous backward".split()
WRONG_ARGUMENTS = re.compile(r"\(\) (takes|missing|got) ")
NO_TENSOR = re.compile(r"NoneType|'int' object is not callable|(tuple|list) indices|'tuple'")
UNEXPECTED_KEYWORD = re.compile(
    r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword"
)


def is_about_torch(failure: Failure) -> bool:
    error = failure.error
    if not failure.user_frames or not isinstance(error, Exception):
        return False
    if isinstance(error, UNRELATED):
        return isinstance(error, OSError) and is_known_refusal(failure.message)
    frame, site = failure.user_frames[-1]
    below = failure.frames[failure.frames.index(frame) + 1 :]
    below = () if failure.is_inside_torch and isinstance(error, AttributeError) else below
    if any(is_built_on_torch(module_of(each)) for each in below if not each.inside("torch")):
        return True
    scene = Scene(failure, failure.sources)
    try:
        used = used_by(site)
        return _was_handed_over(scene, used, below) if below else _was_misused(scene, used)
    finally:
        scene.memo.clear()


def module_of(frame: Frame) -> str:
    return str(frame.live.f_globals.get("__name__"))


def used_by(site: Site) -> Site:
    """The expression that a failing line worked on: for an unpacking, what it unpacked."""
    statement = site.statement.node
    is_target = isinstance(site.node, ast.Tuple | ast.List) and type(site.node.ctx) is ast.Store
    if is_target or isinstance(site.node, ast.For):
        whole = getattr(statement, "iter", None) or getattr(statement, "value", None)
        return site.at(whole) if whole else site
    return site


def is_torchs(value: Any) -> bool:
    """Whether it is an object of torch's or of a library built on it, or holds one."""
    for each in contents(value):
        while type(each) is np.ndarray and each.base is not None:
            each = each.base
        if any(map(is_built_on_torch, class_names(each))):
            return True
    return False


def _comes_from_torch(scene: Scene, site: Site) -> bool:
    if any(is_torchs(value) for value in _values(scene, site)):
        return True
    flow = feeders(scene, site)
    given = (each.code in syntax.parameters(site) for each in flow if type(each.node) is ast.Name)
    if _is_called_back(scene) and any(given):
        return True
    calls = (each for each in flow if isinstance(each.node, ast.Call))
    return any(is_built_on_torch(name) for call in calls for name in names_of(scene, call))


def _values(scene: Scene, site: Site) -> list[Any]:
    names = visible(scene.failure.user_frames[-1][0])
    return [value for _, value in values_in(site.node, names)]


def _was_handed_over(scene: Scene, site: Site, below: Sequence[Frame]) -> bool:
    """Whether the library's message describes data from torch, or its last frame holds that."""
    if UNEXPECTED_KEYWORD.search(scene.message):
        # NumPy passes its keywords on to a tensor's method of the same name.
        is_passed_on = any(map(is_tensor, below[-1].live.f_locals.values()))
        return is_passed_on or _is_torchs_keyword(scene, site)
    given = _values(scene, site)
    if any(isinstance(part.node, COMPUTED) for part in syntax.operands(site)):  # no name holds it
        given += below[0].live.f_locals.values()
    data = [each for value in given for each in contents(value) if _shape(each) or is_torchs(each)]
    if not data or not _comes_from_torch(scene, site):
        return False
    words = {*re.findall(r"\w+", scene.message)}
    held = [*contents([*below[-1].live.f_locals.values()])]
    lengths = {_shape(each)[0] for each in held if _shape(each) and type(each) is not tuple}
    if any(type(each).__name__ in words or any(each is h for h in held) for each in data):
        return True
    sizes = {size for each in data for size in _shape(each)}
    return bool(sizes & lengths or words & {*map(str, sizes)})


def _shape(value: Any) -> tuple[int, ...]:
    if type(value) is np.ndarray or (is_tensor(value) and not value.is_nested):
        return tuple(value.shape)
    return (len(value),) if type(value) is list else ()


def _is_torchs_keyword(scene: Scene, site: Site) -> bool:
    """Whether another library was given torch's name for one of its arguments."""
    found, numpy = UNEXPECTED_KEYWORD.search(scene.message), library_of("numpy")
    is_known = found and numpy and (found[1] or found[2]) in numpy.renamed
    return bool(is_known) and _comes_from_torch(scene, site)


def _was_misused(scene: Scene, site: Site) -> bool:
    """For an error that Python or compiled code raised at the user's own line."""
    error, node = scene.failure.error, site.node
    if isinstance(error, AttributeError):
        owner = site.at(node.value) if isinstance(node, ast.Attribute) else site
        if is_torchs(error.obj) or is_built_on_torch(dotted(scene, owner.node)):
            return True
        if type(error.obj) is FunctionType and is_built_on_torch(str(error.obj.__module__)):
            return True  # a method that was not called
        is_called = error.name == "size" and syntax.is_called(site)
        if type(error.obj) in (list, tuple, np.ndarray) and (error.name in OF_TENSORS or is_called):
            return True
        is_a_tensors = hasattr(torch.Tensor, error.name or "")
        if is_a_tensors and _was_given_a_tensor(scene, owner):
            return True
        is_meant_for_one = is_a_tensors or error.obj is None
        return is_meant_for_one and (_is_in_a_model(scene) or _comes_from_torch(scene, owner))
    if isinstance(error, KeyError) and isinstance(node, ast.Subscript):
        return any(map(is_tensor, error.args)) or _is_batch(scene, site.at(node.value))
    if isinstance(error, IndexError) and isinstance(getattr(node, "value", None), ast.Attribute):
        return is_torchs(value_of(scene, site.at(node.value.value)))  # a field of a model's output
    if not isinstance(error, TypeError | ValueError | OverflowError):
        return False
    if isinstance(node, ast.Call) and site == scene.failure.raised:
        if any(map(is_built_on_torch, names_of(scene, site))):
            return True
        if UNEXPECTED_KEYWORD.search(scene.message):
            return _is_torchs_keyword(scene, site)
        function = callee(scene, site)
        is_plain = function is UNKNOWN or type(function) in (FunctionType, BuiltinFunctionType)
        is_plain &= not (syntax.receiver(site) and hasattr(torch.Tensor, syntax.called(node)))
        if is_plain and WRONG_ARGUMENTS.search(scene.message):
            return False
    if "'Tensor'" in scene.message:  # Python names the types that an operator refused
        return True
    # What no name holds, as in `a, b = model(x)`, is known only by where it comes from.
    is_unseen = site != scene.failure.raised or NO_TENSOR.search(scene.message)
    return any(map(is_torchs, _values(scene, site))) or bool(
        is_unseen and _comes_from_torch(scene, site)
    )


def _was_given_a_tensor(scene: Scene, site: Site) -> bool:
    """Whether it is a parameter, and a tensor went to another one, perhaps in its place."""
    given, names = syntax.parameters(site), scene.failure.user_frames[-1][0].live.f_locals
    return site.code in given and any(is_tensor(names.get(name)) for name in given)


def _is_in_a_model(scene: Scene) -> bool:
    frame, site = scene.failure.user_frames[-1]
    return site.is_in("forward") and is_torchs(frame.live.f_locals.get("self"))


def _is_batch(scene: Scene, mapping: Site) -> bool:
    """Whether it holds tensors, or a library passed it to the user's function."""
    value = value_of(scene, mapping)
    parts, key = entries(value) or {}, str(scene.failure.error).strip("'")
    if any(map(is_tensor, parts.values())):
        # A plain dict may hold anything, such as a history of losses.
        target = Definitions(scene).binding(mapping)
        arrives = target is not None and not isinstance(target.parent, ast.Assign)
        return type(value) is not dict or arrives or bool(closest(key, [*map(str, parts)], 0.6))
    return _is_called_back(scene) and mapping.code in syntax.parameters(mapping)


def _is_called_back(scene: Scene) -> bool:
    """Whether a library other than torch is running the user's function."""
    frames = (frame for frame in scene.failure.frames if not frame.inside("torch"))
    return any(is_built_on_torch(module_of(frame)) for frame in frames)
