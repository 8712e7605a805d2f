# How an attribute differs: as numbers with no gaps, as numbers with gaps, or as labels.
cdef enum:
    COMPLETE, GAPPY, NOMINAL

# How a vote is weighed.
cdef enum:
    UNIFORM, INVERSE, SIMILARITY
