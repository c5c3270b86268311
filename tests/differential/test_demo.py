import subprocess

import numpy as np
import pytest

from library import ROOT

BUILD = ROOT / "build/release"
HUGE = np.finfo(np.float64).max


def demo(path):
    command = [BUILD / "bin/demo", BUILD / "lib/libtensor.so", path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "matrix",
    [
        np.arange(12, dtype=">i2").reshape(3, 4).T,
        np.float32(2.5),
        np.array([[HUGE, np.nan], [-HUGE, 1], [HUGE, np.inf], [5e-324, 0]]),
        np.full((1,) * 32, 1 + 2j),
    ],
)
def test_the_demo_does_five_jobs_on_any_array(matrix, tmp_path):
    np.save(tmp_path / "x.npy", matrix)
    run = demo(tmp_path / "x.npy")
    assert (run.returncode, run.stdout.count("check: ok")) == (0, 5)


def test_the_demo_names_a_missing_file(tmp_path):
    run = demo(tmp_path / "absent.npy")
    assert run.returncode == 1
    assert "absent.npy" in run.stderr
