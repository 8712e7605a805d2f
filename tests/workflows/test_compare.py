import json
from pathlib import Path

import numpy as np
import pytest
from helpers import mixed, wb

import workbench
from workbench.evaluators.cfs import Cfs
from workbench.workflows.compare import cache, tasks

QUICK = {"folds": 3, "repeats": 2}


def test_each_evaluator_meets_the_searches_that_fit_it():
    result = workbench.compare(
        ["sample:iris"], ["nb", "oner"], evaluators=["none", "cfs", "infogain"], searches=["greedy", "genetic"], **QUICK
    )
    assert [(str(each.pipeline.search), each.pipeline.classifier.name) for each in result.results] == [
        (search, classifier) for search in ("None", "greedy", "genetic", "ranker") for classifier in ("nb", "oner")
    ]


def test_a_selection_is_made_once_in_each_fold(monkeypatch):
    calls, original = [], Cfs.fit
    monkeypatch.setattr(Cfs, "fit", lambda *arguments: calls.append(1) or original(*arguments))
    workbench.compare(["sample:iris"], ["nb", "j48", "knn"], evaluators=["cfs"], **QUICK)
    assert len(calls) == 6


def test_a_lower_error_is_better_and_the_baseline_can_be_named():
    result = workbench.compare(["sample:cpu"], ["knn", "zeror"], baseline="zeror", metric="mae")
    assert [each.verdict for each in result.results] == ["better", "baseline"]
    assert [each.mean_rank for each in result.standings] == [1, 2]


def test_a_failing_cell_loses_no_other():
    result = workbench.compare(["sample:cpu", "absent.arff", "sample:iris"], ["knn", "nb"], **QUICK)
    assert [each.error is None for each in result.results] == [True, False, False, False, True, True]
    assert result.results[-1].verdict == "same"


def test_finished_cells_survive_an_interrupt_and_are_run_again_only_if_something_changed(monkeypatch):
    ran, original, stop_at = [], tasks.score, ["knn"]

    def counting(data, pipelines, *rest):
        (pipeline,) = pipelines
        if pipeline.classifier.name in stop_at:
            raise KeyboardInterrupt
        ran.append(pipeline.classifier.name)
        return original(data, pipelines, *rest)

    def rerun(data, classifiers, **options):
        ran.clear()
        result = workbench.compare([data], classifiers, cache="cache", **QUICK | options)
        return sorted(set(ran)), result.results

    monkeypatch.setattr(tasks, "score", counting)
    with pytest.raises(KeyboardInterrupt):
        rerun(mixed(1), ["nb", "knn"])
    stop_at.clear()
    again, results = rerun(mixed(1), ["nb", "knn"])
    assert again == ["knn"]
    assert repr(results) == repr(workbench.compare([mixed(1)], ["nb", "knn"], **QUICK).results)
    assert rerun(mixed(1), ["nb", "knn:k=2"])[0] == ["knn"]
    assert rerun(mixed(2), ["nb"])[0] == rerun(mixed(1), ["nb"], seed=2)[0] == ["nb"]
    monkeypatch.setattr(cache, "__version__", "99")
    assert rerun(mixed(1), ["nb"])[0] == ["nb"]


def test_a_cell_that_cannot_be_tested_is_no_tie():
    result = workbench.compare(["sample:credit-g"], ["nb", "zeror"], metric="precision:bad", **QUICK)
    assert (result.results[1].verdict, result.standings[1].ties) == (None, 0)
    assert "defined in only 0 of 6 folds" in result.warnings[0].message


def test_one_path_and_one_scheme_need_no_list():
    assert [(each.data, each.verdict) for each in workbench.compare("sample:iris", "nb", **QUICK).results] == [
        ("iris", "baseline")
    ]


def test_several_sizes_and_metrics_give_what_each_gives_alone():
    def run(top, metric):
        return workbench.compare("sample:glass", "nb", evaluators=["none", "infogain"], top=top, metric=metric, **QUICK)

    together = run([2, 5], ["auc", "mae"]).results
    assert [(each.size, each.metric) for each in together] == [(size, m) for size in (9, 2, 5) for m in ("auc", "mae")]
    assert together[3].by_fold == run(2, "mae").results[1].by_fold
    assert together[4].by_fold == run(5, "auc").results[1].by_fold
    assert (len(together[4].by_fold), together[4].mean) == (6, pytest.approx(np.mean(together[4].by_fold)))


def test_size_and_stability_are_those_of_select_also_from_the_cache():
    alone = workbench.select("sample:glass", "cfs", classifier="nb", **QUICK)
    for _ in range(2):
        (result,) = workbench.compare("sample:glass", "nb", evaluators="cfs", cache="cache", **QUICK).results
        assert result.stability_index == pytest.approx(alone.assessment.stability_index)
        assert result.size == pytest.approx(sum(share for _, share in alone.stability))


def test_time_is_given_only_on_request_and_changes_no_score():
    plain, timed = (
        workbench.compare("sample:glass", ["nb", "j48"], evaluators="cfs", timing=each, cache="cache", **QUICK).results
        for each in (False, True)
    )
    assert [each.seconds for each in plain] == [None, None]
    assert all(each.seconds >= 0 for each in timed)
    assert [each.by_fold for each in timed] == [each.by_fold for each in plain]


def test_the_report_sorts_the_standings_and_sets_the_best_in_bold():
    command = ["compare", "sample:iris", "sample:vote", "-c", "zeror", "-c", "oner", "-c", "j48", "--repeats", 1]
    lines = wb(*command, "--format", "markdown", "-o", "all.json").out.splitlines()
    standings = [line.split()[1] for line in lines[lines.index("### Against zeror") :] if line.startswith("|")]
    assert standings[2:] == ["j48", "oner", "zeror"]
    assert next(line for line in lines if line.startswith("| iris")).endswith("| **96.00 ± 5.62** | + |")
    (friedman,) = json.loads(Path("all.json").read_text())["friedman"]
    assert (friedman["statistic"], friedman["p"]) == pytest.approx((4, np.exp(-2)))


def test_without_a_selection_the_size_counts_what_the_steps_made(saved):
    rows = "".join(f"'{text}',{label}\n" for text, label in [("good fine day", "p"), ("bad poor day", "n")] * 6)
    data = saved(f"@relation r\n@attribute text string\n@attribute y {{p,n}}\n@data\n{rows}", "texts.arff")
    assert workbench.compare(data, "nb", steps="words", plain_folds=True, keep_ids=True, **QUICK).results[0].size == 5
