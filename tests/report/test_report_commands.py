"""`--report` and `--csv`, as a user types them."""

import csv
import html
import io
import os
import re
import shlex
import subprocess
import sys

import pytest

from pyanalysis import cli
from pyanalysis.report.spreadsheet import as_csv


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["pyanalysis", *words])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run


def command_in(page):
    return shlex.split(html.unescape(re.findall("<pre><code>(.*?)</code>", page.read_text("utf-8"))[-1]))


def test_the_command_on_a_page_makes_that_page_again(run, tmp_path):
    page = tmp_path / "new folder" / "it's $HOME.html"
    typed = ["plan", "--fair", "20%", "--bias", "50%", "--simulations", "100", "--report", str(page)]
    status, text, news = run(*typed)
    assert status == 0 and str(page) in news and str(page) not in text
    first, command = page.read_bytes(), command_in(page)
    assert command[:-1] == ["pyanalysis", *typed, "--seed"]
    page.unlink()
    run(*command[1:])
    assert page.read_bytes() == first


def test_a_failed_check_leaves_its_page_and_its_status(run, tmp_path):
    (tmp_path / "draws.csv").write_text("theta\n" + "\n".join(str(0.5 + i / 1000) for i in range(400)))
    status, *_ = run("compare", "beta-binomial", "44/300", "--draws", "draws.csv", "--report", "page.html")
    assert status == 1 and "<h1>FAIL" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("destination", ["rolls.csv", ".", "rolls.csv/page.html"])
def test_a_bad_destination_is_refused_before_any_work(run, tmp_path, destination):
    (tmp_path / "rolls.csv").write_text("1\n2\n3\n")
    status, text, error = run("dice", "--report", destination)
    assert (status, text) == (2, "") and destination in error
    assert (tmp_path / "rolls.csv").read_text() == "1\n2\n3\n"


def test_dice_load_no_more_than_they_need(tmp_path):
    script = """
import sys
from pyanalysis.cli import app
app(["dice", "foletta"], standalone_mode=False)
assert not {"matplotlib", "jinja2"} & set(sys.modules)
app(["dice", "foletta", "--report", "page.html"], standalone_mode=False)
heavy = {"pyanalysis.backends.stan", "cmdstanpy", "arviz_base", "arviz_stats", "matplotlib.pyplot"}
assert not heavy & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "page.html").exists()


def test_a_closed_pipe_costs_neither_the_page_nor_the_status(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "pyanalysis", "rate", "44/300", "--fair", "20%", "--report", "page.html"]
    status = subprocess.call(command, cwd=tmp_path, stdout=writer)
    os.close(writer)
    assert status == 0 and (tmp_path / "page.html").exists()


def test_csv_disarms_formulas_and_keeps_negative_numbers(run, tmp_path):
    names = ["=1+1", "+x", "-x", "@x", "a;=1+1", "plain"]
    (tmp_path / "bag.csv").write_text("\n".join([",".join(names), *(",".join(f * 6) for f in "123456" * 20)]))
    _, text, _ = run("dice", "bag.csv", "--layout", "columns", "--csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["name"] for row in rows] == ["'=1+1", "'+x", "'-x", "'@x", "a;'=1+1", "plain"]
    assert all(float(row["log_bf10"]) < 0 for row in rows)


def test_csv_holds_the_whole_frame(any_result):
    frame, rows = any_result.to_frame(), list(csv.DictReader(io.StringIO(as_csv(any_result))))
    assert len(rows) == len(frame)
    assert all(set(frame.columns) <= set(row) for row in rows)


def test_csv_and_json_exclude_each_other(run):
    status, _, error = run("dice", "foletta", "--csv", "--json")
    assert status == 2 and "give one" in error


def test_control_characters_are_spelled_out_everywhere(run, tmp_path):
    name = "red\x1b[2J\u202e"
    (tmp_path / "bag.csv").write_text(
        "\n".join([f"{name},blue", *(f"{f},{f}" for f in "123456" * 20)]), "utf-8"
    )
    words = "dice", "bag.csv", "--layout", "columns"
    outputs = run(*words, "--report", "page.html")[1], run(*words, "--csv")[1]
    for shown in (*outputs, (tmp_path / "page.html").read_text("utf-8")):
        assert "[2J" in shown and "\x1b" not in shown and "\u202e" not in shown
