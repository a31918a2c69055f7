"""Launches, budgets, other GPUs, patterns and ptxstat.json."""

import json
import re

import jsonschema
import pytest
from support import ROOT, SAMPLES, compile_log, mangled, record, report, rules, run

TILE = compile_log(record(smem=4000))
SCHEMA = json.loads((ROOT / "docs/config.schema.json").read_text())


def configure(folder, *entries):
    (folder / "ptxstat.json").write_text(json.dumps({"rules": entries}))


@pytest.mark.parametrize("size", ["10240", "0x2800", "0X2800", "10K", "10kb", "10 KiB", "010240"])
def test_sizes(size):
    assert report("--dynamic-smem", size, log=TILE)["kernels"][0]["smem"]["dynamic"] == 10240


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--dynamic-smem", "-1"], "is not a size"),
        (["--dynamic-smem", "1.5K"], "is not a size"),
        (["--max-smem", "99999999999999999999K"], "more than the limit"),
        (["--block-size", "0"], "number of threads"),
        (["--carveout", "101%"], "up to 100%"),
        (["--carveout", "50"], "did you mean 50%"),
        (["--block-size", "1x1x128"], "at most 64 in z"),
        (["--max-regs", "1"], "did you mean --max-registers?"),
        (["nvcc", "-c"], "to run nvcc, put -- before it"),
        (["--max-smem"], "needs a value"),
        (["--max-smem", "--strict"], "needs a value"),
        (["--max-smen", "1"], "did you mean --max-smem?"),
        (["--strict=no"], "takes no value"),
        (["--max-spill", "0", "--for", "tile"], "no setting follows"),
        (["--only", "tile("], "not a regular expression"),
        (["--run-on", "sm_86,sm_99"], '"sm_99" is not a known target'),
        (["--arch", "ampere"], "not a known target"),
        (["--format", "yaml"], "choose from table, json"),
        (["--report", "json"], "FORMAT=FILE"),
        (["--explain", "smem-overun"], "did you mean smem-overrun?"),
        (["--"], "no command"),
        (["gone.log"], "gone.log: cannot open it"),
        (["--config", "gone.json"], "gone.json: cannot open it"),
        (["--min-blocks", "2"], "needs a block size"),
        (["--only", "nothing"], "leave no kernel"),
    ],
)
def test_an_unusable_call_gets_one_line(arguments, cause):
    result = run(*arguments, log=TILE)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr


def test_occupancy_gives_the_next_step():
    arguments = ["--block-size", "16x8", "--dynamic-smem", "30000"]
    assert report(*arguments, log=TILE)["kernels"][0]["occupancy"] == {
        "block_size": 128,
        "blocks_per_sm": 2,
        "limited_by": "smem",
        "percent": 16,
        "next_step": {"less_smem": 976, "fewer_registers": 0},
    }
    assert "976 bytes less shared memory fits one more block" in " ".join(
        run(*arguments, log=TILE).stdout.split()
    )


@pytest.mark.parametrize(
    "stack, findings, blocks", [(523712, [], 16), (523720, ["error lmem-overrun"], 0)]
)
def test_the_stack_limit_is_the_one_that_a_gpu_showed(stack, findings, blocks):
    document = report("--block-size", "32", log=record(stack=stack))
    assert (rules(document), document["kernels"][0]["occupancy"]["blocks_per_sm"]) == (
        findings,
        blocks,
    )


def test_a_refused_kernel_has_no_room_and_no_occupancy():
    error = (
        "ptxas error   : Entry function 'k' uses too much shared data (0xc350 bytes, 0xc000 max)\n"
    )
    kernel = report(
        "--block-size", "32", "--opt-in", log=error + compile_log(record("k", smem=50000))
    )["kernels"][0]
    assert (kernel["smem"]["headroom_opt_in"], kernel["occupancy"]["blocks_per_sm"]) == (-848, 0)
    assert report("--exclude", "k", "--allow-empty", log=error)["exit"] == 1


def builds(*targets):
    return "".join(compile_log(record(arch=target)) for target in targets)


@pytest.mark.parametrize(
    "targets, run_on, findings",
    [
        (["sm_80"], None, [("warning compatible-gpu", "sm_80")]),
        (["sm_87"], None, []),
        (["sm_100f"], None, []),
        (
            ["sm_80"],
            "sm_87",
            [("warning compatible-gpu", "sm_80"), ("warning compatible-gpu", "sm_87")],
        ),
        (["sm_80", "sm_90"], "8.6,8.8,8.9", [("error smem-overrun", f"sm_8{n}") for n in "689"]),
        (
            ["sm_90"],
            "sm_120",
            [("error smem-overrun", "sm_120"), ("warning compatible-gpu", "sm_120")],
        ),
        (["sm_100f"], "sm_103", []),
        (["sm_100a"], "sm_103", [("warning compatible-gpu", "sm_103")]),
        (["sm_90", "sm_100"], "sm_80", [("error compatible-gpu", "sm_80")]),
    ],
)
def test_other_gpus(targets, run_on, findings):
    arguments = ["--dynamic-smem", "150K", "--opt-in"] + (["--run-on", run_on] if run_on else [])
    found = report(*arguments, log=builds(*targets))["findings"]
    assert sorted((f"{f['severity']} {f['rule']}", f["arch"]) for f in found) == findings


def test_a_gpu_with_its_own_build_does_not_load_the_larger_one(tmp_path):
    configure(
        tmp_path, {"dynamic_smem": "90K", "opt_in": True}, {"on": ["sm_80"], "dynamic_smem": "150K"}
    )
    assert rules(report("--run-on", "sm_89", log=builds("sm_80", "sm_86"))) == []


def test_on_covers_suffixes_one_way(tmp_path):
    configure(tmp_path, {"on": "sm_90", "dynamic_smem": 1}, {"on": ["sm_100a"], "dynamic_smem": 2})
    kernels = report(log=builds("sm_90a", "sm_100", "sm_100a"))["kernels"]
    assert [kernel["smem"]["dynamic"] for kernel in kernels] == [1, None, 2]


@pytest.mark.parametrize("pattern", [r"^gemm<float, 3>\(", "^_Z4gemmI"])
def test_patterns_search_both_names(pattern):
    log = compile_log(record("_Z4gemmIfLi3EEvPT_"), record(mangled("other")))
    kernels = report("--for", pattern, "--dynamic-smem", "8", log=log)["kernels"]
    assert [kernel["smem"]["dynamic"] for kernel in kernels] == [8, None]


def test_a_pattern_that_matches_nothing_is_never_silent(tmp_path):
    assert rules(report("--only", "tile", "--only", "tlie", log=TILE)) == ["error unused-rule"]
    assert rules(report("--only", "tlie", "--allow-empty", log=TILE)) == ["error unused-rule"]
    configure(tmp_path, {"for": "tlie", "max_spill": 0})
    assert rules(report(log=TILE)) == ["warning unused-rule"]


@pytest.mark.parametrize(
    "arguments, log, finding",
    [
        (
            ["--max-spill", "0"],
            "".join(line for line in TILE.splitlines(True) if "ptxas" in line),
            "error incomplete-log",
        ),
        (
            ["--max-stack", "1K"],
            "ptxas warning : Stack size for entry function '_Z4tilePf' cannot be statically determined\n"
            + TILE,
            "error incomplete-log",
        ),
        (["--min-blocks", "1", "--block-size", "32"], builds("sm_150"), "error unknown-arch"),
        (["--rdc", "--block-size", "32"], TILE, "error unlinked-figures"),
        (["--rdc", "--max-spill", "0"], TILE, "warning unlinked-figures"),
        (["--dynamic-smem", "49153"], builds("sm_150"), "error smem-needs-opt-in"),
    ],
)
def test_what_cannot_be_checked_does_not_pass(arguments, log, finding):
    assert rules(report(*arguments, log=log))[0] == finding


def test_a_budget_on_a_bare_pipe_says_what_it_assumed():
    assert "pass --rdc" in report("--max-smem", "8K", log=TILE)["summary"]["caveats"][0]
    assert report("--max-smem", "8K", log="nvcc -c a.cu\n" + TILE)["summary"]["caveats"] == []


def test_the_nearest_configuration_is_used(tmp_path):
    configure(tmp_path, {"max_registers": 8, "why": "two blocks"})
    (tmp_path / "a/b").mkdir(parents=True)
    assert "two blocks" in report(log=TILE, cwd="a/b")["findings"][0]["message"]
    assert report("--no-config", log=TILE, cwd="a/b")["exit"] == 0
    configure(tmp_path / "a")
    assert report(log=TILE, cwd="a/b")["exit"] == 0


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"rules": [{}, 1]}', "rules[0]: it sets nothing"),
        (
            '{"rules": [{"max_spill": 0}, {"Max-Smem": 1}]}',
            'rules[1].Max-Smem: unknown key; did you mean "max_smem"?',
        ),
        ('{"rules": [{"max_smem": 1.5}]}', 'rules[0].max_smem: "1.5" is not a size'),
        ('{"rules": [{"opt_in": 1}]}', "is not true or false"),
        ('{"rules": [{"on": [], "max_spill": 0}]}', "rules[0].on: expected targets"),
        ('{"max_spill": 0}', "max_spill: unknown key"),
        ("[]", "expected an object"),
        ('{"rules": [{"on": "sm_68", "max_spill": 0}]}', "rules[0].on: expected targets"),
        ('{"rules": [{"max_spill": 0, "max_spill": 9}]}', "appears twice"),
        ('{"rules": [{"for": "\\btile", "max_spill": 0}]}', "backspace"),
        (
            '{"rules": [\n  {"max_spill": 0},\n]}',
            "line 3, column 1: not valid JSON; JSON allows no comma",
        ),
        ('{"rules": [],\n}\n', "JSON allows no comma"),
        ("```json\n{}\n```", "code fence"),
        ('{"rules": [ // none\n]}', "JSON has no comments"),
        ("{\u201crules\u201d: []}", "straight double quotes"),
        ('{"rules": []} x', "not valid JSON"),
        ('{"schema_version": 1, "kernels": []}', "this is a report"),
        ("", "it is empty"),
    ],
)
def test_a_configuration_error_gives_file_place_and_cause(tmp_path, text, message):
    (tmp_path / "ptxstat.json").write_text(text)
    result = run(log=TILE)
    assert result.returncode == 2
    assert result.stderr.startswith("ptxstat: ptxstat.json: ") and message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_configuration_saved_on_windows(tmp_path, encoding):
    (tmp_path / "ptxstat.json").write_text(
        '{"rules": [\r\n{"max_smem": " 1 kb "}]}\r\n', encoding=encoding
    )
    assert report(log=TILE)["findings"][0]["limit"] == 1024


def test_the_schema_has_every_setting_and_takes_the_sample():
    section = run("--help").stdout.split("Settings")[1].split("Output")[0]
    keys = {option.replace("-", "_") for option in re.findall(r"(?m)^  --([a-z-]+)", section)}
    assert set(SCHEMA["properties"]["rules"]["items"]["properties"]) == keys | {"for", "on", "why"}
    sample = SAMPLES / "ptxstat.example.json"
    jsonschema.validate(json.loads(sample.read_text()), SCHEMA)
    assert (
        report("--config", sample, SAMPLES / "tile.log")["kernels"][0]["smem"]["dynamic"] == 65536
    )
    for rule in ({"for": "x"}, {"max_smem": "12Q"}, {"max_smen": 1}):
        assert not jsonschema.Draft202012Validator(SCHEMA).is_valid({"rules": [rule]})


def test_a_device_function_uses_only_the_rules_that_cover_it():
    log = TILE + "".join(record("helper").splitlines(True)[1:3])
    assert rules(report("--for", "helper", "--max-smem", "1", log=log)) == ["error unused-rule"]
    assert rules(report("--for", "helper", "--max-spill", "0", log=log)) == []


def test_a_gpus_own_budget_applies_to_the_build_that_it_loads(tmp_path):
    configure(tmp_path, {"max_registers": 8}, {"on": ["sm_86"], "max_smem": "1K"})
    found = report("--run-on", "sm_86", log=record(arch="sm_80", smem=4000))["findings"]
    assert sorted((f["resource"], f["arch"]) for f in found) == [
        ("registers", "sm_80"),
        ("smem", "sm_86"),
    ]


def test_a_launch_beside_a_marker_needs_its_own_block_size():
    log = ROOT / "tests/forms/launch-markers.log"
    assert report(log, "--min-blocks", "2")["exit"] == 0
    assert report(log, "--min-blocks", "2", "--dynamic-smem", "40K")["exit"] == 2
