import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import wb

import workbench
from workbench import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.numerics.tokens import words_of
from workbench.steps.base import Step
from workbench.workflows.convert import convert

TEXTS = ("The cat, the hat.", "A cat sat", "the DOG sat")


def counted(spelling, train=slice(None)):
    attributes = (Attribute("text", "string", TEXTS), Attribute("cat", "nominal", ("p", "q")))
    data = Examples.of(Dataset("t", attributes, np.array([[0, 1, 2, np.nan], [0, 0, 1, 1]]), np.ones(4)))
    found = Step.parse(spelling).fit(data.take(train)).apply(data)
    return dict(zip((each.name for each in found.attributes), found.matrix().tolist(), strict=True))


def reviews(seed, rows=60, **others):
    random = np.random.default_rng(seed)
    y = random.choice(["good", "bad"], rows)
    filler = ["film", "plot", "actor", "scene", "music", "ending", "story", "cast", "the", "was"]
    text = [" ".join([*random.choice(filler, 6), "Superb!" if each == "good" else "dreadful"]) for each in y]
    return pd.DataFrame({**others, "review": text, "y": y})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't  stop_me, 2night!", ["don", "t", "stop", "me", "2night"]),
        ("Cafe\u0301 café", ["café", "café"]),
        ("很好ok👍👍", ["很", "好", "ok", "👍", "👍"]),
        ("अच्छी फ़िल्म 좋은 영화", ["अच्छी", "फ़िल्म", "좋은", "영화"]),
    ],
)
def test_what_a_word_is(text, words):
    assert words_of(text) == words


def test_counts_and_a_word_that_is_also_a_column():
    assert counted("words") == {"text:cat": [1, 1, 0, 0], "sat": [0, 1, 1, 0], "the": [2, 0, 1, 0]}


def test_options():
    assert counted("words:values=binary")["the"] == [1, 0, 1, 0]
    assert counted("words:lower=false")["the"] == [1, 0, 1, 0]
    assert counted("words:pairs=true,min_rows=1")["cat sat"] == [0, 1, 0, 0]
    common, rare = 1 + np.log(5 / 3), 1 + np.log(5 / 2)
    hat = counted("words:values=tfidf,min_rows=1")["hat"]
    assert hat == pytest.approx([rare / np.linalg.norm([2 * common, common, rare]), 0, 0, 0])


def test_the_vocabulary_is_that_of_the_training_rows():
    assert counted("words", train=slice(2)) == {"text:cat": [1, 1, 0, 0]}


def test_it_is_on_when_text_is_all_there_is():
    found = workbench.classify(reviews(0, id=range(60)), "nbmultinomial")
    assert found.evaluation.accuracy == 1
    assert "words" in [each.code for each in found.warnings]
    assert {each.name for each in workbench.select(reviews(0), "chisquared", top=2).selected} == {"superb", "dreadful"}
    assert workbench.compare([reviews(0)], ["nbmultinomial"], repeats=1).results[0].mean == 1


def test_it_is_offered_beside_other_columns():
    frame = reviews(0, stars=np.random.default_rng(1).normal(size=60))
    found = workbench.classify(frame, "nb")
    assert found.problem.examples.width == 1
    assert "text" in [each.code for each in found.warnings]
    assert workbench.classify(frame, "j48", steps=["words", "standardise"]).evaluation.accuracy == 1
    with pytest.raises(workbench.UsageError, match="must come first"):
        workbench.classify(frame, "j48", steps=["standardise", "words"])


def test_new_texts_meet_the_saved_vocabulary():
    reviews(0).to_csv("train.csv", index=False)
    reviews(1).to_csv("test.csv", index=False)
    report = wb("classify", "train.csv", "-c", "logistic", "--test", "test.csv", "--save", "m.wb", "--format", "json")
    assert report.json["evaluation"]["accuracy"] == 1
    assert not report.json["optimistic"]
    new = pd.DataFrame({"review": ["SUPERB, and unheard of", "Just dreadful."]})
    assert workbench.load("m.wb").predict(new).predicted == ["good", "bad"]
    assert reviews(0)["review"][0] not in zipfile.ZipFile("m.wb").read("model.json").decode()


def test_a_test_file_of_the_training_texts_in_another_order_is_noticed():
    found = workbench.classify(reviews(0), "nb", test=reviews(0)[::-1])
    assert "optimistic" in [each.code for each in found.warnings]


def test_wekas_filter_is_pointed_here():
    with pytest.raises(workbench.UsageError, match="words"):
        Step.parse("weka.filters.unsupervised.attribute.StringToWordVector")


def test_convert_writes_sparse_rows():
    convert(reviews(0), "out.arff", steps=["words"])
    data = workbench.read("out.arff")
    assert data.sparse_rows
    assert data.values[data.names.index("superb")].tolist() == (reviews(0)["y"] == "good").tolist()
