"""Logs with known answers, and what an H200 did with the same kernels."""

import json
import subprocess
import sys

import jsonschema
import pytest
from support import PTXSTAT, ROOT, SAMPLES, report, run

TESTS = ROOT / "tests"
SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())


def check(script, *arguments):
    command = [sys.executable, TESTS / script, PTXSTAT, *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("folder", sorted(path.name for path in (TESTS / "cases").iterdir()))
def test_cases(folder):
    check("check_cases.py", TESTS / "cases" / folder)


def test_launch_limits_and_occupancy_match_an_h200():
    check("check_gpu.py", TESTS / "gpu")


def closed(schema):
    """The schema allows later keys; today's reports must have none that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    result = {key: closed(value) for key, value in schema.items()}
    is_base = "spill_loads" in schema.get("properties", {})
    if "required" in schema and not is_base:
        result["unevaluatedProperties"] = False
    return result


@pytest.mark.parametrize(
    "settings", [[], ["--block-size", "256", "--dynamic-smem", "1K", "--opt-in"]]
)
def test_reports_follow_the_schema(settings):
    validator = jsonschema.Draft202012Validator(closed(SCHEMA))
    baseline = TESTS / "cases/baseline/added-arch-before.log"
    for folder in ("cases/toolchain", "cases/classic", "forms"):
        for log in (TESTS / folder).glob("*.log"):
            document = report(*settings, "--baseline", baseline, log)
            del document["exit"]
            document["changes"] = document["changes"][:2]
            validator.validate(document)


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
