//! Long outputs, and a large class.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::classes::executables;
use crate::support::Room;
use crate::timing::{medians, on_each_core};
use crate::{Row, grade_cold};

const LINE: &str = "the 15 megabytes of output are this line, 300,000\n";

/// Each case prints 15 MB. A wrong one differs in its last line, which `cmp` too has to reach.
pub fn long_output(is_right: bool) -> Row {
    const STUDENTS: usize = 20;
    let room = Room::doubling();
    let answer = LINE.repeat(300_000);
    room.case("small/1", "", &answer).case("small/2", "", &answer);
    let last = if is_right { 't' } else { 'T' };
    for student in 0..STUDENTS {
        let source = format!(
            "#include <string.h>\n#include <unistd.h>\nint id = {student}; char text[50000];\nint main(void) {{
            for (int i = 0; i < 1000; i++) memcpy(text + 50 * i, {LINE:?}, 50);
            for (int i = 0; i < 300; i++) {{ if (i == 299) text[49950] = '{last}'; write(1, text, 50000); }} }}"
        );
        room.compile(&source, &format!("class/{student}"));
    }
    room.write("printed", format!("{}{last}{}", &answer[LINE.len()..], &LINE[1..]));
    let compare = |script: &str| {
        on_each_core(&Vec::from_iter(0..2 * STUDENTS), |run| {
            let mut shell = Command::new("sh");
            shell.args(["-c", script, &(run / 2).to_string()]).current_dir(room.path(""));
            assert_eq!(shell.stdout(Stdio::null()).status().unwrap().success(), is_right);
        })
    };
    let (piped, stored) = ("class/$0 | cmp - course/small/1.out", "cmp printed course/small/1.out");
    let [ours, piped, stored] =
        medians(7, [&|| grade_cold(&room), &|| compare(piped), &|| compare(stored)]);
    room.grade("").assert_scores(&[("0", if is_right { 10.0 } else { 0.0 })]);
    let peers =
        vec![("the program piped into cmp", piped), ("cmp of two files, running nothing", stored)];
    Row { ours, peers, note: format!("{} cases of 15 MB", 2 * STUDENTS) }
}

/// The seconds and the grader's peak megabytes.
fn measure(students: usize) -> (f64, u64) {
    let room = executables(students);
    let (start, mut peak) = (Instant::now(), 0);
    let mut grader = room.grade_command("").stdout(Stdio::null()).spawn().unwrap();
    while grader.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", grader.id())).unwrap_or_default();
        let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
        peak = kilobytes.map_or(peak, |it| it.parse::<u64>().unwrap() / 1024);
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(grader.wait().unwrap().success());
    (start.elapsed().as_secs_f64(), peak)
}

pub fn large_class() -> Row {
    let ((small, small_peak), (ours, peak)) = (measure(500), measure(5000));
    let note =
        format!("5,000 executables, 100 cases: a peak of {peak} MB, and {small_peak} MB for 500");
    Row { ours, peers: vec![("ten times the time for 500", 10.0 * small)], note }
}
