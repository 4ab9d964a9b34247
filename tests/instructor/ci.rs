//! The scripts and workflows in `ci/`, and what is printed to a CI log.

use std::process::Command;

use crate::support::*;

fn script(room: &Room, name: &str, args: &str) -> Command {
    let mut script = room.script(repository("ci").join(name));
    script.args(args.split_whitespace());
    script
}

#[test]
fn a_job_gets_a_summary_and_junit_even_when_someone_is_not_graded() {
    let room = Room::doubling();
    room.write("class/ana.py", RIGHT_PY)
        .write("class/bob.zip", "PK")
        .write("summary.md", "earlier\n");
    let mut job = script(&room, "report.sh", "out grade class --course course");
    let run = room.finish(job.env("GITHUB_STEP_SUMMARY", room.path("summary.md")));
    assert_eq!(run.status, 3, "{}", run.stderr);
    assert!(room.read("summary.md").starts_with("earlier\n# double"));
    assert!(room.read("out/junit.xml").contains("<error "));
    room.finish(&mut script(&room, "report.sh", "out grade nowhere --course course"))
        .assert_refused("nowhere");
}

#[test]
fn output_is_never_taken_for_a_workflow_command() {
    let room = Room::doubling();
    let commands = "::error::x\\n  ::stop-commands::y\\n##[error]z ##vso[task.complete]\\n";
    let program = format!(
        "import sys\nprint('{commands}')\nsys.stderr.write('{commands}' + 'w ::warning:: ' * 30)"
    );
    room.write("class/::error::.py", &program)
        .write("class/::group::.c", format!("#error ##[error]\n{commands}"));
    room.write("work/double.py", &program);
    let runs = [
        room.grade(""),
        room.grade("--student ::error:: --student ::group::"),
        room.run("export markdown out --student ::error::"),
        room.run("export junit out"),
        room.run_in("work", "check --course ../course"),
        room.run_in("work", "check double/small/1 --course ../course"),
    ];
    for run in runs {
        let is_command = |line: &str| {
            line.trim_start().starts_with("::") || line.contains("##[") || line.contains("##vso[")
        };
        assert!(
            run.stdout.contains("error") && !run.stdout.lines().any(is_command),
            "{}",
            run.stdout
        );
    }
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflows_pass_actionlint() {
    let folders = ["ci/github", ".github/workflows"].map(|it| repository(it).read_dir().unwrap());
    let workflows: Vec<_> = folders.into_iter().flatten().map(|it| it.unwrap().path()).collect();
    let output = Command::new("actionlint").args(&workflows).output().unwrap();
    assert!(
        workflows.len() == 4 && output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stdout)
    );
}
