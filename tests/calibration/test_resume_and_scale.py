"""One seed gives the same ranks however the run is spread, stopped or resumed."""

import json
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pyanalysis
from pyanalysis import InputError, RunError
from pyanalysis.validation.calibration.store import opened

HERE = Path(__file__).parent


def assert_same_ranks(result, reference):
    np.testing.assert_array_equal(result.outcomes.ranks, reference.outcomes.ranks[: result.simulations])


def journal(folder):
    file = folder / "journal.jsonl"
    return file.read_bytes().splitlines(keepends=True) if file.exists() else []


def wait_for_fits(folder, count, running):
    while len(journal(folder)) < count:
        assert running()
        time.sleep(0.01)


def test_one_job_gives_the_ranks_of_two_and_another_seed_does_not(calibrate, reference):
    assert_same_ranks(calibrate(simulations=12, jobs=1), reference)
    assert (calibrate(simulations=2, seed=2).outcomes.ranks != reference.outcomes.ranks[:2]).any()


def test_a_killed_run_goes_on_where_it_stopped(calibrate, reference, command, tmp_path):
    out = tmp_path / "run"
    files = ["--stan", HERE / "switches.stan", "--simulator", f"{HERE}/switches.py:correct"]
    with command(
        "sbc", *files, "--seed", 1, "--warmup", 150, "--samples", 400, "--out", out, TMPDIR=tmp_path
    ) as run:
        wait_for_fits(out, 8, lambda: run.poll() is None)
        run.kill()
    assert run.returncode == -signal.SIGKILL
    kept = journal(out)[:8]
    assert_same_ranks(calibrate(simulations=40, out=out, seed=None), reference)
    assert journal(out)[:8] == kept


def test_only_new_torn_and_damaged_simulations_are_fitted(calibrate, reference, tmp_path):
    calibrate(simulations=6, out=tmp_path)
    first, *whole, last = journal(tmp_path)
    damaged = first.replace(b'"ranks": [', b'"ranks": [1')
    (tmp_path / "journal.jsonl").write_bytes(b"".join([damaged, *whole, last[:40]]))
    assert_same_ranks(calibrate(simulations=9, out=tmp_path), reference)
    fitted = {json.loads(line)["number"] for line in journal(tmp_path)[6:]}
    assert fitted == {json.loads(first)["number"], json.loads(last)["number"], 7, 8, 9}

    before = journal(tmp_path)
    assert calibrate(simulations=4, out=tmp_path).simulations == 4
    assert_same_ranks(calibrate(simulations=9, out=tmp_path), reference)
    assert journal(tmp_path) == before


def test_a_changed_run_is_refused(calibrate, with_data, tmp_path):
    calibrate(simulations=2, out=tmp_path)
    before = journal(tmp_path)
    changes = {
        "simulator": {"simulator": with_data(prior_sd=2)},
        "program": {"model": "dirichlet", "stan": None, "simulator": None},
        "seed": {"seed": 2},
        "warmup": {"warmup": 151},
        "adapt_delta": {"adapt_delta": 0.95},
        "algorithm": {"algorithm": "laplace", "warmup": 500},
        "quantities": {"log_lik": False},
    }
    for what, change in changes.items():
        with pytest.raises(InputError, match=f"different {what}"):
            calibrate(simulations=3, out=tmp_path, **change)
    assert journal(tmp_path) == before


@pytest.mark.parametrize("name", ["eight-schools", "beta-binomial", "dirichlet"])
def test_a_folder_of_version_1_resumes_with_its_own_quantities(name, root, tmp_path):
    out = shutil.copytree(HERE / "stored" / name, tmp_path / name)
    before, header = journal(out), (out / "sbc.json").read_bytes()
    stored = {line["number"]: line["ranks"] for line in map(json.loads, before) if "ranks" in line}
    files = {
        "stan": root / "examples/eight_schools.stan",
        "simulator": root / "examples/eight_schools.py:non_centred",
    }
    subject = files if name == "eight-schools" else {"model": name}
    result = pyanalysis.sbc(**subject, simulations=len(stored) + 2, out=out, timeout=1000)
    assert list(result.ranks) == json.loads(header)["run"]["quantities"]
    assert result.outcomes.ranks[:-2].tolist() == [stored[number] for number in sorted(stored)]
    assert journal(out)[:-2] == before and (out / "sbc.json").read_bytes() == header

    # The same seed still gives the same fits.
    fresh = pyanalysis.sbc(**subject, simulations=1, seed=result.seed)
    assert [fresh.ranks[quantity][0] for quantity in result.ranks] == stored[1]


def test_a_false_start_can_be_corrected(calibrate, with_data, reference, tmp_path):
    with pytest.raises(InputError, match="disagree"):
        calibrate(simulator=with_data(N=3), simulations=2, out=tmp_path)
    assert_same_ranks(calibrate(simulations=2, out=tmp_path), reference)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("notes.txt", "mine", "holds other files"),
        ("sbc.json", "[1]", "holds other files"),
        ("sbc.json", '{"format": "pyanalysis-sbc", "version": 99}', "version 99"),
    ],
)
def test_a_folder_that_is_not_ours_is_left_alone(calibrate, tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=words):
        calibrate(out=tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        calibrate(out=tmp_path / name)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: text}


def test_two_runs_cannot_share_a_folder(calibrate, tmp_path):
    with opened(tmp_path), pytest.raises(InputError, match="Another run"):
        calibrate(out=tmp_path)


def test_a_dask_cluster_gives_the_same_ranks_though_it_loses_a_worker(
    calibrate, correct, reference, root, tmp_path, monkeypatch, capsys
):
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    workers = {"n_workers": 2, "threads_per_worker": 1, "env": {"TMPDIR": str(tmp_path)}}
    with LocalCluster(**workers, **loopback) as cluster, ThreadPoolExecutor(1) as thread:
        address, out = cluster.scheduler_address, tmp_path / "run"
        with Client(cluster) as client:
            victim, _ = client.run(os.getpid).values()
        running = thread.submit(calibrate, simulations=80, scheduler=address, out=out)
        wait_for_fits(out, 10, lambda: not running.done())
        os.kill(victim, signal.SIGKILL)
        assert len(journal(out)) < 80
        assert_same_ranks(running.result(), reference)

        file = root / "examples/normal_fitter.py"
        normal = {"fitter": f"{file}:fit", "simulator": f"{file}:simulate", "simulations": 10, "seed": 1}
        assert_same_ranks(pyanalysis.sbc(**normal, scheduler=address), pyanalysis.sbc(**normal, jobs=1))

        def misshapen(rng):
            parameters, data = correct(rng)
            return parameters | {"mu": [0, 0]}, data

        with pytest.raises(InputError, match="has the shape"):
            calibrate(simulator=misshapen, scheduler=address)

        monkeypatch.setattr("pyanalysis.backends.executor.SECONDS_FOR_A_WORKER", 1)
        running = thread.submit(calibrate, simulations=10_000, scheduler=address, out=out)
        wait_for_fits(out, 82, lambda: not running.done())
        cluster.scale(0)
        with pytest.raises(RunError, match="No worker came"):
            running.result()
        assert "has no workers" in capsys.readouterr().err
