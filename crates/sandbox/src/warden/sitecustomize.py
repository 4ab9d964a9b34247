"""Pauses the Python interpreter before it reads its script, and forks it for each test case.

Each forked child returns from this module, and Python then runs the script as usual.
"""

import sys

MODULES_BEFORE = set(sys.modules) - {__name__}
LANDLOCK_RESTRICT_SELF = 446
PR_SET_PDEATHSIG, SIGKILL = 1, 9


def serve() -> None:
    """Forks on each request. Returns only in a forked child that is ready to run a test case."""
    import _ctypes
    import _socket
    import _thread
    import os

    def call(name: str, *numbers: int) -> int:
        raw = vars(_ctypes)
        return int(raw["call_function"](raw["dlsym"](raw["dlopen"](None), name), numbers))

    folder = os.getcwd()
    warden = _socket.socket(fileno=int(os.environ.pop("GRADEKIT_WARDEN")))
    for name in set(sys.modules) - MODULES_BEFORE:
        del sys.modules[name]
    # Give up if another thread is running, because fork does not copy threads to the child.
    while _thread._count() == 0:
        _, [(_, _, given)], _, _ = warden.recvmsg(1, 256)
        *streams, rules, start = memoryview(given).cast("i")
        middle = os.fork()
        if middle == 0:
            # Fork twice, so that the sandbox's helper process adopts the orphaned grandchild.
            if os.fork() != 0:
                os._exit(0)
            # A new Landlock domain stops the child from accessing the paused parent's memory.
            if call("syscall", LANDLOCK_RESTRICT_SELF, rules, 0) != 0:
                break
            os.chdir(folder)
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            warden.close()
            if os.read(start, 1) != b"!":
                break
            call("prctl", PR_SET_PDEATHSIG, SIGKILL)
            for descriptor in (*streams, rules, start):
                os.close(descriptor)
            return
        for descriptor in (*streams, rules, start):
            os.close(descriptor)
        os.waitpid(middle, 0)
        warden.send(b"!")
    raise OSError


def step_aside() -> None:
    """Removes all traces of this module, imports the real sitecustomize, then serves forks."""
    import os

    own_folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(own_folder)
    sys.path_importer_cache.pop(own_folder, None)
    del sys.modules[__name__]
    try:
        __import__(__name__)
    finally:
        MODULES_BEFORE.update(sys.modules)
        try:
            serve()
        except BaseException:  # noqa: BLE001 - only a forked child may run the script
            os._exit(1)


step_aside()
