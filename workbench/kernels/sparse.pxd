cimport cython

@cython.final
cdef class Condenser:
    cdef const long long[::1] starts
    cdef const int[::1] rows, arities, row_labels
    cdef const double[::1] numbers, row_weights
    cdef double[::1] totals, left
    cdef long long[::1] sizes, rows_left

    # The column last loaded.
    cdef Py_ssize_t count
    cdef int highest
    cdef int[::1] codes, labels
    cdef double[::1] weights, levels

    cdef void load(self, Py_ssize_t column) noexcept nogil
    cdef inline void add(self, double value, int label, double weight, bint is_nominal) noexcept nogil
    cdef void add_zeros(self, bint is_nominal) noexcept nogil
