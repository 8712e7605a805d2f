import shlex
from dataclasses import dataclass, replace

import numpy as np
import pytest
from helpers import planted, table, wb

import workbench
from workbench.compose.auto_selection import AutoSelection
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.evaluators.trials import Trials, ladder


def test_it_finds_a_pair_that_matters_only_together():
    random = np.random.default_rng(1)
    x = random.integers(2, size=(40, 400))
    y = x[7] ^ x[30] ^ (random.random(400) < 0.1)
    columns = {f"x{j}": ["pq"[value] for value in column] for j, column in enumerate(x)}
    result = workbench.select(table(**columns, y=["ab"[value] for value in y]), "auto", top=8)
    assert sorted(each.name for each in result.selected) == ["x30", "x7"]
    assert result.chosen.evaluator.name == "relieff"


def test_its_score_on_noise_is_chance():
    result = workbench.select(planted(1, useful=0, width=200), "auto:folds=3", classifier="nb", top=5, folds=5)
    assert result.evaluation.accuracy < 0.62


@pytest.mark.parametrize("verb", ["select", "classify"])
def test_the_commands_run_what_was_chosen(verb):
    workbench.write(planted(2, rows=200, width=20, numeric_class=True), "my table.csv")
    given = [verb, "my table.csv", "-e", "auto:methods=anova+lasso", "-c", "linear", "--top", 6, "--folds", 3]
    report = wb(*given, "--format", "json").json
    trials = report["findings"]["trials"]
    assert (trials["sizes"], list(trials["scores"])) == ([1, 2, 3, 5, 6], ["anova", "lasso"])
    command = f"wb {verb} 'my table.csv' -e anova --top 3 -c linear"
    assert report["chosen"] == {"command": command, "by_fold": [command] * 3}
    direct = wb(*shlex.split(command)[1:], "--folds", 3, "--format", "json").json
    assert direct["evaluation"] == report["evaluation"]
    assert "chosen" not in direct
    assert command in wb(*given).out


def test_the_trials_see_a_bounded_number_of_whole_groups():
    seen = []

    @dataclass(frozen=True, kw_only=True)
    class Watcher(AttributeEvaluator):
        def scores(self, data):
            seen.append(np.unique(data.groups, return_counts=True)[1].tolist())
            return np.zeros(data.width)

    data = replace(Examples.of(planted(1, rows=400, width=3)), groups=np.arange(400, dtype=np.int32) // 5)
    AutoSelection(methods=[Watcher()], judges="nb", rows=100).fit(data).select(None, None)
    assert seen == [[5] * 16] * 5 + [[5] * 80]


def chosen(means, rows):
    """Each candidate's rows lose its mean, give or take 0.3."""
    noise = np.random.default_rng(1).normal(size=(*np.shape(means), rows)) * 0.3
    losses = (np.array(means)[..., None] + noise - noise.mean(axis=2, keepdims=True)) / rows
    return Trials(["first", "second"], [1, 5, 20], losses, np.full(rows, 1 / rows), 0.5, None).choose()


def test_more_rows_let_smaller_differences_decide():
    means = [[0.40, 0.23, 0.22], [0.40, 0.205, 0.20]]
    assert chosen(means, 50) == ("first", 20)
    assert chosen(means, 20_000) == ("second", 5)
    assert chosen([[0.4, 0.3, 0.3], [0.4, 0.1, 0.3]], 50) == ("second", 5)


def test_the_ladder_ends_at_the_top():
    assert (ladder(1), ladder(8), ladder(250)[-4:]) == ([1], [1, 2, 3, 5, 8], [50, 100, 200, 250])


def test_a_threshold_is_refused():
    with pytest.raises(workbench.UsageError, match="takes no threshold"):
        workbench.select("sample:iris", "auto", threshold=0.1)
