"""The command line's contract: JSON, exit statuses, and one message for bad input."""

import json
import subprocess
import sys

import pytest


def strict(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_exact_gives_the_published_values(cli):
    status, out, err = cli("exact", "beta-binomial", "44/300", "--fair", "20%", "--level", "0.9", "--json")
    assert (status, err) == (0, "")
    assert strict(out)["parameters"]["theta"]["hdi"] == [pytest.approx([0.115271, 0.182287], abs=1e-6)]
    mendel = strict(cli("exact", "dirichlet", "315,101,108,32", "--fair", "9:3:3:1", "--json")[1])
    assert mendel["log_bf10"] == pytest.approx(-8.08506456, abs=1e-8)
    assert strict(cli("exact", "dirichlet", "mendel", "--json")[1])["log_bf10"] == mendel["log_bf10"]
    pearls = [cli("exact", model, "dream-pearls", "--json")[1] for model in ("dirichlet", "beta-binomial")]
    assert strict(pearls[0])["log_bf10"] == pytest.approx(strict(pearls[1])["log_bf10"])
    huge = strict(cli("exact", "beta-binomial", f"{5 * 10**14}/{10**15}", "--json")[1])
    assert huge["log_bf10"] == pytest.approx(-17.04359684, abs=1e-7)


def test_files_of_rolls_and_of_runs(cli, tmp_path):
    (tmp_path / "rolls.txt").write_text("1" * 3 + "4" + "6" * 9)
    (tmp_path / "runs.tsv").write_text("n\tk\n60\t30\n40\t28\n")
    softmax = strict(cli("exact", "softmax", tmp_path / "rolls.txt", "--json")[1])
    assert softmax["log_bf10"] == pytest.approx(4.51408088, abs=1e-6)
    for rule in ("trials", "successes"):
        runs = strict(cli("exact", "beta-binomial", tmp_path / "runs.tsv", "--stopping", rule, "--json")[1])
        assert runs["log_bf10"] == pytest.approx(-0.811605, abs=1e-6)


def test_nan_draws_fail_in_strict_json(cli, tmp_path):
    for chain in "ab":
        (tmp_path / f"{chain}.csv").write_text("p\n" + "0.5\n0.6\n" * 50 + "nan\n")
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    status, out, _ = cli(
        "compare", "beta-binomial", "5/10", "--draws", *files, "--rename", "p=theta", "--json"
    )
    assert status == 1 and strict(out)["cases"][0]["posterior"]["draws"] == 202


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("compare beta-binomial 11/10", "11"),
        ("fit dirichlet 3,-1,2", "-1"),
        ("fit dirichlet 3,1.5,2", "1.5"),
        ("compare dirichlet 3,1,2 --prior 0", "positive"),
        ("compare dirichlet 3,1,2 --prior 1,2", "each of 3 faces"),
        ("fit beta-binomial 1/2 --prior nan,1", "number"),
        ("fit beta-binomial 1/2 --fair 1", "between 0 and 1"),
        ("fit beta-binomial 1/2 --stopping never", "trials or successes"),
        ("fit softmax 1,2,3 --scale -1", "positive"),
        ("fit softmax 1,2,3 --prior 2", "does not apply"),
        ("fit dirichlet 3,1,2 --sides 0", "--sides"),
        ("fit dirichlet 3,1,2 --sides 3 --fair 9:3:3:1", "disagrees with --fair"),
        ("fit softmax mendel", "9:3:3:1"),
        ("fit softmax dream-pearls", "20/423"),
        ("compare softmax missing.csv", "no file"),
        ("fit dirichlet 2000000000,2000000000", "largest integer"),
        ("compare beta-binomial 1/3000000000", "largest integer"),
        ("compare poisson 1,2", "beta-binomial, collection, dirichlet"),
        ("compare --resolution 0", "--resolution"),
        ("compare --jobs 0", "--jobs"),
        ("compare --seed -1", "--seed"),
        ("compare --prior 2", "MODEL"),
        ("compare dirichlet 1,2 3,4", "one too many"),
        ("compare dirichlet 1,2 --draws missing.nc", "no file of draws"),
        ("compare dirichlet 1,2 --stan missing.stan", "no Stan program"),
        ("fit dirichlet 1,2 --save .", "folder"),
    ],
)
def test_bad_input_is_one_message_before_anything_compiles(cli, monkeypatch, words, cause):
    monkeypatch.setenv("CMDSTAN", "no-such-folder")  # reaching the toolchain would give status 4
    status, out, err = cli(*words.split())
    assert (status, out) == (2, "")
    assert err.startswith("Error: ") and err.count("\n") == 1 and cause in err


def test_a_missing_toolchain_is_status_4(cli, monkeypatch):
    monkeypatch.setenv("CMDSTAN", "no-such-folder")
    status, _, err = cli("fit", "dirichlet", "1,2")
    assert status == 4 and "no built CmdStan" in err
    status, out, _ = cli("doctor")
    assert status == 4 and "no built CmdStan" in out


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import pyanalysis.cli", {"numpy", "scipy", "pandas", "rich"}),
        ("pyanalysis.exact('softmax', 'foletta')", {"arviz_stats", "cmdstanpy", "pandas"}),
        ("repr(pyanalysis.dice('foletta'))", {"pyanalysis.backends.stan", "arviz_stats", "matplotlib"}),
    ],
)
def test_light_work_loads_nothing_heavy(code, unwanted):
    script = f"import sys, pyanalysis; {code}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not unwanted & set(loaded.stdout.split())
