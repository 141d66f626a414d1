"""What truncating the gradient did, measured against the same runs without it."""

from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import Any

from gatelab.engine.messages import _
from gatelab.engine.run import Run
from gatelab.engine.verdict import format_score
from gatelab.ui.live.scene import Scene

QUICK_SECONDS = 20  # runs that took longer in all are not trained a second time


def truncation_remark(scene: Scene, runs: Sequence[Run] = ()) -> str:
    """`runs` are the seeds of one model; by default the scene's one run."""
    runs = runs or [scene.run]
    timesteps = getattr(runs[0].settings, "truncate", None)
    is_quick = sum(run.progress.seconds for run in runs) < QUICK_SECONDS
    if not (timesteps and scene.at_end and is_quick and all(run.ended for run in runs)):
        return ""
    whole = [(run.preset, run.settings.changed({"truncate": None}), run.task) for run in runs]
    other = scene.later(("untruncated", runs[-1].settings), partial(_median_score, whole))
    if other is None:
        return _("Training it again without truncation…")
    return _(
        "With the gradient cut after {count} timesteps, the {cell} scores {cut}. "
        "With the whole gradient, it scores {whole}.",
        count=timesteps,
        cell=_(runs[0].learner.network.cell.title),
        cut=format_score(scene.task, median(run.score for run in runs)),
        whole=format_score(scene.task, other),
    )


def _median_score(runs: Sequence[tuple[Any, Any, Any]]) -> float:
    return median(Run(*parts).advance().score for parts in runs)
