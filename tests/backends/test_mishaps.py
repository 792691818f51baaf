"""Interruptions, damage and awkward places. Each ends in the right result or one clear message."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

import pyanalysis
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.programs import compiled, load_program, users_program
from pyanalysis.backends.stan.toolchain import existing_toolchain, toolchain
from pyanalysis.core.users_code import prints_aside


@pytest.fixture
def offline():
    """Proxy settings that point at a port of ours where nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{unused.getsockname()[1]}"
        yield {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}


@pytest.fixture
def endless_run(command, users_die, tmp_path):
    """A command whose chains have started and will never end, with those chains and its scratch folder."""
    compiled([users_program(users_die)], Runner())
    (tmp_path / "data.json").write_text('{"trouble": 3}')
    (scratch := tmp_path / "scratch").mkdir()
    words = ["compare", "dirichlet", "1,2,3", "--stan", users_die, "--stan-data", tmp_path / "data.json"]
    run = command(*words, "--jobs", 2, "--report", scratch / "report.html", TMPDIR=scratch)
    chains = []
    while len(chains) < 2 and run.poll() is None:
        time.sleep(0.05)
        chains = [child for child in psutil.Process(run.pid).children() if child.name() == "model"]
    assert len(chains) == 2, run.communicate()
    yield run, chains, scratch
    for chain in filter(psutil.Process.is_running, chains):
        chain.kill()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_leaves_no_process_and_no_file(endless_run, how):
    run, chains, scratch = endless_run
    run.send_signal(how)
    out, err = run.communicate(timeout=60)
    assert run.returncode == 130 and not out and "Traceback" not in err
    assert not any(chain.is_running() for chain in chains)
    assert not list(scratch.iterdir())


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits another process")
def test_chains_that_outlive_kill_9_still_end(endless_run):
    run, chains, _ = endless_run
    time.sleep(0.2)
    run.kill()
    run.communicate()
    assert all(0 < chain.rlimit(resource.RLIMIT_CPU)[1] < 400 for chain in chains)


def test_a_killed_chain_is_status_4(endless_run):
    run, chains, _ = endless_run
    chains[0].send_signal(signal.SIGSEGV)
    assert "Segmentation fault" in run.communicate(timeout=60)[1]
    assert run.returncode == 4 and not chains[1].is_running()


def test_two_first_runs_compile_once_and_damage_is_noticed(command, root, tmp_path):
    tools, cache = toolchain(), tmp_path / "my caché"
    environment = {"CMDSTAN": tools.home, "PYANALYSIS_CACHE": cache}
    beside_source = sorted((root / "stan").iterdir())
    runs = [command("fit", "beta-binomial", "3/12", "--seed", 1, "--json", **environment) for _ in range(2)]
    (one, one_says), (two, two_says) = (run.communicate() for run in runs)
    assert json.loads(one) == json.loads(two)
    assert (one_says + two_says).count("Compiling") == 1 and "Installing" not in one_says + two_says
    assert sorted((root / "stan").iterdir()) == beside_source

    (executable,) = cache.glob("models/*/model")
    executable.write_bytes(executable.read_bytes()[:-1] + b"?")
    assert "1 damaged" in command("doctor", **environment).communicate()[0]


def test_a_warm_cache_needs_no_network(command, offline):
    pyanalysis.fit("dirichlet", "1,2,3")
    run = command("fit", "dirichlet", "1,2,3", **offline)
    assert "Fitted" in run.communicate()[0]


def test_a_cold_cache_with_no_network_says_so(command, offline, tmp_path):
    run = command(
        "fit", "dirichlet", "1,2", PYANALYSIS_CACHE=tmp_path, CMDSTAN="", CONDA_PREFIX="", **offline
    )
    err = run.communicate()[1]
    assert run.returncode == 4 and "Could not install CmdStan" in err and "Traceback" not in err
    assert not any(path.is_dir() for path in tmp_path.iterdir())


def test_output_that_cannot_be_written_is_no_verdict(tmp_path):
    """A limit on file size stands in for a full disk."""
    pyanalysis.fit("dirichlet", "1,2,3")
    (kept := tmp_path / "fit.nc").write_text("the last fit")
    words = [sys.executable, "-B", "-m", "pyanalysis", "fit", "dirichlet", "1,2,3", "--save", kept]
    for kilobytes in (20, 150):  # too small for a chain, then only for the saved fit
        limited = ["bash", "-c", f'ulimit -f {kilobytes} && exec "$@"', "-", *words]
        run = subprocess.run(limited, capture_output=True, text=True)
        assert run.returncode == 4 and run.stderr.startswith("Error: ") and "Traceback" not in run.stderr
        assert list(tmp_path.iterdir()) == [kept] and kept.read_text() == "the last fit"
    assert run.stdout.startswith("Fitted") and "could not be saved" in run.stderr


def test_an_ascii_locale_can_print_any_result(command, tmp_path):
    (tmp_path / "rolls.csv").write_text("dé,骰子\n" + "1,2\n3,4\n5,6\n" * 10, encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    for options, name in ((["--csv"], "骰子"), ([], r"\u9ab0\u5b50")):
        run = command(
            "dice", tmp_path / "rolls.csv", "--layout", "columns", "--sides", 6, *options, **ascii_only
        )
        assert name in run.communicate()[0] and run.returncode == 0


def test_a_program_that_does_not_parse_gets_stans_words(cli, tmp_path):
    (tmp_path / "my model.stan").write_text("parameters { real theta }")
    status, _, err = cli("compare", "beta-binomial", "1/2", "--stan", tmp_path / "my model.stan")
    assert status == 2 and "Syntax error in 'my model.stan', line 1" in err
    assert len(list(tmp_path.iterdir())) == 1


def test_an_included_file_is_part_of_the_program(tmp_path):
    (tmp_path := tmp_path / "models, old").mkdir()
    (tmp_path / "main.stan").write_text("parameters { real x; }\nmodel {\n#include prior.stan\n}\n")
    (tmp_path / "prior.stan").write_text("x ~ normal(0, 17);\n")
    assert "normal(0, 17)" in load_program(tmp_path / "main.stan").source


def test_the_users_cmdstan_comes_first(monkeypatch, tmp_path):
    def fake(home, version):
        (home / "bin").mkdir(parents=True)
        (home / "bin" / "stanc").touch()
        (home / "makefile").write_text(f"CMDSTAN_VERSION := {version}\n")
        return os.fspath(home)

    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path))
    fake(tmp_path / "bin" / "cmdstan", "2.37.0")
    assert existing_toolchain().version == "2.37.0"
    monkeypatch.setenv("CMDSTAN", fake(tmp_path / "mine", "2.38.1"))
    assert existing_toolchain().version == "2.38.1"
    monkeypatch.setenv("CMDSTAN", fake(tmp_path / "old", "2.30.0"))
    with pytest.raises(pyanalysis.RunError, match="older than"):
        existing_toolchain()


def test_overlapping_calls_of_users_code_give_the_output_back():
    output, first, second = sys.stdout, prints_aside(), prints_aside()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert sys.stdout is sys.stderr
    second.__exit__(None, None, None)
    assert sys.stdout is output
