"""The numbers of a series. test_times.py has the ways to write its times."""

import datetime

import numpy as np
import pytest

from gatelab.engine.data.series import read_series
from gatelab.engine.messages import GatelabError

from .tables import file, notes, xlsx


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('16. 7. 1.,766\n16. 7. 2.,"1,193"\n16. 7. 3.,"1,328"\n,\n', [766, 1193, 1328]),
        ("Tag;Wert\n01.02.2024;1.193,5\n02.02.2024;7,25\n03.02.2024;8\n", [1193.5, 7.25, 8]),
        ("day;n\n1;766\n2;1.193\n3;801\n", [766, 1193, 801]),
        ("day,n\n1,766\n2,1.193\n3,801\n", [766, 1.193, 801]),
        ("Wert\n1,5\n2,25\n1,75\n", [1.5, 2.25, 1.75]),
        ("Sales\n2001,5\n2002,9\n2003,7\n", [5, 9, 7]),
        ("3\n1\n2\n", [3, 1, 2]),
        ("1\n2\n3\n", [1, 2, 3]),
        ('month,price\nJan-24,"$1,200"\nFeb-24,−3\nMar-24,1e2\n', [1200, -3, 100]),
        ("year,n\n2001,5\n2002,\n2003,NA\n2004,7\n", [5, np.nan, np.nan, 7]),
        ("year,n\n2003,7\n2002,9\n2001,5\n", [5, 9, 7]),
        ("n,date\n7,01/02/2024\n9,01/01/2024\n5,12/31/2023\n", [5, 9, 7]),
        ("날짜,값\n2024년 1월 10일,7\n2024년 1월 9일,9\n2023년 12월 1일,5\n", [5, 9, 7]),
        ("date,n\n2024-01-02,9\n2024-01-03,7\n2024-01-01,5\n", [5, 9, 7]),
        ("time,n\n1/5/2024 1:00 PM,7\n1/5/2024 11:00 AM,9\n1/5/2024 2:00 AM,5\n", [5, 9, 7]),
        ('"Month","Riders (/100), 1973 on, n=3"\n"1960-01",5\n"1960-02",9\n"1960-03",7', [5, 9, 7]),
        ("id,date,n\n1,2024-01-01,5\n2,2024-01-02,9\n3,2024-01-03,7\n", [5, 9, 7]),
    ],
)
def test_series(text, values):
    np.testing.assert_array_equal(read_series(file(text)).values, values)


def test_a_series_from_a_workbook_newest_first():
    found = read_series(xlsx([[datetime.date(2024, 1, 9 - at), 1.125 * at] for at in range(3)]))
    assert found.values.tolist() == [2.25, 1.125, 0]
    assert found.times[0] == "2024-01-07"
    assert "newest row came first" in notes(found)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("day;n\n1;1.193\n2;2.004\n3;1.500\n", "“1.193” in row 2 .* decimal mark"),
        ("year,n\n2001,5\n2002,lots\n2003,7\n", "Row 3 .*“lots”"),
        ("year,n\n2001,5\n2002,1e999\n2003,7\n", "Row 3 .*“1e999”"),
        ("date,n\n2024-01-01,5\n2024-01-02,6\nsoon,7\n", "Row 4 .*“soon”"),
        ("date,n\n01/02/2024,5\n02/01/2024,6\n", "more than one order"),
        ("year,a,b\n2001,5,1\n2002,9,8\n2003,7,2\n", "Which column .* year, a, b"),
    ],
)
def test_unclear_series_name_the_cause(text, message):
    with pytest.raises(GatelabError, match=message):
        read_series(file(text))


def test_a_chosen_value_column_is_still_put_in_order():
    found = read_series(file("year,a,b\n2003,5,1\n2002,9,8\n2001,7,2\n"), "b")
    assert found.values.tolist() == [2, 8, 1]
