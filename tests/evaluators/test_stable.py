from dataclasses import dataclass, replace

import numpy as np
import pytest
from helpers import planted, wb

import workbench
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator, Evaluator
from workbench.evaluators.stable import Stable


def selected(spelling, data):
    return Evaluator.parse(spelling).fit(Examples.of(data)).select(None, None)


@pytest.mark.parametrize(("base", "allowed"), [("anova", 1), ("anova", 4), ("infogain", 1), ("lasso", 1)])
def test_false_selections_stay_within_the_bound(base, allowed):
    """infogain scores nearly all noise 0, so it also shows that ties favour no column."""
    spelling, seeds = f"stable:base={base},false_selections={allowed},pairs=10", range(4 if base == "lasso" else 20)
    runs = [selected(spelling, planted(seed, rows=200)) for seed in seeds]
    bound = runs[0].findings.figures["false_selections_bound"]
    assert np.mean([(each.transform.predictors >= 3).sum() for each in runs]) <= bound <= allowed
    assert np.mean([(each.transform.predictors < 3).sum() for each in runs]) > 2.5


def test_on_noise_it_selects_next_to_nothing():
    assert sum(selected("stable:pairs=10", planted(seed, useful=0)).transform.width for seed in range(4)) <= 2


def test_the_report_gives_the_bound():
    report = wb("select", "sample:credit-g", "-e", "stable:base=anova,pairs=5", "--format", "json").json
    assert report["findings"]["first"] == 3
    assert report["findings"]["false_selections_bound"] == pytest.approx(9 / (0.5 * 20))
    assert sum(each["score"] for each in report["ranking"]) == pytest.approx(3)


def test_few_attributes_raise_the_share_to_keep_the_bound():
    figures = selected("stable:base=anova,pairs=2,false_selections=0.25", planted(1, width=5)).findings.figures
    assert (figures["share"], figures["false_selections_bound"]) == pytest.approx((0.9, 0.25))


def test_halves_keep_groups_whole():
    sizes = set()

    @dataclass(frozen=True, kw_only=True)
    class Watcher(AttributeEvaluator):
        def scores(self, data):
            sizes.update(np.unique(data.groups, return_counts=True)[1].tolist())
            return np.zeros(data.width)

    Stable(base=Watcher(), pairs=3).fit(replace(Examples.of(planted(1)), groups=np.arange(100, dtype=np.int32) // 5))
    assert sizes == {5}


@pytest.mark.parametrize("base", ["cfs", "pca"])
def test_it_needs_a_ranking(base):
    with pytest.raises(workbench.UsageError, match=f"needs a ranking.*{base} gives none"):
        Stable(base=base)
