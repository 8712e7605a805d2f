"""The merits of many subsets, each found by changing the sums of the one before."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt
from cython.cimports.workbench.kernels.bits import lowest_bit


def merits(
    subsets: cython.const[cython.uchar][:, ::1],
    relevance: cython.const[cython.double][::1],
    correlations: cython.const[cython.float][:, ::1],
    slots: cython.const[cython.int][::1],
    out: cython.double[::1],
) -> None:
    """`subsets` are packed bits. `correlations[slots[i]]` holds those of attribute i, with 0 for itself."""
    width = relevance.shape[0]
    links: cython.double[::1] = np.zeros(width)  # each attribute's summed correlation with the members
    held: cython.uchar[::1] = np.zeros(subsets.shape[1], np.uint8)
    redundancies: cython.double[::1] = np.empty(subsets.shape[0])
    relevant: cython.double = 0
    redundant: cython.double = 0
    with cython.nogil:
        for s in range(subsets.shape[0]):
            for byte in range(subsets.shape[1]):
                wanted: cython.int = subsets[s, byte]
                changed: cython.int = wanted ^ held[byte]
                held[byte] = wanted
                while changed:
                    bit = lowest_bit(changed)
                    changed &= changed - 1
                    attribute, sign = 8 * byte + bit, 2.0 * (wanted >> bit & 1) - 1
                    relevant += sign * relevance[attribute]
                    redundant += sign * (1 + 2 * links[attribute])
                    row = cython.address(correlations[slots[attribute], 0])
                    for other in range(width):
                        links[other] += sign * row[other]
            out[s], redundancies[s] = relevant, redundant
        for s in range(subsets.shape[0]):  # on its own, this loop runs in vectors
            out[s] = out[s] / sqrt(redundancies[s]) if redundancies[s] > 0.5 else 0.0
