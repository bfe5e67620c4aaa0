"""What the operands of the call that raised disagree about."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations

import torch
from torch.nn.parameter import is_lazy

from ..trace.facts import Aspect, Facts

EVERY_ASPECT: tuple[Aspect, ...] = (
    "kind",
    "rank",
    "shape",
    "dtype",
    "device",
    "grad",
    "strides",
    "values",
)
# By pattern or by family.
ASPECTS: dict[str, tuple[Aspect, ...]] = {
    "shape-rank": ("kind", "rank"),
    "shape-contiguous": ("kind", "strides", "shape"),
    "shape": ("kind", "rank", "shape"),
    "dtype": ("kind", "dtype"),
    "device": ("kind", "device"),
    "graph-no-grad-fn": ("kind", "grad"),
}
# Where a message counts axes or arguments, the number is no size.
NOT_SIZES = re.compile(
    r"\b(dim\w*|index|position|pos|argument|number|entry|operand|groups|transposed|element)"
    r"[ =#]+-?\d+|\b\d+-?[dD]\b|\[\d\] |[A-Za-z_:]\d+\b(?<!\dx\d)(?<!\dx\d\d)(?<!\dx\d\d\d)"
)
BRACKETED = re.compile(r"\[[-\d, ]+\]|\(-?\d+,[-\d, ]+\)")
READ = 4000  # characters of a message; some list every name that a library knows
UNRELATED = 1.2  # the doubt in an edit that changes other sizes than those in conflict
LARGEST_KERNEL = 7
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Conflict:
    aspects: tuple[Aspect, ...]  # an edit that changes none of these cannot end the error
    sizes: tuple[tuple[int, int], ...]  # a size that is there, and one that may be needed instead
    shapes: tuple[Shape, ...]
    devices: tuple[torch.device, ...]
    dtypes: frozenset[str]
    missing: tuple[str, ...]  # the parameters that Python says were given no argument
    message: str
    is_about_an_index: bool = False  # one that lies outside its range
    marker: int | None = None  # that index, if it is negative
    is_in_a_table: bool = False  # it picks from a layer's weight

    @classmethod
    def of(cls, pattern: str, message: str, operands: Sequence[torch.Tensor]) -> Conflict:
        family = pattern.partition("-")[0]
        plain = [tensor for tensor in operands[:6] if not (tensor.is_nested or is_lazy(tensor))]
        sizes = [*_limits(plain)] if family == "index" else []
        sizes += _pairs(message.partition(":")[2][:400], () if sizes else plain)
        return cls(
            ASPECTS.get(pattern) or ASPECTS.get(family, EVERY_ASPECT),
            tuple(dict.fromkeys(pair for pair in sizes if pair[0] != pair[1] and pair[1] > 0)),
            tuple(dict.fromkeys(tuple(tensor.shape) for tensor in plain)),
            tuple(dict.fromkeys(tensor.device for tensor in plain)),
            frozenset(str(tensor.dtype).removeprefix("torch.") for tensor in plain),
            tuple(re.findall(r"'(\w+)'", message.partition("required positional argument")[2])),
            message[:READ],
            family == "index",
            _marker(plain) if family == "index" else None,
            any(isinstance(tensor, torch.nn.Parameter) for tensor in plain),
        )

    @property
    def is_about_kind(self) -> bool:
        """Whether an object is of the wrong class altogether."""
        return self.message.startswith(("TypeError", "AttributeError"))

    @cached_property
    def said(self) -> frozenset[int]:
        """The numbers in the message."""
        return frozenset(map(int, re.findall(r"\d{1,12}", self.message[:400])))

    def says(self, words: str) -> bool:
        return bool(re.search(words, self.message))

    @property
    def is_about_order(self) -> bool:
        """Whether a call came too early, too late or too often."""
        return self.says(r"already been called|called (after|before)|were recorded")

    @property
    def wants_classes(self) -> bool:
        return self.says("continuous|'float' object cannot be interpreted as an integer")

    def wants_the_length_of(self, value: object) -> bool:
        return (
            self.says(r"must be (tuple of )?ints?\b|as an integer|of type int\b")
            and type(value).__name__ in self.message
        )

    def with_sizes(self) -> Conflict:
        """Where an axis is squeezed, its size decides how many axes there are."""
        return replace(self, aspects=(*self.aspects, "shape"))

    @property
    def is_about_layout(self) -> bool:
        return "rank" in self.aspects or "shape" in self.aspects

    @property
    def is_about_values(self) -> bool:
        return "values" in self.aspects

    @property
    def is_only_about_sizes(self) -> bool:
        """Then no mode or flag can merely hush it."""
        return "shape" in self.aspects and not self.is_about_values

    def _is_an_axis_changed(self, before: Facts, after: Facts) -> bool:
        """A layer keeps among its settings the axis that is out of range, or where it flattens."""
        axis = re.search(r"Dimension out of range.*got (-?\d+)", self.message)
        changed = {old for old, new in zip(before.sizes, after.sizes, strict=False) if old != new}
        flattens = "Flatten" in before.about(["kind"]) and bool(changed) and max(changed) <= 2
        return flattens or bool(axis and before.is_layer and int(axis[1]) in changed)

    @property
    def lacks_an_axis(self) -> bool:
        return "rank" in self.aspects and self.says("Dimension out of range|number of dimensions")

    @property
    def is_off_by_one(self) -> bool:
        return any(abs(has - needs) == 1 and min(has, needs) > 1 for has, needs in self.sizes[:2])

    @property
    def is_off_by_half(self) -> bool:
        return any(2 * has == needs or has == 2 * needs for has, needs in self.sizes[:2])

    @property
    def is_off_by_a_stride(self) -> bool:
        """By a factor of 2 along one side of a map, or along both."""
        return self.is_off_by_half or any(has == 4 * needs for has, needs in self.sizes[:2])

    def doubt(self, before: Facts, after: Facts) -> float:
        """How unlikely this change of a value is to end the conflict; infinite if it cannot."""
        differ = {a for a in self.aspects if before.about([a]) != after.about([a])}
        if not differ and self._is_an_axis_changed(before, after):
            return 0.0
        if not differ:  # lengths and counts decide sizes by their values
            are_counts = before.about(["rank", "dtype"]) == (1, torch.int64)
            is_changed = "shape" in self.aspects and before.entries != after.entries
            return UNRELATED if are_counts and is_changed else math.inf
        if "kind" in differ:
            return UNRELATED / 4
        if "dtype" in differ and "shape" not in self.aspects:
            pairs = zip(before.about(["dtype"]), after.about(["dtype"]), strict=False)
            lost = {str(old).removeprefix("torch.") for old, new in pairs if old != new}
            return 0.0 if lost & self.dtypes or not self.dtypes else UNRELATED
        if differ != {"shape"}:
            return 0.0
        changed = [
            pair for pair in zip(before.sizes, after.sizes, strict=False) if len({*pair}) > 1
        ]
        sized = [(old, new, *sizes) for old, new in changed for sizes in self.sizes]
        if not sized or any(old * needs == new * has for old, new, has, needs in sized):
            return 0.0
        if any(old > has > needs == new for old, new, has, needs in sized):
            return 0.0  # as the end of a slice, which stops where its axis does
        totals = [*zip(before.elements, after.elements, strict=False)]  # axes may be joined later
        if any(old * needs == new * has for old, new in totals for has, needs in self.sizes[:2]):
            return 0.0
        if before.is_layer and all(max(pair) <= LARGEST_KERNEL for pair in changed):
            return 0.0  # a kernel, a stride or a padding bears on other sizes than its own
        is_related = any(
            old - new == has - needs or old in (has, 1) for old, new, has, needs in sized
        )
        is_related |= self.says(r"-1.*is invalid for input")  # any multiple would do
        return UNRELATED / 3 if is_related else UNRELATED


def _indices(operands: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    return [each for each in operands if each.dtype in (torch.int64, torch.int32) and each.numel()]


def _marker(operands: Sequence[torch.Tensor]) -> int | None:
    """Of two markers among the labels, a loss refuses the one that is not its own -100."""
    return max((int(t[t < 0].max()) for t in _indices(operands) if t.min() < 0), default=None)


def _limits(operands: Sequence[torch.Tensor]) -> Iterator[tuple[int, int]]:
    """For an index out of range: each size of the table, and the size that would hold the index."""
    for indices in _indices(operands):
        needed = int(indices.max()) + 1
        for table in (t for t in operands if t is not indices):
            for size in (size for size in table.shape[:3] if size < needed):
                yield from ((size, needed), (needed, size))


def _pairs(said: str, operands: Sequence[torch.Tensor]) -> Iterator[tuple[int, int]]:
    if inner := re.search(r"x(\d+) and (\d+)x", said):
        yield from permutations(map(int, inner.groups()), 2)
        return
    lists = [[*map(int, re.findall(r"-?\d+", each))] for each in BRACKETED.findall(said)]
    outside = re.sub(r"\[.*?\]", " ", BRACKETED.sub(" ", said))
    loose = [int(n) for n in re.findall(r"\d+", NOT_SIZES.sub(" ", outside))]
    if len(lists) == 1 and len(loose) == 1:  # a shape, and the number of elements that it must hold
        loose.append(abs(math.prod(lists[0])))
    if len({*loose}) < 2:
        lists = lists if len(lists) > 1 else [[*tensor.shape] for tensor in operands]
        for one, other in combinations(lists, 2):
            for pair in zip(reversed(one), reversed(other), strict=False):
                yield from (pair, pair[::-1])
    yield from permutations([*dict.fromkeys(loose)][:4], 2)
