"""Times ptxstat beside other tools, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from make_files import ROOT, write_launches, write_objects, write_wheel
from make_log import usual_logs, write_log
from timing import measure, megabytes, print_table, seconds

AWK = f"mawk -f {shlex.quote(str(ROOT / 'scripts/bench/extract.awk'))}"
LIBRARIES = {
    "cuBLAS": "libcublas.so",
    "cuBLASLt": "libcublasLt.so",
    "cuDNN's engines": "libcudnn_engines_precompiled.so",
    "cuFFT": "libcufft.so",
    "cuRAND": "libcurand.so",
    "cuSOLVER": "libcusolver.so",
    "cuSPARSE": "libcusparse.so",
    "NCCL": "libnccl.so",
}


class Rival(NamedTuple):
    title: str
    command: str


class Work(NamedTuple):
    title: str
    command: str
    rival: Rival


def log_works() -> list[Work]:
    """Their commands are run in a folder that write_logs() has filled."""
    awk, piped = Rival("awk", f"{AWK} dense"), Rival("awk", f"cat dense | {AWK}")
    demangling = Rival(r"awk \| c++filt", f"{AWK} dense | c++filt")
    on_both = Rival("awk on both", f"{AWK} dense dense")
    formats = ["json", "junit", "html", "sarif", "markdown", "github"]
    options = [*(f"--format {name}" for name in formats), "--all"]
    return [
        Work("gate a dense log", "ptxstat dense", awk),
        Work("through a pipe", "cat dense | ptxstat", piped),
        Work("as `-- COMMAND`", "ptxstat -- cat dense", piped),
        Work("`--run-on A100,RTX3090,H100`", "ptxstat --run-on A100,RTX3090,H100 dense", awk),
        *(Work(f"`{option}`", f"ptxstat {option} dense", demangling) for option in options),
        Work("with 100 rules", "ptxstat --config rules.json dense", demangling),
        Work("against a log", "ptxstat --baseline dense dense", on_both),
        Work("against a JSON report", "ptxstat --baseline dense.json dense", on_both),
        Work("gate a log whose figures repeat", "ptxstat alike", Rival("awk", f"{AWK} alike")),
        Work("gate a log of build noise", "ptxstat sparse", Rival("awk", f"{AWK} sparse")),
    ]


def write_logs(records: int, text: str) -> None:
    with open("dense", "w") as dense, open("alike", "w") as alike, open("sparse", "w") as sparse:
        write_log(dense, records, 0, text)
        write_log(alike, records, 0, text, sets=31)
        write_log(sparse, records // 25, 100, text)
    rules = [{"for": f"r{i:03x}.*<(float|int)", "max_registers": 255} for i in range(100)]
    Path("rules.json").write_text(json.dumps({"rules": rules}))
    seconds("ptxstat --report json=dense.json dense")
    os.sync()


def time_logs(options: argparse.Namespace) -> None:
    text = "".join(log.read_text() for log in options.log) or usual_logs()
    works = log_works()
    commands = [command for work in works for command in (work.command, work.rival.command)]
    write_logs(100_000, text)
    tenth = measure(commands, 15)
    write_logs(1_000_000, text)
    whole = measure(commands, 7)
    rows = []
    for title, command, rival in works:
        row = [title, rival.title]
        for costs in tenth, whole:
            ours = costs[command]
            row += [ours.time, ours.memory, ours.speed_beside(costs[rival.command])]
        rows.append(row)
    headings = ["100,000 records", "memory", "speed", "1,000,000 records", "memory", "speed"]
    print_table("Logs", ["<work", "<beside", *headings], rows)


def libraries_in(folder: Path) -> dict[str, Path]:
    found = {title: sorted(folder.glob(f"{name}*")) for title, name in LIBRARIES.items()}
    return {title: paths[0] for title, paths in found.items() if paths}


def library_row(title: str, path: Path) -> list[str]:
    tools = ["ptxstat", "cuobjdump -res-usage", "only_unpack"]
    ours, rival, bare = measure([f"{tool} {shlex.quote(str(path))}" for tool in tools], 9).values()
    return [
        *(title, megabytes(path.stat().st_size), ours.time, ours.memory),
        *(rival.time, rival.memory, ours.speed_beside(rival), bare.time),
    ]


def time_libraries(options: argparse.Namespace) -> None:
    print_table(
        "Libraries",
        ["<library", "size", "ptxstat", "memory", "cuobjdump", "memory", "speed", "only unpacking"],
        (library_row(*library) for library in libraries_in(options.libraries).items()),
    )


def file_works(libraries: list[Path]) -> Iterator[tuple[Work, int]]:
    """Writes each input, and gives its work with a number of rounds."""
    dump_each = "-type f | xargs -n 1 -P $(nproc) cuobjdump -res-usage"
    write_wheel(Path("ops.whl"), libraries)
    unzip = Rival("unzip, then cuobjdump", f"unzip -qo ops.whl && find ops {dump_each}")
    yield Work(f"a wheel of {megabytes(os.path.getsize('ops.whl'))}", "ptxstat ops.whl", unzip), 3
    for count, rounds in (1_000, 3), (10_000, 2):
        write_objects(Path("objects"), count)
        dump = Rival("cuobjdump on each", f"find objects {dump_each}")
        yield Work(f"a folder of {count:,} objects", "ptxstat objects", dump), rounds
    for count in 10_000, 100_000:
        write_launches(Path("launches.json"), count)
        query = Rival("jq", "jq .launches[].dynamic_smem launches.json")
        yield Work(f"a file of {count:,} launches", "ptxstat launches.json", query), 5
    shutil.copy(ROOT / "tests/input/binary/files/small.o", ".")
    yield (
        Work("one object", "ptxstat small.o", Rival("cuobjdump", "cuobjdump -res-usage small.o")),
        300,
    )
    shutil.copy(ROOT / "tests/cases/toolchain/spills.log", ".")
    yield Work("a three-kernel log", "ptxstat spills.log", Rival("awk", f"{AWK} spills.log")), 300
    Path("nvcc").write_text("#!/bin/sh\nexec cat spills.log >&2\n")
    Path("nvcc").chmod(0o755)
    alone = Rival("the command alone", "./nvcc -o a.o")
    yield Work("`--record` around a command", f"ptxstat --record -- {alone.command}", alone), 300


def file_row(work: Work, rounds: int) -> list[str]:
    os.sync()
    ours, rival = measure([work.command, work.rival.command], rounds).values()
    return [
        work.title,
        ours.time,
        ours.memory,
        work.rival.title,
        rival.time,
        ours.speed_beside(rival),
    ]


def time_files(options: argparse.Namespace) -> None:
    smallest = sorted(libraries_in(options.libraries).values(), key=os.path.getsize)[:3]
    print_table(
        "Other inputs",
        ["<work", "ptxstat", "memory", "<beside", "its time", "speed"],
        (file_row(*work) for work in file_works(smallest)),
    )


TABLES = {"logs": time_logs, "libraries": time_libraries, "files": time_files}


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    toolkit = absolute(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").parents[1]
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--table", action="append", choices=TABLES, help="only this one")
    parser.add_argument(
        "--log", action="append", type=absolute, default=[], help="a real log to repeat"
    )
    parser.add_argument(
        "--libraries", type=absolute, default=toolkit / "lib64", help="the folder of NVIDIA's"
    )
    options = parser.parse_args()
    tables = options.table or [*TABLES]
    if tables != ["logs"] and not libraries_in(options.libraries):
        parser.error(f"{options.libraries} has none of {', '.join(LIBRARIES.values())}")
    for table in tables:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            TABLES[table](options)


if __name__ == "__main__":
    main()
