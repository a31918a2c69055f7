"""Lines and names past their limits."""

from support import in_one_gigabyte, record


def test_an_endless_line():
    result = in_one_gigabyte("/dev/zero")
    assert result.returncode == 2 and "longer than the limit of 16 MiB" in result.stderr


def test_a_name_past_the_limit_does_not_pass():
    result = in_one_gigabyte(log=record("fine") + record("k" * 300_000))
    assert result.returncode == 1 and "incomplete-log" in result.stdout


def test_a_log_that_is_shown_may_start_with_millions_of_blank_lines():
    result = in_one_gigabyte("--tee", log="\n" * 5_000_000 + record())
    assert result.returncode == 0 and "PASS: 1 kernel" in result.stdout
