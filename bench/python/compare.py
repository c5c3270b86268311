"""compare.py THREADS ROUNDS PATTERN

Times libtensor beside the Python libraries, once their answers agree. scripts/bench runs it, and sets the threads of
OpenBLAS, which reads them as it loads. The output is what bench/report/results.py reads.
"""

import re
import sys

import numexpr
import numpy as np
import scipy
import tensorflow as tf
import torch

import array_rows
import everyday_rows
import structured_rows
from ours import Ours


def main(threads: int, rounds: int, pattern: str) -> None:
    torch.set_num_threads(threads)
    torch.manual_seed(1)
    numexpr.set_num_threads(threads)
    tf.config.threading.set_intra_op_parallelism_threads(threads)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.random.set_seed(1)
    ours = Ours(threads)

    for name, module in {"NumPy": np, "SciPy": scipy, "PyTorch": torch, "TensorFlow": tf, "numexpr": numexpr}.items():
        print("version", name, module.__version__, sep="\t")
    for row in (*array_rows.rows(ours), *everyday_rows.rows(ours), *structured_rows.rows(ours)):
        title = f"{row.work}: {row.name}"
        if not re.search(pattern, title):
            continue
        race = row.prepare()
        try:
            race.check()
        except ValueError as error:
            sys.exit(f"error: {title}: {error}")
        for name, seconds in race.best_seconds(rounds, threads).items():
            print("time", row.work, row.name, name, f"{seconds:.4g}", sep="\t")


if __name__ == "__main__":
    with torch.inference_mode():
        main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
