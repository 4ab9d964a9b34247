//! Imports GitHub Classroom's newer format, in which each test is a step of a GitHub Actions
//! workflow.

use std::path::Path;

use yaml_rust2::Yaml;

use super::GithubClassroomTest;
use crate::author::import::{ImportedCourse, yaml};
use crate::input::InputError;
use crate::text::shell_word;

/// The name prefixes of GitHub Classroom's grading actions. The actions moved from `education` to
/// `classroom-resources`, and workflows may use either.
const GRADER_PREFIXES: [&str; 2] = ["classroom-resources/autograding-", "education/autograding-"];
/// The keys of a workflow step that need no warning: they are either imported or do not affect
/// results.
const KNOWN_KEYS: [&str; 9] = [
    "name",
    "id",
    "if",
    "uses",
    "with",
    "run",
    "working-directory",
    "continue-on-error",
    "timeout-minutes",
];
/// The timeout, in minutes, of a grading step that does not set `timeout`.
const DEFAULT_TIMEOUT_MINUTES: f64 = 10.0;
/// GitHub actions that only prepare the runner or upload results. The import skips them.
const IGNORED_ACTIONS: [&str; 4] =
    ["actions/checkout", "actions/setup-", "actions/cache", "actions/upload-artifact"];
/// The command that imitates Classroom's Python grader. It runs each `*_test.py` file, or every
/// test that pytest discovers if there is no such file.
const PYTEST: &str = "python3 -m pytest $(find . -name '*_test.py')";

pub fn has_graders(path: &Path) -> bool {
    std::fs::read_to_string(path)
        .is_ok_and(|text| GRADER_PREFIXES.iter().any(|it| text.contains(it)))
}

pub fn tests(
    path: &Path,
    import: &mut ImportedCourse,
) -> Result<Vec<GithubClassroomTest>, InputError> {
    let workflow = yaml::read(path)?;
    let jobs = workflow["jobs"].as_hash().into_iter().flat_map(|jobs| jobs.values());
    let (mut tests, mut preparations) = (Vec::new(), Vec::new());
    let steps =
        jobs.flat_map(|job| job["steps"].as_vec().into_iter().flatten().map(move |it| (job, it)));
    for (job, step) in steps {
        let uses = step["uses"].as_str().unwrap_or_default();
        let name = [&step["with"]["test-name"], &step["name"], &step["id"]]
            .into_iter()
            .find_map(yaml::text);
        let name = name.unwrap_or_else(|| uses.into());
        if IGNORED_ACTIONS.iter().any(|known| uses.starts_with(known))
            || grader(uses) == Some("grading-reporter")
        {
            continue;
        }
        if !step["if"].is_badvalue() || format!("{step:?}").contains("${{") {
            import.remark(format!("The step `{name}` has a condition or a ${{{{ }}}}, which only GitHub works out: check it."));
        }
        let keys = step.as_hash().into_iter().flat_map(|step| step.keys().filter_map(Yaml::as_str));
        for key in keys.filter(|key| !KNOWN_KEYS.contains(key)) {
            import.remark(format!(
                "The `{key}` of the step `{name}` was not carried over: check it."
            ));
        }
        let own_folder = yaml::text(&step["working-directory"]);
        if let Some(script) = yaml::text(&step["run"]) {
            // GitHub applies the default working directory only to `run` steps, not to actions.
            let defaults = [job, &workflow].map(|it| &it["defaults"]["run"]["working-directory"]);
            let folder = own_folder.or(defaults.into_iter().find_map(yaml::text));
            preparations.push(in_folder(folder.as_deref(), script));
            continue;
        }
        let folder = own_folder.or(yaml::text(&step["with"]["working-directory"]));
        match parse_test_step(uses, &step["with"], &name, import) {
            Ok(test) => tests.push(GithubClassroomTest {
                preparations: std::mem::take(&mut preparations),
                setup: test.setup.map(|script| in_folder(folder.as_deref(), script)),
                run: test.run.map(|script| in_folder(folder.as_deref(), script)),
                ..test
            }),
            Err(why) => import.leave_out(&format!("the step `{name}`"), why),
        }
    }
    Ok(tests)
}

/// Returns the name of the Classroom action in a step's `uses` value, such as `io-grader`.
fn grader(uses: &str) -> Option<&str> {
    GRADER_PREFIXES.iter().find_map(|start| uses.strip_prefix(start))?.split('@').next()
}

fn in_folder(folder: Option<&str>, script: String) -> String {
    let Some(folder) = folder else { return script };
    // Tests start in the repository's root, so `github.workspace` is the current folder.
    let folder =
        folder.replace("${{ github.workspace }}", ".").replace("${{github.workspace}}", ".");
    format!("cd {} || exit\n{script}", shell_word(&folder))
}

fn parse_test_step(
    uses: &str,
    with: &Yaml,
    name: &str,
    import: &mut ImportedCourse,
) -> Result<GithubClassroomTest, String> {
    // GitHub trims the whitespace around each input of an action, so do the same.
    let input =
        |key: &str| Some(yaml::text(&with[key])?.trim().to_owned()).filter(|it| !it.is_empty());
    let number = |key: &str| input(key)?.parse::<f64>().ok().filter(|it| (0.0..1e6).contains(it));
    let test = GithubClassroomTest {
        name: Some(name.into()),
        setup: input("setup-command"),
        run: input("command"),
        timeout: number("timeout").or(Some(DEFAULT_TIMEOUT_MINUTES)),
        points: number("max-score").map(f64::trunc),
        ..GithubClassroomTest::default()
    };
    match grader(uses) {
        Some("command-grader") => Ok(test),
        Some("io-grader") => match (input("comparison-method"), input("expected-output")) {
            (Some(method), Some(output)) if ["exact", "contains", "regex"].contains(&&*method) => {
                Ok(GithubClassroomTest { input: input("input"), output: Some(output), comparison: Some(method), ..test })
            }
            _ => Err("it lacks an expected output or a known comparison, so Classroom fails every program".into()),
        },
        Some("python-grader") => {
            let how = "until you add --junitxml=report.xml to its `run`, \"junit\": \"report.xml\" and a reference, it is all or nothing";
            import.leave_out(&format!("the share that each unit test of `{name}` earns"), how);
            Ok(GithubClassroomTest { run: Some(PYTEST.into()), ..test })
        }
        _ => Err(format!("gradekit does not know the action {uses}")),
    }
}
