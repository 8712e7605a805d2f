"""ROC and precision-recall curves of each class against the rest, and the areas under them."""

from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask
from workbench.runtime.threads import blocks, parallel_map


class Curve(NamedTuple):
    """The weight of true and of false positives, as the threshold falls through each distinct score."""

    true: Floats
    false: Floats
    point_of: Ints
    """For each row, the point of the curve at which it turns positive."""


class Areas(NamedTuple):
    roc: Floats
    prc: Floats
    influences: Floats
    """How much each row moves the AUC, from its placement among the other classes' rows (DeLong et al. 1988)."""


def curve(scores: Floats, is_positive: Mask, weights: Floats) -> Curve:
    scores = np.ascontiguousarray(scores)
    order = np.argsort(scores)[::-1]
    is_last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    point_of = np.empty(len(order), np.int32)
    point_of[order] = np.cumsum(is_last_of_tie) - is_last_of_tie
    weights, is_positive = weights[order], is_positive[order]
    true, false = np.cumsum(weights * is_positive), np.cumsum(weights * ~is_positive)
    return Curve(true[is_last_of_tie], false[is_last_of_tie], point_of)


def areas(scores: Floats, classes: Ints, weights: Floats, occurs: Mask) -> Areas:
    """From `scores[row, class]`. They are NaN for a class that never occurs, and the ROC area for one that is alone."""
    roc, prc = np.full((2, len(occurs)), np.nan)

    def measure(labels: slice) -> Floats:
        influences = np.zeros(len(classes))
        for label in labels.start + np.flatnonzero(occurs[labels]):
            is_positive = classes == label
            true, false, point_of = curve(scores[:, label], is_positive, weights)
            positives, negatives = true[-1], false[-1]
            recall_gained = np.diff(true, prepend=0) / positives
            prc[label] = recall_gained @ (true / (true + false))
            if negatives > 0:
                # At each point, the other side's rows that are ranked rightly against it. A tie counts half.
                negatives_below = negatives - false + np.diff(false, prepend=0) / 2
                share_of_positives_above = true / positives - recall_gained / 2
                roc[label] = area = recall_gained @ negatives_below / negatives
                as_positive = negatives_below / negatives - area
                as_negative = (share_of_positives_above - area) * (positives / negatives)
                influences += np.where(is_positive, as_positive[point_of], as_negative[point_of])
        return influences

    by_block = parallel_map(measure, blocks(len(occurs), len(classes), least=2e4))
    return Areas(roc, prc, sum(by_block) * weights / weights.sum())
