import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st

from pyanalysis import InputError
from pyanalysis.draws import Draws
from pyanalysis.draws.readers import holding, read_draws, renamed
from pyanalysis.draws.rounding import Rounding

THETA = np.round(np.random.default_rng(0).random((2, 30, 3)), 6)
NAMES = ("theta[1]", "theta[2]", "theta[3]")


def table(names=NAMES):
    frame = pd.DataFrame(THETA.reshape(60, 3), columns=list(names))
    return frame.assign(chain=np.repeat([1, 2], 30), draw=np.tile(np.arange(30), 2))


def read(source):
    return holding(read_draws(source, NAMES), NAMES).values


@pytest.mark.parametrize(
    "text",
    [
        table().to_csv(),
        table([f"('posterior', 'theta[{i}]', {i})" for i in range(3)]).to_csv(),
        table(["theta.1", "theta.2", "theta.3"])
        .rename(columns={"chain": ".chain"})
        .to_csv(index=False, sep="\t"),
        table(["Theta[0]", "Theta[1]", "Theta[2]"]).to_csv(index=False, sep=";", decimal=","),
        table(["theta__0", "theta__1", "theta__2"])
        .sort_values(["draw", "chain"])
        .to_csv(index=False, sep=" "),
        "\ufeffMy draws, 2 chains\n\n"
        + table().assign(sampler="nuts").to_csv(index=False, lineterminator="\r\n")
        + ",,,\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "draws.csv").write_bytes(text.encode())
    assert read(tmp_path / "draws.csv") == pytest.approx(THETA)


def test_objects_in_memory():
    tree = Draws.from_variables({"theta": THETA}).to_datatree()
    for source in (
        THETA,
        {"theta": THETA},
        tree,
        tree.posterior,
        table(),
        table().set_index(["chain", "draw"]),
    ):
        assert read(source) == pytest.approx(THETA)
    for source in (THETA[0], {"theta": THETA[0]}, table()[list(NAMES)][:30]):
        assert read(source) == pytest.approx(THETA[:1])


def test_netcdf_with_its_divergences_whatever_the_order_of_dimensions(tmp_path):
    file = tmp_path / "fit.nc"
    posterior = xarray.Dataset({"theta": (("face", "draw", "chain"), THETA.T)}, {"face": list("abc")})
    posterior.to_netcdf(file, group="posterior", engine="h5netcdf")
    stats = xarray.Dataset({"diverging": (("chain", "draw"), THETA[..., 0] > 0.9)})
    stats.to_netcdf(file, group="sample_stats", mode="a", engine="h5netcdf")
    assert read(file)[..., :3] == pytest.approx(THETA)
    assert read_draws(file).divergences == (THETA[..., 0] > 0.9).sum() > 0


def test_numpys_files(tmp_path):
    np.save(tmp_path / "a.npy", THETA)
    np.savez(tmp_path / "b.npz", theta=THETA)
    np.savetxt(tmp_path / "c.txt", THETA[0], header=" ".join(NAMES))
    assert read(tmp_path / "a.npy") == pytest.approx(THETA)
    assert read(tmp_path / "b.npz") == pytest.approx(THETA)
    assert read(tmp_path / "c.txt") == pytest.approx(THETA[:1])


def test_a_scalar_as_a_column():
    assert read_draws({"mu": THETA[0, :, :1]}, ["mu"]).values.shape == (1, 30, 1)


def test_posteriordb_archive(tmp_path):
    chains = [dict(zip(NAMES, chain.T.tolist(), strict=True)) for chain in THETA]
    with zipfile.ZipFile(tmp_path / "draws.json.zip", "w") as archive:
        archive.writestr("draws.json", json.dumps(chains))
    assert read(tmp_path / "draws.json.zip") == pytest.approx(THETA)


def test_a_cmdstan_file_that_was_cut_short_is_refused(tmp_path):
    settings = "stan_version_major=2 method=sample num_samples=3 num_warmup=3 save_warmup=true"
    header = "".join(f"# {setting}\n" for setting in settings.split()) + "lp__,x.2.1\n"
    (tmp_path / "whole.csv").write_text(header + "".join(f"0,{i}\n" for i in range(6)))
    assert read_draws(tmp_path / "whole.csv").column("x[2,1]").tolist() == [[3, 4, 5]]
    for rows in (3, 5):
        (tmp_path / "cut.csv").write_text(header + "0,1\n" * rows)
        with pytest.raises(InputError, match="cut short"):
            read_draws(tmp_path / "cut.csv")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no draws"),
        (b"0.1,0.2\n0.3,0.4\n", "header"),
        (b"x\n0.1\n0.2\noops\n0.3\n", "'oops'"),
        (b"chain,x\n1,0.1\n1,0.2\n2,0.3\n", "differ in length"),
        (b"\x89HDF\r\n damaged", "Cannot read"),
    ],
)
def test_bad_files(tmp_path, content, words):
    (tmp_path / "draws").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_draws(tmp_path / "draws")


def test_renaming():
    draws = Draws(("p[1]", "p[2]", "s", "sigma"), np.arange(4.0).reshape(1, 1, 4))
    changed = renamed(draws, {"p": "theta", "s": "sigma"})
    assert changed.names == ("theta[1]", "theta[2]", "sigma") and changed.column("sigma") == 2
    with pytest.raises(InputError, match="Cannot rename q"):
        renamed(draws, {"q": "theta"})


@settings(max_examples=60, derandomize=True, deadline=None)
@given(digits=st.integers(2, 11), power=st.integers(-30, 30), seed=st.integers(0, 100))
def test_the_cell_of_a_printed_value_holds_the_true_one(digits, power, seed):
    true = np.random.default_rng(seed).standard_normal((200, 1)) * 10.0**power
    printed = np.array([[float(f"{value:.{digits}g}")] for value in true[:, 0]])
    rounding = Rounding.of(printed)
    low, high = rounding.cell(printed)
    assert rounding.digits <= digits
    assert np.all((low <= true) & (true <= high))
