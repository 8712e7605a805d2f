"""Two variables with very many labels, measured on the pairs of labels that occur, with no table of them all."""

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.runtime.threads import blocks


def occurring_pairs(first: Ints, second: Ints, weights: Floats | None) -> tuple[Ints, Ints, Floats]:
    """The two codes of each, and its weight."""
    span = np.intp(second.max() + 1)
    places = first * span + second
    if places.max() < len(places):
        joint = np.bincount(places, weights)
        pairs = np.flatnonzero(joint)
        joint = joint[pairs]
    else:
        pairs, pair_of = np.unique(places, return_inverse=True)
        joint = np.bincount(pair_of, weights)
    return ints(pairs // span), ints(pairs % span), joint.astype(float)


def entropies(first: Ints, second: Ints, weights: Floats | None, share_missing: bool) -> Floats:
    """As a row of `Tables.entropies`. Code 0 is missing."""
    a, b, joint = occurring_pairs(first, second, weights)
    joint /= joint.sum()
    down, across, is_known = _sums(a, joint, a), _sums(b, joint, b), (a > 0) & (b > 0)
    if not share_missing or is_known.all():
        return np.array([_bits(each).sum() for each in (down, across, joint)])
    if not is_known.any():
        return np.zeros(3)
    # The gaps add `left[a] @ right[b]` to every cell: the shares of the rows that lack the one code or the other.
    left = np.column_stack([down / down[1:].sum(), _sums(a[b == 0], joint[b == 0], a)])
    right = np.column_stack([_sums(b[a == 0], joint[a == 0], b), across / across[1:].sum()])
    cells = joint[is_known] * (1 + left[0, 1] / joint[is_known].sum())
    left[0] = right[0] = 0
    down = _sums(a[is_known], cells, a) + left @ right.sum(axis=0)
    across = _sums(b[is_known], cells, b) + right @ left.sum(axis=0)
    added = (left[a[is_known]] * right[b[is_known]]).sum(axis=1)
    both = (_bits(cells + added) - _bits(added)).sum()
    # Labels with the same counts get the same shares, so few of those cells differ.
    (left, left_times), (right, right_times) = (np.unique(each, axis=0, return_counts=True) for each in (left, right))
    for block in blocks(len(left), len(right), 1e6, 1e6):
        both += left_times[block] @ _bits(left[block] @ right.T) @ right_times
    return np.array([_bits(down).sum(), _bits(across).sum(), both])


def _sums(codes: Ints, weights: Floats, all_codes: Ints) -> Floats:
    return np.bincount(codes, weights, all_codes.max() + 1).astype(float)


def _bits(shares: Floats) -> Floats:
    return np.asarray(-shares * np.log2(np.where(shares > 0, shares, 1)))
