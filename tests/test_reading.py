"""Each kind of text, and each way in which it arrives."""

import pytest
from support import ROOT, compile_log, record, report, rules, run

USED = "ptxas info    : Used"


def flat(kernel):
    parts = {
        f"{group}.{key}": kernel[group][key] for group in ("smem", "cmem") for key in kernel[group]
    }
    return {**kernel, **parts}


def assert_kernels(document, *expected):
    kernels = [flat(kernel) for kernel in document["kernels"]]
    assert len(kernels) == len(expected)
    assert [
        {key: got[key] for key in want} for got, want in zip(kernels, expected, strict=True)
    ] == list(expected)


@pytest.mark.parametrize(
    "form, kernels",
    {
        "windows-2013": [
            {
                "smem.user": 512,
                "cmem.user": 256,
                "cmem.compiler": 20,
                "cmem.params": 12,
                "sources": ["C:\\waves\\my step.cu"],
                "status": "warning",
            }
        ],
        "cuda-4-callees-first": [
            {
                "name": "_Z5marchPf",
                "stack": 24,
                "spill_loads": 0,
                "lmem": 12,
                "smem.user": 640,
                "cmem.user": 96,
            }
        ],
        "driver-link": [
            {"arch": "sm_75", "registers": 26, "stack": 32, "smem.user": 2048, "final": True}
        ],
        "clang-offload": [{"registers": 40, "smem.user": 800, "final": True}],
        "text-cubin": [
            {"arch": "sm_11", "lmem": 8, "smem.user": 268, "cmem.user": 128, "cmem.compiler": 12}
        ],
        "pasted": [
            {"name": "joined", "stack": 8, "smem.user": 64},
            {"name": "void fill<int>(int*, int)", "stack": 0, "smem.user": 128},
        ],
        "unlinked-dump": [{"smem.user": 4000, "stack": None, "cmem.user": 64, "final": False}],
        "launch-markers": [{"demangled": "ns::k(float*)", "smem.dynamic": 60000}],
    }.items(),
)
def test_forms(form, kernels):
    document = report(ROOT / "tests/forms" / f"{form}.log")
    assert document["exit"] == 0
    assert_kernels(document, *kernels)


@pytest.mark.parametrize(
    "line, rule, used, limit",
    [
        (
            "error   : Entry function 'k$1' uses too much shared data (0xc004 bytes, 0xc000 max)",
            "smem-overrun",
            49156,
            49152,
        ),
        (
            "LinkError: error : Entry function'k' uses too much shared data (0xc004 bytes, 0xc000 max)",
            "smem-overrun",
            49156,
            49152,
        ),
        (
            "ptxas error   : Entry function 'k' uses too much shared data (... bytes, 0xc000 max)",
            "smem-overrun",
            None,
            None,
        ),
        (
            "ptxas error   : Entry function 'k' uses too much local data (0x4010 bytes, 0x4000 max)",
            "lmem-overrun",
            16400,
            16384,
        ),
        (
            "ptxas error   : Entry function 'k' uses too much constant data (bank 2, 0x10004 bytes, 0x10000 max)",
            "cmem-overrun",
            65540,
            65536,
        ),
        (
            "nvlink error   : Entry function 'k' uses too much data for compiler-generated constants; please",
            "cmem-overrun",
            None,
            None,
        ),
        ("k.cpp3.i(0): Error: Const space overflowed", "cmem-overrun", None, None),
        (
            "ptxas application ptx input, line 9; error   : Entry function 'k' uses too much parameter space (0x1104 bytes, 0x1100 max).",
            "param-overrun",
            4356,
            4352,
        ),
        (
            "k.cu(5): Error: Formal parameter space overflowed (256 bytes max) in function k",
            "param-overrun",
            None,
            None,
        ),
        (
            "nvlink error   : entry function 'k' with max regcount of 64 calls function 'f' with regcount of 72 (target: sm_70)",
            "register-overrun",
            72,
            64,
        ),
        (
            "log: ptxas fatal   : (C7602) Insufficient registers (64) to compile instruction at line 3 in function k. Try to compile with register target of 90 or higher.",
            "register-overrun",
            90,
            64,
        ),
        (
            "ptxas fatal   : (C7600) Register allocation failed with register count of '32'.",
            "register-overrun",
            None,
            None,
        ),
        ("ptxas k.ptx, line 4; fatal   : Unsupported .version 9.9", "compile-error", None, None),
        ("nvcc fatal   : Unsupported gpu architecture 'compute_11'", "compile-error", None, None),
        ("nvcc error   : 'ptxas' died due to signal 9 (Kill signal)", "compile-error", None, None),
        ("k.cu(3): error #20: identifier is undefined", "compile-error", None, None),
        ("k.cu:3:10: fatal error: gone.h: No such file or directory", "compile-error", None, None),
        ("host.cpp:7:1: error: expected ';'", "compile-error", None, None),
        ("collect2: error: ld returned 1 exit status", "compile-error", None, None),
        ("a.cu(3): internal error: assertion failed", "compile-error", None, None),
        ('a.cu(3): Internal Compiler Error (codegen): "x"', "compile-error", None, None),
        ("fatbinary fatal   : Could not open", "compile-error", None, None),
        ("make.exe: *** [a.o] Error 1", "compile-error", None, None),
        ("Command-line error: bad", "compile-error", None, None),
        ("cc1plus: error: bad", "compile-error", None, None),
        ("LLVM ERROR: out of memory", "compile-error", None, None),
        ("Segmentation fault (core dumped)", "compile-error", None, None),
        ('{"log":"FAILED: a.o"}', "compile-error", None, None),
        ("2026-11-03T09:14:00.44Z FAILED: a.o", "compile-error", None, None),
        ("             , 60000 bytes smem", "incomplete-log", None, None),
        ("    8 bytes stack frame, 0 bytes spill stores", "incomplete-log", None, None),
        (
            "CUDA.targets(801,9): error MSB3721: The command exited with code 255.",
            "compile-error",
            None,
            None,
        ),
        ("make[12]: *** [Makefile:9: k.o] Error 255", "compile-error", None, None),
        ("gmake: *** [all] Interrupt", "compile-error", None, None),
        ("FAILED: [code=2] k.o", "compile-error", None, None),
        ("ninja: build stopped: interrupted by user.", "compile-error", None, None),
        (
            "error: command '/usr/local/cuda-13.0/bin/nvcc' failed with exit code 1",
            "compile-error",
            None,
            None,
        ),
        ("/bin/sh: 1: nvcc: not found", "compile-error", None, None),
        (
            "bash: line 3: /opt/cuda/bin/nvcc: No such file or directory",
            "compile-error",
            None,
            None,
        ),
    ],
)
def test_errors_fail_a_log_whose_kernels_fit(line, rule, used, limit):
    document = report(log=compile_log(record()) + line + "\n")
    found = [
        (f["rule"], f["used"], f["limit"]) for f in document["findings"] if f["severity"] == "error"
    ]
    assert (document["exit"], found) == (1, [(rule, used, limit)])


@pytest.mark.parametrize(
    "line",
    [
        'Info: Entry function "__raygen__r" with semantic type RAYGEN has 1 trace call(s)',
        "entry function 'k' used 9 registers, 64 bytes smem, 0 bytes lmem, 0 bytes cmem",
        "info : used 3 threads",
        "info : Compiling shaders",
        "Tests FAILED: 0",
        '    printf("FAILED: %d", n); const char *m = "FAILED: x";',
        '    fprintf(stderr, "%s: fatal error", x);',
        "x.cu(3): warning: see y.h:12: error handling",
        "make: [Makefile:4: clean] Error 1 (ignored)",
        "09:14:00: error handling enabled",
        "-- Check for working CUDA compiler: /usr/bin/nvcc - skipped",
        "[  FAILED  ] Suite.Test",
        "ptxas info    : Overriding maximum register limit 256 for 'k' with  24 of maxrregcount option",
    ],
)
def test_look_alikes_change_nothing(line):
    assert report(log=line + "\n" + compile_log(record())) == report(log=compile_log(record()))


@pytest.mark.parametrize(
    "ending",
    [
        "16 registers,",
        "16 registers, 40",
        "16 registers, 4000 bytes",
        "16 registers, 4000 bytes sm",
        "16 registers, 8 bytes cumulative",
        "16 registers, 360 bytes cmem[",
        "16 registers, XXX bytes smem, 360 bytes cmem[0]",
        "16 registers [...]",
        "16 registers 60000 bytes smem",
        "registers",
    ],
)
def test_a_torn_line_has_no_figures(ending):
    document = report(log=record().split(USED)[0] + f"{USED} {ending}\n")
    assert rules(document) == ["error incomplete-log"]
    assert_kernels(document, {"registers": None, "smem.user": None})


def test_fields_come_in_any_order_among_unknown_ones():
    fields = "2 clusters (x), 64 bytes smem, 9 bytes cluster smem, uses tmem, 12 registers, 360 bytes cmem[0]"
    document = report(log=record().split(USED)[0] + f"{USED} {fields} [a.vcxproj]\n")
    assert_kernels(document, {"registers": 12, "smem.user": 64, "cmem.params": 8, "status": "ok"})


@pytest.mark.parametrize(
    "name, figure, error, user",
    [
        ("_Z1kPf", "100+16", "", 100),
        ("_Z1kPf", "100+24", "", 84),
        ("_Z1kPf", "16400+16", "(0x4000 bytes + 0x10 bytes system, 0x4000 max)", 16384),
        ("_Z1kPf", "16400+16", "(0x4010 bytes + 0x10 bytes system, 0x4000 max)", 16400),
    ],
)
def test_a_pair_with_no_target(name, figure, error, user):
    log = (
        f"ptxas info : Compiling entry function '{name}'\n{USED} 2 registers, {figure} bytes smem\n"
    )
    log += error and f"ptxas error : Entry function '{name}' uses too much shared data {error}\n"
    assert_kernels(report(log=log), {"smem.user": user, "smem.system": 16})


@pytest.mark.parametrize("name, is_in_doubt", [("_Z1kPf", True), ("_Z1kPfi", False)])
def test_an_undecidable_pair_says_when_it_decides_the_verdict(name, is_in_doubt):
    log = (
        f"ptxas info : Compiling entry function '{name}'\n{USED} 2 registers, 16380+16 bytes smem\n"
    )
    assert ("and it fits" in report(log=log)["findings"][0]["message"]) == is_in_doubt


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


def building(mark, path):
    return f"[{mark}] Building CUDA object {path}\n"


@pytest.mark.parametrize(
    "before, source",
    [
        (building("1/2", "lib/CMakeFiles/t.dir/__/my dir/a.cu.o"), ["lib/../my dir/a.cu"]),
        (building("1/2", "CMakeFiles/t.dir/Release/a.cu.obj"), ["a.cu"]),
        (
            building(" 9%", "CMakeFiles/t.dir/a.cu.o")
            + "cd /b && nvcc -c /s/a.cu -o CMakeFiles/t.dir/a.cu.o\n",
            ["a.cu"],
        ),
        ("ccache /opt/bin/nvcc -x cu -c ./src/a.cpp -o a.o\n", ["src/a.cpp"]),
        ("nvcc -c a.cu b.cu\n", []),
        (building("1/2", "CMakeFiles/t.dir/a.cu.o") + "[2/2] Generating b.cubin\n", []),
        (
            building(" 9%", "CMakeFiles/t.dir/a.cu.o") + building("18%", "CMakeFiles/t.dir/b.cu.o"),
            [],
        ),
        ("nvcc -c a.cu\nnvcc -c b.cu\n", []),
    ],
)
def test_a_source_is_named_only_where_the_log_proves_it(before, source):
    assert report(log=before + compile_log(record()))["kernels"][0]["sources"] == source


def test_equal_records_are_one_entry():
    log = "".join(
        f"nvcc -c {name}.cu\n" + compile_log(record(smem=smem))
        for name, smem in zip("cab", (4, 4, 8), strict=True)
    )
    assert_kernels(report(log=log), {"sources": ["a.cu", "c.cu"]}, {"sources": ["b.cu"]})


def link(name, smem, target=""):
    suffix = target and f" (target: {target})"
    return (
        f"nvlink info    : 0 bytes gmem{suffix}\n"
        f"nvlink info    : Function properties for '{name}':{suffix}\n"
        f"nvlink info    : used 20 registers, 0 stack, {smem} bytes smem, 0 bytes lmem{suffix}\n"
    )


@pytest.mark.parametrize(
    "flags, final",
    [
        ("-dc", False),
        ("-rdc true -c", False),
        ("--relocatable-device-code=true -c", False),
        ("-Xptxas -c", False),
        ("-rdc=true -dlink", False),
        ("-dc -o a.o && nvcc -dlink a.o", False),
        ("-rdc=false -c", True),
        ("-Xcompiler -dc -c", True),
    ],
)
def test_a_command_shows_relocatable_code(flags, final):
    assert_kernels(report(log=f"nvcc {flags} a.cu\n" + compile_log(record())), {"final": final})


def test_a_parallel_make_does_not_hide_relocatable_code():
    log = "nvcc -dc a.cu\nnvcc -c b.cu\n" + compile_log(record("a")) + compile_log(record("b"))
    assert_kernels(report(log=log), {"final": False}, {"final": False})


def test_a_kernel_is_dropped_only_where_its_own_link_is_in_the_log():
    log = "nvcc -dc a.cu\n" + compile_log(record("used"), record("idle"))
    log += (
        "nvcc -dc b.cu\n"
        + compile_log(record("lone"))
        + "nvcc -dc c.cu\n"
        + compile_log(record("other"))
    )
    document = report("--max-smem", "8K", log=log + "nvcc -dlink a.o b.o\n" + link("used", 100))
    assert {k["name"] for k in document["kernels"] if k.get("dropped")} == {"idle", "lone"}
    assert [(f["rule"], f["kernel"]) for f in document["findings"]] == [
        ("unlinked-figures", "other")
    ]


def test_a_link_does_not_swallow_another_programs_namesake():
    log = building("1/3", "CMakeFiles/whole.dir/w.cu.o") + compile_log(record("k", smem=40000))
    log += building("2/3", "CMakeFiles/split.dir/s.cu.o") + compile_log(record("k"))
    log += "[3/3] Linking CUDA executable CMakeFiles/split.dir/cmake_device_link.o\n" + link(
        "k", 100
    )
    assert_kernels(
        report(log=log),
        {"sources": ["s.cu"], "smem.user": 100},
        {"sources": ["w.cu"], "smem.user": 40000},
    )


def test_a_link_with_no_target_asks_for_one():
    assert "--arch" in report(log=link("k", 5024))["findings"][0]["message"]
    assert_kernels(
        report("--arch", "sm_90", log=link("k", 5024)), {"smem.user": 4000, "status": "ok"}
    )


def test_a_spill_warning_alone_meets_the_budget():
    log = "ptxas warning : Registers are spilled to local memory in function 'f', 8 bytes spill stores, 12 bytes spill loads\n"
    assert rules(report(log=log)) == ["warning spill"]
    assert report("--max-spill", "8", log=log)["findings"][0]["used"] == 12


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\r\n").encode(),
        lambda text: text.replace(" ", "\u00a0").encode(),
        lambda text: text.replace("    ", "\t").encode(),
    ],
)
def test_saved_variants_read_alike(save):
    log = compile_log(record(smem=4000, stack=8, spill=4))
    assert report(log=save(log)) == report(log=log)


def test_empty_input_names_both_cures():
    result = run()
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "2>&1" in result.stderr and "-Xptxas -v" in result.stderr


def test_a_folder_gives_its_records_or_else_its_logs(tmp_path):
    (tmp_path / "sub").mkdir()
    assert run(".").returncode == 2
    (tmp_path / "sub/a.log").write_text(compile_log(record("from_log")))
    assert_kernels(report("."), {"name": "from_log"})
    (tmp_path / "sub/a.o.ptxstat").write_text(compile_log(record("from_record")))
    assert_kernels(report("."), {"name": "from_record"})


@pytest.mark.parametrize(
    "before",
    [
        "ptxas -v -c a.ptx",
        "nvcc -dc a.ptx",
        "nvcc -dc a.cpp -x cu",
        "nvcc_wrapper -rdc=true -c a.cpp",
        'sh -c "nvcc -dc a.cu"',
        "nvcc -dc a.cu\n    int unused; s[1 % N] = p[4/2] + q[1][2/3] ;",
    ],
)
def test_relocatable_code_is_seen_however_it_is_compiled(before):
    assert rules(report("--max-smem", "1K", log=before + "\n" + compile_log(record()))) == [
        "error unlinked-figures"
    ]


def test_a_target_that_no_link_covers_is_unlinked():
    log = "nvcc -dc a.cu\n" + compile_log(record("k", "sm_80")) + compile_log(record("k", "sm_90"))
    document = report(log=log + "nvcc -dlink a.o\n" + link("k", 0, "sm_80"))
    assert [(f["rule"], f["arch"]) for f in document["findings"]] == [("unlinked-figures", "sm_90")]


def test_a_link_for_an_unclear_target_leaves_the_compiles_unfinished():
    log = compile_log(record("k", "sm_80")) + compile_log(record("k", "sm_90")) + link("k", 4000)
    assert [k["final"] for k in report(log=log)["kernels"] if k["arch"]] == [False, False]


def device_link(mark, target):
    return f"[{mark}] Linking CUDA device code CMakeFiles/{target}.dir/cmake_device_link.o\n"


def test_one_verbose_link_does_not_cover_a_silent_one():
    log = building(" 9%", "CMakeFiles/a.dir/a.cu.o") + building("18%", "CMakeFiles/b.dir/b.cu.o")
    log += compile_log(record("a")) + compile_log(record("b"))
    log += device_link("27%", "a") + link("a", 0) + device_link("36%", "b")
    assert_kernels(report(log=log), {"final": True}, {"final": False, "status": "warning"})


def test_a_whole_program_target_may_have_a_device_link():
    log = building("1/2", "CMakeFiles/a.dir/a.cu.o") + compile_log(record())
    assert_kernels(
        report(log=log + device_link("2/2", "a") + link("of_a_library", 0)),
        {"final": True},
        {"final": True},
    )


def test_a_template_in_many_files_is_one_linked_entry():
    log = "".join(f"nvcc -dc f{i}.cu\n" + compile_log(record("k")) for i in range(600))
    (kernel,) = report(log=log + link("k", 100))["kernels"]
    assert (kernel["smem"]["user"], len(kernel["sources"])) == (100, 600)


REFUSAL = (
    "ptxas error   : Entry function 'k' uses too much shared data (0xd000 bytes, 0xc000 max)\n"
)


@pytest.mark.parametrize("refused", ["", compile_log(record("k", "sm_61", smem=0xD000))])
def test_an_error_never_blames_a_build_that_fits(refused):
    document = report(
        log=REFUSAL + refused + compile_log(record("k", "sm_90a", smem=100)) + REFUSAL
    )
    assert rules(document) == ["error smem-overrun"]
    assert_kernels(
        document, {"smem.user": 0xD000, "status": "error"}, {"smem.user": 100, "status": "ok"}
    )


def test_frames_parted_from_their_names_are_in_doubt():
    a, b = (record(name, spill=spill).splitlines(True) for name, spill in (("a", 0), ("b", 40)))
    document = report(log=compile_log(*a[:2], *b[:2], b[2], a[2], a[3], b[3]))
    assert_kernels(document, *[{"spill_stores": 40, "ambiguous": True}] * 2)


def test_a_marker_that_is_cut_off_does_not_pass():
    log = (ROOT / "tests/forms/launch-markers.log").read_text().splitlines(True)
    assert rules(report(log="".join(log[3:] + log[:2]))) == ["error incomplete-log"]


def test_other_text_after_a_dump_is_no_kernel():
    dump = (ROOT / "tests/forms/unlinked-dump.log").read_text()
    assert report(log=dump + "Function main: ok\n") == report(log=dump)
