import subprocess

from description import ROOT


def test_the_generated_cpp_gives_what_c_gives():
    subprocess.run([ROOT / "tests/api/examples/run", "cpp"], check=True)
