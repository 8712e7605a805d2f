"""The expected times are those of Java 17's SimpleDateFormat, set not to be lenient, as WEKA has it."""

import numpy as np
import pytest

import workbench
from workbench.files import dates


@pytest.mark.parametrize(
    ("pattern", "text", "milliseconds"),
    [
        ("ss.S", "05.5", 5005),
        ("ss.SSS", "05.50", 5050),
        ("ss.SSS", "05.123456", np.nan),
        ("hh:mm", "12:30", 1800000),
        ("yyyy-DDD", "2021-366", np.nan),
        ("yyyy-DDD", "2020-366", 1609372800000),
        ("yyyy-MM-dd", "2020", np.nan),
        ("KK:mm a", "11:30 PM", 84600000),
        ("KK:mm", "12:30", np.nan),
        ("kk:mm", "24:30", 1800000),
        ("HH:mmX", "10:00Z", 36000000),
        ("HH:mmX", "10:00+01", 32400000),
        ("HH:mmXXX", "10:00-01:30", 41400000),
        ("hh 'o''clock' a", "05 o'clock PM", 61200000),
        ("HH:mm a", "03:00 PM", np.nan),
        ("yyyyMMddHHmm", "202001021030", 1577961000000),
        ("yy-MM-dd", "2020-1-2", 1577923200000),
    ],
)
def test_patterns_are_javas(pattern, text, milliseconds):
    np.testing.assert_array_equal(dates.parse(dates.digits_by_shape([text]), 1, pattern), [milliseconds])


def test_a_bare_year_is_no_date(read):
    with pytest.raises(workbench.DataError, match="line 4: '2020' is not a date"):
        read("@relation r\n@attribute a date yyyy-MM-dd\n@data\n2020\n")


def test_each_time_has_its_own_zone(read, columns):
    found = columns(read("a\n2020-01-01 10:00+02:00\n2020-01-01 10:00\n9999-12-31\n"))["a"]
    assert found == ["2020-01-01T08:00:00", "2020-01-01T10:00:00", "9999-12-31T00:00:00"]


def test_microseconds_are_written_under_a_pattern_that_java_takes(read, columns, tmp_path):
    data = read("a\n2020-01-01 10:00:00.123456\n")
    workbench.write(data, "t.arff")
    assert "@attribute a date\n" in (tmp_path / "t.arff").read_text()
    assert columns(workbench.read("t.arff")) == {"a": ["2020-01-01T10:00:00.123456"]}
