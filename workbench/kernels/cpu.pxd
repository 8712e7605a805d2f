cdef extern from *:
    """
    #if defined(__x86_64__)
    #define WB_HAS(feature) __builtin_cpu_supports(feature)
    #else
    #define WB_HAS(feature) 0
    #endif
    #define WB_V3 (WB_HAS("avx2") && WB_HAS("bmi2") && WB_HAS("fma"))
    #define WB_V4 (WB_V3 && WB_HAS("avx512vl") && WB_HAS("avx512bw") && WB_HAS("avx512dq") && WB_HAS("avx512cd"))
    """
    bint WB_V3
    bint WB_V4
