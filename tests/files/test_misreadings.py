"""Files that could be read wrongly without a word: yearless times, subtotals, and second files in other terms."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import wb

import workbench

RANDOM = np.random.default_rng(0)


def codes(notices):
    return [notice.code for notice in notices]


def lines(header, rows):
    return header + "\n" + "".join(f"{row}\n" for row in rows)


@pytest.mark.parametrize("spelling", ["%b %d %H:%M:%S", "%b {:2} %H:%M:%S", "%d %b %H:%M", "%m-%d %H:%M:%S.000"])
@pytest.mark.parametrize("start", ["2024-02-20", "2023-12-20"])
def test_an_hour_is_no_year(read, spelling, start):
    times = pd.date_range(start, periods=300, freq="7h")
    data = read(lines("at,y", (f"{each.strftime(spelling.format(each.day))},a" for each in times)))
    assert (np.diff(data.values[0]) == 7 * 3_600_000).all()
    assert "no-year" in codes(data.notices)


def test_convert_invents_no_year(saved, tmp_path):
    text = lines("at,y", (f"May 13 {hour:02}:00:00,a" for hour in range(24)))
    assert wb("convert", saved(text), "out.csv").status == 0
    assert (tmp_path / "out.csv").read_text() == text


def test_a_year_before_a_colon_stays_one(read, columns):
    assert columns(read("at,y\n16MAR21:10:20:30,a\n17MAR21:10:20:30,b\n"))["at"][0] == "2021-03-16T10:20:30"


def model_of(path, **options):
    return workbench.classify(path, "logistic", folds=2, **options).model


def test_a_second_file_proves_its_own_decimal_sign(saved):
    model = model_of(saved(lines("pay;size;y", (f"{1 + i / 10:.3f};1,{i};{'ab'[i > 30]}" for i in range(60)))))
    expected = model.predict(saved("pay,size\n8470,1.6\n", "plain.csv")).outputs
    assert (model.predict(saved('pay,size\n"8,470",1.6\n', "us.csv")).outputs == expected).all()
    model = model_of(saved(lines("pay,size,y", (f'"{1 + i},000.5",1.{i},{"ab"[i > 30]}' for i in range(60)))))
    with pytest.raises(workbench.DataError, match="could be decimal"):
        model.predict(saved('pay,size\n"8,470","1,6"\n', "euro.csv"))


def report(label, sizes=(7, 1, 9, 5), cell="{}", gap=()):
    rows, everything = [], []
    for block, size in enumerate(sizes):
        numbers = RANDOM.integers(10, 999, (size, 2))
        everything += numbers.tolist()
        rows += [f"R{block},2024,{a},{cell.format(b)}" for a, b in numbers]
        a, b = numbers.sum(axis=0)
        rows += [f"{label.format(block)},,{a},{cell.format(b)}", *gap]
    a, b = np.sum(everything, axis=0)
    return lines("region,year,a,b", [*rows, f"Grand Total,,{a},{cell.format(b)}"]), everything


@pytest.mark.parametrize("label", ["R{} Total", "Subtotal", "Total", "Summe R{}", "小计"])
@pytest.mark.parametrize(("cell", "gap"), [("{}", ()), ('"${:,}"', ("", ",,,")), ("{}", ('"","","",""',))])
def test_subtotals_are_skipped(read, label, cell, gap):
    text, numbers = report(label, cell=cell, gap=gap)
    data = read(text)
    assert data.values[2:].T.tolist() == numbers
    assert data.attributes[0].labels == ("R0", "R1", "R2", "R3")
    assert "line 9 (the row" in data.notices[0].message
    assert len(read(text, repair=False)) == len(numbers) + 5


def test_a_company_called_total_stays(read):
    text, numbers = report("Subtotal")
    assert len(read(text.replace("R2,", "Total,", 1))) == len(numbers)
    for seed in range(20):
        small = np.random.default_rng(seed).integers(0, 4, (200, 4))
        rows = (f"{['Total', 'Partial'][kind % 2]},{a},{b},{c},x" for kind, a, b, c in small)
        assert len(read(lines("loss,a,b,c,y", rows))) == 200


def glucose(unit, factor=1.0, rows=60):
    values = np.linspace(60, 180, rows)
    header = "glucose,weight,y" + (f"\n{unit},kg," if unit else "")
    return lines(header, (f"{each * factor:.3f},{70 + i % 7},{'ab'[int(each > 120)]}" for i, each in enumerate(values)))


def test_a_row_of_units_is_compared(saved):
    model_of(saved(glucose("mg/dL"))).save("model.wb")
    with pytest.raises(workbench.DataError, match="is in mmol/L, but in training it was in mg/dL"):
        workbench.predict("model.wb", saved(glucose("mmol/L", 1 / 18, 12)))
    for same in ("[mg/dl]", ""):
        assert len(workbench.predict("model.wb", saved(glucose(same, rows=12))).predicted) == 12


@pytest.mark.parametrize(("factor", "warns"), [(1, False), (0.7, False), (1 / 18, True), (1 / 1000, True)])
def test_a_fall_shows_in_a_small_batch(saved, factor, warns):
    model = model_of(saved(glucose("")))
    assert ("out-of-range" in codes(model.predict(saved(glucose("", factor, 2))).warnings)) == warns


def test_a_fall_shows_in_a_skewed_quantity():
    x = np.random.default_rng(1).lognormal(size=300)
    model = model_of({"x": x, "y": x > 1})
    assert not model.predict({"x": x[:6]}).warnings
    assert codes(model.predict({"x": x[:6] / 1000}).warnings) == ["out-of-range"]


def test_repeated_names_are_matched_with_a_warning(saved):
    rows = [f"{i},{i % 5},{i % 3},{'ab'[i > 20]}" for i in range(40)]
    path = saved(lines("TP53,TP53,EGFR,y", rows))
    assert "matched-by-order" in codes(model_of(path).predict(path).warnings)
    assert "matched-by-order" not in codes(model_of(path, ignore=["1-2"]).predict(path).warnings)


def test_many_codes_do_not_hide_each_other(saved):
    values = [-999 if i % 8 == 0 else round(each, 1) for i, each in enumerate(RANDOM.normal(20, 3, 200))]
    path = saved(lines("t,y", (f"{each},{'ab'[i % 2]}" for i, each in enumerate(values))))
    assert {each.value for each in workbench.outliers(path).extreme_values} == {-999}
    assert "-999 in 25 rows. If that means missing, pass --missing -999" in wb("outliers", path).out
    assert not workbench.outliers(path, missing=["-999"]).extreme_values


def test_a_spreadsheets_day_numbers_are_dates(read, saved, columns):
    expected = ["2024-01-01T00:00:00", "2024-01-02T12:00:00"]
    assert columns(read("day,y\n45292,a\n45293.5,b\n", types={"day": "date"}))["day"] == expected
    days = pd.date_range("2024-01-01", periods=40)
    model = model_of(saved(lines("day,y", (f"{day:%d/%m/%Y},{'ab'[i > 20]}" for i, day in enumerate(days)))))
    for new in (saved("day\n45292\n45330\n", "new.csv"), {"day": [45292, 45330]}):
        assert model.predict(new).predicted == ["a", "b"]


def test_a_frame_may_hold_amounts_as_text_or_come_as_records(saved):
    model = model_of(saved(lines("rate,y", (f"{i}%,{'ab'[i > 20]}" for i in range(40)))))
    result = model.predict([{"rate": "9.6%"}, {"rate": "35%"}])
    assert (result.predicted, result.warnings) == (["a", "b"], ())
    with pytest.raises(workbench.DataError, match="Row 2: 'high' is not a number"):
        model.predict({"rate": ["9.6%", "high"]})


def test_an_ignored_column_raises_no_doubts(saved):
    path = saved(lines("amount,x,y", (f"{i}.5 {'CD'[i % 2]}R,{i % 7},{'ab'[i % 3 > 0]}" for i in range(60))))
    assert "'amount' has numbers" in wb("inspect", path).err
    assert "amount" not in wb("classify", path, "-c", "nb", "--ignore", "amount").err


def test_formulas_with_no_value_are_named(saved):
    openpyxl = pytest.importorskip("openpyxl")
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["a", "twice", "y"], [1, "=A2*2", "p"], [2, "=A3*2", "q"]):
        book.active.append(row)
    book.save(content)
    (notice,) = workbench.read(saved(content.getvalue(), "book.xlsx")).notices
    assert "as in cell B2" in notice.message


def test_a_joined_table_must_cover_the_test_rows(saved):
    train = saved(lines("name,x", (f"s{i},{i % 7}" for i in range(20))))
    sheet = saved(lines("name,y", (f"s{i},{'ab'[i % 2]}" for i in range(20))), "sheet.csv")
    done = wb("classify", train, "-c", "nb", "--join", sheet, "--test", saved("name,x\nt1,1\nt2,2\n", "test.csv"))
    assert "add these rows to it" in done.err
