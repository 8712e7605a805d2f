"""The schemes of WEKA and its common packages that wb lacks, and what to use in their place."""

from workbench.schemes.grammar import plain

_STANDS_IN_FOR = {
    "nb": "BayesNet NaiveBayesUpdateable NaiveBayesSimple AODE A1DE A2DE HNB LBR VFI HyperPipes",
    "nbmultinomial": "NaiveBayesMultinomialText NaiveBayesMultinomialUpdateable ComplementNaiveBayes DMNBtext",
    "knn": "KStar IB1 NNge",
    "loess": "LWL GaussianProcesses IsotonicRegression",
    "linear": "SimpleLinearRegression SMOreg LeastMedSq PaceRegression ElasticNet PLSClassifier",
    "logistic": "SimpleLogistic BayesianLogisticRegression ClassificationViaRegression LDA FLDA MultiClassClassifier "
    "MultiClassClassifierUpdateable",
    "svm": "SGD SGDText SPegasos VotedPerceptron Winnow LibLINEAR",
    "svm:kernel=rbf": "LibSVM MultilayerPerceptron MLPClassifier Dl4jMlpClassifier RBFNetwork RBFClassifier QDA",
    "j48": "PART JRip Ridor FURIA Prism LMT FT NBTree HoeffdingTree J48graft J48Consolidated",
    "reptree": "M5P M5Rules SimpleCart BFTree",
    "oner": "ConjunctiveRule ClassifierAttributeEval",
    "pipeline:evaluator=wrapper": "DecisionTable DTNB",
    "filtered": "RandomizableFilteredClassifier",
    "randomforest": "RandomCommittee RandomSubSpace RotationForest ExtraTree",
    "bagging": "Dagging Decorate",
    "adaboost": "MultiBoostAB RealAdaBoost ADTree",
    "boost": "LogitBoost AdditiveRegression LADTree IterativeClassifierOptimizer RegressionByDiscretization "
    "MLPRegressor",
    "auto": "Stacking StackingC MultiScheme Grading EnsembleSelection AutoWEKAClassifier",
    "tuned": "GridSearch MultiSearch",
    "wrapper": "ClassifierSubsetEval",
    "cfs": "ConsistencySubsetEval FilteredSubsetEval",
    "infogain": "SignificanceAttributeEval FilteredAttributeEval",
    "rfe:classifier=svm": "SVMAttributeEval",
    "fcbf": "FCBFSearch SymmetricalUncertAttributeSetEval",
    "words": "StringToWordVector",
    "pca": "LatentSemanticAnalysis",
    "bestfirst": "LinearForwardSelection SubsetSizeForwardSelection RaceSearch TabuSearch",
    "genetic": "PSOSearch EvolutionarySearch ScatterSearchV1 RandomSearch MultiObjectiveEvolutionarySearch",
    "greedy": "RankSearch",
}
NEAREST = {name: ours for ours, names in _STANDS_IN_FOR.items() for name in names.split()}
_BY_PACKAGE = {"bayes": "nb", "functions": "logistic", "lazy": "knn", "meta": "auto", "rules": "j48", "trees": "j48"}


def lacking(path: str) -> str | None:
    """What to say of a name that no scheme has, if it is a WEKA class: with or without its package, in any case."""
    *packages, name = path.split(".")
    for known, nearest in NEAREST.items():
        if plain(known) == plain(name):
            return f"wb has no scheme for WEKA's {known}. The nearest that it has is {nearest}."
    if packages and (kin := _BY_PACKAGE.get(packages[-1].lower())):
        return f"wb has no scheme for WEKA's {name}. The nearest that it has may be {kin}."
    return None
