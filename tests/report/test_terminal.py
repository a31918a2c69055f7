"""The report for a terminal."""

import os
import pty
import re
import subprocess

import pytest
from support import PTXSTAT, ROOT, SAMPLES, builds, read_until, record, report, run

CUB = ROOT / "tests/cases/builds/cub.log"


BASELINES = ROOT / "tests/cases/baseline"


def table(*arguments, columns=100, **options):
    return run(*arguments, env={**os.environ, "COLUMNS": str(columns)}, **options).stdout


def names(text):
    return re.findall(r"(?m)^(\S.*?) +[0-9a-f]{7}  sm_", text)


@pytest.mark.parametrize("columns", [40, 60, 80, 200])
@pytest.mark.parametrize(
    "arguments",
    [
        [CUB],
        [CUB, "--all", "--max-smem", "1K"],
        [SAMPLES / "tile.log", "--dynamic-smem", "48K", "--block-size", "64"],
        [BASELINES / "pull-request.log", "--baseline", BASELINES / "pull-request-before.log"],
        [SAMPLES / "classic/4-card-has-48k.log"],
    ],
)
def test_it_fits_the_width_and_ends_in_the_verdict(arguments, columns):
    lines = table(*arguments, columns=columns).splitlines()
    assert max(map(len, lines)) <= columns
    assert re.match(r"(PASS|FAIL): \d+ kernels?, ", lines[-1])


def test_a_large_input_fits_a_screen_and_groups_repeats():
    text = table(CUB, "--max-registers", "8")
    assert len(text.splitlines()) <= 45
    assert (
        re.search(r"the worst of \d+ like it", text) and "more findings; --all shows them" in text
    )
    assert re.search(r"(?m)^sm_90a +54 +5\d ", text)
    assert len(names(table(CUB, "--all"))) == 162


@pytest.mark.parametrize(
    "key, order",
    [
        ("name", "abc"),
        ("smem", "bca"),
        ("headroom", "bca"),
        ("registers", "cab"),
        ("spill", "abc"),
        ("limit", "cba"),
    ],
)
def test_sorting(key, order):
    log = (
        record("c", smem=2000, registers=255)
        + record("a", registers=32, spill=8)
        + record("b", smem=40000, spill=4)
    )
    assert "".join(names(table("--sort", key, log=log))) == order


def test_the_bar_shows_each_part_against_the_limit():
    assert "[###===....]" in table("--dynamic-smem", "15000", log=record(arch="sm_75", smem=15000))
    assert "[#=========!" in table("--dynamic-smem", "48K", log=record(arch="sm_75", smem=100))


def test_names_are_short_but_distinct():
    shared = "N2ns33a_very_long_policy_that_all_shareE"
    log = "".join(record(f"_ZN2ns4gemmI{shared}Li{n}E{shared}EEvPf") for n in (64, 128))
    log += record("_Z5scalePf") + record("_Z5scalePi")
    assert set(names(table(log=log))) == {
        "gemm<..,64,..>",
        "gemm<..,128,..>",
        "scale(float*)",
        "scale(int*)",
    }


def test_an_id_narrows_to_one_kernel_and_explains_it():
    kernel_id = re.search(r"  ([0-9a-f]{7})  sm_", table(CUB))[1]
    assert len({kernel["name"] for kernel in report(CUB, "--only", kernel_id)["kernels"]}) == 1
    assert table(CUB, "--only", kernel_id).count("\n  printed ") == 3


def test_details_name_each_bank_and_where_it_fits():
    text = " ".join(
        table(ROOT / "tests/forms/windows-2013.log", "--dynamic-smem", "70K", "--opt-in").split()
    )
    assert (
        "cmem[0] 44 = system 32 + launch parameters 12; cmem[16] 12: the compiler's constants"
        in text
    )
    assert (
        "cmem[2] 256: your __constant__ data; cmem[14] 8: the compiler's table of addresses" in text
    )
    assert "smem fit sm_70 to sm_72, sm_80 to sm_121; not sm_10 to sm_62, sm_75" in text


def details(*arguments, **options):
    return " ".join(table(*arguments, **options).split())


def test_details_ask_for_an_opt_in_only_where_none_is_declared():
    assert "with an opt-in sm_70" in details("--dynamic-smem", "60K", log=record())
    assert "opt-in" not in details("--dynamic-smem", "60K", "--opt-in", log=record())


def test_details_leave_a_target_to_the_build_that_is_nearest():
    text = details(log=builds("sm_80", "sm_90"))
    assert "smem fit sm_10 to sm_89; see its other builds for sm_90 to sm_121" in text
    assert "smem fit sm_90 to sm_121; see its other builds for sm_10 to sm_89" in text


def test_details_tell_a_bound_from_what_the_registers_allow():
    text = details(SAMPLES / "libops.so", "--only", "transpose", "--only-arch", "sm_75")
    assert "24 registers, enough for blocks of 1,024 threads" in text
    assert "bounds its __launch_bounds__ allow 256 threads a block" in text
    assert "printed" not in text


def test_details_are_for_the_named_gpu():
    text = details(SAMPLES / "libops.so", "--only", "relax", "--run-on", "RTX4090")
    assert "on RTX 4090, built for sm_86" in text
    assert "1 block of 1,024 threads on an SM (66%)" in text
    assert re.search(r"spills \S*ops.cu:22 stores 28 bytes and loads 8 ", text)


@pytest.mark.parametrize(
    "arguments, variables, colored",
    [
        ([], {}, True),
        ([], {"NO_COLOR": "1"}, False),
        (["--color", "never"], {}, False),
        (["--color=always"], {"NO_COLOR": "1"}, True),
    ],
)
def test_colour_on_a_terminal(arguments, variables, colored):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", **variables}
    subprocess.run([PTXSTAT, *arguments, SAMPLES / "tile.log"], stdout=theirs, env=env, check=True)
    assert (b"\x1b[1;32mPASS" in read_until(ours, b"alone")) == colored


def test_no_colour_in_a_pipe():
    assert "\x1b" not in table(CUB)


def test_limits_show_the_sizes_that_people_ask_about():
    text = table("--limits")
    assert re.search(r"(?m)^sm_10 +16K +- +16K +16 +8K", text)
    assert re.search(r"(?m)^sm_86 +48K +99K +100K +1024 .* 0 8K 16K 32K 64K 100K$", text)


@pytest.mark.parametrize(
    "sample, answers",
    [
        ("1-sum-or-not", ["means 3,092 bytes, not 4,136"]),
        (
            "2-missing-64-bytes",
            ["system takes 16 bytes", "48 are the kernel's arguments", "use 16,320"],
        ),
        ("3-doubles-on-sm10", ["turned every double into a float", "4 bytes instead of 8"]),
        ("4-card-has-48k", ["built for, sm_1x, whatever your card has", "fits from sm_20 on"]),
        ("5-rdc-doubles-it", ["CUDA 5.0 printed double the real size", "not final"]),
    ],
)
def test_the_classic_questions_are_answered(sample, answers):
    output = " ".join(run(SAMPLES / "classic" / f"{sample}.log").stdout.split())
    assert [answer for answer in answers if answer not in output] == []


def test_a_target_of_wide_characters_is_clipped_by_characters():
    rows = run(log=record(arch="\U0001d54f" * 40)).stdout.splitlines()
    assert "\U0001d54f" * 20 in rows[1].split()


def test_the_table_shortens_a_name_whose_parameters_cannot_be_demangled():
    log = record("_ZN2ns4tileILi4EEEvPf??")
    assert run(log=log).stdout.splitlines()[1].split()[0] == "tile<4>"
    assert report("--only", "tile<4>", log=log)["summary"]["kernels"] == 1
