cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    #include <cpuid.h>

    static int wb_has(unsigned found, unsigned wanted) { return (found & wanted) == wanted; }

    /* Every feature that setup.py lets the compiler use, and a system that saves the wide registers. */
    static int wb_x86_level(void) {
        unsigned a, b, c, d, saved;
        unsigned v2 = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B;
        unsigned v3 = bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_XSAVE | bit_OSXSAVE;
        unsigned v4 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
        unsigned sahf = 1, lzcnt = 1 << 5, ymm = 0x06, zmm = 0xe0;
        if (!__get_cpuid(1, &a, &b, &c, &d) || !wb_has(c, v2 | v3)) return 1;
        if (!__get_cpuid(0x80000001, &a, &b, &c, &d) || !wb_has(c, sahf | lzcnt)) return 1;
        if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !wb_has(b, bit_AVX2 | bit_BMI | bit_BMI2)) return 1;
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
        if (!wb_has(saved, ymm)) return 1;
        return wb_has(b, v4) && wb_has(saved, zmm) ? 4 : 3;
    }
    #else
    #define wb_x86_level() 1
    #endif
    """
    int x86_level "wb_x86_level"()
