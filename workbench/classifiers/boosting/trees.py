"""One boosted model's trees as plain arrays, which predict without LightGBM."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Bits, Floats, Ints, Mask, ints
from workbench.data.stored import Stored, require
from workbench.kernels.boosted import add_leaves
from workbench.runtime.records import frozen

_IS_NOMINAL, _GAPS_GO_LEFT = 1, 2  # bits of LightGBM's decision_type


@frozen
class BoostedTrees(Stored):
    """The tests of all the trees lie end to end, and so do their leaves. A link is a test's position, or ~ a leaf's."""

    offsets: Floats
    """Each output's score before any tree."""
    roots: Ints
    """A link for each tree. The trees take the outputs in turn."""
    attributes: Ints
    thresholds: Floats
    """A number goes left unless it is above this."""
    children: Ints
    """`[test, branch]`: the links for left, for right and for a gap."""
    starts: Ints
    """Where each test's bytes of `subsets` start, and the last one's end. A test of a number has none."""
    subsets: Bits
    """A bit for each label, set if it goes left."""
    leaves: Floats
    gains: Floats
    """How much each test lowered the training loss."""

    @staticmethod
    def parse(text: str, offsets: Floats, arities: Ints, has_gaps: Mask) -> "BoostedTrees":
        """From LightGBM's text, of a model that saw a nominal predictor's gaps as one more label."""

        def field(name: str, dtype: type = np.int64) -> NDArray[Any]:
            return np.array(" ".join(re.findall(rf"\n{name}=(.*)", text)).split(), dtype)

        leaf_counts = field("num_leaves")
        test_counts = leaf_counts - 1
        first_leaves, first_tests = np.cumsum(leaf_counts) - leaf_counts, np.cumsum(test_counts) - test_counts
        tree_of = np.repeat(np.arange(len(leaf_counts)), test_counts)
        links = np.stack([field("left_child"), field("right_child")])
        left, right = links + np.where(links >= 0, first_tests[tree_of], -first_leaves[tree_of])
        attributes, kinds = field("split_feature"), field("decision_type")

        # Each tree lists the bounds of its subsets from 0, in words of 32 bits, in the order of its nominal tests.
        is_nominal, words = (kinds & _IS_NOMINAL) > 0, np.diff(field("cat_boundaries"))
        sizes = np.zeros(len(attributes), np.int64)
        sizes[is_nominal] = 4 * words[words > 0]
        starts = np.append(0, np.cumsum(sizes))
        subsets = field("cat_threshold").astype("<u4").view(np.uint8)

        gaps_go_left = (kinds & _GAPS_GO_LEFT) > 0
        byte, bit = np.divmod(arities[attributes], 8)
        is_listed = byte < sizes
        gaps_go_left[is_nominal] = False
        gaps_go_left[is_listed] = subsets[(starts[:-1] + byte)[is_listed]] >> bit[is_listed] & 1
        # Where training had no gaps, LightGBM would read one as 0. It goes with most of the rows instead.
        rows = np.append(field("internal_count"), field("leaf_count")[::-1])  # indexed by link
        gaps_go_left = np.where(has_gaps[attributes], gaps_go_left, rows[left] >= rows[right])

        return BoostedTrees(
            offsets=offsets,
            roots=ints(np.where(test_counts > 0, first_tests, ~first_leaves)),
            attributes=ints(attributes),
            thresholds=np.minimum(field("threshold", float), np.finfo(float).max),  # infinite if it splits off gaps
            children=ints(np.column_stack([left, right, np.where(gaps_go_left, left, right)])),
            starts=ints(starts),
            subsets=subsets,
            leaves=field("leaf_value", float),
            gains=field("split_gain", float),
        )

    def scores(self, x: Floats) -> Floats:
        """`[output, row]`, from `x[predictor, row]`."""
        scores = np.repeat(self.offsets[:, None], x.shape[1], axis=1)
        tests = (self.attributes, self.thresholds, self.children, self.starts, self.subsets)
        add_leaves(self.roots, *tests, self.leaves, x, scores)
        return scores

    def verify(self, arities: Ints, outputs: int) -> None:
        tests = self.attributes.size
        require(self.offsets.shape == (outputs,), self.roots.ndim == self.subsets.ndim == self.leaves.ndim == 1)
        require(self.attributes.shape == self.thresholds.shape == self.gains.shape == (tests,))
        require(len(self.leaves) == tests + len(self.roots), len(self.roots) % outputs == 0)
        require(self.children.shape == (tests, 3), self.starts.shape == (tests + 1,))
        require((self.attributes >= 0).all(), (self.attributes < len(arities)).all())
        require((self.starts >= 0).all(), self.starts[-1] == len(self.subsets))
        sizes = np.diff(self.starts)
        require((sizes >= 0).all(), (arities[self.attributes[sizes > 0]] > 0).all())
        for links in (self.roots, self.children):
            require((links >= -len(self.leaves)).all(), (links < tests).all())
        require(((self.children < 0) | (self.children > np.arange(tests)[:, None])).all())  # so every walk ends
