cimport cython

# A row on its way down a tree. With a numeric class, `label` is the position of its target.
cdef struct Item:
    int row
    int label
    double weight

# The weight of one class at one rank of a column.
cdef struct Cell:
    int rank
    int label
    double weight

# A place between two ranks: the last cell before it, the weight up to there, and the impurity that it leaves.
cdef struct Cut:
    Py_ssize_t position
    double weight
    double cost

cdef double xlogx(double x) noexcept nogil

@cython.final
cdef class Cells:
    cdef Cell[::1] cells, spare
    cdef Cut[::1] cuts
    cdef int[::1] keys, buckets
    cdef double[::1] bins, terms, totals, running, latest
    cdef const double[::1] targets
    cdef bint regression, whole
    cdef int classes
    cdef Py_ssize_t first, last
    cdef double known, impurity

    cdef bint collect(self, const int* codes, Item* items, Py_ssize_t count) noexcept nogil
    cdef void merge(self, Item* items, Py_ssize_t count, int base, int span) noexcept nogil
    cdef void sort_few(self, Item* items, Py_ssize_t count, int base) noexcept nogil
    cdef void sort_many(self, Item* items, Py_ssize_t count, int base, int span) noexcept nogil
    cdef void weigh(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t entropy_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t variance_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t branches(self) noexcept nogil
