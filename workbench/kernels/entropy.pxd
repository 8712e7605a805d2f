cdef enum:
    TABLE_SIZE = 32768
    PADDING = 8  # doubles in the widest vector

cdef const double* xlogx_table() noexcept nogil
cdef double xlogx(double x) noexcept nogil
cdef void xlogx_each(double* values, Py_ssize_t count) noexcept nogil
