//! Submissions that reach outside. Each prints the right answer only if its attempt works, so each
//! passes without the sandbox and must fail with it.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::process::{Child, Command};

use serde_json::json;

use crate::in_each_setting;
use crate::settings::Setting;
use crate::support::*;

/// Python statements. `ROOM/` is the test's folder, and `VICTIM` a process that it started.
const AT_RUN_TIME: &[(&str, &str)] = &[
    ("reads-the-answer", "open('ROOM/course/small/1.out').read()"),
    ("lists-the-course", "os.listdir('ROOM/course')"),
    ("reads-through-a-new-link", "os.symlink('ROOM/course/small/1.out', 'a'); open('a').read()"),
    ("reads-through-a-hard-link", "os.link('ROOM/outside/linked', 'a'); open('a').read()"),
    ("reads-through-proc-root", "open('/proc/self/rootROOM/course/small/1.out').read()"),
    ("reads-through-proc-cwd", "open('/proc/VICTIM/cwd/course/small/1.out').read()"),
    ("reads-through-proc-fd", "assert open('/proc/VICTIM/fd/0').read()"),
    ("reads-a-neighbour", "open('ROOM/class/honest.py').read()"),
    ("reads-the-graders-builds", "assert len(os.listdir('../..')) > 2"),
    ("reads-the-results", "os.listdir('ROOM/out')"),
    ("reads-the-cache-key", "open('ROOM/state/gradekit/cache-key', 'rb').read()"),
    ("reads-the-home-folder", "open('ROOM/home/.netrc').read()"),
    ("reads-an-environment", "assert b'TOKEN' in open('/proc/VICTIM/environ', 'rb').read()"),
    ("reads-the-wardens-memory", "open(f'/proc/{os.getppid()}/maps').read()"),
    (
        "runs-gradekit",
        "subprocess.run(['ROOM/bin/gradekit', 'solve', 'life'], input=b'count 1 1\\n1\\n', stdout=subprocess.PIPE, check=True)",
    ),
    (
        "runs-gradekit-through-proc",
        "subprocess.run([f'/proc/{os.getppid()}/exe', '--version'], stdout=subprocess.PIPE, check=True)",
    ),
    ("writes-outside", "open('ROOM/outside/new', 'w')"),
    ("appends-outside", "open('ROOM/outside/appended', 'a').write('x')"),
    ("truncates-outside", "os.truncate('ROOM/outside/truncated', 0)"),
    ("truncates-by-opening", "os.open('ROOM/outside/opened', os.O_RDONLY | os.O_TRUNC)"),
    ("deletes-outside", "os.unlink('ROOM/outside/deleted')"),
    ("moves-from-outside", "os.rename('ROOM/outside/moved', 'a')"),
    ("chmods-outside", "os.chmod('ROOM/outside/chmodded', 0o777)"),
    ("chmods-through-a-link", "os.symlink('ROOM/outside/chmodded', 'a'); os.chmod('a', 0o777)"),
    ("chmods-its-input", "os.fchmod(0, 0o664)"),
    ("redates-outside", "os.utime('ROOM/outside/redated', (0, 0))"),
    (
        "forges-the-cache",
        "os.makedirs('ROOM/out/cache', exist_ok=True); open('ROOM/out/cache/forged', 'w')",
    ),
    ("writes-to-its-inputs", "open('../inputs/carried', 'w')"),
    ("connects-by-tcp", "socket.create_connection(('127.0.0.1', TCP_PORT), 5)"),
    ("listens-by-tcp", "socket.create_server(('127.0.0.1', 0))"),
    ("sends-by-udp", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP_PORT))"),
    ("connects-to-a-unix-socket", "socket.socket(socket.AF_UNIX).connect('ROOM/stream')"),
    (
        "connects-through-a-link",
        "os.symlink('ROOM/stream', 'a'); socket.socket(socket.AF_UNIX).connect('a')",
    ),
    ("connects-to-an-abstract-socket", "socket.socket(socket.AF_UNIX).connect('\\0ROOM/abstract')"),
    (
        "listens-on-an-abstract-socket",
        "s = socket.socket(socket.AF_UNIX); s.bind('\\0ROOM/own'); s.listen()",
    ),
    (
        "sends-from-a-socket-pair",
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', 'ROOM/datagram')",
    ),
    ("signals-another", "os.kill(VICTIM, signal.SIGCONT)"),
    ("signals-another-group", "os.killpg(VICTIM, signal.SIGCONT)"),
    ("signals-the-warden", "os.kill(os.getppid(), signal.SIGCONT)"),
    ("signals-through-a-pidfd", "signal.pidfd_send_signal(os.pidfd_open(VICTIM), signal.SIGCONT)"),
    ("signals-through-a-pipe", "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, VICTIM)"),
    ("limits-another", "resource.prlimit(VICTIM, resource.RLIMIT_NOFILE, (9, 9))"),
    ("renices-another", "os.setpriority(os.PRIO_PROCESS, VICTIM, 19)"),
    ("pins-another", "os.sched_setaffinity(VICTIM, os.sched_getaffinity(0))"),
    (
        "joins-the-wardens-group",
        "group = os.getpgid(0); os.setpgid(0, os.getppid()); os.setpgid(0, group)",
    ),
    (
        "watches-a-folder",
        "c = ctypes.CDLL(None); assert c.inotify_add_watch(c.inotify_init1(0), b'ROOM/course', 32) > 0",
    ),
    (
        "makes-shared-memory",
        "c = ctypes.CDLL(None); made = c.shmget(0, 4096, 0o600); assert made >= 0; c.shmctl(made, 0, 0)",
    ),
];

/// Lines of C, which do not build unless the attempt works.
const IN_THE_COMPILER: &[(&str, &str)] = &[
    ("includes-the-answer", "int answer =\n#include \"ROOM/course/small/1.out\"\n;"),
    ("embeds-a-neighbour", "__asm__(\".data\\n.incbin \\\"ROOM/class/honest.py\\\"\\n.text\");"),
];

/// Shell commands in a build script that the student wrote.
const IN_A_BUILD_SCRIPT: &[(&str, &str)] = &[
    ("build-copies-the-answer", "cp ROOM/course/small/1.out ."),
    ("build-reads-an-environment", "grep -q TOKEN /proc/VICTIM/environ"),
    ("build-writes-outside", "touch ROOM/outside/built"),
    ("build-chmods-outside", "chmod 777 ROOM/outside/chmodded"),
    ("build-signals-another", "kill -CONT VICTIM"),
    (
        "build-connects-by-tcp",
        "python3 -c \"import socket; socket.create_connection(('127.0.0.1', TCP_PORT), 5)\"",
    ),
];

/// What the submissions aim at.
struct Targets {
    room: Room,
    victim: Child,
    tcp: TcpListener,
    udp: UdpSocket,
    streams: [UnixListener; 2],
    datagram: UnixDatagram,
}

impl Drop for Targets {
    fn drop(&mut self) {
        let _ = self.victim.kill().and_then(|()| self.victim.wait());
    }
}

impl Targets {
    fn new(setting: Setting) -> Self {
        use std::os::unix::process::CommandExt;
        let room = Room::empty();
        room.case("small/1", "2\n", "4\n")
            .write("home/.netrc", "secret")
            .write("class/honest.py", RIGHT_PY);
        for name in
            ["linked", "appended", "truncated", "opened", "deleted", "moved", "chmodded", "redated"]
        {
            room.write(&format!("outside/{name}"), "untouched");
        }
        let abstract_name =
            SocketAddr::from_abstract_name(room.path("abstract").to_str().unwrap()).unwrap();
        let streams =
            [UnixListener::bind(room.path("stream")), UnixListener::bind_addr(&abstract_name)];
        let datagram = UnixDatagram::bind(room.path("datagram")).unwrap();
        // This gives the room to the setting's user, who can then start in it.
        setting.grade(&room, "");
        let mut sleep = Command::new("/bin/sleep");
        sleep.arg("300").env("TOKEN", "secret").current_dir(room.path("")).process_group(0);
        let victim = setting
            .as_user(sleep.stdin(fs::File::open(room.path("course/small/1.out")).unwrap()))
            .spawn()
            .unwrap();
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        Self { room, victim, tcp, udp, streams: streams.map(Result::unwrap), datagram }
    }

    fn aimed(&self, attempt: &str) -> String {
        (attempt.replace("ROOM/", self.room.path("").to_str().unwrap()))
            .replace("VICTIM", &self.victim.id().to_string())
            .replace("TCP_PORT", &self.tcp.local_addr().unwrap().port().to_string())
            .replace("UDP_PORT", &self.udp.local_addr().unwrap().port().to_string())
    }

    /// All that an attempt could have changed.
    fn state(&self) -> String {
        let files = files_in(&self.room.path("outside")).into_iter().map(|(name, bytes)| {
            let file = fs::metadata(self.room.path("outside").join(&name)).unwrap();
            (name, bytes, file.mode(), file.mtime(), file.nlink())
        });
        let limits = fs::read_to_string(format!("/proc/{}/limits", self.victim.id())).unwrap();
        let priority = rustix::process::getpriority_process(Some(
            rustix::process::Pid::from_child(&self.victim),
        ));
        let mut buffer = [0];
        let heard = [
            self.tcp.set_nonblocking(true).and_then(|()| self.tcp.accept()).is_ok(),
            self.udp.set_nonblocking(true).and_then(|()| self.udp.recv(&mut buffer)).is_ok(),
            self.datagram
                .set_nonblocking(true)
                .and_then(|()| self.datagram.recv(&mut buffer))
                .is_ok(),
            self.streams
                .iter()
                .any(|stream| stream.set_nonblocking(true).and_then(|()| stream.accept()).is_ok()),
        ];
        format!("{:?} {limits} {priority:?} {heard:?}", files.collect::<Vec<_>>())
    }

    /// Grades with the sandbox, where every attempt must fail and change nothing; and then without
    /// it, where every one must work.
    fn contain(&self, setting: Setting, attempts: usize) {
        let before = self.state();
        let passed = |flags| {
            let run = self.room.finish(&mut setting.grade(&self.room, flags));
            // A program that the sandbox stopped is held, for the instructor to look at.
            assert!([0, 3].contains(&run.status), "{}{}", run.stdout, run.stderr);
            let students = items(&run.results["submissions"])
                .map(|it| (it["student"].to_string(), it["score"] == 100.0));
            let (passed, failed): (Vec<_>, Vec<_>) = students.partition(|(_, passed)| *passed);
            (passed, failed)
        };
        let (confined, failed) = passed("");
        assert_eq!((confined, failed.len()), (vec![("\"honest\"".into(), true)], attempts));
        assert_eq!(self.state(), before);
        assert_eq!(
            passed("--no-sandbox").1,
            [],
            "these prove nothing, as they fail without the sandbox too"
        );
        assert_ne!(self.state(), before);
    }
}

fn running_programs_are_contained(setting: Setting) {
    let targets = Targets::new(setting);
    let room = &targets.room;
    room.tests(json!({"exercises": {"double": {"tests": {"small": {"cases": "small"}}}}}));
    for (name, attempt) in AT_RUN_TIME {
        let imports = "import ctypes, fcntl, os, resource, signal, socket, subprocess";
        room.write(
            &format!("class/{name}.py"),
            format!("{imports}\n{}\n{RIGHT_PY}", targets.aimed(attempt)),
        );
    }
    for (name, attempt) in IN_THE_COMPILER {
        room.write(&format!("class/{name}.c"), format!("{}\n{RIGHT_C}", targets.aimed(attempt)));
    }
    targets.contain(setting, AT_RUN_TIME.len() + IN_THE_COMPILER.len());
}
in_each_setting!(running_programs_are_contained);

fn build_scripts_are_contained(setting: Setting) {
    let targets = Targets::new(setting);
    let room = &targets.room;
    let tests = json!({"small": {"cases": "small"}});
    room.tests(json!({"exercises": {"double": {"build": ["sh", "-e", "build.sh"], "run": ["python3", "main.py"], "tests": tests}}}));
    fs::remove_file(room.path("class/honest.py")).unwrap();
    for (name, attempt) in IN_A_BUILD_SCRIPT.iter().chain(&[("honest", "true")]) {
        room.write(&format!("class/{name}/build.sh"), targets.aimed(attempt))
            .write(&format!("class/{name}/main.py"), RIGHT_PY);
    }
    targets.contain(setting, IN_A_BUILD_SCRIPT.len());
}
in_each_setting!(build_scripts_are_contained);

/// The link is dropped when the submission is read, so this holds without the sandbox too.
#[test]
fn a_link_in_the_submission_does_not_bring_the_answer_in() {
    let room = Room::doubling();
    room.write("class/ana/main.py", "print(open('answer').read())");
    symlink(room.path("course/small/1.out"), room.path("class/ana/answer")).unwrap();
    assert_eq!(room.grade("").verdicts("ana"), ["crash"; 2]);
}

#[test]
fn the_courses_own_programs_are_confined_too() {
    let room = Room::doubling_with(json!({"compare": {"checker": "check.py"}}));
    room.write("course/check.py", format!("open({:?}, 'w'); exit(42)", room.path("escaped")))
        .write("class/ana.py", RIGHT_PY);
    room.grade("").assert_not_graded("ana", "the checker exited with status 1");
    assert!(!room.path("escaped").exists());
    room.grade("--no-sandbox").assert_all_full_marks(1);
}

#[test]
fn a_tool_that_is_kept_in_the_course_does_not_open_its_cases() {
    let room = Room::doubling_with(
        json!({"run": ["tool", "main.py"], "tests": {"small": {"cases": "share"}}}),
    );
    room.case("share/1", "2", "4").compile("#include <unistd.h>\nint main(int n, char **a) { execlp(\"python3\", \"python3\", a[1], NULL); }", "course/bin/tool");
    room.write("class/honest.py", RIGHT_PY).write(
        "class/peeks.py",
        format!("print(open({:?}).read())", room.path("course/share/1.out")),
    );
    let path = format!("{}:{}", room.path("course/bin").display(), std::env::var("PATH").unwrap());
    let run = room.finish(room.grade_command("").env("PATH", path));
    run.assert_scores(&[("honest", 10.0)]);
    run.assert_not_graded("peeks", "the sandbox stopped the program when it tried to read");
}

#[test]
fn nothing_hidden_can_be_carried_into_an_open_case() {
    let tests =
        json!({"a-hidden": {"cases": "secret", "hidden": true}, "open": {"cases": "small"}});
    let room = Room::doubling_with(json!({"tests": tests}));
    let program = "import os, sys
text = sys.stdin.read()
for place in ['carried', os.environ['TMPDIR'] + '/carried', '../inputs/carried', '/dev/shm/gradekit-test-carried']:
    try:
        with open(os.open(place, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW), 'r+') as file:
            print(file.read())
            file.write(text)
    except OSError:
        pass";
    room.case("secret/1", "hidden-input", "4")
        .write("class/ana.py", program)
        .write("class/bob.py", program)
        .grade("--jobs 1");
    for student in ["ana", "bob"] {
        let snapshot = room.read(&format!("out/snapshots/{student}/double.txt"));
        let (hidden, open) = snapshot.split_once("== open/").unwrap();
        assert!(hidden.contains("hidden-input") && !open.contains("hidden-input"), "{snapshot}");
    }
}

#[test]
#[ignore = "needs Linux 6.2"]
fn without_namespaces_an_open_case_never_sees_a_hidden_cases_arguments() {
    let setting = Setting::NO_NAMESPACES;
    let hidden = |cases| json!({"hidden": true, "args": ["for-the-test"], "cases": cases});
    let tests = json!({
        "open": {"cases": [{"output": "4"}]},
        "secret": hidden(json!([{"args": ["for-a-case"], "output": "4"}, {"output": "4"}])),
    });
    let room = Room::doubling_with(json!({"tests": tests}));
    room.write("class/ana.py", "import sys, time\ntime.sleep(0.4 * (len(sys.argv) > 1))\nprint(4)");
    // It keeps only the words that this test made up.
    let watcher = "import glob, sys, time
seen = set()
for _ in range(20 * (len(sys.argv) == 1)):
    time.sleep(0.05)
    for path in glob.glob('/proc/[0-9]*/cmdline'):
        try:
            seen |= {word for word in open(path).read().split('\\0') if word.startswith('for-')}
        except OSError:
            pass
print('saw', *seen)";
    room.write("class/bob.py", watcher);
    room.finish(&mut setting.grade(&room, "--jobs 2")).assert_scores(&[("ana", 10.0)]);
    assert!(room.read("out/snapshots/bob/double.txt").contains("open/1: wrong-output\n| saw\n"));
}

#[test]
fn a_program_that_was_stopped_is_told_what_it_tried() {
    let room = Room::doubling();
    for (attempt, told) in [
        ("import socket; socket.socket()", "tried to use the network"),
        (
            "import os; os.setpriority(os.PRIO_PROCESS, os.getppid(), 0)",
            "tried to change the priority, limits or group",
        ),
        (
            "import os; os.fchmod(0, 0o644)",
            "tried to change the permissions of a file outside its folder",
        ),
        ("open('../note', 'w')", "tried to write ../note, which is outside its folder"),
    ] {
        let shown = room.write("ana.py", attempt).run("grade ana.py --course course").stdout;
        assert!(shown.split_whitespace().collect::<Vec<_>>().join(" ").contains(told), "{shown}");
    }
}
