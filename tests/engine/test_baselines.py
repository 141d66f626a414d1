"""The paired test against scipy.stats, and each task's baselines against its stored figure."""

import numpy as np
import pytest
from scipy import signal, stats

from gatelab import engine
from gatelab.engine.baselines import Baseline, Tally, compare, paired_test
from gatelab.engine.outcomes import LEVEL

RECURRENT = [name for name, preset in engine.PRESETS.items() if preset.uses("hidden")]


@pytest.mark.parametrize("rows", [4, 11, 300])
def test_real_gains_get_the_paired_t_test(rows):
    ours, theirs = np.random.default_rng(rows).normal([0.3, 0], 1, (rows, 2)).T
    expected = stats.ttest_rel(ours, theirs, alternative="greater").pvalue
    assert paired_test(ours - theirs) == pytest.approx(expected)


@pytest.mark.parametrize(("wins", "losses"), [(3, 0), (0, 4), (9, 2), (520, 480)])
def test_wins_and_losses_get_the_exact_sign_test(wins, losses):
    expected = stats.binomtest(wins, wins + losses, alternative="greater").pvalue
    assert paired_test(np.repeat([1.0, -1.0, 0.0], [wins, losses, 7])) == pytest.approx(expected)


@pytest.mark.parametrize("gains", [[], [0.0] * 9, [0.5, 0.6], [0.5, 0.6, 0.7, np.nan, np.inf]])
def test_no_evidence_is_no_win(gains):
    assert paired_test(np.array(gains)) >= 0.5


def test_rows_that_share_their_luck_are_not_counted_as_independent():
    luck = signal.lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=(400, 300)))
    nothing = Baseline("nothing", Tally.of(np.zeros(300)))

    def false_wins(rows_depend):
        found = [compare(Tally.of(row), nothing, True, rows_depend) for row in luck]
        return np.mean([each.p < LEVEL for each in found])

    assert false_wins(rows_depend=True) < 0.07 < 0.12 < false_wins(rows_depend=False)


@pytest.mark.parametrize("name", RECURRENT)
def test_the_first_naive_baseline_row_by_row_is_the_tasks_baseline(name):
    preset = engine.PRESETS[name]
    task = preset.make_task(preset.settings(**{"samples": 5} if preset.uses("samples") else {}))
    first = task.naive_baselines[0]
    assert len(first.tally.points) == len(task.scored)
    assert (first.name, first.tally.mean) == (task.baseline_name, pytest.approx(task.baseline))
