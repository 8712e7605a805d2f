cdef enum:
    ALWAYS_TABLED = 4096
    MOST_TABLED = 1 << 20
    PADDING = 8  # doubles in the widest vector

cdef const double* xlogx_table(Py_ssize_t size) noexcept
cdef double xlogx(double x) noexcept nogil
cdef void xlogx_each(double* values, Py_ssize_t count) noexcept nogil
