"""Times build/ptxstat beside an awk script that only extracts, and prints a Markdown table.

usage: benchmark.py [LOG]...      real logs to repeat; the default is three from tests/cases
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from make_log import write_log

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/cases"
DEFAULT_LOGS = ["builds/cub.log", "baseline/pull-request.log", "baseline/pull-request-before.log"]
LOGS = {"dense": (1_000_000, 0), "tenth": (100_000, 0), "sparse": (40_000, 100)}
AWK = f"mawk -f {shlex.quote(str(ROOT / 'scripts/bench/extract.awk'))}"
SMALL = shlex.quote(str(CASES / "toolchain/spills.log"))


class Work(NamedTuple):
    title: str
    command: str
    rival: str
    rival_title: str = "awk"
    runs: int = 5


def works() -> list[Work]:
    formats = ["markdown", "github", "junit", "sarif", "html"]
    demangling = (f"{AWK} dense | c++filt", r"awk \| c++filt", 3)
    named = [
        ("the same to JSON", "--format json"),
        *((f"the same to {name}", f"--format {name}") for name in formats),
        ("the same with `--all`", "--all"),
        ("the same with 100 rules", "--config rules.json"),
    ]
    return [
        Work("gate 1,000,000 dense records", "ptxstat dense", f"{AWK} dense"),
        Work("the same through a pipe", "cat dense | ptxstat", f"cat dense | {AWK}"),
        Work("the same as `-- COMMAND`", "ptxstat -- cat dense", f"cat dense | {AWK}"),
        *(Work(title, f"ptxstat {options} dense", *demangling) for title, options in named),
        Work(
            "the same against itself as a log",
            "ptxstat --baseline dense dense",
            f"{AWK} dense dense",
            "awk on both",
            3,
        ),
        Work("gate 100,000 dense records", "ptxstat tenth", f"{AWK} tenth"),
        Work(
            "the same to JSON",
            "ptxstat --format json tenth",
            f"{AWK} tenth | c++filt",
            r"awk \| c++filt",
        ),
        Work(
            "the same against its JSON report",
            "ptxstat --baseline tenth.json tenth",
            f"{AWK} tenth tenth",
            "awk on both",
        ),
        Work("40,000 records in build noise", "ptxstat sparse", f"{AWK} sparse"),
        Work("the same, beside ripgrep", "ptxstat sparse", "rg -c Used sparse", "rg -c"),
        Work("the same as `-- COMMAND`", "ptxstat -- cat sparse", f"cat sparse | {AWK}"),
        Work("a three-kernel log", f"ptxstat {SMALL}", f"cat {SMALL}", "cat", 500),
        Work(
            "`--record` around a small command",
            "ptxstat --record -- ./nvcc -o a.o",
            "./nvcc -o a.o",
            "the command",
            200,
        ),
    ]


def seconds(command: str) -> float:
    arguments = ["sh", "-c", command] if "|" in command else shlex.split(command)
    start = time.perf_counter()
    status = subprocess.run(
        arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ).returncode
    if status != 0:
        sys.exit(f"{command}: exit status {status}")
    return time.perf_counter() - start


def peak_megabytes(command: str) -> int:
    timed = ["/usr/bin/time", "-f", "%M", "-o", "memory", "sh", "-c", command]
    subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return round(int(Path("memory").read_text()) * 1024 / 1e6)


def duration(value: float) -> str:
    return f"{value:.2f} s" if value >= 0.05 else f"{value * 1000:.1f} ms"


def prepare(logs: list[Path]) -> None:
    for name, (records, noise) in LOGS.items():
        with open(name, "w") as out:
            write_log(out, records, noise, logs)
        print(f"{name}: {records:,} records, {os.path.getsize(name) / 1e6:.0f} MB", file=sys.stderr)
    rules = [{"for": f"r{i}_.*<(float|int)", "max_registers": 255} for i in range(100)]
    Path("rules.json").write_text(json.dumps({"rules": rules}))
    Path("nvcc").write_text(f"#!/bin/sh\nexec cat {SMALL} >&2\n")
    Path("nvcc").chmod(0o755)
    seconds("ptxstat --report json=tenth.json tenth")
    os.sync()


def main() -> None:
    logs = [Path(log).resolve() for log in sys.argv[1:]] or [CASES / log for log in DEFAULT_LOGS]
    os.environ["PATH"] = f"{ROOT / 'build'}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare(logs)
        print("| work | ptxstat | memory | beside | its time | speed |\n|---|--:|--:|---|--:|--:|")
        for work in works():
            memory = peak_megabytes(work.command)  # and warms the page cache
            pairs = [(seconds(work.command), seconds(work.rival)) for _ in range(work.runs)]
            ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
            cells = [work.title, duration(ours), f"{memory} MB", work.rival_title, duration(theirs)]
            print(f"| {' | '.join(cells)} | {theirs / ours:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
