import shlex
from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, mixed, wb

import workbench
from workbench.classifiers.base import Classifier
from workbench.classifiers.blend import Blend, usual_members
from workbench.compose import auto
from workbench.compose.auto import Auto
from workbench.data.examples import Examples


def weights_of(scheme, data):
    return Classifier.parse(scheme.fit(data).spelling).weights


@pytest.mark.parametrize("numeric_class", [False, True])
def test_the_blend_that_it_names_predicts_the_same(numeric_class):
    data = Examples.of(mixed(1, numeric_class=numeric_class))
    model = Auto().fit(data)
    assert np.array_equal(Classifier.parse(model.spelling).fit(data).predict(data), model.predict(data))


def test_an_exact_member_takes_all_the_weight():
    a, b = np.random.default_rng(1).normal(size=(2, 80))
    assert weights_of(Auto(members="knn+linear+reptree"), examples(a=a, b=b, y=3 * a - b + 1e6)) == (0, 1, 0)


def test_the_weight_goes_to_the_member_that_suits_the_problem():
    a, b = np.random.default_rng(1).normal(size=(2, 500))
    scheme = Auto(members="logistic+(knn:k=10)")
    line, ring = (
        weights_of(scheme, examples(a=a, b=b, y=[str(each) for each in y])) for y in (a > b, a * a + b * b > 1)
    )
    assert line[0] > line[1]
    assert ring[1] > 5 * ring[0]


def test_a_member_that_only_remembers_groups_gets_no_weight():
    x, y = np.repeat(np.random.default_rng(1).normal(size=(2, 200)), 4, axis=1)
    data, scheme = examples(x=x, y=y), Auto(members="knn")
    assert weights_of(scheme, data)[0] > 0.95
    assert weights_of(scheme, replace(data, groups=np.arange(800, dtype=np.int32) // 4))[0] < 0.15


def test_a_blend_moves_from_the_mean_by_its_weights():
    data = examples(x=[0, 1, 2, 3], y=[0, 0, 4, 4])
    assert Blend(members="knn+zeror", weights=(0.5, 0.3)).fit(data).predict(data)[:, 0] == pytest.approx([1, 1, 3, 3])
    assert Blend(members="knn", weights=(0,)).fit(data).predict(data)[:, 0] == pytest.approx([2] * 4)


def test_a_resampled_member_speaks_at_the_true_class_shares():
    data = examples(x=np.arange(10.0), y=list("aaaaaaaabb"))
    balanced = Classifier.parse("pipeline:steps=balance,evaluator=none,classifier=zeror")
    assert Blend(members=(balanced,)).fit(data).predict(data)[0] == pytest.approx([0.8, 0.2], abs=0.06)


def test_weights_must_match_members():
    with pytest.raises(workbench.UsageError, match="5 members and 2 weights"):
        workbench.classify("sample:iris", "blend:weights=1+2")


def test_slow_members_are_left_out_by_counts():
    long = examples(x=np.arange(30_000.0), y=list("ab") * 15_000)
    many = examples(x=np.arange(300.0), y=[f"c{row // 2}" for row in range(300)])
    kept = [[each.name for each in auto._affordable(usual_members(data), data)] for data in (long, many)]
    assert kept == [["boost", "logistic", "randomforest", "knn"], ["randomforest", "knn"]]


@pytest.mark.parametrize(
    "choosing",
    [
        "-c auto:members=nb+j48",
        "-c auto:members=nb+j48 -e infogain --top 4 --step smote --cost bad=3",
        "-c knn --tune k=1,3,5 --one-se",
        "-c auto:members=nb+knn --tune members.knn.k=1,3",
    ],
)
def test_the_report_gives_commands_that_run_each_choice(choosing):
    def report(*words):
        return wb(*words, "--folds", "3", "--show-model", "--format", "json").json

    first = report("classify", "sample:labor", *choosing.split())
    command, by_fold = first["chosen"]["command"], first["chosen"]["by_fold"]
    direct = report(*shlex.split(command)[1:])
    assert direct["model"] == first["model"]
    assert "chosen" not in direct
    assert len(by_fold) == 3
    assert not any("auto" in each or "--tune" in each for each in by_fold)


@pytest.mark.parametrize("testing", ["--folds=2", "--test=sample:labor"])
def test_select_reports_the_blend_too(testing):
    options = ["-e", "infogain", "-c", "auto:members=nb+j48", "--tune", "top=2,4", testing, "--format", "json"]
    command = wb("select", "sample:labor", *options).json["chosen"]["command"]
    assert "blend:members=nb+j48,weights=" in command
    assert "--top" in command
