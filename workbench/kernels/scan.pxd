# The ASCII codes that the scanner looks for.
cdef enum:
    TAB = 9
    NEWLINE = 10
    RETURN = 13
    DOS_END = 26  # ends an old DOS file
    BLANK = 32  # all below it are control characters
    PLUS = 43
    COMMA = 44
    MINUS = 45
    POINT = 46
    ZERO = 48
    NINE = 57
    LETTER_A = 97
    LETTER_E = 101
    LETTER_N = 110
    LOWER_CASE = 32  # the bit that makes a letter lower case
