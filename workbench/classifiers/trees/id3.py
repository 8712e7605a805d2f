from workbench.classifiers.base import Classifier
from workbench.classifiers.transformed import Transformed
from workbench.classifiers.trees.tree import Tree
from workbench.data.examples import Examples
from workbench.kernels.trees.gain import BestGain
from workbench.numerics.discretise import discretise


class Id3(Classifier):
    """An unpruned decision tree split by information gain, with a branch for each label.

    Numbers are first discretised by minimum description length, and an empty branch predicts as its parent.
    Quinlan (1986), Induction of decision trees.
    """

    def fit(self, data: Examples) -> Transformed:
        bins = discretise(data).bins()
        return Transformed(bins, Tree.grown(BestGain(data.width), bins.apply(data)))
