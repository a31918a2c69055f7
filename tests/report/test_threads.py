"""Long reports are made on several threads, which must never show in them."""

import json
import re
from pathlib import Path

import pytest
from support import compile_log, mangled, record, report, rules, run, source

pytestmark = pytest.mark.threads

KERNELS = 9000  # enough for several turns of each stage, and for a sort in parts


def name(number):
    if number % 3 == 0:
        return mangled(f"plain{number * 7919 % KERNELS}")
    return f"_ZN12_GLOBAL__N_15tile{number % 7}ILi{number}EN2ns4PairIfiEEEEvPf"


def build(growth=0):
    kernels = [
        record(name(i), registers=16 + i % 200, smem=i * 6 + growth * (i % 2), spill=i % 50 == 0)
        for i in range(KERNELS)
    ]
    return "".join(source(f"unit{i}.cu", *kernels[i::4]) for i in range(4))


RULES = [{"for": f"tile{i}<\\d*{i}, ns::Pair", "max_registers": 100 + i} for i in range(7)]
CALLS = {
    "json": ["--format", "json"],
    "junit": ["--format", "junit"],
    "table": ["--all"],
    "html": ["--format", "html", "--dynamic-smem", "1K", "--run-on", "RTX3090"],
    "gpus": ["--format", "json", "--run-on", "T4,RTX3090,RTX4090", "--block-size", "512"],
    "rules": ["--format", "json", "--config", "rules.json", "--exclude", "plain1"],
    "baseline": ["--format", "json", "--baseline", "before.json"],
}


@pytest.mark.parametrize("call", CALLS)
def test_a_report_is_the_same_for_any_number_of_threads(call):
    Path("rules.json").write_text(json.dumps({"rules": RULES}))
    run("--report", "json=before.json", log=build())
    Path("build.log").write_text(build(growth=4))
    results = [run("build.log", *CALLS[call], "--jobs", jobs) for jobs in (1, 2, 7)]
    outputs = {
        (each.returncode, re.sub("--jobs .", "", each.stdout), each.stderr) for each in results
    }
    assert len(outputs) == 1
    assert results[0].returncode == 1 and results[0].stdout.count("tile") > KERNELS / 2


def linked_build():
    """Relocatable code, whose link doubles each kernel's shared memory and drops the last kernel."""
    compiles = compile_log(*(record(name(i), smem=i) for i in range(KERNELS)))
    link = "".join(
        f"nvlink info    : Function properties for '{name(i)}': (target: sm_86)\n"
        f"nvlink info    : used 16 registers, 0 stack, {2 * i} bytes smem (target: sm_86)\n"
        for i in range(KERNELS - 1)
    )
    return f"nvcc -dc k.cu\n{compiles}nvcc -dlink k.o\nnvlink info    : 0 bytes gmem\n{link}"


@pytest.mark.parametrize("jobs", [1, 7])
def test_each_of_many_kernels_gets_its_own_link(jobs):
    kernels = report("--jobs", jobs, log=linked_build())["kernels"]
    sizes = {
        kernel["name"]: kernel["smem"]["user"] for kernel in kernels if "dropped" not in kernel
    }
    assert sizes == {name(i): 2 * i for i in range(KERNELS - 1)} and len(kernels) == KERNELS


def untidy_log():
    """Lines whose meaning depends on those before, so that some fall across the log's pieces."""
    lines = []
    for i in range(KERNELS // 3):
        one = record(f"tile<{i}, unsigned int>(float*) const", smem=i).splitlines(True)
        other = record(name(i), smem=i + 1, spill=4).splitlines(True)
        lines += [*one[:3], *other[:3], one[3], other[3]] if i % 5 == 0 else [*one, *other]
        lines += [f"\33[1m[{i}/9] Building CUDA object k{i}.cu.o\33[0m\r\n"] * (i % 400 == 0)
    return "".join(lines)


def test_a_long_log_reads_the_same_from_a_file_a_pipe_and_line_by_line():
    Path("build.log").write_text(untidy_log(), newline="")
    alone = report("--jobs", 1, "--tee", "build.log")
    assert len(alone["kernels"]) == 2 * (KERNELS // 3) and alone["functions"] == []
    assert report("--jobs", 7, "build.log") == alone
    assert report("--jobs", 2, log=untidy_log()) == alone


def test_counts_and_findings_of_all_turns_add_up():
    document = report("--jobs", 7, "--run-on", "RTX3090", "--max-registers", 214, log=build())
    over = [i for i in range(KERNELS) if 16 + i % 200 > 214]
    assert rules(document).count("error over-budget") == len(over)
    assert document["summary"]["kernels"] == document["gpus"][0]["machine_code"] == KERNELS
    for kernel in document["kernels"]:
        assert [visit["status"] for visit in kernel["on"]] == [kernel["status"]]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_unusable_baseline_is_named_before_an_unusable_input(jobs):
    run("--report", "json=before.json", log=build())
    Path("before.json").write_text(Path("before.json").read_text()[:-5])
    Path("build.log").write_bytes(b"\1\0\2\0\3")
    result = run("build.log", "--baseline", "before.json", "--jobs", jobs)
    assert result.returncode == 2 and result.stderr.startswith("ptxstat: baseline before.json: ")


def test_the_first_runaway_pattern_is_the_one_named():
    Path("build.log").write_text(
        build() + record("a" * 60 + "-!") + build() + record("b" * 60 + "-!")
    )
    patterns = ["--exclude", r"^(b+\s?)*!", "--exclude", r"^(a+\s?)*!"]
    (message,) = {run("build.log", *patterns, "--jobs", jobs).stderr for jobs in (1, 2, 7)}
    assert "backtracks too much" in message and "^(a+" in message
