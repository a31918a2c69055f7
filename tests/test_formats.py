"""The formats for CI services, and how report files are written."""

import json
import os
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
import junitparser
import pytest
from conftest import skip_or_fail
from support import PTXSTAT, ROOT, compile_log, mangled, record, report, run

NASTY = 'k__x__<a|b>(*c*, _d_)::`e` [f](g) <img src=x> &amp; %0A \\| {0} "h"'
FAILING = "nvcc -c src/a,b:c.cu\n" + compile_log(
    record(NASTY, smem=9000), record("fine"), record("spills", spill=8)
)
FORMATS = ["table", "json", "markdown", "github", "junit", "sarif", "html"]


def failing(format_name):
    return run("--format", format_name, "--max-smem", "8K", log=FAILING).stdout


def many(count):
    return "".join(record(mangled(f"kernel_{i}_" + "x" * 90), spill=8 + i) for i in range(count))


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.code = set(), []
        command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough"]
        self.feed(
            subprocess.run(
                command, input=markdown, capture_output=True, text=True, check=True
            ).stdout
        )

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.code += [data] if self.lasttag == "code" else []


@pytest.mark.needs("cmark-gfm")
def test_markdown_keeps_names_as_text():
    Path("before.log").write_text(record(NASTY, smem=100))
    markdown = run(
        "--format", "markdown", "--max-smem", "8K", "--baseline", "before.log", log=FAILING
    ).stdout
    page = Rendered(markdown)
    assert markdown.startswith("### ptxstat: FAIL") and "shared memory 100 → 9,000" in markdown
    assert page.code.count(NASTY) == 3 and "| sm_86 |" in markdown
    assert "details" in page.tags and not page.tags & {"img", "a", "em"}


def test_markdown_stays_within_a_comment():
    Path("before.log").write_text(re.sub(r"\d+ bytes spill", "0 bytes spill", many(3000)))
    markdown = run("--format", "markdown", "--baseline", "before.log", log=many(3000)).stdout
    assert 40000 < len(markdown.encode()) < 65536
    assert markdown.count("more; the JSON") == 4 and markdown.endswith("</details>\n")


def test_github_escapes_messages_and_properties():
    error, warning, notice = failing("github").splitlines()
    assert error.startswith(
        "::error file=src/a%2Cb%3Ac.cu,title=over-budget::" + NASTY.replace("%", "%25")
    )
    assert warning.startswith("::warning ") and "%0Ahelp: " in warning
    assert notice.startswith("::notice title=ptxstat::FAIL: 3 kernels, 1 error")


def test_github_counts_what_it_cannot_show():
    lines = run("--format", "github", "--strict", log=many(25)).stdout.splitlines()
    errors = [line for line in lines if line.startswith("::error")]
    assert len(errors) == 10 and "and 16 more" in errors[-1]


def junit_suite(text):
    (suite,) = junitparser.JUnitXml.fromstring(text.encode())
    return suite


def test_junit_is_read_by_a_real_consumer():
    suite = junit_suite(failing("junit"))
    cases = {case.name: case for case in suite}
    assert (suite.tests, suite.failures, set(cases)) == (3, 1, {NASTY, "fine", "spills"})
    assert cases[NASTY].result[0].type == "over-budget" and NASTY in cases[NASTY].result[0].message
    assert not cases["spills"].result and "warning[spill]" in cases["spills"].system_out


@pytest.mark.parametrize("log, failures, errors", [("", 0, 1), (record() + "FAILED: a.o\n", 1, 0)])
def test_junit_is_never_green_for_a_failing_run(log, failures, errors):
    suite = junit_suite(run("--format", "junit", log=log).stdout)
    suite.update_statistics()
    assert (suite.failures, suite.errors) == (failures, errors)


@pytest.fixture(scope="module")
def sarif_schema():
    path = Path(os.environ.get("SARIF_SCHEMA", ROOT / "build-test/sarif-schema.json"))
    if not path.exists():
        skip_or_fail("needs the SARIF schema, which scripts/test fetches")
    return json.loads(path.read_text())


def test_sarif_follows_the_official_schema(sarif_schema):
    document = json.loads(failing("sarif"))
    for each in (document, json.loads(run("--format", "sarif").stdout)):
        jsonschema.validate(each, sarif_schema)
    (scan,) = document["runs"]
    result = scan["results"][0]
    rule = scan["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] == "over-budget"
    assert rule["help"]["text"] in run("--explain", "over-budget", "--format", "markdown").stdout
    assert (
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "src/a%2Cb%3Ac.cu"
    )
    assert result["message"]["text"].format().startswith(NASTY)


def test_a_sarif_alert_keeps_its_fingerprint_as_its_figures_move():
    def fingerprints(spill):
        document = json.loads(
            run("--format", "sarif", log=record("a", spill=spill) + record("b", spill=4)).stdout
        )
        return [result["partialFingerprints"] for result in document["runs"][0]["results"]]

    assert fingerprints(8) == fingerprints(16) and fingerprints(8)[0] != fingerprints(8)[1]


def test_json_has_one_kernel_a_line_in_an_order_of_its_own():
    records = [record(name, arch) for name in "ba" for arch in ("sm_120", "sm_90a", "sm_80")]
    text = run("--format", "json", log="".join(map(compile_log, records))).stdout
    assert text == run("--format", "json", log="".join(map(compile_log, reversed(records)))).stdout
    entries = [json.loads(line.rstrip(",")) for line in text.splitlines()[2:8]]
    assert [f"{e['name']} {e['arch']}" for e in entries[:4]] == [
        "a sm_80",
        "a sm_90a",
        "a sm_120",
        "b sm_80",
    ]


def test_every_format_in_one_run():
    run("--max-smem", "8K", *(f"--report={name}=out.{name}" for name in FORMATS), log=FAILING)
    assert [name for name in FORMATS if Path(f"out.{name}").read_text() != failing(name)] == []


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_control_character_reaches_a_report(format_name):
    log = (
        record("k\x07\x08\x9b2J\u202e\x1b\x1b[2J").encode()
        + b"ptxas warning : \x1bPq\x01 caf\xe9\n"
    )
    result = subprocess.run([PTXSTAT, "--format", format_name], input=log, capture_output=True)
    assert result.returncode == 0
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", result.stdout.decode())


def test_a_report_keeps_the_files_link_and_mode():
    Path("real.json").write_text("old")
    Path("real.json").chmod(0o640)
    Path("link.json").symlink_to("real.json")
    assert report("--report", "json=link.json", log=record())["exit"] == 0
    assert Path("link.json").is_symlink() and Path("real.json").stat().st_mode & 0o777 == 0o640
    assert json.loads(Path("real.json").read_text())["summary"]["kernels"] == 1


@pytest.mark.parametrize("name, text", [("build.log", record()), ("ptxstat.json", "{}")])
def test_a_report_never_overwrites_an_input(name, text):
    Path("build.log").write_text(record())
    Path(name).write_text(text)
    result = run("--report", f"json=./{name}", "build.log")
    assert (result.returncode, Path(name).read_text()) == (2, text)


def test_a_report_never_overwrites_standard_input():
    Path("build.log").write_text(record())
    with open("build.log") as log:
        assert subprocess.run([PTXSTAT, "--report", "json=build.log"], stdin=log).returncode == 2
    assert Path("build.log").read_text() == record()
