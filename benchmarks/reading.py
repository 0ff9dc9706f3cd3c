"""Time and peak memory of `datasets.read` against `pandas.read_csv`, on generated CSV files.

Each reader runs in a fresh process. Time is CPU time, and memory is the growth of the process's
peak resident size during the call (not available on Windows).
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from coursekit.datasets import read

READERS = {"read": read, "read_csv": pd.read_csv}


def peak_megabytes():
    if sys.platform == "win32":
        return float("nan")
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(reader, path):
    memory, start = peak_megabytes(), time.process_time()
    READERS[reader](path)
    print(time.process_time() - start, peak_megabytes() - memory)


def write(rows, path):
    """An identifier, eight numbers (one with gaps), a category and a label."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(int(rows), 8)).round(4)).add_prefix("x")
    table.loc[::50, "x0"] = np.nan
    table["colour"] = random.choice(["red", "green", "blue"], len(table))
    table["label"] = random.choice(["yes", "no"], len(table))
    table.to_csv(path, index_label="id")


def in_fresh_process(*arguments):
    output = subprocess.check_output([sys.executable, __file__, *map(str, arguments)], text=True)
    return [float(number) for number in output.split()]


def main():
    print("| rows | file | read | read_csv | time ratio | read | read_csv | memory ratio |")
    print("|---:|---:|---:|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows in (100_000,):
            in_fresh_process("write", rows, path)  # a child would inherit this process's peak
            seconds, memory = in_fresh_process("measure", "read", path)
            peer_seconds, peer_memory = in_fresh_process("measure", "read_csv", path)
            print(
                f"| {rows:,} | {path.stat().st_size / 1e6:.0f} MB "
                f"| {seconds:.2f} s | {peer_seconds:.2f} s | {seconds / peer_seconds:.1f} "
                f"| {memory:.0f} MB | {peer_memory:.0f} MB | {memory / peer_memory:.1f} |"
            )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        {"write": write, "measure": measure}[sys.argv[1]](*sys.argv[2:])
    else:
        main()
