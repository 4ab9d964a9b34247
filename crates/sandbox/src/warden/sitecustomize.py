"""Holds a starting interpreter before it has read its script, and forks it for each case.

A fork returns from this module, and Python then runs the script in its own usual way.
"""

import sys

MODULES_BEFORE = set(sys.modules) - {__name__}
LANDLOCK_RESTRICT_SELF = 446
PR_SET_PDEATHSIG, SIGKILL = 1, 9


def serve() -> None:
    """Returns only in a fork that is ready to be a case."""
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
    # A thread would be missing from the forks.
    while _thread._count() == 0:
        _, [(_, _, given)], _, _ = warden.recvmsg(1, 256)
        *streams, rules, start = memoryview(given).cast("i")
        middle = os.fork()
        if middle == 0:
            # An orphan becomes the warden's child, as any other program is.
            if os.fork() != 0:
                os._exit(0)
            # A layer of its own keeps it out of the memory of the interpreter that waits.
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
    """Leaves no trace of this module, and imports the one that it stands in front of."""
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
        except BaseException:  # noqa: BLE001 - nothing but a fork may go on to the script
            os._exit(1)


step_aside()
