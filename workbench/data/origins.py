"""Which real rows the rows of a resampled training set came from, so that no inner test sees a row's offspring."""

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.runtime.records import frozen


@frozen
class Origins:
    """Real rows are numbered. A real row, or a copy of it, has that number as both its `parents` and its `partners`."""

    parents: Ints
    partners: Ints
    """For a row made between two real ones, the second."""
    inflation: Floats
    """A row's weight, over the weight that it should have in a test at the true class shares."""

    @staticmethod
    def of_real_rows(count: int) -> "Origins":
        numbers = np.arange(count, dtype=np.int32)
        return Origins(numbers, numbers, np.ones(count))

    def take(self, positions: Ints | Mask | slice) -> "Origins":
        return Origins(self.parents[positions], self.partners[positions], self.inflation[positions])

    def real(self) -> Ints:
        """The position of each real row, in order. Of its copies, the first stands for it."""
        unmixed = np.flatnonzero(self.parents == self.partners)
        if not len(unmixed):  # a subsample of made rows alone must still be split somehow
            unmixed = np.arange(len(self.parents))
        return ints(np.sort(unmixed[np.unique(self.parents[unmixed], return_index=True)[1]]))

    def offspring(self, real: Ints) -> Ints:
        """The positions of the real rows at these positions, and of all that was made from them and from no others.

        A row made with a partner from outside gives way to a copy of its parent, which keeps the class shares.
        """
        position_of = np.full(max(self.parents.max(initial=0), self.partners.max(initial=0)) + 1, -1)
        position_of[self.parents[real]] = real
        parent_at, partner_at = position_of[self.parents], position_of[self.partners]
        positions = np.where(partner_at >= 0, np.arange(len(parent_at)), parent_at)
        return ints(positions[parent_at >= 0])
