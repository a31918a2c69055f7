"""Logs in which parallel runs have mixed or lost lines."""

import pytest
from support import USED, assert_kernels, callee, compile_log, record, report, rules


def test_a_lost_used_line_does_not_spoil_later_kernels():
    lost = record("a").split(USED)[0]
    document = report(log=compile_log(lost, record("b", smem=8), record("c", smem=9000)))
    assert document["exit"] == 1
    assert_kernels(
        document, {"smem.user": None}, {"smem.user": 8}, {"smem.user": 9000, "ambiguous": False}
    )


def mixed(small, large):
    a, b = (record(name, smem=smem).splitlines(True) for name, smem in (("a", small), ("b", large)))
    return compile_log(*a[:3], *b[:3], a[3], b[3])


@pytest.mark.parametrize(
    "sizes, finding",
    [
        ((10, 20), "warning interleaved-log"),
        ((10, 2000), "error interleaved-log"),
        ((1500, 2000), "error over-budget"),
    ],
)
def test_an_interleaved_failure_is_certain_only_if_every_candidate_fails(sizes, finding):
    assert rules(report("--max-smem", "1K", log=mixed(*sizes)))[:2] == [finding] * 2


def test_interleaved_kernels_with_equal_figures_are_not_in_doubt():
    assert rules(report(log=mixed(64, 64))) == []


def test_frames_parted_from_their_names_are_in_doubt():
    a, b = (record(name, spill=spill).splitlines(True) for name, spill in (("a", 0), ("b", 40)))
    document = report(log=compile_log(*a[:2], *b[:2], b[2], a[2], a[3], b[3]))
    assert_kernels(document, *[{"spill_stores": 40, "ambiguous": True}] * 2)


def test_a_name_with_spaces_is_known_by_its_own_channel():
    tile = [f"1>{line}" for line in record("tile<1, int>", spill=8).splitlines(True)]
    called = [f"1>{line}" for line in callee(0).splitlines(True)]
    other = [f"2>{line}" for line in record("other").splitlines(True)]
    document = report(log="".join([tile[0], other[0], *called, *tile[1:], *other[1:]]))
    assert {kernel["name"]: kernel["spill_stores"] for kernel in document["kernels"]} == {
        "tile<1, int>": 8,
        "other": 0,
    }
