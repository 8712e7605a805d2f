import pytest

from workbench import UsageError
from workbench.schemes.options import Scheme

C, A = "weka.classifiers.", "weka.attributeSelection."
LOGISTIC = f"{C}functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"
SMO = f"{C}functions.SMO -C 1.0 -L 0.001 -P 1.0E-12 -N 0 -V -1 -W 1"
SEARCH = r'"weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'


@pytest.mark.parametrize(
    ("copied", "ours"),
    [
        (f"{C}trees.J48 -C 0.1 -M 5", "j48:confidence=0.1,min_leaf=5"),
        (f"{C}lazy.IBk -K 3 -W 0 -I -A {SEARCH}", "knn:k=3,weighting=inverse"),
        (f"{C}trees.REPTree -M 2 -V 0.001 -N 3 -S 1 -L -1 -I 0.0", "reptree"),
        (f"{C}trees.RandomForest -P 100 -I 50 -num-slots 4 -K 0 -M 1.0 -V 0.001 -S 1", "randomforest:size=50"),
        (LOGISTIC, "logistic"),
        (f'{SMO} -K "{C}functions.supportVector.PolyKernel -E 1.0 -C 250007" -calibrator "{LOGISTIC}"', "svm"),
        (f'{SMO} -K "{C}functions.supportVector.RBFKernel -C 250007 -G 0.5"', "svm:kernel=rbf,gamma=0.5"),
        (
            f"{C}meta.Bagging -P 100 -S 1 -num-slots 1 -I 10 -W {C}trees.J48 -- -U -M 2",
            "bagging:base=(j48:prune=false)",
        ),
        (
            f'{C}meta.Vote -S 1 -B "{C}trees.J48 -C 0.25 -M 2" -B "{C}bayes.NaiveBayes " -R MAJ',
            "vote:members=j48+nb,rule=majority",
        ),
        (
            f'{C}meta.AttributeSelectedClassifier -E "{A}InfoGainAttributeEval " -S "{A}Ranker -T '
            f'-1.7976931348623157E308 -N 3" -W {C}lazy.IBk -- -K 2',
            "pipeline:evaluator=infogain,search=(ranker:top=3),classifier=(knn:k=2)",
        ),
        (
            f'{C}meta.CVParameterSelection -P "C 0.1 0.5 3" -X 10 -S 1 -W {C}trees.J48',
            "tuned:base=j48,grid='confidence=0.1,0.3,0.5'",
        ),
        (
            f"{A}WrapperSubsetEval -B {C}trees.J48 -F 5 -T 0.01 -R 1 -E AUC -- -M 4",
            "wrapper:classifier=(j48:min_leaf=4),metric=auc",
        ),
        (f"{A}ReliefFAttributeEval -W -M -1 -D 1 -K 10 -A 2", "relieff:sigma=2"),
        (f"{A}CfsSubsetEval -P 1 -E 1", "cfs"),
        (f"{A}BestFirst -P 1-3,5 -D 2 -N 5", "bestfirst:direction=bidirectional,start=1+2+3+5"),
        (f"{A}GreedyStepwise -B -T -1.7976931348623157E308 -N -1 -num-slots 1", "greedy:direction=backward"),
        (f"{A}GeneticSearch -Z 20 -G 20 -C 0.6 -M 0.033 -R 20 -S 1", "genetic"),
    ],
)
def test_a_copied_string_is_the_same_scheme(copied, ours):
    assert Scheme.parse(copied) == Scheme.parse(ours)


@pytest.mark.parametrize(
    ("copied", "named"),
    [
        (f"{C}trees.J48 -B", "J48's -B"),
        (f"{C}bayes.NaiveBayes -K", "NaiveBayes's -K"),
        (f"{C}lazy.IBk -W 50", "IBk's -W 50"),
        (f"{C}lazy.IBk -A {SEARCH.replace('Euclidean', 'Manhattan')}", "IBk's -A"),
        (f"{C}meta.Bagging -W {C}trees.J48 -- -A", "J48's -A"),
        (f"{C}rules.JRip -F 3", "JRip"),
    ],
)
def test_what_wb_lacks_is_refused_by_name(copied, named):
    with pytest.raises(UsageError, match=named):
        Scheme.parse(copied)
