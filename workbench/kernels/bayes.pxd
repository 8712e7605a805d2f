cdef enum:
    CACHE_SIZE = 64  # a power of two
