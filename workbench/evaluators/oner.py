from dataclasses import dataclass

import numpy as np

from workbench.classifiers.oner import OneR
from workbench.data.arrays import Floats
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import option
from workbench.validation.folds import Fold
from workbench.validation.splitters import inner_splitter


@dataclass(frozen=True, kw_only=True)
class OneRAccuracy(AttributeEvaluator):
    """The percentage of rows that a rule on the attribute alone gets right, by cross-validation.

    Holte (1993), Very simple classification rules perform well on most commonly used datasets.
    """

    bucket: int = option(6, "Rows of its majority class that a bucket needs.", min=1)
    folds: int = option(10, "Folds; 1 scores on the training rows.", min=1)
    seed: int = option(1, "Decides the folds.")

    def scores(self, data: Examples) -> Floats:
        def right(fold: Fold) -> list[float]:
            train, test = fold.of(data)
            classes = test.classes
            return [test.weights @ (rule.decide(test) == classes) for rule in OneR(bucket=self.bucket).rules(train)]

        folds = inner_splitter(data, self.folds, self.seed).splits(data)
        tested = sum(fold.of(data)[1].weights.sum() for fold in folds)
        return np.asarray(100 * np.sum(parallel_map(right, folds, "Scoring attributes"), axis=0) / tested)
