//! Ordinary programs, which must not notice the sandbox.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::in_each_setting;
use crate::settings::Setting;
use crate::support::*;

const PYTHON: &[(&str, &str)] = &[
    (
        "signals-amid-signals",
        "import signal, subprocess\nsignal.signal(signal.SIGCHLD, lambda *_: None)\nfor child in [subprocess.Popen(['sleep', '20']) for _ in range(15)]: child.terminate()",
    ),
    (
        "group-without-its-leader",
        "import os, subprocess\nshell = subprocess.Popen('sleep 20 &', shell=True, start_new_session=True)\nshell.wait()\nos.killpg(shell.pid, 15)",
    ),
    (
        "shared-values",
        "import grp, multiprocessing\nmultiprocessing.Value('i', 1)\ngrp.getgrgid(0)",
    ),
    (
        "threads",
        "from concurrent.futures import *\nassert sum(ThreadPoolExecutor(16).map(abs, range(99))) == 4851",
    ),
    (
        "subprocesses",
        "import subprocess\nassert subprocess.check_output('echo b a | tr \" \" \"\\\\n\" | sort > /dev/stdout', shell=True) == b'a\\nb\\n'",
    ),
    (
        "stops-its-children",
        "import os, subprocess\nchild = subprocess.Popen(['sleep', '20'], start_new_session=True)\nos.killpg(child.pid, 15)\nassert child.wait() == -15",
    ),
    (
        "timeout",
        "import subprocess\nassert subprocess.run(['timeout', '0.05', 'sleep', '20']).returncode == 124",
    ),
    (
        "temporary-files",
        "import os, shutil, tempfile\nwith tempfile.TemporaryDirectory() as d:\n  shutil.copy2(__file__, d); os.rename(d + '/main.py', 'moved'); os.chmod('moved', 0o700)",
    ),
    (
        "databases",
        "import sqlite3\nsqlite3.connect('a.db').execute('create table t(n)').connection.commit()",
    ),
    ("asyncio", "import asyncio\nasyncio.run(asyncio.sleep(0))"),
    (
        "deep-recursion",
        "import sys\nsys.setrecursionlimit(10**6)\ndown = lambda n: n and 1 + down(n - 1)\nassert down(100_000) == 100_000",
    ),
    (
        "large-thread-stack",
        "import threading\nthreading.stack_size(1 << 29)\nthreading.Thread(target=int).start()",
    ),
];

const C: &[(&str, &str)] = &[
    (
        "c-temporary-files",
        "char name[] = \"/tmp/gradekit-test-XXXXXX\"; if (!tmpfile() || mkstemp(name) < 0 || unlink(name)) return 1;",
    ),
    (
        "c-deep-recursion",
        "int down(int n) { volatile char pad[64] = {0}; return n ? down(n - 1) + pad[0] : 0; } down(1000000);",
    ),
    (
        "c-signals-itself",
        "signal(SIGUSR1, SIG_IGN); if (raise(SIGUSR1) || kill(getpid(), SIGUSR1) || system(\"true\")) return 1;",
    ),
    (
        "c-shares-memory",
        "static volatile char held[300 << 20]; for (int at = 0; at < sizeof held; at += 4096) held[at] = 1; for (int i = 0; i < 3; i++) if (!fork()) { usleep(99000); _exit(held[9]); } while (wait(0) > 0);",
    ),
];

fn python_and_c_work(setting: Setting) {
    let room = Room::doubling_with(json!({"limits": {"cpu_seconds": 10}}));
    for (name, body) in PYTHON {
        room.write(&format!("class/{name}.py"), format!("{body}\n{RIGHT_PY}"));
    }
    for method in ["fork", "spawn", "forkserver"] {
        let pool = format!(
            "with multiprocessing.get_context('{method}').Pool(2) as pool: pool.map(abs, [1, 2])"
        );
        room.write(
            &format!("class/pool-{method}.py"),
            format!("import multiprocessing\nif __name__ == '__main__':\n  {pool}\n  {RIGHT_PY}"),
        );
    }
    for (name, body) in C {
        let headers =
            "#include <signal.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n";
        room.write(
            &format!("class/{name}.c"),
            format!("{headers}{}", RIGHT_C.replace("int n;", &format!("{body} int n;"))),
        );
    }
    room.finish(&mut setting.grade(&room, "")).assert_all_full_marks(PYTHON.len() + 3 + C.len());
}
in_each_setting!(python_and_c_work);

fn sanitizers_the_jvm_node_and_cmake_work(setting: Setting) {
    let room = Room::doubling_with(json!({"limits": {"cpu_seconds": 10, "memory_mb": 256}}));
    let makefile = "p:\n\tcc -g -fsanitize=address,undefined main.c -o p\n";
    room.write("class/sanitized/Makefile", makefile).write("class/sanitized/main.c", RIGHT_C);
    let leak = RIGHT_C.replace(
        "int n;",
        "int n; for (int i = 0; i < 9; i++) *(volatile char *)__builtin_malloc(99) = 1;",
    );
    room.write("class/leaks/Makefile", makefile).write("class/leaks/main.c", leak);
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nfind_package(Threads)\nconfigure_file(main.c copy.c)\nadd_executable(p copy.c)";
    room.write("class/cmake/CMakeLists.txt", lists).write("class/cmake/main.c", RIGHT_C);
    let java = |body: &str| {
        format!("public class Main {{ static int down(int n) {{ return n == 0 ? 0 : 1 + down(n - 1); }}
        public static void main(String[] a) throws Exception {{ {body} System.out.println(2 * new java.util.Scanner(System.in).nextInt()); }} }}")
    };
    let busy = "down(100000); java.nio.file.Files.createTempFile(\"a\", \"b\"); new ProcessBuilder(\"true\").start().waitFor();
        java.util.stream.IntStream.range(0, 2000).parallel().map(n -> new byte[1 << 20].length).sum();";
    room.write("class/java.java", java(busy));
    room.write("class/java-hoards.java", java("var all = new java.util.ArrayList<byte[]>(); for (int i = 0; i < 600; i++) all.add(new byte[1 << 20]);"));
    let node = "const fs = require('fs'), down = n => n && 1 + down(n - 1); down(30000);
        fs.mkdtempSync(require('os').tmpdir() + '/a'); require('child_process').execSync('true');
        new (require('worker_threads').Worker)('', {eval: true}); console.log(2 * fs.readFileSync('/dev/stdin', 'utf8'));";
    room.write("class/node.js", node);
    let run = room.finish(&mut setting.grade(&room, ""));
    run.assert_scores(&[
        ("sanitized", 10.0),
        ("cmake", 10.0),
        ("java", 10.0),
        ("node", 10.0),
        ("leaks", 0.0),
    ]);
    assert!(
        run.cases("leaks")[0]["failure"]["stderr"].to_string().contains("memory leaks"),
        "{:?}",
        run.cases("leaks")
    );
    assert_eq!(run.verdicts("java-hoards"), ["memory-limit"; 2]);
}
in_each_setting!(
    sanitizers_the_jvm_node_and_cmake_work,
    "needs Make, CMake, a JDK, Node and AddressSanitizer"
);

fn output_of(command: &mut Command) -> PathBuf {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

/// A copy rather than a link, since the room may be given to another user.
fn install(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    output_of(Command::new("cp").arg("-RL").args([from, to]));
}

fn shim(room: &Room, name: &str, target: &Path) {
    room.write(
        &format!("home/shims/{name}"),
        format!("#!/bin/sh\nexec {} \"$@\"\n", target.display()),
    );
    output_of(Command::new("chmod").arg("+x").arg(room.path(&format!("home/shims/{name}"))));
}

/// A virtual environment and a Rust toolchain, each behind a shim in a home folder with secrets.
fn toolchains_under_the_home_folder_work(setting: Setting) {
    let room = Room::doubling();
    let python = if setting.changes_user() { "/usr/bin/python3" } else { "python3" };
    let environment = room.path("home/.pyenv/versions/course");
    output_of(Command::new(python).args(["-m", "venv", "--without-pip"]).arg(&environment));
    let packages = output_of(
        Command::new(environment.join("bin/python3"))
            .args(["-c", "import site; print(site.getsitepackages()[0])"]),
    );
    fs::write(packages.join("doubling.py"), "def of(n): return 2 * n").unwrap();
    shim(&room, "python3", &environment.join("bin/python3"));

    let (sysroot, toolchain) = (
        output_of(Command::new("rustc").args(["--print", "sysroot"])),
        room.path("home/.rustup/toolchains/stable"),
    );
    for part in ["bin/rustc", "bin/cargo", "lib"] {
        install(&sysroot.join(part), &toolchain.join(part));
    }
    shim(&room, "rustc", &toolchain.join("bin/rustc"));
    // `strsim` is among gradekit's own dependencies, so building these tests has fetched it.
    let fetched = std::env::var_os("CARGO_HOME")
        .map_or(std::env::home_dir().unwrap().join(".cargo"), PathBuf::from);
    for entry in walkdir::WalkDir::new(fetched.join("registry"))
        .into_iter()
        .filter_entry(|it| it.file_name() != "src")
        .flatten()
    {
        let name = entry.file_name().to_string_lossy();
        if name.starts_with("strsim") || name == "config.json" {
            install(
                entry.path(),
                &room.path("home/.cargo").join(entry.path().strip_prefix(&fetched).unwrap()),
            );
        }
    }
    room.write("home/.cargo/credentials.toml", "secret");

    room.write("class/python.py", "import doubling\nprint(doubling.of(int(input())))");
    room.write(
        "class/cargo/Cargo.toml",
        "[package]\nname = \"hw\"\nedition = \"2021\"\n[dependencies]\nstrsim = \"0.11\"\n",
    );
    room.write(
        "class/cargo/build.rs",
        format!(
            "fn main() {{ assert!(std::fs::read({:?}).is_err()); }}",
            room.path("home/.cargo/credentials.toml")
        ),
    );
    let main = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", line.parse::<usize>().unwrap() * strsim::levenshtein(\"ab\", \"\")); }";
    room.write("class/cargo/src/main.rs", main);
    let cargo_again = json!({"run": ["env", "sh", "-c", "! test -f Cargo.toml || cargo check", "{program}"], "limits": {"cpu_seconds": 60}});
    room.tests(json!({"exercises": {"double": {"tests": {"small": {"cases": "small"}, "cargo-again": cargo_again}}}}));
    let mut command = setting.grade(&room, "");
    command
        .env("HOME", room.path("home"))
        .env_remove("CARGO_HOME")
        .env("PATH", format!("{}:/usr/bin:/bin", room.path("home/shims").display()));
    room.finish(&mut command).assert_all_full_marks(2);
}
in_each_setting!(
    toolchains_under_the_home_folder_work,
    "copies the Rust toolchain, and needs Python's venv"
);

#[test]
fn a_course_can_name_further_paths_to_read() {
    let room = Room::doubling();
    let course = |readable| json!({"readable": readable, "args": ["{course}/data/two.txt"], "exercises": {"double": {"tests": {"small": {"cases": "small"}}}}});
    room.write("course/data/two.txt", "2")
        .write("class/ana.py", "import sys\nprint(int(input()) * int(open(sys.argv[1]).read()))");
    symlink("../small", room.path("course/data/link")).unwrap();
    room.write(
        "class/bob.py",
        "import sys\nprint(open(sys.argv[1].replace('two.txt', 'link/1.out')).read())",
    );
    room.tests(course(json!([]))).grade("").assert_refused("programs cannot read `data/two.txt`");
    room.tests(course(json!(["data"]))).grade("").assert_scores(&[("ana", 100.0)]);
    assert_eq!(room.grade("").verdicts("bob"), ["crash"; 2]);
    room.write("course/data/two.txt", "3").grade("").assert_scores(&[("ana", 0.0)]);
    room.tests(course(json!(["."]))).grade("").assert_refused("would let programs read");
}

#[test]
#[ignore = "needs a host that lets programs turn off address randomisation, which Docker does not"]
fn a_program_that_prints_an_address_has_a_steady_snapshot() {
    let room = Room::doubling();
    room.write(
        "class/ana.c",
        "#include <stdio.h>\nint main(void) { int n; printf(\"%p %p\", &n, main); }",
    )
    .grade("");
    assert!(room.grade("--fresh").stdout.contains("No score or output changed"));
}
