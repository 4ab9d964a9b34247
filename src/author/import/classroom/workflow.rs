//! Classroom's newer form, in which each test is a step of a workflow.

use std::path::Path;

use yaml_rust2::Yaml;

use super::Written;
use crate::author::import::{Import, yaml};
use crate::input::InputError;
use crate::text::shell_word;

/// The graders' names start so. They moved from the second owner to the first.
const GRADERS: [&str; 2] = ["classroom-resources/autograding-", "education/autograding-"];
/// The keys of a step whose meaning is carried over, or that bear on no result.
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
/// A grader's `timeout` where none is given.
const USUAL_MINUTES: f64 = 10.0;
/// Actions that only get the runner ready, or report.
const NO_TESTS: [&str; 4] =
    ["actions/checkout", "actions/setup-", "actions/cache", "actions/upload-artifact"];
/// The Python grader runs each `*_test.py`, or else all that pytest finds.
const PYTEST: &str = "python3 -m pytest $(find . -name '*_test.py')";

pub fn has_graders(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| GRADERS.iter().any(|it| text.contains(it)))
}

pub fn tests(path: &Path, import: &mut Import) -> Result<Vec<Written>, InputError> {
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
        if NO_TESTS.iter().any(|known| uses.starts_with(known))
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
            // These defaults are for scripts alone, and not for actions.
            let usual = [job, &workflow].map(|it| &it["defaults"]["run"]["working-directory"]);
            let folder = own_folder.or(usual.into_iter().find_map(yaml::text));
            preparations.push(in_folder(folder.as_deref(), script));
            continue;
        }
        let folder = own_folder.or(yaml::text(&step["with"]["working-directory"]));
        match test(uses, &step["with"], &name, import) {
            Ok(test) => tests.push(Written {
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

/// Which of Classroom's actions a step uses, such as `io-grader`.
fn grader(uses: &str) -> Option<&str> {
    GRADERS.iter().find_map(|start| uses.strip_prefix(start))?.split('@').next()
}

fn in_folder(folder: Option<&str>, script: String) -> String {
    let Some(folder) = folder else { return script };
    // Tests start at the top of the repository, which is GitHub's workspace.
    let folder =
        folder.replace("${{ github.workspace }}", ".").replace("${{github.workspace}}", ".");
    format!("cd {} || exit\n{script}", shell_word(&folder))
}

fn test(uses: &str, with: &Yaml, name: &str, import: &mut Import) -> Result<Written, String> {
    // An action gets each input without the spaces around it.
    let input =
        |key: &str| Some(yaml::text(&with[key])?.trim().to_owned()).filter(|it| !it.is_empty());
    let number = |key: &str| input(key)?.parse::<f64>().ok().filter(|it| (0.0..1e6).contains(it));
    let test = Written {
        name: Some(name.into()),
        setup: input("setup-command"),
        run: input("command"),
        timeout: number("timeout").or(Some(USUAL_MINUTES)),
        points: number("max-score").map(f64::trunc),
        ..Written::default()
    };
    match grader(uses) {
        Some("command-grader") => Ok(test),
        Some("io-grader") => match (input("comparison-method"), input("expected-output")) {
            (Some(method), Some(output)) if ["exact", "contains", "regex"].contains(&&*method) => {
                Ok(Written { input: input("input"), output: Some(output), comparison: Some(method), ..test })
            }
            _ => Err("it lacks an expected output or a known comparison, so Classroom fails every program".into()),
        },
        Some("python-grader") => {
            let how = "until you add --junitxml=report.xml to its `run`, \"junit\": \"report.xml\" and a reference, it is all or nothing";
            import.leave_out(&format!("the share that each unit test of `{name}` earns"), how);
            Ok(Written { run: Some(PYTEST.into()), ..test })
        }
        _ => Err(format!("gradekit does not know the action {uses}")),
    }
}
