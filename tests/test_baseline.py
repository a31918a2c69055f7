"""Comparing with an earlier build."""

import json
from pathlib import Path

import pytest
from support import ROOT, compile_log, record, report, rules, run

LOSS = (
    "ptxas info    : (C7510) Potential Performance Loss: serialized in the function '_Z4tilePf'\n"
)
FILE_LOSS = "ptxas info    : (C7504) Potential Performance Loss: 'setmaxnreg' ignored.\n"


def source(name, *records):
    return f"nvcc -c {name}\n" + compile_log(*records)


def callee(spill):
    return "".join(record("_Z1fi", spill=spill).splitlines(True)[1:3])


@pytest.fixture(params=["log", "report", "reformatted report"])
def compare(request):
    def compare(before, after, *arguments):
        text = (
            before
            if request.param == "log"
            else run("--format", "json", *arguments, log=before).stdout
        )
        if request.param == "reformatted report":
            Path("before").write_text(
                json.dumps(json.loads(text), indent=4, sort_keys=True), encoding="utf-16"
            )
        else:
            Path("before").write_text(text)
        return report("--baseline", "before", *arguments, log=after)

    return compare


def changes(document):
    return [(change["kind"], change["kernel"], change["guess"]) for change in document["changes"]]


@pytest.mark.parametrize(
    "before, after, arguments, findings",
    [
        (record(spill=8), record(spill=8), ["--max-spill", "0"], ["warning over-budget"]),
        (record(spill=8), record(spill=4), ["--max-spill", "0"], ["warning over-budget"]),
        (
            record(spill=8),
            record(spill=12),
            ["--max-spill", "0"],
            ["error over-budget", "error regression"],
        ),
        (record() + callee(8), record() + callee(8), ["--max-spill", "0"], ["warning over-budget"]),
        (record() + callee(0), record() + callee(8), [], ["error regression", "warning spill"]),
        (
            record("old"),
            record("old") + record("new", spill=8),
            ["--max-spill", "0"],
            ["error over-budget"],
        ),
        (record(registers=32), record(registers=33), ["--block-size", "128"], []),
        (record(registers=40), record(registers=41), ["--block-size", "128"], ["error regression"]),
        (record(registers=64), record(registers=65), [], ["warning regression"]),
        (
            record(smem=40000),
            record(smem=40000),
            ["--block-size", "32", "--min-blocks", "3"],
            ["warning over-budget"],
        ),
        (
            record(smem=40000),
            record(smem=40000),
            ["--dynamic-smem", "10K"],
            ["error smem-needs-opt-in"],
        ),
        (record(), LOSS + record(), [], ["error regression", "warning compiler-note"]),
        (LOSS + record(), LOSS + record() + LOSS, [], ["warning compiler-note"]),
        (
            LOSS + record(),
            LOSS.replace("7510", "7511") + record(),
            [],
            ["error regression", "warning compiler-note"],
        ),
        (
            FILE_LOSS + record(),
            FILE_LOSS.replace("\n", " [y.vcxproj]\n") + record(),
            [],
            ["warning compiler-note"],
        ),
        (
            source("a.cu", record(), FILE_LOSS),
            source("a.cu", record(), FILE_LOSS) + source("b.cu", FILE_LOSS),
            [],
            ["error regression"] + ["warning compiler-note"] * 2,
        ),
        (
            record(registers=8) + record(spill=300),
            record(spill=200),
            [],
            ["error regression", "warning spill"],
        ),
        (record(), FILE_LOSS + record(), [], ["error regression", "warning compiler-note"]),
        (FILE_LOSS + record(), FILE_LOSS + record(), [], ["warning compiler-note"]),
    ],
)
def test_only_what_became_worse_fails(compare, before, after, arguments, findings):
    assert rules(compare(before, after, *arguments)) == findings


def test_static_namesakes_pair_by_source_in_any_folder(compare):
    before = source("/x/a/k.cu", record(spill=8)) + source("/x/b/k.cu", record(registers=30))
    after = source("/y/b/k.cu", record(registers=30)) + source("/y/a/k.cu", record(spill=8))
    assert changes(compare(before, after)) == []


def test_a_namesake_cannot_hide_behind_anothers_old_spill(compare):
    before = source("a.cu", record(spill=8)) + source("b.cu", record())
    after = source("a.cu", record(spill=8)) + source("b.cu", record(spill=8))
    assert "error regression" in rules(compare(before, after))


def test_namesakes_that_swap_figures_have_changed(compare):
    before = source("a/k.cu", record(spill=8)) + source("b/k.cu", record())
    after = source("a/k.cu", record()) + source("b/k.cu", record(spill=8))
    assert "error regression" in rules(compare(before, after))


def test_guesses_are_labelled(compare):
    def apply(number):
        return f"_Z5applyIZ4hostvEUlvE{number}_EvT_"

    before = record("_Z1kPf") + record(apply(""), registers=20)
    after = record("_Z1kPfi", registers=17) + record(apply("0"), registers=21)
    assert changes(compare(before, after)) == [
        ("changed", "_Z1kPfi", "its parameters changed"),
        ("changed", apply("0"), "its lambdas were renumbered"),
    ]


def test_not_rebuilt_is_neither_removed_nor_a_failure(compare):
    before = source("a.cu", record("a"), record("gone")) + source("b.cu", record("b"))
    document = compare(before, source("a.cu", record("a")))
    assert (document["exit"], changes(document)) == (0, [("removed", "gone", None)])
    assert document["summary"]["caveats"][0].startswith("not rebuilt: 1 kernel")


def test_excluded_kernels_are_not_removed(compare):
    assert (
        changes(compare(record("a") + record("b"), record("a") + record("b"), "--only", "a")) == []
    )


def test_a_report_can_replace_the_baseline_that_is_read():
    run("--report", "json=base.json", log=record())
    assert (
        report("--baseline", "base.json", "--report", "json=base.json", log=record(spill=8))["exit"]
        == 1
    )
    assert report("--baseline", "base.json", log=record(spill=8))["exit"] == 0


@pytest.mark.parametrize("log", ["", record("a") + record("b") + "FAILED: c.o\n"])
def test_a_failed_build_leaves_the_baseline_whole(log):
    run("--report", "json=base.json", log=source("a.cu", record("a")) + source("b.cu", record("b")))
    before = Path("base.json").read_text()
    result = run("--baseline", "base.json", "--report", "json=./base.json", log=log)
    assert "kept the baseline" in result.stderr and Path("base.json").read_text() == before


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "it is empty"),
        ("hello\n", "neither a JSON report"),
        ('{"schema_version": 2, "kernels": []}', "upgrade"),
        ('{"schema_version": 1, "kernels": [{"name": "k"}', "ends too early"),
        (
            '{"schema_version": 1, "kernels": [{"name": "k", "registers": -3}]}',
            '"registers" is not a size',
        ),
        ('{"kernels": []}', "no report of ptxstat"),
    ],
)
def test_an_unusable_baseline(text, cause):
    Path("before").write_text(text)
    result = run("--baseline", "before", log=record())
    assert result.returncode == 2 and cause in result.stderr


def test_a_stored_report_of_schema_version_1_opens_whole():
    stored = ROOT / "tests/stored/report-1.json"
    document = report("--baseline", stored, log=record("unrelated"))
    expected = json.loads(stored.read_text())["kernels"]
    read = [change["before"] for change in document["changes"] if change["kind"] == "removed"]
    assert [entry for entry in read if "smem" in entry] == expected


@pytest.mark.parametrize(
    "wrap", [source, lambda name, *records: compile_log(*records)], ids=["sources", "bare"]
)
@pytest.mark.parametrize("is_filtered", [False, True])
def test_a_partial_run_over_the_baseline_loses_nothing(wrap, is_filtered):
    first, rest = wrap("a.cu", record("a")), wrap("b.cu", record("b", spill=8), callee(4))
    run("--report", "json=base.json", log=first + rest)
    arguments = ["--baseline", "base.json", "--report", "json=base.json", "--max-spill", "0"]
    for _ in range(2):
        run(
            *arguments,
            *(["--only", "^a$"] if is_filtered else []),
            log=first + rest if is_filtered else first,
        )
    assert [k["name"] for k in json.loads(Path("base.json").read_text())["carried_kernels"]] == [
        "b"
    ]
    document = report(*arguments, log=first + rest)
    assert (document["exit"], document["changes"]) == (0, [])
    assert "carried" not in Path("base.json").read_text()


def test_only_json_may_replace_the_baseline():
    run("--report", "json=base.json", log=record())
    assert (
        run("--baseline", "base.json", "--report", "html=base.json", log=record()).returncode == 2
    )
    assert json.loads(Path("base.json").read_text())["summary"]["kernels"] == 1


def test_a_link_without_its_compiles_keeps_the_baselines_spills(compare):
    link = "nvlink info : Function properties for 'k':\nnvlink info : used 16 registers, 8 stack, 5024 bytes smem\n"
    before = "nvcc -dc k.cu\n" + compile_log(record("k", "sm_90", stack=8, spill=8)) + link
    document = compare(before, link, "--max-spill", "8")
    assert (rules(document), document["changes"]) == ([], [])
    assert rules(compare(before, link.replace("16", "17"), "--max-spill", "8")) == [
        "error incomplete-log"
    ]


def with_markers(*launches, registers=16):
    prefix = "_ZN7ptxstat6detail13launch_markerINS0_6kernelIFvvEXadL_Z1kvEEEE"
    markers = [
        record(f"{prefix}Ly{size}ELj{threads}ELb0ELj0ELj0EEEvv") for size, threads in launches
    ]
    return compile_log(record("_Z1kv", registers=registers), *markers)


def test_a_new_launch_is_not_excused(compare):
    assert rules(compare(with_markers(), with_markers((40000, 32)), "--max-smem", "16K")) == [
        "error over-budget"
    ]


def test_each_declared_launch_can_regress(compare):
    launches = (0, 512), (16, 32)
    document = compare(with_markers(*launches, registers=32), with_markers(*launches, registers=64))
    assert [(f["rule"], f["used"], f["limit"]) for f in document["findings"]] == [
        ("regression", 2, 3)
    ]


def test_one_file_built_twice_pairs_each_with_itself(compare):
    log = source("k.cu", record().replace("1 barriers", "2 barriers")) + source("k.cu", record())
    assert changes(compare(log, log)) == []
