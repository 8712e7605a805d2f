"""A report says how it tested, how sure it is, and what played no part."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import table, wb

import workbench
from workbench.classifiers.forest import RandomForest
from workbench.classifiers.zeror import ZeroR
from workbench.runtime.errors import UsageError
from workbench.runtime.notices import Notice, notify
from workbench.validation.intervals import intervals_of, roc_band
from workbench.workflows.convert import convert


def visits(subjects, each):
    """`x` decides the class, which each subject keeps."""
    subject = np.repeat(np.arange(subjects), each)
    x = subject % 2 * 10 + np.random.default_rng(1).random(len(subject))
    y = ["ill" if one % 2 else "well" for one in subject]
    return table(subject=subject, visit=np.tile(np.arange(each), subjects), x=x, y=y)


def unused(result):
    return [each.message for each in result.warnings if each.code == "unused-option"]


def test_more_rows_of_the_same_groups_make_a_perfect_score_no_surer():
    few, many = (workbench.classify(visits(20, each), "nb", group="subject").evaluation for each in (2, 50))
    for name, ends in intervals_of(many).items():
        assert ends == pytest.approx(intervals_of(few)[name])
    assert roc_band(many, 0)[1] == pytest.approx(roc_band(few, 0)[1])


@pytest.mark.parametrize("each", [2, 3, 4])
def test_a_panel_with_few_visits_is_tested_forward(each):
    found = workbench.classify(visits(31, each), "zeror", group="subject", time="visit").evaluation
    assert len(found.folds) == each - 1
    assert len(set(found.units)) >= 15


def test_compare_says_how_each_data_set_was_tested():
    workbench.write(visits(20, 5), "visits.csv")
    command = ["compare", "visits.csv", "-c", "nb", "-c", "zeror", "--time", "visit"]
    assert "cross-validation" not in wb(*command).out
    assert (
        wb(*command, "--format", "json").json["results"][0]["method"].startswith("10-fold validation forward in time")
    )
    workbench.write(visits(3, 2), "few.csv")
    both = wb("compare", "sample:diabetes", "few.csv", "-c", "zeror", "--repeats", "2").out
    assert "few: 6-fold cross-validation" in " ".join(both.split())


def test_the_baseline_is_one_of_the_learners_for_the_class():
    options = {"evaluators": ["none", "anova"], "folds": 2, "repeats": 1}
    data = [table(x=range(20), y=np.arange(20) % 7 / 2)]
    assert workbench.compare(data, baseline="reptree", **options).baseline == 0
    with pytest.raises(UsageError, match="schemes compared"):
        workbench.compare(data, baseline="j48", **options)
    with pytest.raises(UsageError, match="alpha"):
        workbench.compare(data, alpha=5, **options)


def test_select_warns_of_options_that_need_a_score():
    done = wb("select", "sample:iris", "-e", "wrapper", "--metric", "auc", "--folds", "3", "--repeats", "2")
    assert done.status == 0
    assert all(each in done.err for each in ("wrapper:metric=auc", "wrapper:folds=3", "--repeats 2"))
    assert not unused(workbench.select("sample:iris"))


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({"classifier": "svm:gamma=2,degree=3"}, 2),
        ({"classifier": "svm:gamma=2,kernel=rbf"}, 0),
        ({"classifier": "svm:gamma=2", "tune": ["kernel=linear,rbf"]}, 0),
        ({"classifier": "vote:share=0.7,m=2"}, 2),
        ({"evaluator": "mrmr:measure=f,bins=3"}, 1),
        ({"steps": ["smote:ratio=2,percent=50"]}, 1),
    ],
)
def test_an_option_of_another_mode_is_named(options, count):
    assert len(unused(workbench.classify("sample:iris", folds=2, **options))) == count


def test_compare_and_convert_name_such_options_too():
    assert unused(workbench.compare(["sample:iris"], ["svm:gamma=2"], folds=2, repeats=1))
    written = convert("sample:iris", "more.arff", steps=["smote:ratio=2,percent=50"])
    assert "unused-option" in [each.code for each in written.notices]


def warn_on_all_rows(monkeypatch, learner):
    fit = learner.fit

    def warning(self, data):
        if len(data) == 150:
            notify(Notice("final", "Only on all rows."))
        return fit(self, data)

    monkeypatch.setattr(learner, "fit", warning)


def test_the_final_models_warnings_are_shown(monkeypatch):
    warn_on_all_rows(monkeypatch, ZeroR)
    assert "Only on all rows." in wb("classify", "sample:iris", "-c", "zeror", "--show-model").err


def test_a_forests_warnings_are_shown(monkeypatch):
    warn_on_all_rows(monkeypatch, RandomForest)
    assert "Only on all rows." in wb("forest", "sample:iris").err


def test_a_reduced_file_keeps_its_comments(saved):
    rows = "1,a\n2,a\n3,a\n7,b\n8,b\n9,b\n"
    source = saved(
        f"% Licence: CC BY\n@relation r\n@attribute x numeric\n@attribute y {{a,b}}\n@data\n{rows}", "in.arff"
    )
    wb("select", source, "--write", "once.arff")
    wb("select", "once.arff", "--write", "twice.arff")
    text = Path("twice.arff").read_text()
    assert (text.count("Licence: CC BY"), text.count("Reduced by")) == (1, 1)


def test_one_mistake_among_few_groups_leaves_a_score_no_surer_than_a_perfect_one():
    perfect = workbench.classify(visits(20, 50), "nb", group="subject").evaluation
    predicted = perfect.predicted.copy()
    predicted[0] = predicted[0, ::-1]
    flawed = replace(perfect, predicted=predicted)
    assert (perfect.accuracy, flawed.accuracy) == (1, 0.999)
    assert intervals_of(flawed)["accuracy"].low <= intervals_of(perfect)["accuracy"].low < 0.8
