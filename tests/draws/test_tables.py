"""Tables of draws, as R, pandas and spreadsheets save them."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pyanalysis import InputError
from pyanalysis.draws.readers import read_draws

THETA = np.round(np.random.default_rng(0).random((2, 30, 3)), 6)
NAMES = ["theta[1]", "theta[2]", "theta[3]"]
CHAINS = [pd.DataFrame(chain, columns=NAMES) for chain in THETA]
TEXT = pd.concat(CHAINS).assign(chain=np.repeat([1, 2], 30)).to_csv(index=False)


def read(tmp_path, content):
    (file := tmp_path / "draws").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_draws(file)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TEXT.encode()),
        TEXT.encode("utf-16"),
        ("Tirages du dé\n" + TEXT).encode("cp1252"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "\n\n# a remark\n,,,\n"),
    ],
    ids=["gzip", "UTF-16", "Windows-1252", "old Mac", "gaps"],
)
def test_packing_and_encoding_change_nothing(tmp_path, content):
    draws = read(tmp_path, content)
    assert list(draws.names) == NAMES and draws.values == pytest.approx(THETA)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_each_sheet_is_a_chain_but_a_summary_is_not(tmp_path, suffix):
    with pd.ExcelWriter(file := tmp_path / f"draws.{suffix}") as book:
        CHAINS[0].describe().T.to_excel(book, sheet_name="summary")
        CHAINS[0].to_excel(book, sheet_name="one")
        CHAINS[1][NAMES[::-1]].to_excel(book, sheet_name="two", startrow=2, startcol=1, index=False)
    assert read_draws(file).values == pytest.approx(THETA)


@pytest.mark.parametrize(
    ("second", "header", "words"),
    [
        (CHAINS[1][NAMES[:2]], True, "'two' has other columns"),
        (CHAINS[1], False, "'two' .* needs a header"),
        (CHAINS[1][:20], True, "differ in length"),
    ],
)
def test_a_sheet_that_could_be_a_chain_is_never_passed_over(tmp_path, second, header, words):
    with pd.ExcelWriter(file := tmp_path / "draws.xlsx") as book:
        CHAINS[0].to_excel(book, sheet_name="one", index=False)
        second.to_excel(book, sheet_name="two", index=False, header=header)
    with pytest.raises(InputError, match=words):
        read_draws(file)


@pytest.mark.parametrize(
    ("cell", "value", "words"),
    [("A3", "=A2*2", "formula with no stored value"), ("A3", "#DIV/0!", "#DIV/0!"), ("XFD99999", 1, "spans")],
)
def test_bad_cells_are_named_unless_their_sheet_is_hidden(tmp_path, cell, value, words):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("two")):
        for row in (["x"], [0.5], [0.25], [0.75]):
            sheet.append(row)
    book["two"][cell] = value
    book.save(file := tmp_path / "draws.xlsx")
    with pytest.raises(InputError, match=words):
        read_draws(file)
    book["two"].sheet_state = "hidden"
    book.save(file)
    assert read_draws(file).values.ravel().tolist() == [0.5, 0.25, 0.75]


def test_rs_names_and_weights(tmp_path):
    draws = read(
        tmp_path, '"","theta.1.","Sigma.1.2.",".log_weight",".draw"\n"1",0.1,2,-Inf,1\n"2",0.2,3,-1,2\n'
    )
    assert draws.names == ("theta[1]", "Sigma[1,2]", "log_weight__")
    assert draws.column("log_weight__").tolist() == [[-np.inf, -1]]


def test_rows_with_no_chain_column_are_one_chain_in_their_order():
    steps = np.cumsum(np.random.default_rng(0).standard_normal((200, 16)), axis=0).ravel()
    assert np.array_equal(read_draws(pd.DataFrame({"x": steps})).column("x"), steps[None])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (gzip.compress(TEXT.encode())[:200], "ended before"),
        ("x\n0,5\n0,25\n", "more cells than its header"),
        ("x,y\n1,2\n3,4,5\n", "stray quotation mark or separator"),
        (bytes(range(256)), "not text"),
    ],
    ids=["cut short", "decimal commas", "ragged", "binary"],
)
def test_bad_tables_are_refused_with_their_cause(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, content)
