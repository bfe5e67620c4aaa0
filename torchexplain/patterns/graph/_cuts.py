"""Which of the cuts behind a loss kept it from training what it should."""

from __future__ import annotations

from ...inspection.feeding import feeders
from ...inspection.scene import Scene, once_per_scene
from ...probes.cuts import Cut
from ...report import Picture, Row
from ...tensors import is_tensor
from ._training import failed_loss, trained

# Nobody leaves torch in order to stop a gradient; `detach` and `no_grad` are often meant.
RANKS = {"left torch": 0, "rebuilt": 0, "discrete": 2, "frozen": 3}
EVENTS = {
    "detached": "detached",
    "rebuilt": "copied into a new tensor",
    "left torch": "turned into a number or an array",
    "gradient": "a gradient, made without a graph",
    "grad off": "computed with gradients off",
    "discrete": "made discrete",
    "frozen": "computed from frozen weights",
}


@once_per_scene
def suspects(scene: Scene) -> list[Cut]:
    """The last cut on each way from trained tensors to the loss, the likeliest mistake first."""
    if scene.trace is None:
        return []
    probe, loss = scene.trace.cuts, failed_loss(scene)
    roots = scene.backward_roots or scene.operands[:1]
    cuts = [cut for root in roots if is_tensor(root) for cut in probe.of(root)]
    starts = [*filter(None, [loss]), *(cut.site for cut in cuts if cut.kind == "entry")]
    sites = dict.fromkeys(site for start in starts for site in feeders(scene, start))
    cuts += [probe.exits[site] for site in sites if site in probe.exits]
    cuts = [cut for cut in cuts if cut.leaves]
    wanted = {*map(id, trained(scene))}
    cuts = [cut for cut in cuts if cut.leaves & wanted] or cuts
    # A sample of a frozen model's is meant to be discrete, if its scores reach the loss as well.
    return sorted(cuts, key=lambda cut: (_rank(cut), kind_of(cut) != "frozen"))


def _rank(cut: Cut) -> int:
    is_frozen_too = kind_of(cut) == "discrete" and cut.chain[0].kind == "frozen"
    return RANKS["frozen"] if is_frozen_too else RANKS.get(kind_of(cut), 1)


def kind_of(cut: Cut) -> str:
    """What must be mended first on the way to this cut."""
    kinds = [each.kind for each in cut.chain if each.kind != "frozen"] or ["frozen"]
    if cut.chain[0].kind == "frozen" and all(each.before for each in cut.chain[1:]):
        kinds = ["frozen"] if len(cut.chain) == 1 or "discrete" not in kinds else kinds
    return next((kind for kind in ("discrete", "grad off") if kind in kinds), kinds[-1])


def first_of(scene: Scene, kind: str) -> Cut | None:
    """The cut of this kind on the likeliest way, if that is what is wrong with it."""
    found = suspects(scene)
    if found and kind_of(found[0]) == kind:
        return next(cut for cut in found[0].chain if cut.kind == kind)
    return None


def timeline(scene: Scene, cut: Cut) -> list[Picture]:
    raised = scene.failure.raised
    events = {each.site: each for each in [*suspects(scene)[0].chain, cut]}.values()
    rows = [
        Row(EVENTS[each.kind], marked=each is cut, location=each.site.location)
        for each in [*events][:6]
    ]
    rows += [Row("backward finds no graph", location=raised.location)] if raised else []
    return [Picture("timeline", "On the way to the loss", tuple(rows))]
