"""Input past a limit, and output that cannot be written."""

import gzip
import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
from support import PTXSTAT, record, report, run

# ASan reserves terabytes of address space, so the tests under a memory limit need a plain build.
PLAIN = os.environ.get("PTXSTAT_PLAIN", PTXSTAT)


def in_one_gigabyte(*arguments, log=""):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    return subprocess.run(
        [PLAIN, *arguments], input=log, capture_output=True, text=True, preexec_fn=limit, timeout=60
    )


@pytest.mark.parametrize(
    "data, advice",
    [
        (b"\x7fELF\2\1\1\0" + bytes(64), "cuobjdump -res-usage"),
        (b"!<arch>\n/ 0", "cuobjdump -res-usage"),
        (b"MZ\x90\0\3\0\0\0", "cuobjdump -res-usage"),
        (gzip.compress(record().encode()), "zcat"),
        (record().encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b"\xff\xfe\x00\xd8a\0", "save it as UTF-8"),
    ],
)
def test_what_is_no_text_is_named(data, advice):
    result = run("--allow-empty", log=data)
    assert result.returncode == 2 and advice in result.stderr


def test_an_endless_line():
    result = in_one_gigabyte("/dev/zero")
    assert result.returncode == 2 and "longer than the limit of 16 MiB" in result.stderr


def test_a_name_past_the_limit_does_not_pass():
    result = in_one_gigabyte(log=record("fine") + record("k" * 300_000))
    assert result.returncode == 1 and "incomplete-log" in result.stdout


@pytest.mark.parametrize(
    "name",
    [
        "_Z1f" + "P" * 250_000 + "i",
        "_Z1f" + "1aI" * 60_000 + "i" + "E" * 60_000,
        "_Z1fI" + "1aIiE" * 20_000 + "Ev" + "RT_" * 20_000,
    ],
    ids=["pointers", "templates", "references"],
)
def test_a_name_too_deep_to_demangle_stays_mangled(name):
    result = in_one_gigabyte("--format", "json", log=record(name))
    assert result.returncode == 0 and json.loads(result.stdout)["kernels"][0]["demangled"] == name


@pytest.mark.parametrize("option", ["--config", "--baseline"])
def test_deep_json(option):
    Path("deep.json").write_text('{"kernels": ' + "[" * 100_000)
    result = in_one_gigabyte(option, "deep.json", log=record())
    assert result.returncode == 2 and "nested more than 1,000 deep" in result.stderr


@pytest.mark.parametrize("option, limit", [("--config", "4 MiB"), ("--baseline", "256 MiB")])
def test_an_oversized_file(option, limit):
    with open("large.json", "w") as file:
        file.write('{"schema_version": 1, "kernels": [')
        file.truncate(2 << 30)
    result = in_one_gigabyte(option, "large.json", log=record())
    assert result.returncode == 2 and f"limit of {limit}" in result.stderr


def test_an_oversized_entry():
    Path("large.json").write_text('{"kernels": [[' + "0," * 20_000_000 + "0]]}")
    result = in_one_gigabyte("--baseline", "large.json", log=record())
    assert result.returncode == 2 and "limit of 4 MiB" in result.stderr


@pytest.mark.parametrize("arguments", [["--exclude"], ["--for"]])
def test_a_runaway_pattern_never_passes(arguments):
    result = in_one_gigabyte(
        *arguments, r"^(\w+\s?)*!", "--max-spill", "0", log=record("a" * 60 + "-!")
    )
    assert result.returncode == 2 and "backtracks too much" in result.stderr


@pytest.mark.parametrize("path", ["/dev/full", "gone/report.json", "."])
def test_an_unwritable_report(path):
    result = run("--report", f"json={path}", log=record())
    assert result.returncode == 2 and f"cannot write {path}" in result.stderr


def test_a_full_disk_leaves_the_old_report_whole():
    Path("report.json").write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert run("--report", "json=report.json", log=record(), preexec_fn=limit).returncode == 2
    assert os.listdir() == ["report.json"] and Path("report.json").read_text() == "old"


def test_a_full_standard_output():
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [PTXSTAT], input=record(), stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert result.returncode == 2 and "No space left" in result.stderr


@pytest.mark.parametrize("budget", ["1", "99"])
def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(budget):
    reader, writer = os.pipe()
    os.close(reader)
    command = [PTXSTAT, "--max-registers", budget]
    result = subprocess.run(
        command, input=record(), stdout=writer, stderr=subprocess.PIPE, text=True
    )
    assert (result.returncode, result.stderr) == (
        report("--max-registers", budget, log=record())["exit"],
        "",
    )
