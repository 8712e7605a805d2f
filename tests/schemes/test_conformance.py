"""What every scheme must do. Registering a scheme enrols it."""

import contextlib
import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import mixed, table

import workbench
from workbench.compose.pipeline import Pipeline
from workbench.evaluators.base import SubsetEvaluator
from workbench.schemes.options import Scheme
from workbench.schemes.registry import SCHEMES

every_scheme = pytest.mark.parametrize("entry", SCHEMES, ids=lambda entry: f"{entry.role}-{entry.name}")

# Methods that repeat their work many times over.
QUICKER = {
    "auto": "auto:methods=cmim+anova,folds=2",
    "forest": "forest:size=20",
    "lasso": "lasso:folds=2",
    "boruta": "boruta:size=10,rounds=8,alpha=0.2",
    "stable": "stable:base=anova,pairs=3,false_selections=2",
}


def settings(entry):
    """The arguments of `classify` that put a scheme to work."""
    scheme = entry.load()()
    if entry.role == "search":
        return {"evaluator": "infogain" if entry.name == "ranker" else "cfs", "search": scheme, "classifier": "knn"}
    if entry.role == "step":
        return {"steps": [scheme], "classifier": "knn"}
    if entry.role == "evaluator":
        return {"evaluator": QUICKER.get(entry.name, scheme), "classifier": "knn"}
    if entry.name in ("blend", "auto"):
        return {"classifier": replace(scheme, members="(boost:size=8)+knn")}
    if entry.name == "adaboost":  # plain AdaBoost.M1 learns little of three classes from stumps
        scheme = replace(scheme, samme=True)
    return {"classifier": replace(scheme, size=8) if "size" in scheme.options() else scheme}


def is_numeric_only(entry):
    return not entry.load().accepts.nominal_class


def suits(entry, need):
    parts = Pipeline(**{"evaluator": None} | settings(entry)).parts()
    return all(getattr(part.accepts, need) for part in parts)


def evaluate(entry, data, **options):
    return workbench.classify(data, **settings(entry), **{"folds": 3, "keep_ids": True} | options)


def assert_sound(result):
    outcome = result.evaluation
    assert np.isfinite(outcome.predicted).all()
    assert np.isfinite([outcome.mae, outcome.rmse]).all()
    if outcome.target.has_labels:
        assert (outcome.predicted >= 0).all()
        assert outcome.predicted.sum(axis=1) == pytest.approx(1)


@every_scheme
def test_spelling_round_trips(entry):
    scheme = entry.load()()
    role = next(base for base in type(scheme).__mro__ if Scheme in base.__bases__)
    assert role.parse(str(scheme)) == role.parse(entry.name.upper()) == scheme
    assert all(role.parse(alias) == scheme for alias in entry.aliases)
    assert list(json.loads(json.dumps(scheme.to_json()))) == ["name", *scheme.options()]


@every_scheme
def test_it_learns_the_same_on_any_number_of_threads(entry):
    data = mixed(1, rows=150, numeric_class=is_numeric_only(entry))
    before = data.values.copy()
    one, three = (evaluate(entry, data, jobs=jobs) for jobs in (1, 3))
    assert_sound(one)
    assert np.array_equal(one.evaluation.predicted, three.evaluation.predicted)
    assert np.array_equal(data.values, before, equal_nan=True)
    assert (one.evaluation.relative_absolute_error < 0.95) == (entry.name != "zeror")


@every_scheme
@pytest.mark.parametrize("need", ["nominal_class", "numeric_class", "weights"])
def test_it_works_or_refuses_as_it_declares(entry, need):
    data = mixed(2, numeric_class=need == "numeric_class" or (need == "weights" and is_numeric_only(entry)))
    data = replace(data, weights=np.resize([0, 0.5, 1, 3], len(data))) if need == "weights" else data
    if suits(entry, need):
        assert_sound(evaluate(entry, data))
    else:
        with pytest.raises(workbench.WorkbenchError, match="cannot (take|use)"):
            evaluate(entry, data)


@every_scheme
def test_a_saved_model_predicts_each_row_on_its_own(entry):
    model = evaluate(entry, mixed(3, numeric_class=is_numeric_only(entry))).model
    model.save("model.wb")
    new = mixed(4, rows=12)
    loaded, together = workbench.load("model.wb"), model.predict(new).outputs
    for row in range(len(new)):
        alone = replace(new, values=new.values[:, [row]], weights=np.ones(1))
        assert np.array_equal(loaded.predict(alone).outputs[0], together[row])
    assert loaded.describe() == model.describe()


def odd_tables(numeric_class):
    x = [0.5, 2, 1, 7, 3, 2.5, 9, 4, 8, 6, 5, 1.5]
    y = [2 * value for value in x] if numeric_class else list("aabbabbabbaa")
    same = [3.0] * 12 if numeric_class else ["a"] * 12
    unused = table(u=list("pq") * 6, x=x, y=y)
    labels = [replace(each, labels=(*each.labels, "never")) if each.labels else each for each in unused.attributes]
    return {
        "two rows": table(x=x[:2], y=y[1:3]),
        "one class": table(x=x, y=same),
        "one attribute": table(x=x, y=y),
        "only the class": table(y=y),
        "constant columns": table(x=[1] * 12, u=["p"] * 12, y=y),
        "missing columns": table(x=[None] * 12, u=["p"] + [None] * 11, z=x, y=y),
        "unused labels": replace(unused, attributes=tuple(labels)),
        "duplicates": table(x=[1, 2] * 6, z=[1, 2] * 6, y=y),
        "huge": table(
            x=[(value - 5) * 1e300 for value in x], z=x, y=[value * 1e300 for value in y] if numeric_class else y
        ),
        "tiny": table(
            x=[value * 1e-300 for value in x], z=x, y=[value * 1e-300 for value in y] if numeric_class else y
        ),
        "huge and tiny": table(x=[1e300, 1e-300, -1e300, 0] * 3, z=x, y=y),
        "few labelled": table(x=x, y=y[:3] + [None] * 9),
    }


@every_scheme
@pytest.mark.parametrize("numeric_class", [False, True])
def test_odd_data_give_a_sound_result(entry, numeric_class):
    is_suited = suits(entry, "numeric_class" if numeric_class else "nominal_class")
    for name, data in odd_tables(numeric_class).items():
        with contextlib.nullcontext() if is_suited else pytest.raises(workbench.UsageError):
            print(name)
            result = evaluate(entry, data, folds=4)
            assert_sound(result)
            assert result.model.describe()


@every_scheme
@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [], "y": []}, "no rows"),
        ({"x": [1], "y": [0]}, "only one row"),
        ({"x": [1, 2], "y": [None, None]}, "No row"),
        ({"x": [1, np.inf, 3], "y": [0, 1, 0]}, "row 2: 'x' is infinite"),
        ({"weights": [0, 0], "x": [1, 2], "y": [0, 1]}, "some weight"),
    ],
)
def test_hopeless_data_are_refused(entry, columns, message):
    with pytest.raises(workbench.DataError, match=message):
        evaluate(entry, table(**columns), types={} if is_numeric_only(entry) else {"y": "nominal"})


@every_scheme
def test_a_thousand_classes(entry):
    x = np.repeat(np.arange(1000.0), 2) + np.resize([0, 0.1], 2000)
    data = table(x=x, y=x // 1 if is_numeric_only(entry) else [f"c{int(value)}" for value in x])
    quick = {"logistic": "logistic:iterations=3", "tuned": "tuned:folds=2", "svm": "svm:tolerance=1"}
    quick |= {"boost": "boost:size=1,folds=2", "blend": "blend:members=nb+knn", "auto": "auto:members=nb+knn"}
    chosen = settings(entry) | ({"classifier": quick[entry.name]} if entry.name in quick else {})
    if entry.name == "lasso":
        chosen["evaluator"] = "lasso:penalty=1.9"
    if isinstance(chosen.get("evaluator"), SubsetEvaluator):
        chosen["classifier"] = "nb"
    assert_sound(workbench.classify(data, **chosen, split=98))


@pytest.mark.parametrize("entry", [each for each in SCHEMES if each.role != "classifier"], ids=lambda entry: entry.name)
@pytest.mark.parametrize("seed", range(3))
def test_names_and_powers_of_two_change_no_selection(entry, seed):
    data, chosen = mixed(seed), settings(entry)
    scales = np.where(data.arities > 0, 1, 2.0 ** np.random.default_rng(seed).integers(-200, 200, 6))
    names = tuple(replace(each, name=f"column {9 - i}") for i, each in enumerate(data.attributes))
    changed = replace(data, attributes=names, values=data.values * scales[:, None])
    one, two = (
        workbench.select(
            each, chosen.get("evaluator", "cfs"), chosen.get("search"), steps=chosen.get("steps", ()), keep_ids=True
        )
        for each in (data, changed)
    )
    assert [each.index for each in one.selected] == [each.index for each in two.selected]
    assert one.found.transform.width == two.found.transform.width
