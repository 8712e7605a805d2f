cimport cython
from workbench.kernels.bits cimport lowest_bit
from workbench.kernels.trees.sample cimport Item

cdef enum:
    MASK_BITS = 64  # how many rows or bins one bit mask covers
    BATCH = 8  # rows whose bins are found before any is added to
    SPARE_BINS = 4096  # beyond two for each row: empty bins are cheap while they fit the cache
    FEW = 64  # the most rows for `sort_few`
    FEW_BITS = 6  # enough to number them
    FEW_LANES = 16  # how many it places at once; divides FEW
    WIDEST_DIGIT = 11  # bits, in `sort_many`

# The weight of one class at one value of a column, which is given by its rank; 0 is a missing value.
# It stands for one row, or for several that agree in both.
cdef struct Observation:
    int rank
    int label
    double weight

@cython.final
cdef class Sorter:
    cdef Observation[::1] observations, scratch
    cdef Py_ssize_t front, last
    cdef int classes
    cdef bint regression, skipped_lowest
    cdef Item[::1] kept
    cdef int[::1] ranks, buckets
    cdef double[::1] bins, others

    cdef bint sort(self, const int* codes, int highest, Item* items, Py_ssize_t count, int classes, bint whole) noexcept nogil
    cdef Py_ssize_t skip_lowest(self, const int* codes, Item* items, Py_ssize_t count) noexcept nogil
    cdef Py_ssize_t restore_lowest(self, Py_ssize_t first, const double* totals) noexcept nogil
    cdef bint suits_histogram(self, Py_ssize_t count, long long span) noexcept nogil
    cdef void sort_within_span(self, const int* codes, Item* items, Py_ssize_t count) noexcept nogil
    cdef inline void histogram(self, const int* codes, Item* items, Py_ssize_t count, int base, int span) noexcept nogil
    cdef void sort_few(self, Item* items, int count, int base) noexcept nogil
    cdef void sort_many(self, Item* items, Py_ssize_t count, int base, int span) noexcept nogil
