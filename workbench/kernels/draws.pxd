cimport cython

@cython.final
cdef class JavaRandom:
    cdef unsigned long long state
    cdef int bits(self, int count) noexcept nogil
    cdef int below(self, int bound) noexcept nogil
    cdef double uniform(self) noexcept nogil
