"""Which operand is on the wrong device, and the trail that led it there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch

from ...inspection.finding import Finding, Proposal, note
from ...inspection.heap import Held
from ...inspection.scene import Scene, once_per_scene
from ...probes.births import Birth
from ...report import Evidence
from ...source.sites import Site
from ...tensors import describe, tensors_in
from ._picture import by_device

TRAIL_LIMIT = 200
LOOKUPS = ("index", "gather", "embedding", "take")


@dataclass
class Mismatch:
    scene: Scene
    stray: torch.Tensor
    anchor: torch.Tensor  # an operand that is where it should be

    @property
    def target(self) -> torch.device:
        return self.anchor.device

    @cached_property
    def trail(self) -> list[Birth]:
        """The stray and what it was computed from on its device, nearest first."""
        birth = self.scene.trace.births.of(self.stray) if self.scene.trace else None
        trail = [birth] if birth else []
        for birth in trail:
            if len(trail) < TRAIL_LIMIT:
                trail += [parent for parent in self._followed(birth) if parent not in trail]
        return trail

    def _followed(self, birth: Birth) -> list[Birth]:
        """A statistic or an early copy is an origin itself: its source is where it should be."""
        parents = [parent for parent in birth.parents if parent.device == self.stray.device]
        if birth.in_loader or birth.op.startswith(LOOKUPS):
            return parents
        heap = self.scene.heap
        outlives = any(held.root.kind == "global" for held in heap.sharing(birth.storage()))
        moved = any(self.target in parent.copies.values() for parent in parents)
        summarises = any(p.bytes > 4 * birth.bytes and heap.sharing(p.storage()) for p in parents)
        copies_weight = birth.op == "clone" and birth.site is not None and moved
        return [] if outlives and (summarises or copies_weight) else parents

    @cached_property
    def origins(self) -> list[Birth]:
        return [birth for birth in self.trail if not self._followed(birth)]

    @cached_property
    def holders(self) -> list[Held]:
        """References to the stray, then to what it was computed from."""
        heap = self.scene.heap
        found = sorted(heap.aliases(self.stray), key=lambda held: held.value is not self.stray)
        return found + [held for birth in self.trail[1:] for held in heap.sharing(birth.storage())]

    @cached_property
    def member(self) -> Held | None:
        """The parameter or buffer that it is or comes from, unless a plain attribute is nearer."""
        for held in self.holders:
            if held.kind in ("parameter", "buffer") or _is_a_metrics_state(held):
                return held
            of_module = held.parent and isinstance(held.parent.value, torch.nn.Module)
            if of_module and not any(
                h.kind == "parameter" for h in self.scene.heap.aliases(held.value)
            ):
                return None
        return None

    @property
    def unused_copies(self) -> list[Site]:
        """The lines that copied something on the trail to the right device, to no effect."""
        in_place = self.scene.trace.objects.moves if self.scene.trace else ()
        copies = (pair for birth in self.trail for pair in birth.copies.items())
        return [site for site, to in copies if to == self.target and site not in in_place]

    def is_on_trail(self, value: object) -> bool:
        known = {id(held.value) for held in self.holders} | {id(self.stray)}
        return any(id(tensor) in known for tensor in tensors_in(value))

    @property
    def name(self) -> str:
        name = self.scene.heap.name(self.stray)
        return f"`{name}`" if name else f"a {describe(self.stray)} tensor"

    @property
    def wants(self) -> frozenset[str]:
        """Where the trail leads to something older than the replay, the variables that hold it."""
        old = [birth.storage() for birth in self.origins if not birth.op]
        return self.scene.roots(held for each in old for held in self.scene.heap.sharing(each))

    def finding(
        self,
        summary: str,
        site: Site | None,
        label: str,
        proposals: Sequence[Proposal] = (),
        evidence: Sequence[Evidence] = (),
        wants: frozenset[str] = frozenset(),
        subject: str = "",
    ) -> Finding:
        other = self.scene.heap.name(self.anchor)
        operands = note(
            f"The operation got {_shown(self.scene.heap.name(self.stray), self.stray)} and "
            f"{_shown(other, self.anchor)}."
        )
        evidence = [*evidence, operands]
        return Finding(
            summary,
            site,
            label,
            evidence,
            proposals,
            wants=wants,
            subject=subject or summary,
            pictures=by_device(self.scene, self.holders, self.stray, self.anchor),
        )


def _is_a_metrics_state(held: Held) -> bool:
    """A plain attribute, which the `.to()` of torchmetrics does move."""
    kinds = type(held.parent.value).__mro__ if held.parent else ()
    return any(kind.__module__ == "torchmetrics.metric" for kind in kinds)


def _shown(name: str | None, tensor: torch.Tensor) -> str:
    return f"{f'`{name}`, ' if name else ''}{describe(tensor)} on {tensor.device}"


@once_per_scene
def mismatch(scene: Scene) -> Mismatch | None:
    tensors = scene.operands
    # A move to the meta device would throw values away, and there are none to move from it.
    if len({tensor.device for tensor in tensors}) < 2 or any(each.is_meta for each in tensors):
        return None
    crowd = Counter(held.value.device for held in scene.heap.tensors)

    def authority(tensor: torch.Tensor) -> tuple[object, ...]:
        weight = any(held.kind == "parameter" for held in scene.heap.aliases(tensor))
        return not tensor.is_cpu, weight, tensor.requires_grad, crowd[tensor.device]

    anchor = max(tensors, key=authority)
    strays = [tensor for tensor in tensors if tensor.device != anchor.device]
    if scene.trace and scene.trace.op and "index_put" in scene.trace.op.name:
        strays.reverse()  # the values come last, and indices may stay on the CPU
    return Mismatch(scene, max(strays, key=lambda tensor: tensor.dim() > 0), anchor)
