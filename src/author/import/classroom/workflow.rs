//! Classroom's newer form, in which each test is a step of a workflow.

use std::path::Path;

use yaml_rust2::Yaml;

use super::Written;
use crate::author::import::{Import, yaml};
use crate::input::InputError;

const GRADERS: &str = "classroom-resources/autograding-";
/// A grader's `timeout` where none is given.
const USUAL_MINUTES: f64 = 10.0;
/// Actions that only get the runner ready, or report.
const NO_TESTS: [&str; 5] = [
    "actions/checkout",
    "actions/setup-",
    "actions/cache",
    "actions/upload-artifact",
    "classroom-resources/autograding-grading-reporter",
];
/// The Python grader runs each `*_test.py`, or else all that pytest finds.
const PYTEST: &str = "python3 -m pytest $(find . -name '*_test.py')";

pub fn has_graders(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| text.contains(GRADERS))
}

pub fn tests(path: &Path, import: &mut Import) -> Result<Vec<Written>, InputError> {
    let workflow = yaml::read(path)?;
    let jobs = workflow["jobs"].as_hash().into_iter().flat_map(|jobs| jobs.values());
    let (mut tests, mut preparations) = (Vec::new(), Vec::new());
    for step in jobs.filter_map(|job| job["steps"].as_vec()).flatten() {
        let uses = step["uses"].as_str().unwrap_or_default();
        let name = [&step["with"]["test-name"], &step["name"], &step["id"]]
            .into_iter()
            .find_map(yaml::text);
        let name = name.unwrap_or_else(|| uses.into());
        if NO_TESTS.iter().any(|known| uses.starts_with(known)) {
            continue;
        }
        if !step["if"].is_badvalue() || format!("{step:?}").contains("${{") {
            import.remark(format!("The step `{name}` has a condition or a ${{{{ }}}}, which only GitHub works out: check it."));
        }
        match yaml::text(&step["run"]) {
            Some(script) => preparations.push(script),
            None => match test(uses, &step["with"], &name, import) {
                Ok(test) => {
                    tests.push(Written { preparations: std::mem::take(&mut preparations), ..test })
                }
                Err(why) => import.leave_out(&format!("the step `{name}`"), why),
            },
        }
    }
    Ok(tests)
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
    match uses.strip_prefix(GRADERS).and_then(|rest| rest.split('@').next()) {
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
