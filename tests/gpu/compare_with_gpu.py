"""Compares ptxstat's verdicts on edges.cu with real launches. Needs nvcc and an H200.

usage: python3 tests/gpu/compare_with_gpu.py PTXSTAT
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

with tempfile.TemporaryDirectory() as folder:
    program = f"{folder}/edges"
    build = ["nvcc", "-std=c++17", "-arch=sm_90", f"-I{HERE}/../../include", HERE / "edges.cu"]
    checked = subprocess.run(
        [sys.argv[1], "--format", "json", "--", *build, "-o", program], stdout=subprocess.PIPE
    )
    launches = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=True).stdout

kernels = {kernel["name"]: kernel for kernel in json.loads(checked.stdout)["kernels"]}
results = dict(line.split() for line in launches.splitlines())
wrong = 0
for name, kernel in kernels.items():
    wrong += (kernel["status"] == "error") == (results[name] == "cudaSuccess")
    print(f"{kernel['demangled']:36} ptxstat: {kernel['status']:8} GPU: {results[name]}")
print(f"{len(kernels) - wrong} passed, {wrong} failed")
sys.exit(wrong > 0 or not kernels)
