"""Writes a large build log to standard output, made of real records under fresh kernel names.

usage: make_log.py RECORDS NOISE_LINES LOG...

Each LOG is repeated until there are RECORDS kernel records, with NOISE_LINES lines of ordinary
build output (compiler commands, warnings) for each record. 0 gives a dense log, 100 a sparse one.
"""

import re
import sys
from pathlib import Path
from typing import TextIO

NOISE = [
    "[{0}/900000] /usr/bin/c++ -DNDEBUG -DUSE_CUDA -I/src/lib/include -I/src/third_party/fmt/include"
    " -isystem /opt/cuda/include -O3 -std=gnu++17 -fPIC -Wall -Wextra -Wno-error=deprecated -MD"
    " -MF obj/unit{0}.cpp.o.d -o obj/unit{0}.cpp.o -c /src/lib/unit{0}.cpp\n",
    "In file included from /src/lib/include/tensor/iterator.h:{0},\n",
    "/src/lib/unit{0}.cpp:88:14: warning: comparison of integer expressions of different signedness"
    " [-Wsign-compare]\n",
    "   88 |     for (int i = 0; i < shape.size(); i++) stride[i] = extent(i) * {0};\n",
]


def renamed(module: str, tag: str) -> str:
    """Puts the tag in front of each mangled name's first identifier."""
    return re.sub(r"\b(_ZN?L?)(\d+)", lambda m: f"{m[1]}{int(m[2]) + len(tag)}{tag}", module)


def write_log(out: TextIO, wanted: int, noise: int, logs: list[Path]) -> None:
    text = "".join(log.read_text() for log in logs)
    modules = re.split(r"(?m)^(?=ptxas info +: \d+ bytes gmem)", text)
    records = copy = 0
    while records < wanted:
        for module in modules:
            count = module.count("Compiling entry function")
            out.write(renamed(module, f"r{copy}_"))
            out.writelines(NOISE[i % 4].format(records + i) for i in range(count * noise))
            records += count
            if records >= wanted:
                break
        copy += 1


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    write_log(sys.stdout, int(sys.argv[1]), int(sys.argv[2]), [Path(log) for log in sys.argv[3:]])
