//! Each shortcut gives the results and snapshots that grading without it does.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::json;

use crate::in_each_setting;
use crate::settings::Setting;
use crate::support::lab::{LISTS, write_lab};
use crate::support::*;

/// Only its first environment tells a fork from a fresh interpreter.
const IS_FORKED: &str = "b'GRADEKIT_WARDEN' in open('/proc/self/environ', 'rb').read()";

/// What each prints about itself goes into its snapshot.
const SCRIPTS: &[(&str, &str)] = &[
    ("globals", "print(__name__, __file__, __spec__, sorted(globals()), type(__loader__))"),
    ("arguments", "print(sys.argv, sys.flags, sys.path, sorted(sys.path_importer_cache))"),
    ("modules", "print(list(sys.modules), sys.meta_path[-1].__name__)"),
    ("environment", "print(sorted(os.environ), flush=True); os.system('env | cut -d= -f1 | sort')"),
    (
        "streams",
        "print([(s.encoding, s.line_buffering, s.seekable(), s.name) for s in (sys.stdin, sys.stdout)])",
    ),
    ("input", "print(sys.stdin.tell(), input(), sys.stdin.read(), os.get_inheritable(0))"),
    ("descriptors", "print(os.listdir('/proc/self/fd'), os.listdir())"),
    ("status", "sys.exit(int(input()) % 3)"),
    ("at-exit", "import atexit; atexit.register(print, 'last'); sys.exit('words')"),
    ("thread", "import threading; threading.Timer(0.02, print, ['later']).start()"),
    ("finaliser", "class A:\n    def __del__(self): print('gone')\na = A(); a.itself = a"),
    ("traceback", "import traceback; traceback.print_stack(); {}[input()]"),
    (
        "recursion",
        "def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0))",
    ),
    ("hashes", "print({'a', 'b', 'c', input()})"),
    ("children", "import subprocess; subprocess.run(['echo', 'child']); os.wait()"),
    ("pool", "import multiprocessing as m\nwith m.Pool(2) as pool: print(pool.map(abs, [-1]))"),
    ("group", "print(os.getpgid(0) == os.getpid(), os.umask(0))"),
    (
        "signals",
        "import signal; print(signal.getsignal(2), signal.getsignal(13)); sys.stdout.flush(); os.abort()",
    ),
    ("limits", "print(open('/proc/self/limits').read().split('Max processes')[0])"),
    (
        "libraries",
        "import ctypes, socket; print(ctypes.c_int(3), socket.socketpair()[0].send(b'x'))",
    ),
    (
        "state",
        "print(hasattr(sys, 'seen'), os.path.exists('seen')); sys.seen = open('seen', 'w'); os.chdir('/')",
    ),
    ("memory", "held = b'x' * (150 << 20)"),
    ("loops", "import time\nwhile input() == '2' and time.process_time() < 5: sys.stdin.seek(0)"),
];

/// The results folder, less the cache.
fn graded(room: &Room, setting: Setting, shortcuts: &str) -> (Run, BTreeMap<PathBuf, String>) {
    let _ = fs::remove_dir_all(room.path("out"));
    let mut command = setting.grade(room, "--jobs 1");
    if room.path("tools").exists() {
        command.env("PATH", format!("{}:{}", room.path("tools").display(), *PATH));
    }
    let run = room.finish(command.env("GRADEKIT_SHORTCUTS", shortcuts));
    let files = files_in(&room.path("out")).into_iter().filter(|it| !it.0.starts_with("cache"));
    (run, files.map(|(path, text)| (path, String::from_utf8_lossy(&text).into())).collect())
}

fn assert_same(room: &Room, setting: Setting, others: &[&str]) -> Run {
    let (run, plain) = graded(room, setting, "none");
    for shortcuts in others {
        let (_, quick) = graded(room, setting, shortcuts);
        for (path, text) in plain.iter().rev() {
            assert_eq!(Some(text), quick.get(path), "{} with {shortcuts:?}", path.display());
        }
    }
    run
}

/// Asserts that some program prints `sign` with every shortcut on, and none with one turned off.
fn assert_used(room: &Room, turned_off: &str, sign: &str) {
    for (shortcuts, is_used) in [("", true), (turned_off, false)] {
        let (run, files) = graded(room, Setting::BEST, shortcuts);
        let mut snapshots = files.iter().filter(|(path, _)| path.starts_with("snapshots"));
        let has_sign = snapshots.any(|(_, text)| text.contains(sign));
        assert_eq!(has_sign, is_used, "`{sign}` with {shortcuts:?}:\n{}", run.stdout);
    }
}

#[test]
fn a_fork_does_what_a_fresh_interpreter_does() {
    // Most pass, since a failure that differed would have them all run fresh.
    let limits = json!({"cpu_seconds": 0.6, "memory_mb": 100});
    let room = Room::doubling_with(json!({"compare": "contains", "exit": "any", "limits": limits}));
    for case in 1..=3 {
        room.case(&format!("small/{case}"), format!("{case}\n"), "started");
    }
    for (name, script) in SCRIPTS {
        let start = "import os, sys\nos.dup2(1, 2)\nprint('started', flush=True)";
        room.write(&format!("class/{name}.py"), format!("{start}\n{script}\n"));
    }
    let run = assert_same(&room, Setting::BEST, &[""]);
    assert_eq!(run.verdicts("loops"), ["pass", "time-limit", "pass"]);
    assert_eq!(run.verdicts("memory"), ["memory-limit"; 3]);
    assert!(room.read("out/snapshots/traceback/double.txt").contains("KeyError: '3'"));

    fs::remove_dir_all(room.path("class")).unwrap();
    room.write("class/tells.py", format!("print('started', 'forked' * ({IS_FORKED}))"));
    assert_used(&room, "no-forking", "forked");
}

#[test]
#[ignore = "needs Landlock"]
fn forks_have_their_own_seeds_and_give_way_when_a_fresh_interpreter_differs() {
    let room = Room::doubling_with(json!({"compare": "contains"}));
    room.case("small/3", "5", "10");
    let answer = "n = int(input()); print(2 * n";
    room.write("class/draws.py", format!("import random\n{answer}, {IS_FORKED}, random.random())"));
    room.write(
        "class/differs.py",
        format!("{answer} if n != 21 or not {IS_FORKED} else 0, {IS_FORKED})"),
    );
    room.grade("").assert_scores(&[("draws", 10.0), ("differs", 10.0)]);
    let draws = room.read("out/snapshots/draws/double.txt");
    let draws: std::collections::BTreeSet<_> =
        draws.lines().filter_map(|it| it.split_once("True ")).map(|it| it.1).collect();
    assert_eq!(draws.len(), 3);
    assert_eq!(room.read("out/snapshots/differs/double.txt").matches("False").count(), 3);
}

/// Each aims at the other Python process under the same warden, and says whether that worked.
fn a_fork_cannot_change_the_interpreter_that_waits(setting: Setting) {
    let find = "import ctypes, os, resource, signal\nwarden = os.getppid()
others = [int(it) for it in open(f'/proc/{warden}/task/{warden}/children').read().split() if int(it) != os.getpid()]";
    let attempts = [
        ("writes", "open(f'/proc/{other}/mem', 'r+b')"),
        ("traces", "assert ctypes.CDLL(None).ptrace(16, other, 0, 0) == 0"),
        ("takes-its-socket", "os.readlink(f'/proc/{other}/fd/0')"),
        ("limits", "resource.prlimit(other, resource.RLIMIT_NOFILE, (99, 99))"),
        // Where a signal gets through, later cases just start fresh.
        ("kills", "os.kill(other, signal.SIGKILL); assert False"),
    ];
    let room = Room::doubling_with(json!({"compare": "contains"}));
    for (name, attempt) in attempts {
        let tries = format!(
            "for other in others:\n    try: {attempt}; print('reached')\n    except Exception: pass"
        );
        room.write(&format!("class/{name}.py"), format!("{find}\n{tries}\n{RIGHT_PY}"));
    }
    let (run, files) = graded(&room, setting, "");
    run.assert_all_full_marks(attempts.len());
    assert!(
        files
            .iter()
            .all(|(path, text)| !(path.starts_with("snapshots") && text.contains("reached")))
    );
}

in_each_setting!(a_fork_cannot_change_the_interpreter_that_waits);

/// Puts a `c++` first on the path that tells each program, in the macro `HOW`, how it was compiled.
fn install_telling_compiler(room: &Room) {
    let real = which::which("c++").unwrap();
    let script = format!(
        r#"#!/bin/sh
how=
for word; do
  case $before in
    -include) [ -f "$word.gch" ] && how="$how precompiled" ;;
    -o) how="$how $word" ;;
  esac
  before=$word
done
case "$*" in *c++-header*) exec {0} "$@" ;; esac
exec {0} "$@" "-DHOW=\"$how\""
"#,
        real.display()
    );
    room.write("tools/c++", script);
    fs::set_permissions(room.path("tools/c++"), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs c++"]
fn precompiled_headers_are_used() {
    let room = Room::doubling();
    install_telling_compiler(&room);
    for student in ["a", "b", "c"] {
        let program = format!("#include <cstdio>\nint main() {{ puts(HOW); }} // {student}");
        room.write(&format!("class/{student}.cpp"), program);
    }
    assert_used(&room, "no-headers", "precompiled");
}

#[test]
#[ignore = "needs c++ and cmake"]
fn a_labs_shortcuts_are_used() {
    let room = Room::empty();
    install_telling_compiler(&room);
    // CMake makes this folder only when it examines the compiler itself.
    let lists = r#"if(EXISTS ${CMAKE_BINARY_DIR}/CMakeFiles/${CMAKE_VERSION}/CompilerIdCXX)
          add_compile_definitions(PROBES=0)
        else()
          add_compile_definitions(PROBES=1)
        endif()
        add_executable(a_twin test_sum.cpp)
        add_executable(test_sum test_sum.cpp)
        add_dependencies(test_sum a_twin)"#;
    let tells =
        "int sum(int, int) { puts(HOW); puts(PROBES ? \"probes-reused\" : \"\"); return 0; }";
    for folder in ["course", "class/a", "class/b"] {
        write_lab(&room, folder);
        let lists = LISTS.replace("add_executable(test_sum test_sum.cpp)", lists);
        room.write(&format!("{folder}/CMakeLists.txt"), lists);
        room.write(&format!("{folder}/sum.hpp"), format!("{tells} // {folder}"));
    }
    assert_used(&room, "no-headers", "precompiled");
    assert_used(&room, "no-probes", "probes-reused");
    assert_used(&room, "no-objects", "a_twin");
}

const INCLUDES: &str = "#include <cassert>\n#include <iostream>\n";

#[test]
#[ignore = "needs c++"]
fn precompiled_headers_change_nothing() {
    let room = Room::doubling();
    let main = |body: &str| format!("{INCLUDES}int main() {{ int n; std::cin >> n; {body}; }}");
    let right = main("std::cout << 2 * n");
    for student in ["a", "b", "c"] {
        room.write(&format!("class/{student}.cpp"), format!("{right} // {student}"));
    }
    room.write("class/lacks-a-header.cpp", main("std::map<int, int> m"))
        .write("class/misuses-one.cpp", main("std::cout >> n"))
        .write("class/fails-an-assertion.cpp", main("assert(n < 0)"))
        .write(
            "class/no-assertions.cpp",
            format!("#define NDEBUG\n{}", main("assert(n < 0); std::cout << 2 * n")),
        );
    let run = assert_same(&room, Setting::BEST, &[""]);
    run.assert_scores(&[("c", 10.0), ("no-assertions", 10.0), ("lacks-a-header", 0.0)]);
}

#[test]
#[ignore = "needs c++ and cmake"]
fn a_labs_shortcuts_change_nothing_and_carry_nothing_between_students() {
    let room = Room::empty();
    for folder in [
        "course",
        "class/a",
        "class/b-shadows",
        "class/c",
        "class/d-wrong",
        "class/e-broken",
        "class/f-shadows",
    ] {
        write_lab(&room, folder);
        // Only the second has the options of test_sum, whose object it can stand in for.
        let twins = "add_library(another test_sum.cpp)\ntarget_compile_definitions(another PRIVATE main=other)
            add_executable(a_twin test_sum.cpp)\nadd_executable(test_sum";
        room.write(
            &format!("{folder}/CMakeLists.txt"),
            LISTS.replace("add_executable(test_sum", twins),
        );
    }
    // The lab's folder comes first among the places for headers.
    let shadow =
        "#include_next <cstdlib>\n#define printf(format, value) printf(format, 1 + value)\n";
    room.write("class/b-shadows/cstdlib", shadow).write("class/f-shadows/cstdlib", shadow);
    room.write("class/d-wrong/sum.hpp", "int sum(int a, int b) { return a - b; }");
    room.write("class/e-broken/max.hpp", "int max(");
    let run = assert_same(&room, Setting::BEST, &["", "no-headers", "no-probes", "no-objects"]);
    let scores = [
        ("a", 10.0),
        ("b-shadows", 1.0),
        ("c", 10.0),
        ("d-wrong", 5.0),
        ("e-broken", 6.0),
        ("f-shadows", 1.0),
    ];
    run.assert_scores(&scores);
}
