"""x·log₂x, the term that entropies are made of. It is 0 at 0, and rounds alike on every machine, unlike libm's."""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.workbench.kernels.entropy import ALWAYS_TABLED, MOST_TABLED, PADDING

TABLE = cython.declare(cython.double[MOST_TABLED])
filled = cython.declare(cython.Py_ssize_t, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def by_series(x: cython.double) -> cython.double:
    """To about 1e-15, in a form that vectorises: with x = m·2^e and s = (m − 1)/(m + 1), ln m = 2(s + s³/3 + …)."""
    bits = cython.declare(cython.ulonglong)
    mantissa = cython.declare(cython.double)
    exponent = cython.declare(cython.double)
    root_half: cython.ulonglong = 0x3FE6A09E667F3BCD  # these three are the bits of doubles
    one: cython.ulonglong = 0x3FF0000000000000
    two_to_52: cython.ulonglong = 0x4330000000000000
    memcpy(cython.address(bits), cython.address(x), 8)
    bits += one - root_half  # so that the mantissa falls between √½ and √2
    high: cython.ulonglong = bits >> 52 | two_to_52  # as a double, this is 2⁵² + 1023 + e
    bits = (bits << 12 >> 12) + root_half
    memcpy(cython.address(exponent), cython.address(high), 8)
    memcpy(cython.address(mantissa), cython.address(bits), 8)
    exponent -= 4503599627370496.0 + 1023
    s = (mantissa - 1.0) / (mantissa + 1.0)
    q = s * s
    q2 = q * q
    odd = q * (1.0 / 3 + q2 * (1.0 / 7 + q2 * (1.0 / 11 + q2 * (1.0 / 15))))
    even = 1.0 + q2 * (1.0 / 5 + q2 * (1.0 / 9 + q2 * (1.0 / 13 + q2 * (1.0 / 17))))
    two_over_ln_2 = 2.8853900817779268
    return x * (exponent + two_over_ln_2 * s * (even + odd)) if x > 0 else 0.0


@cython.cfunc
@cython.exceptval(check=False)
def xlogx_table(size: cython.Py_ssize_t) -> cython.p_const_double:
    """Of the whole numbers below `size`, at most `MOST_TABLED`. The GIL keeps two threads from filling it at once."""
    global filled
    count: cython.int
    for count in range(filled, size):
        TABLE[count] = by_series(count)
    filled = max(filled, size)
    return TABLE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def xlogx(x: cython.double) -> cython.double:
    if 0 <= x < ALWAYS_TABLED and x == cython.cast(cython.int, x):
        return TABLE[cython.cast(cython.int, x)]
    return by_series(x)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def xlogx_each(values: cython.p_double, count: cython.Py_ssize_t) -> cython.void:
    """In place. It works in whole vectors, so `values` needs room for `PADDING` more, which it overwrites."""
    for i in range(PADDING):
        values[count + i] = 0
    for i in range((count + PADDING - 1) // PADDING * PADDING):
        values[i] = by_series(values[i])


xlogx_table(ALWAYS_TABLED)
