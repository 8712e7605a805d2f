"""ROC and precision-recall curves of each class against the rest, and the areas under them."""

from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, distinct_values, ratio
from workbench.kernels.ranks import tally_among
from workbench.runtime.threads import blocks, parallel_map


class Areas(NamedTuple):
    roc: Floats
    prc: Floats
    influences: Floats
    """How much each row moves the AUC, from its placement among the other classes' rows (DeLong et al. 1988)."""


def curve(scores: Floats, is_positive: Mask, weights: Floats) -> tuple[Floats, Floats]:
    """The weight of true and of false positives as the threshold falls. A run of negatives alone is one step."""
    steps, _ = _steps(scores, is_positive, weights)
    false, true = np.cumsum(steps[steps.any(axis=1)][::-1], axis=0).T
    return true, false


def _steps(scores: Floats, is_positive: Mask, weights: Floats) -> tuple[Floats, Ints]:
    """The weight of negatives and of positives at and between the positives' scores, rising; and each row's cell."""
    levels = distinct_values(scores[is_positive]) if is_positive.any() else np.zeros(1)
    steps, cells = tally_among(levels, scores, is_positive.view(np.uint8), np.ascontiguousarray(weights))
    return steps, cells


def areas(scores: Floats, classes: Ints, weights: Floats, occurs: Mask) -> Areas:
    """From `scores[row, class]`. They are NaN for a class that never occurs, and the ROC area for one that is alone."""
    roc, prc = np.full((2, len(occurs)), np.nan)

    def measure(labels: slice) -> Floats:
        influences = np.zeros(len(classes))
        for label in labels.start + np.flatnonzero(occurs[labels]):
            steps, cells = _steps(scores[:, label], classes == label, weights)
            false_gained, true_gained = steps.T
            false, true = (np.cumsum(each[::-1])[::-1] for each in steps.T)
            positives, negatives = true[0], false[0]
            recall_gained = true_gained / positives
            prc[label] = recall_gained[1::2] @ ratio(true[1::2], true[1::2] + false[1::2], 0)
            if negatives > 0:
                # At each step, the other side's rows that are ranked rightly against it. A tie counts half.
                negatives_below = negatives - false + false_gained / 2
                share_of_positives_above = true / positives - recall_gained / 2
                roc[label] = area = recall_gained @ negatives_below / negatives
                as_positive = negatives_below / negatives - area
                as_negative = (share_of_positives_above - area) * (positives / negatives)
                influences += np.column_stack([as_negative, as_positive]).take(cells)
        return influences

    by_block = parallel_map(measure, blocks(len(occurs), len(classes), least=1e5))
    return Areas(roc, prc, sum(by_block) * weights / weights.sum())
