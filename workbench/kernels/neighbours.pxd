from workbench.kernels.bits cimport lowest_bit

# Fused where the CPU can. That rounds differently, so it serves only bounds, which allow for either.
cdef extern from *:
    """
    #ifdef __FMA__
    #define wb_multiply_add __builtin_fmaf
    #else
    #define wb_multiply_add(a, b, c) ((a) * (b) + (c))
    #endif
    """
    float multiply_add "wb_multiply_add"(float a, float b, float c) noexcept nogil

cdef enum:
    LANES = 64  # rows in a tile; as many as a mask has bits
    STRETCH = 64  # attributes of a tile that fit the fastest cache

# How an attribute differs: as numbers with no gaps, as numbers with gaps, or as labels.
cdef enum:
    COMPLETE, GAPPY, NOMINAL

# A row that is near a query, and its squared distance.
cdef struct Neighbour:
    double distance
    Py_ssize_t row

# How a vote is weighed.
cdef enum:
    UNIFORM, INVERSE, SIMILARITY
