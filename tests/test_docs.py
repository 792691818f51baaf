"""Every command and snippet that the docs show must run and give the output that they quote.

A `text` block quotes the command in a comment just above it, or else the last command before it. In Python, a
comment after an expression quotes its value, where `...` stands for further digits.
"""

import ast
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import pyanalysis

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# The same work, but less of it.
SHORTER = {
    "compare": ["--resolution", "0.3", "--seed", "0"],
    "faults": ["--runs", "1", "--only", "copies"],
    "review": ["--simulations", "60", "--seed", "0"],
    "sbc": ["--simulations", "100", "--seed", "0"],
    "study": ["--seed", "0"],
}


def blocks(language):
    return [
        code
        for page in PAGES
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


def lines(program):
    in_tables = re.findall(r"\| `(pyanalysis .*)` \|", PAGES[0].read_text())
    shown = [*in_tables, *(line for code in blocks("sh") for line in code.splitlines())]
    words = [shlex.split(line, comments=True) for line in shown]
    return sorted({tuple(line[1:]) for line in words if line and line[0] == program})


def quotes():
    """Each quoted output, with the words of its command."""
    for page in PAGES:
        text = page.read_text()
        for quote in re.finditer(r"```text\n(.*?)```", text, re.DOTALL):
            command = re.findall(
                r"^(?:<!-- )?pyanalysis (.*?)(?: -->)?$", text[: quote.start()], re.MULTILINE
            )[-1]
            if command != "compare":  # the whole suite has a test of its own, which checks its quote
                yield tuple(shlex.split(command, comments=True)), " ".join(quote[1].split())


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """The files that the docs speak of, in the working folder."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    rng = np.random.default_rng(0)
    for name in ("rolls.txt", "rolls.csv"):
        np.savetxt(name, rng.integers(1, 7, 300), fmt="%d")
    for name in ("rods.tsv", "pearls.tsv"):
        Path(name).write_text("n\tk\n12\t6\n31\t4\n")
    posterior = pyanalysis.exact("dirichlet", "foletta").posterior
    header = ",".join(f"p.{face}" for face in range(1, 7))
    for name in ("chain-1.csv", "chain-2.csv"):
        np.savetxt(name, posterior.draw(rng, 1000)["theta"], delimiter=",", header=header, comments="")


@pytest.mark.parametrize("words", sorted(set(lines("pyanalysis")) - set(dict(quotes()))), ids=" ".join)
def test_commands(words, users_files, cli, monkeypatch):
    if "--stan-data" in words:  # each pilot is then a run of Stan
        monkeypatch.setattr("pyanalysis.validation.calibration.blindness.PILOTS", 50)
    if "--draws" in words and "fit.nc" in words:
        pyanalysis.fit("dirichlet", "foletta", save="fit.nc", seed=0)
    # The whole suite has a test of its own.
    part = ["beta-binomial", "kerrich"] if words == ("compare",) else []
    looser = ["--tolerance", "0.6"] if words[0] == "sbc" and "--tolerance" in words else []
    status, out, err = cli(*words, *part, *SHORTER.get(words[0], []), *looser)
    assert status == 0 and out, out + err


@pytest.mark.parametrize(
    ("words", "quote"), sorted(set(quotes())), ids=lambda it: " ".join(it)[:50] * (type(it) is tuple)
)
def test_quoted_output(words, quote, users_files, cli):
    assert quote in " ".join(" ".join(cli(*words)[1:]).split())


@pytest.mark.parametrize("words", lines("make"), ids=" ".join)
def test_make_targets(words):
    assert subprocess.run(["make", "--dry-run", *words], cwd=ROOT, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "code", blocks("python"), ids=lambda code: code.strip().splitlines()[-1].strip()[:50]
)
def test_snippets(code, users_files):
    names = {"pyanalysis": pyanalysis}
    for statement in ast.parse(code).body:
        comment = re.search(r"  # (\S+?)(\.\.\.)?$", code.splitlines()[statement.end_lineno - 1])
        if comment and isinstance(statement, ast.Expr):
            value = str(eval(ast.unparse(statement), names))
            assert value.startswith(comment[1]) if comment[2] else value == comment[1]
        else:
            exec(ast.unparse(statement), names)
    for name in filter(lambda name: name.startswith("test_"), list(names)):
        names[name]()


@pytest.mark.parametrize("name", ["check_stan_program.py", "check_python_sampler.py"])
def test_examples_pass_in_under_30_lines(name, capsys):
    file = ROOT / "examples" / name
    runpy.run_path(str(file), run_name="__main__")
    assert capsys.readouterr().out.startswith("PASS")
    assert len(file.read_text().splitlines()) < 30


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}
