"""In each trap the true score is a coin's. Each clean table only looks like a trap."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import wb

import workbench


def noise(random, rows):
    return pd.DataFrame(random.normal(size=(rows, 4)).round(3), columns=list("abcd"))


def coin(random, rows, numeric=False):
    return random.normal(size=rows).round(3) if numeric else random.choice(["yes", "no"], rows)


def copied(random, numeric=False):
    rows = noise(random, 200).assign(y=coin(random, 200, numeric))
    return pd.concat([rows] * 3).sample(frac=1, random_state=1)


def visits(random, name, spell, numeric=False):
    who = np.repeat(np.arange(150), 4)
    rows = noise(random, 150).iloc[who].reset_index(drop=True) + noise(random, 600) / 10
    return rows.assign(
        **{name: [spell(each, row % 4) for row, each in enumerate(who)]}, y=coin(random, 150, numeric)[who]
    )


def both_outcomes(random):
    frame = visits(random, "SubjectID", lambda who, _: who // 2)
    return frame.assign(y=np.where(np.arange(600) // 4 % 2, "yes", "no"))


def walk(random, clock, numeric=False):
    steps = noise(random, 2010).cumsum()
    rise = (steps.a.shift(-10) - steps.a)[:2000]
    return steps[:2000].assign(**clock, y=rise if numeric else np.where(rise > 0, "yes", "no"))


def in_turn(random, **column):
    return noise(random, 400).assign(**column, y=["yes"] * 200 + ["no"] * 200)


def renamed_class(random, numeric=False):
    y = coin(random, 400, numeric)
    return noise(random, 400).assign(status=np.exp(y) if numeric else np.where(y == "yes", "shut", "open"), y=y)


DAYS = pd.date_range("2015-01-01", periods=2000)
TRAPS = {
    "copies": (copied, "copied-rows"),
    "copies with a numeric class": (lambda r: copied(r, True), "copied-rows"),
    "copies with new numbers": (lambda r: copied(r).reset_index(drop=True).reset_index(names="n"), "copied-rows"),
    "a subject's code": (lambda r: visits(r, "who", lambda who, _: f"P{who}"), "subjects"),
    "a subject's number": (lambda r: visits(r, "k", lambda who, _: 7 * who), "subjects"),
    "subjects with a numeric class": (lambda r: visits(r, "who", lambda who, _: f"P{who}", True), "subjects"),
    "a subject in an identifier": (lambda r: visits(r, "file", lambda who, n: f"s{who}-t{n}.wav"), "subjects"),
    "subjects with both outcomes": (both_outcomes, "subjects"),
    "long numbers": (lambda r: in_turn(r, AccountNo=np.sort(r.choice(10**7, 400, replace=False))), "identifier"),
    "classes in turn": (lambda r: in_turn(r, taken=DAYS[:400]), "time-order"),
    "a walk by date": (lambda r: walk(r, {"when": DAYS}), "time-order"),
    "a shuffled walk": (lambda r: walk(r, {"when": DAYS}).sample(frac=1, random_state=1), "time-order"),
    "a walk in seconds": (lambda r: walk(r, {"t": 1.6e9 + 60 * np.arange(2000)}, True), "time-order"),
    "the class renamed": (renamed_class, "class-copy"),
    "the class on another scale": (lambda r: renamed_class(r, True), "class-copy"),
}


def skill(found):
    """0 for a coin, 1 for no mistakes."""
    return found.kappa if found.target.has_labels else 1 - found.root_relative_squared_error


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_scores_as_a_coin_and_flatters_only_when_asked_to(name, seed):
    make, code = TRAPS[name]
    frame = make(np.random.default_rng(seed))
    honest = workbench.classify(frame, "randomforest:size=10")
    assert code in [each.code for each in honest.problem.screening.findings]
    assert skill(honest.evaluation) < 0.25
    unguarded = workbench.classify(frame, "randomforest:size=10", plain_folds=True, keep_ids=code != "subjects")
    assert skill(unguarded.evaluation) > max(0.3, skill(honest.evaluation) + 0.25)


def signal(random, **column):
    (values,) = column.values()
    ranks = pd.Series(values).rank(pct=True).to_numpy()
    return noise(random, len(ranks)).assign(
        **column, y=np.where(ranks + random.normal(size=len(ranks)) / 5 > 0.5, "a", "b")
    )


def regions(random):
    region = random.integers(40, size=1000)
    y = random.random(1000) < np.where(region % 2, 0.2, 0.8)
    return noise(random, 1000).assign(region_id=[f"R{each}" for each in region], y=y)


CLEAN = {
    "a measurement called index": lambda r: signal(r, glycemic_index=r.permutation(400)[:150] + 20),
    "a year for each row": lambda r: signal(r, year=r.permutation(120) + 1900),
    "a birth date": lambda r: signal(r, born=DAYS[:500]),
    "a date in no order": lambda r: signal(r, opened=DAYS[r.permutation(500)]),
    "sorted by a price": lambda r: signal(r, price=np.unique(r.lognormal(12, 0.5, 500).round())),
    "sorted by a duration": lambda r: signal(r, finish_time=np.sort(r.normal(240, 30, 500))),
    "regions that differ": regions,
    "rows that repeat by nature": lambda r: pd.DataFrame(r.choice(list("abc"), (600, 5))),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", CLEAN)
def test_a_clean_table_is_left_alone(name, seed):
    assert workbench.inspect(CLEAN[name](np.random.default_rng(seed))).problem.screening.findings == []


@pytest.mark.parametrize("name", ["iris", "vote", "glass", "diabetes", "credit-g", "soybean", "labor", "cpu"])
def test_the_samples_are_clean(name):
    assert workbench.inspect(f"sample:{name}").problem.screening.findings == []


def test_mostly_rare_labels_are_left_out():
    random = np.random.default_rng(0)
    frame = signal(random, x=random.normal(size=1000))
    frame.insert(0, "artist", [f"artist {each}" for each in random.integers(600, size=1000)])
    assert workbench.select(frame, "infogain").selected[0].name == "x"
    assert workbench.select(frame, "infogain", keep="artist").selected[0].name == "artist"


@pytest.mark.parametrize("share", [0.5, 0.04])
@pytest.mark.parametrize(
    ("leak", "reason"),
    [
        (lambda r, y: y ^ (r.random(len(y)) < 0.0005), "alone it removes"),
        (lambda r, y: y * r.uniform(50, 900, len(y)), "alone it removes"),
        (lambda r, y: np.where(y, r.normal(size=len(y)), np.nan), "whether it is filled in"),
    ],
)
def test_a_column_that_nearly_decides_the_class_stays_and_is_named(leak, reason, share):
    random = np.random.default_rng(0)
    y = random.random(2000) < share
    frame = noise(random, 2000).assign(leak=leak(random, y), y=y)
    frame.loc[0, "y"] = not y[0]
    result = workbench.classify(frame, "oner")
    assert result.problem.screening.suspects[4].startswith(reason)
    assert (result.evaluation.kappa > 0.9, result.assessment.without_suspects.kappa < 0.1) == (True, True)


@pytest.fixture
def patients():
    visits(np.random.default_rng(0), "patient", lambda who, _: f"P{who}").to_csv("visits.csv", index=False)
    return "visits.csv"


def test_every_command_gives_the_honest_score_and_the_plain_one_beside_it(patients):
    def report(*words):
        return wb(*words, patients, "--format", "json").json

    for scored in (report("classify", "-c", "knn"), report("select", "-e", "relieff", "--top", 4, "-c", "knn")):
        assert scored["evaluation"]["accuracy"] < 0.62 < 0.85 < scored["plain_folds"]["accuracy"]
    assert report("classify", "-c", "knn", "--split", 66)["evaluation"]["accuracy"] < 0.65
    forest, (compared,) = report("forest"), report("compare", "-c", "knn", "--repeats", 1)["results"]
    assert forest["oob"]["accuracy"] < 0.62 < 0.8 < forest["plain_folds"]["accuracy"]
    assert compared["mean"] < 0.62 < 0.85 < compared["plain_folds"]
    assert [each["code"] for each in report("inspect")["findings"]] == ["subjects"]
    assert report("classify", "-c", "knn", "--as-weka")["evaluation"]["accuracy"] > 0.85


def test_inner_searches_follow_what_the_guards_found(patients):
    assert (
        max(score for _, score in workbench.classify(patients, "knn", tune="k=1,3", folds=2).tuning.candidates) < 0.65
    )
    frame = walk(np.random.default_rng(0), {"when": DAYS})
    assert workbench.select(frame, "wrapper:classifier=knn").merit < 0.65
    assert workbench.select(frame, "wrapper:classifier=knn", plain_folds=True).merit > 0.75


def test_a_column_that_is_ignored_still_shows_the_subjects(patients):
    assert workbench.classify(patients, "knn", ignore="patient").evaluation.accuracy < 0.62


def test_a_reduced_file_keeps_the_column_that_shows_the_subjects(patients):
    assert workbench.select(patients, "relieff", top=2).reduced().names[0] == "patient"


def test_subjects_shared_with_a_test_file_mark_its_score_as_optimistic(patients):
    frame = pd.read_csv(patients)
    for test, is_optimistic in ((frame[1::2], True), (frame[400:], False)):
        result = workbench.classify(frame.drop(test.index), "knn", test=test)
        assert result.assessment.experiment.is_optimistic == is_optimistic


def test_an_old_baseline_compares_where_the_folds_are_the_same(patients):
    def status_against_old(*options, then):
        report = wb("classify", patients, *shlex.split(then), "--format", "json").json
        report["setup"] = {key: each for key, each in report["setup"].items() if key not in ("time", "copies")}
        Path("old.json").write_text(json.dumps(report))
        return wb("classify", patients, "--baseline", "old.json", *options)

    refused = status_against_old(then="--plain-folds")
    assert (refused.status, "--plain-folds" in refused.err) == (2, True)
    assert status_against_old("--plain-folds", then="--plain-folds").status == 0
    assert status_against_old(then="--group patient").status == 0
