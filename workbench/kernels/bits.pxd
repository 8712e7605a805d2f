# The position of the lowest set bit of a mask that is not 0. MSVC spells it differently from GCC and clang.
cdef extern from *:
    """
    #if defined(_MSC_VER)
    #include <intrin.h>
    static int wb_lowest_bit(unsigned long long mask) {
        unsigned long position;
        _BitScanForward64(&position, mask);
        return (int) position;
    }
    #else
    #define wb_lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit "wb_lowest_bit"(unsigned long long mask) noexcept nogil
