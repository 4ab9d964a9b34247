"""Runs a test command as `python3` would, and logs whether the test suite finished.

The test runner is imported before the student's folder is added to `sys.path`, so that a student's
file cannot replace the runner.
"""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
import types
import unittest
from collections.abc import Iterable
from typing import Any, NoReturn

HERE = os.path.dirname(os.path.abspath(__file__))
LOG = os.environ["GRADEKIT_SUITE_LOG"]
WORKING_FOLDER = os.path.realpath(os.path.dirname(LOG))
# These test runners are never imported from the student's folder, even if they are not installed.
RUNNERS = {"unittest", "doctest", "pytest", "_pytest", "pluggy", "nose2", "coverage"}
RUNNERS |= {"mypy", "flake8", "pylint", "pycodestyle", "ruff", "black"}

with open(os.path.join(HERE, "students-files"), encoding="utf-8") as listing:
    STUDENTS_FILES = {os.path.join(WORKING_FOLDER, name) for name in listing.read().split("\0")}
STUDENTS_FILES = {os.path.normpath(path) for path in STUDENTS_FILES}

# The reasons why this test run cannot be trusted, such as an early exit. Empty if there are none.
problems: list[str] = []
# The arguments that followed `python3` in the original command.
command_line: list[str] = []


def log(mark: str) -> None:
    with open(LOG, "a", encoding="utf-8") as file:
        file.write(mark + "\n")


def is_student_file(path: str) -> bool:
    return os.path.realpath(path) in STUDENTS_FILES


def is_course_file(path: str) -> bool:
    is_in_working_folder = os.path.realpath(path).startswith(WORKING_FOLDER + os.sep)
    return is_in_working_folder and not is_student_file(path)


def split_arguments(words: list[str]) -> tuple[list[str], list[str]]:
    """Splits Python's own options from the other arguments. `-mfoo` becomes `-m`, `foo`."""
    options: list[str] = []
    while words and words[0].startswith("-") and words[0] != "-":
        joined = re.fullmatch(r"-([bBdEiIOPqsSuvx]*)([mc])(.*)", words[0], re.DOTALL)
        if joined:
            flags, kind, target = joined.groups()
            options += [f"-{flags}"] if flags else []
            return options, [f"-{kind}", *([target] if target else []), *words[1:]]
        length = 2 if words[0] in ("-W", "-X") else 1
        options, words = options + words[:length], words[length:]
    return options, words


def restore_environment() -> list[str]:
    """Restores the environment, so that child processes skip this script. Returns PYTHONPATH."""
    del os.environ["GRADEKIT_SUITE_LOG"]
    os.environ["PATH"] = os.environ["PATH"].replace(HERE + ":", "")
    os.environ["PYTHONPATH"] = os.environ.pop("GRADEKIT_PYTHONPATH")
    if not os.environ["PYTHONPATH"]:
        del os.environ["PYTHONPATH"]
        return []
    return [os.path.abspath(folder) for folder in os.environ["PYTHONPATH"].split(":")]


def run_unguarded(words: list[str]) -> NoReturn:
    """Runs plain Python without checks, since a student's own program may exit at any time."""
    log("-")
    os.execv(sys.executable, [sys.executable, *words])


def watch_for_skips(kinds: Iterable[type]) -> None:
    """Records a problem when the student's code makes the course's suite skip a test or stop."""

    def watch(kind: Any) -> None:
        original = kind.__init__

        def init(self: BaseException, *args: Any, **keywords: Any) -> None:
            files = []
            frame: types.FrameType | None = sys._getframe()
            while frame:
                files.append(frame.f_code.co_filename)
                frame = frame.f_back
            files = [file for file in files if not file.startswith("<")]
            if any(map(is_student_file, files)) and any(map(is_course_file, files)):
                problems.append("the code under test skipped or stopped the tests")
            original(self, *args, **keywords)

        kind.__init__ = init

    for kind in kinds:
        watch(kind)


def watch_for_empty_runs() -> None:
    original = unittest.TextTestRunner.run

    def run(self: unittest.TextTestRunner, tests: Any) -> Any:
        result = original(self, tests)
        if result.wasSuccessful() and (result.testsRun == 0 or result.shouldStop):
            problems.append("no test ran, or not all did")
        return result

    setattr(unittest.TextTestRunner, "run", run)  # noqa: B010 - mypy refuses the assignment


def load_runners(text: str) -> None:
    """Imports the test frameworks that the command or its script mentions."""
    watch_for_empty_runs()
    watch_for_skips([unittest.SkipTest])
    if "doctest" in text:
        importlib.import_module("doctest")
    if "pytest" in text and importlib.util.find_spec("pytest"):
        pytest = importlib.import_module("pytest")
        watch_for_skips([pytest.skip.Exception, pytest.xfail.Exception, pytest.exit.Exception])


def add_to_import_path(folders: list[str]) -> None:
    """Prepends the folders to `sys.path`. Their modules may shadow others, but not test runners."""
    sys.path[:0] = [] if sys.flags.isolated else folders
    names = {name for folder in folders if os.path.isdir(folder) for name in os.listdir(folder)}
    for module in list(sys.modules):
        package = module.partition(".")[0]
        is_fixed = package in RUNNERS or package in ("__main__", "os", *sys.builtin_module_names)
        if f"{package}.py" in names and not is_fixed:
            del sys.modules[module]


def find_main(name: str) -> importlib.machinery.ModuleSpec | None:
    """Returns the module that `python3 -m NAME` would run."""
    try:
        spec = importlib.util.find_spec(name)
        if spec and spec.submodule_search_locations is not None:
            return importlib.util.find_spec(f"{name}.__main__")
    except ModuleNotFoundError:
        return None
    return spec


def prepare(words: list[str], python_path: list[str], main: types.ModuleType) -> types.CodeType:
    """Sets `sys.path` and `sys.argv` as Python would, and returns the code to run."""
    if words[0] == "-m":
        load_runners(words[1])
        spec = find_main(words[1])
        add_to_import_path([os.getcwd(), *python_path])
        if spec is None and words[1].partition(".")[0] not in RUNNERS:
            spec = find_main(words[1])
        if spec is None:
            sys.exit(f"{sys.executable}: No module named {words[1]}")
        main.__spec__, main.__package__, main.__file__ = spec, spec.parent, spec.origin
        sys.argv = [str(spec.origin), *words[2:]]
        loader: Any = spec.loader
        code: types.CodeType = loader.get_code(spec.name)
        return code
    if words[0] in ("-c", "-"):
        text = words[1].encode() if words[0] == "-c" else sys.stdin.buffer.read()
        sys.argv = [words[0], *words[1 + (words[0] == "-c") :]]
        name, folder = "<string>", os.getcwd()
    else:
        name, folder = os.path.abspath(words[0]), os.path.dirname(os.path.realpath(words[0]))
        with open(name, "rb") as script:
            text = script.read()
        sys.argv, main.__file__ = words, name
    load_runners(text.decode(errors="replace"))
    add_to_import_path([folder, *python_path])
    return compile(text, name, "exec", dont_inherit=True)


def run(words: list[str], python_path: list[str]) -> int:
    """Runs the test suite, and returns its exit status."""
    main = types.ModuleType("__main__")
    try:
        code = prepare(words, python_path, main)
        if is_student_file(code.co_filename):
            run_unguarded(command_line)
        sys.modules["__main__"] = main
        exec(code, vars(main))  # noqa: S102 - the code is the course's own test suite
    except SystemExit as stop:
        trace = stop.__traceback__
        while trace:
            file = trace.tb_frame.f_code.co_filename
            if is_student_file(file):
                problems.append(f"line {trace.tb_lineno} of {file} ended the tests early")
            trace = trace.tb_next
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001 - print any error as Python would
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def guard() -> None:
    options, words = split_arguments(sys.argv[1:])
    if options and words:
        # Interpreter options apply only at startup, so restart this script with them.
        os.environ["GRADEKIT_OPTIONS"] = " ".join(options)
        os.execv(sys.executable, [sys.executable, *options, __file__, *words])
    command_line.extend([*os.environ.pop("GRADEKIT_OPTIONS", "").split(), *options, *words])
    log("+")
    if sys.path and sys.path[0] == HERE:
        del sys.path[0]
    python_path = restore_environment()
    if not words or is_student_file(words[0]) or os.path.isdir(words[0]):
        run_unguarded(command_line)
    status = run(words, python_path)
    if problems:
        print(f"gradekit: {problems[-1]}", file=sys.stderr)
    else:
        log("-")
    if status != 0:
        # Exit at once, because a student's `atexit` handler could change the failing status.
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        os._exit(status)


guard()
