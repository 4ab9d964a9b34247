"""The lab's own runner: run_tests.py PROGRAM CASE_DIR."""

import subprocess
import sys
from pathlib import Path


def passes(program: str, case: Path) -> bool:
    run = subprocess.run([program, case], capture_output=True, text=True, timeout=30, check=False)
    return run.returncode == 0 and run.stdout == Path(f"{case}.a").read_text()


results = [passes(sys.argv[1], case) for case in Path(sys.argv[2]).glob("??")]
sys.exit(0 if all(results) else 1)
