"""Convert plain rows of text: one line each, cells parted by one byte. Quoting is for the callers to undo."""

import cython
import numpy as np
from cython.cimports.libc.math import NAN, isinf
from cython.cimports.libc.stdio import snprintf
from cython.cimports.libc.stdlib import strtod
from cython.cimports.libc.string import memchr, memcpy
from cython.cimports.workbench.kernels.scan import (
    BLANK,
    COMMA,
    DOS_END,
    LETTER_A,
    LETTER_E,
    LETTER_N,
    LOWER_CASE,
    MINUS,
    NEWLINE,
    NINE,
    PLUS,
    POINT,
    RETURN,
    TAB,
    ZERO,
)

Text = cython.struct(
    start=cython.Py_ssize_t, length=cython.int, column=cython.int, digest=cython.ulonglong, count=cython.Py_ssize_t
)
TEXT = np.dtype([("start", np.intp), ("length", "i4"), ("column", "i4"), ("digest", "u8"), ("count", np.intp)])
BY_SHAPE = cython.declare(cython.uchar, 2)  # in `as_text`, beside 0 for numbers and 1 for text
POSITION_BITS = cython.declare(cython.int, 24)  # which leaves 40 bits for a cell's digits
TENS = cython.declare(cython.double[23], [float(10**power) for power in range(23)])


@cython.final
@cython.cclass
class Scanner:
    """Reads `text[start:stop]`, which ends with a newline. Every loop over bytes stops there, so none runs past it."""

    owner: bytes
    text: cython.p_const_uchar
    start: cython.Py_ssize_t
    stop: cython.Py_ssize_t
    separator: cython.uchar
    comment: cython.int
    closer: cython.uchar  # ends a sparse row, and with it the last cell
    point: cython.uchar
    zeros_make_codes: cython.bint
    number: cython.double
    is_rounded: cython.bint  # whether `number` is a whole number that lost digits
    rounded_at: cython.Py_ssize_t[::1]  # for each column, the offset of such a number, or -1
    texts: Text[::1]  # the first `distinct` are in use
    distinct: cython.Py_ssize_t
    slots: cython.int[::1]  # a hash table of positions in `texts`, from 1; at most a quarter full

    def __init__(self, text, start, stop, separator, comment, point, zeros_make_codes) -> None:
        self.owner, self.start, self.stop = text, start, stop
        self.text = self.owner
        self.separator, self.comment, self.point = ord(separator), ord(comment) if comment else -1, ord(point)
        self.zeros_make_codes, self.closer = zeros_make_codes, NEWLINE
        self.texts, self.slots = np.empty(64, TEXT), np.zeros(256, np.int32)

    def count_rows(self) -> int:
        rows: cython.Py_ssize_t = 0
        with cython.nogil:
            at = self.next_row(self.start)
            while at < self.stop:
                rows += 1
                at = self.next_row(self.next_line(at))
        return rows

    def scan(
        self, as_text: cython.const[cython.uchar][::1], values: cython.double[:, ::1], row: cython.Py_ssize_t
    ) -> int:
        """Fill `values[column, row:]`, and return the offset of the first line of another width, or -1.

        A cell of a text column becomes its position in `found()`. Elsewhere, what is no number is noted there too,
        and becomes NaN. In a column read by shape, cells that differ only in their digits share a position, and the
        64 bits of a value hold those digits above the position.
        """
        text = self.text
        width = as_text.shape[0]
        misfit: cython.Py_ssize_t = -1
        bits: cython.ulonglong
        self.rounded_at = np.full(width, -1, np.intp)
        with cython.nogil:
            at = self.next_row(self.start)
            while at < self.stop and misfit < 0:
                line = at
                for column in range(width):
                    first = self.skip_blanks(at)
                    at = -1 if as_text[column] else self.read_number(first)
                    if at >= 0:
                        values[column, row] = self.number
                        if self.is_rounded:
                            self.rounded_at[column], self.is_rounded = first, False
                    else:
                        at = first
                        while text[at] != self.separator and text[at] != NEWLINE:
                            at += 1
                        position = self.note(column, first, at, as_text[column] == BY_SHAPE)
                        if as_text[column] == BY_SHAPE:
                            bits = digits_in(text, first, at) << POSITION_BITS | position
                            memcpy(cython.address(values[column, row]), cython.address(bits), 8)
                        else:
                            values[column, row] = position if as_text[column] else NAN
                    if text[at] != NEWLINE:
                        at += 1
                    elif column + 1 < width:
                        misfit = line
                        break
                at = self.skip_empty_cells(at)
                if text[at] != NEWLINE:
                    misfit = line
                row += 1
                at = self.next_row(at + 1)
        return misfit

    def scan_pairs(
        self, as_text: cython.const[cython.uchar][::1], closer: cython.uchar, row: cython.int, capacity: int
    ) -> tuple:
        """As `scan`, for rows such as `{0 2.5, 3 yes}`, whose indices rise. `capacity` counts rows and separators.

        Returns the offset of the first other line, or -1, and each cell's column, row and number.
        """
        text = self.text
        columns: cython.int[::1] = np.empty(capacity, np.int32)
        rows: cython.int[::1] = np.empty(capacity, np.int32)
        numbers: cython.double[::1] = np.empty(capacity)
        size: cython.Py_ssize_t = 0
        misfit: cython.Py_ssize_t = -1
        self.rounded_at, self.closer = np.full(as_text.shape[0], -1, np.intp), closer
        with cython.nogil:
            line = self.next_row(self.start)
            while line < self.stop:
                misfit, at = line, self.skip_blanks(line)  # until the row is known to fit
                if text[at] != 123:  # {
                    break
                at, least = self.skip_blanks(at + 1), cython.cast(cython.Py_ssize_t, 0)
                while text[at] != closer:
                    column: cython.Py_ssize_t = 0
                    after = read_index(text, at, cython.address(column))
                    if after == at or not is_blank(text[after]) or not least <= column < as_text.shape[0]:
                        break
                    first = self.skip_blanks(after)
                    at = -1 if as_text[column] else self.read_number(first)
                    if at >= 0:
                        numbers[size] = self.number
                        if self.is_rounded:
                            self.rounded_at[column], self.is_rounded = first, False
                    else:
                        at = first
                        while text[at] != self.separator and text[at] != closer and text[at] != NEWLINE:
                            at += 1
                        position = self.note(column, first, at, False)
                        numbers[size] = position if as_text[column] else NAN
                    columns[size], rows[size], least = column, row, column + 1
                    size += 1
                    if text[at] == self.separator:
                        at = self.skip_blanks(at + 1)
                if text[at] != closer or text[self.skip_empty_cells(at + 1)] != NEWLINE:
                    break
                misfit, line = -1, self.next_row(self.next_line(at))
                row += 1
        return misfit, columns.base[:size], rows.base[:size], numbers.base[:size]

    def scan_libsvm(self, capacity: int) -> tuple:
        """As `scan_pairs`, for rows such as `1 3:0.5 7:2`. The class has the index -1, and the separator is a blank.

        `capacity` counts lines and colons.
        """
        text = self.text
        indices: cython.int[::1] = np.empty(capacity, np.int32)
        rows: cython.int[::1] = np.empty(capacity, np.int32)
        numbers: cython.double[::1] = np.empty(capacity)
        size: cython.Py_ssize_t = 0
        row: cython.int = 0
        with cython.nogil:
            line = self.next_row(self.start)
            while line < self.stop:
                index: cython.Py_ssize_t = -1
                at = self.read_number(self.skip_empty_cells(line))
                while at >= 0:
                    indices[size], rows[size], numbers[size] = index, row, self.number
                    size += 1
                    at = self.skip_empty_cells(at)
                    if text[at] == NEWLINE:
                        break
                    colon = read_index(text, at, cython.address(index))
                    at = self.read_number_or_nan(colon + 1) if colon > at and text[colon] == 58 else -1
                if at < 0:
                    break
                line = self.next_row(at + 1)
                row += 1
        return line if line < self.stop else -1, indices.base[:size], rows.base[:size], numbers.base[:size]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_number_or_nan(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        text = self.text
        if (
            text[at] | LOWER_CASE == LETTER_N
            and text[at + 1] | LOWER_CASE == LETTER_A
            and text[at + 2] | LOWER_CASE == LETTER_N
            and text[at + 3] <= BLANK
        ):
            self.number = NAN
            return at + 3
        return self.read_number(at)

    def found(self) -> tuple:
        """The distinct texts of each column in order of appearance: as bytes, and as an array of `TEXT`."""
        cells = [
            self.owner[self.texts[i].start : self.texts[i].start + self.texts[i].length] for i in range(self.distinct)
        ]
        return cells, self.texts.base[: self.distinct].copy()

    def rounded(self) -> dict:
        """By column, the offset of a whole number that is too long for a float."""
        offsets = np.asarray(self.rounded_at)
        return {column: int(offsets[column]) for column in np.flatnonzero(offsets >= 0).tolist()}

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_line(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return cython.cast(cython.p_const_uchar, memchr(self.text + at, NEWLINE, self.stop - at)) - self.text + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_row(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Pass over comments and lines with no values."""
        while at < self.stop:
            first = self.text[self.skip_empty_cells(at)]
            if first != NEWLINE and first != self.comment:
                break
            at = self.next_line(at)
        return at

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def skip_blanks(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        while is_blank(self.text[at]) and self.text[at] != self.separator:
            at += 1
        return at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def skip_empty_cells(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        while (self.text[at] <= BLANK and self.text[at] != NEWLINE) or self.text[at] == self.separator:
            at += 1
        return at

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def read_number(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Set `number`, correctly rounded, and return the end of the cell; or -1 if the cell is no plain number."""
        text = self.text
        negative: cython.bint = text[at] == MINUS
        at += negative | (text[at] == PLUS)
        first = at
        mantissa: cython.ulonglong = 0
        while is_digit(text[at]):
            mantissa = mantissa * 10 + (text[at] - ZERO)
            at += 1
        digits = at - first
        if digits > 1 and self.zeros_make_codes and text[first] == ZERO:
            return -1
        exponent: cython.Py_ssize_t = 0
        if text[at] == self.point:
            at += 1
            while is_digit(text[at]):
                mantissa = mantissa * 10 + (text[at] - ZERO)
                exponent -= 1
                at += 1
            digits -= exponent
        if digits == 0 or digits > 100:
            return -1
        last = at
        if text[at] | LOWER_CASE == LETTER_E:
            sign: cython.int = -1 if text[at + 1] == MINUS else 1
            at += 1 + (text[at + 1] == MINUS or text[at + 1] == PLUS)
            power: cython.Py_ssize_t = 0
            if not is_digit(text[at]):
                return -1
            while is_digit(text[at]) and power < 9999:
                power = power * 10 + (text[at] - ZERO)
                at += 1
            exponent += sign * power
        at = self.skip_blanks(at)
        if text[at] != self.separator and text[at] != NEWLINE and text[at] != self.closer:
            return -1
        # Both operands are exact here, so the one operation rounds correctly (Clinger 1990).
        if digits <= 19 and mantissa >> 53 == 0 and -22 <= exponent <= 22:
            whole: cython.double = cython.cast(cython.longlong, mantissa)
            self.number = whole / TENS[-exponent] if exponent <= 0 else whole * TENS[exponent]
        else:
            self.number = long_number(text + first, last - first, exponent)
            if isinf(self.number):
                return -1
            if exponent == 0:  # the mantissa holds 19 digits without overflow
                self.is_rounded = digits > 19 or cython.cast(cython.ulonglong, self.number) != mantissa
        self.number *= 1 - 2 * negative
        return at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def note(
        self, column: cython.int, first: cython.Py_ssize_t, last: cython.Py_ssize_t, by_shape: cython.bint
    ) -> cython.Py_ssize_t:
        text = self.text
        while last > first and is_blank(text[last - 1]):
            last -= 1
        prime: cython.ulonglong = 0x9E3779B97F4A7C15
        digest: cython.ulonglong = (column + 1) * prime
        for i in range(last - first):
            digest = (digest ^ byte_at(text + first, i, by_shape)) * prime
        slot = self.first_slot(digest)
        while self.slots[slot]:
            seen = cython.address(self.texts[self.slots[slot] - 1])
            if seen.digest == digest and seen.column == column and seen.length == last - first:
                same: cython.Py_ssize_t = 0
                while same < seen.length and byte_at(text + seen.start, same, by_shape) == byte_at(
                    text + first, same, by_shape
                ):
                    same += 1
                if same == seen.length:
                    seen.count += 1
                    return self.slots[slot] - 1
            slot = (slot + 1) & (self.slots.shape[0] - 1)
        self.texts[self.distinct] = Text(start=first, length=last - first, column=column, digest=digest, count=1)
        self.distinct += 1
        self.slots[slot] = self.distinct
        if self.distinct == self.texts.shape[0]:
            with cython.gil:
                self.enlarge()
        return self.distinct - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def first_slot(self, digest: cython.ulonglong) -> cython.Py_ssize_t:
        return (digest >> 32) * self.slots.shape[0] >> 32

    def enlarge(self) -> None:
        self.texts = np.concatenate([self.texts.base] * 2)
        self.slots = np.zeros(4 * self.texts.shape[0], np.int32)
        for i in range(self.distinct):
            slot = self.first_slot(self.texts[i].digest)
            while self.slots[slot]:
                slot = (slot + 1) & (self.slots.shape[0] - 1)
            self.slots[slot] = i + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_blank(byte: cython.uchar) -> cython.bint:
    return byte <= BLANK and byte in (BLANK, TAB, RETURN, DOS_END)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_digit(byte: cython.uchar) -> cython.bint:
    return ZERO <= byte <= NINE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_index(text: cython.p_const_uchar, at: cython.Py_ssize_t, index: cython.p_Py_ssize_t) -> cython.Py_ssize_t:
    """Up to nine digits; returns where they end."""
    index[0], last = 0, at + 9
    while at < last and is_digit(text[at]):
        index[0] = index[0] * 10 + (text[at] - ZERO)
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def byte_at(cell: cython.p_const_uchar, i: cython.Py_ssize_t, by_shape: cython.bint) -> cython.uchar:
    """In a shape, every digit is a 9, except a leading zero."""
    if by_shape and is_digit(cell[i]) and (cell[i] != ZERO or (i > 0 and follows_in_number(cell[i - 1]))):
        return NINE
    return cell[i]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def follows_in_number(before: cython.uchar) -> cython.bint:
    return is_digit(before) or before in (COMMA, POINT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def digits_in(text: cython.p_const_uchar, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.ulonglong:
    digits: cython.ulonglong = 0
    for i in range(first, last):
        if is_digit(text[i]):
            digits = digits * 10 + (text[i] - ZERO)
    return digits


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def long_number(text: cython.p_const_uchar, length: cython.Py_ssize_t, exponent: cython.int) -> cython.double:
    """Through the C library, spelt without a decimal point so that the locale cannot matter."""
    spelling = cython.declare(cython.char[128])
    size: cython.int = 0
    for i in range(length):
        spelling[size] = text[i]
        size += is_digit(text[i])
    snprintf(spelling + size, 16, "e%d", exponent)
    return strtod(spelling, cython.NULL)


def gather(cells: list, records: Text[::1], seen: dict) -> np.ndarray:
    """Add what a scanner found to `seen[column]`, which numbers that column's texts; return each text's number."""
    places: cython.Py_ssize_t[::1] = np.empty(len(cells), np.intp)
    numbers: dict
    for i in range(records.shape[0]):
        if records[i].column not in seen:
            seen[records[i].column] = {}
        numbers = seen[records[i].column]
        places[i] = numbers.setdefault(cells[i], len(numbers))
    return places.base


def recode(
    values: cython.double[:, ::1],
    as_text: cython.const[cython.uchar][::1],
    start: cython.Py_ssize_t,
    stop: cython.Py_ssize_t,
    meanings: cython.const[cython.double][::1],
) -> None:
    """In these rows of the text columns, put each text's meaning in place of its position.

    The meaning of a shape is what its digits must be divided by.
    """
    bits: cython.ulonglong = 0
    with cython.nogil:
        for column in range(as_text.shape[0]):
            if as_text[column] == BY_SHAPE:
                for row in range(start, stop):
                    memcpy(cython.address(bits), cython.address(values[column, row]), 8)
                    values[column, row] = (bits >> POSITION_BITS) / meanings[bits & ((1 << POSITION_BITS) - 1)]
            elif as_text[column]:
                for row in range(start, stop):
                    values[column, row] = meanings[cython.cast(cython.Py_ssize_t, values[column, row])]
