"""The generator that `java.util.Random` specifies. WEKA's folds depend on it, and every other draw uses it too."""

import cython
import numpy as np
from cython.cimports.libc.limits import INT_MAX


@cython.final
@cython.cclass
class JavaRandom:
    def __init__(self, seed: int) -> None:
        self.state = (seed ^ 0x5DEECE66D) & (2**48 - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bits(self, count: cython.int) -> cython.int:
        multiplier: cython.ulonglong = 0x5DEECE66D
        self.state = (self.state * multiplier + 0xB) << 16 >> 16  # keeps 48 bits
        return cython.cast(cython.int, self.state >> (48 - count))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def below(self, bound: cython.int) -> cython.int:
        if bound & (bound - 1) == 0:
            return cython.cast(cython.longlong, self.bits(31)) * bound >> 31
        while True:
            draw = self.bits(31)
            value = draw % bound
            if draw - value <= INT_MAX - (bound - 1):  # the last, incomplete stretch would favour small values
                return value

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def uniform(self) -> cython.double:
        high: cython.longlong = self.bits(26)
        return ((high << 27) + self.bits(27)) / 2.0**53

    def integer(self, bound: cython.int = 0) -> int:
        """From 0 to below `bound`; with no bound, any signed 32-bit integer."""
        return self.below(bound) if bound else self.bits(32)

    def uniforms(self, count: cython.Py_ssize_t) -> np.ndarray:
        draws = np.empty(count)
        out: cython.double[::1] = draws
        with cython.nogil:
            for i in range(count):
                out[i] = self.uniform()
        return draws

    def bootstrap(self, size: cython.int) -> np.ndarray:
        """How often each of `size` items comes up in as many draws."""
        counts = np.zeros(size)
        out: cython.double[::1] = counts
        with cython.nogil:
            for _ in range(size):
                out[cython.cast(cython.longlong, self.bits(31)) * size >> 31] += 1
        return counts

    def shuffle(self, items: cython.int[::1], count: cython.Py_ssize_t = INT_MAX) -> None:
        """From the back, so the last `count` items are a random sample after as many steps."""
        with cython.nogil:
            for i in range(items.shape[0] - 1, max(items.shape[0] - 1 - count, 0), -1):
                j = self.below(i + 1)
                items[i], items[j] = items[j], items[i]

    def permutation(self, count: int) -> np.ndarray:
        items = np.arange(count, dtype=np.int32)
        self.shuffle(items)
        return items
