from dataclasses import dataclass

import numpy as np

from workbench import AttributeEvaluator, option


@dataclass(frozen=True, kw_only=True)
class Fisher(AttributeEvaluator):
    """The spread of the class means, over the spread within the classes."""

    floor: float = option(0.0, "Added to the spread within.", min=0)

    def scores(self, data):
        classes = [data.x[:, data.y == label] for label in np.unique(data.y)]
        between = np.var([np.nanmean(each, axis=1) for each in classes], axis=0)
        return between / (np.mean([np.nanvar(each, axis=1) for each in classes], axis=0) + self.floor)
