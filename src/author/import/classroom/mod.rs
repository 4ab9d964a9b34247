//! Imports GitHub Classroom's autograding tests. Each test becomes a shell command.

mod template;
mod workflow;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::ImportedCourse;
use crate::course::schema::{CaseJson, LimitsJson, TestJson};
use crate::course::shapes::{JsonArrayOrObject, StringOrCollection};
use crate::course::{GitHubClassroomComparison, JsonFile, OutputComparison};
use crate::input::InputError;
use crate::judge::check_answer;
use crate::text::shell_word;

/// Commands that create or change files which later tests may depend on.
const BUILD_COMMANDS: &str = "gcc g++ cc c++ clang clang++ javac make cmake rustc chmod cp mkdir";

/// The size limit for a test's shell script. It is half of Linux's limit for one command argument.
const MAX_SCRIPT_BYTES: usize = 64 << 10;

#[derive(Deserialize)]
struct AutogradingJson {
    tests: Vec<GithubClassroomTest>,
}

/// One GitHub Classroom test, with the fields that `autograding.json` uses.
#[derive(Default, Deserialize)]
struct GithubClassroomTest {
    /// The scripts that the GitHub workflow runs after the previous test and before this test.
    #[serde(skip)]
    preparations: Vec<String>,
    name: Option<String>,
    setup: Option<String>,
    run: Option<String>,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    timeout: Option<f64>,
    points: Option<f64>,
    #[serde(flatten)]
    unknown_keys: BTreeMap<String, Value>,
}

/// Returns the file that defines GitHub Classroom's tests: a workflow or `autograding.json`.
/// `source` may be that file or a repository that contains it.
pub fn tests_in(source: &Path) -> Option<PathBuf> {
    if source.is_file() {
        let is_json = source.extension().is_some_and(|it| it == "json");
        return (is_json || workflow::has_graders(source)).then(|| source.to_owned());
    }
    let workflows = source.join(".github/workflows").read_dir().into_iter().flatten().flatten();
    let workflow = workflows.map(|it| it.path()).filter(|it| workflow::has_graders(it)).min();
    let older =
        [".github/classroom/autograding.json", "autograding.json"].map(|it| source.join(it));
    workflow.or(older.into_iter().find(|path| path.exists()))
}

pub fn read(path: &Path) -> Result<ImportedCourse, InputError> {
    let mut import = ImportedCourse { kind: "GitHub Classroom", ..ImportedCourse::default() };
    let repository =
        path.ancestors().nth(2).filter(|it| it.ends_with(".github")).and_then(Path::parent);
    let tests = if path.extension().is_some_and(|extension| extension == "json") {
        JsonFile::read(path)?.parse::<AutogradingJson>()?.tests
    } else {
        if repository.is_some_and(|it| it.join(".github/classroom/autograding.json").exists()) {
            import.remark("The tests are the workflow's. To take those of autograding.json, import that file.");
        }
        workflow::tests(path, &mut import)?
    };
    super::check_test_count(tests.len(), path)?;
    add_tests(tests, &mut import);
    match repository {
        Some(repository) => template::copy(repository, &mut import)?,
        None => import.remark("The commands use the student's own copy of each test file, as on Classroom. To use yours, import the whole repository, or name a folder of them as the exercise's `provided`."),
    }
    Ok(import)
}

fn add_tests(tests: Vec<GithubClassroomTest>, import: &mut ImportedCourse) {
    let has_points = tests.iter().any(|test| test.points.is_some_and(|points| points > 0.0));
    let (mut earlier, mut total) = (Vec::<SetupCommandToRepeat>::new(), 0.0);
    for test in tests {
        let name = test.name.clone().unwrap_or_default();
        let [setup, run, input, output] = [&test.setup, &test.run, &test.input, &test.output]
            .map(|it| it.clone().unwrap_or_default());
        for script in &test.preparations {
            let command = without_installing(script, import);
            earlier.extend((!command.is_empty()).then_some(SetupCommandToRepeat {
                command,
                is_setup: true,
                seconds: 60.0,
            }));
        }
        let setup = without_installing(&setup, import);
        if installs_packages(&run) {
            import.remark(format!(
                "`{name}` installs something, which fails without a network: edit its `run`."
            ));
        }
        for key in test.unknown_keys.keys() {
            import.remark(format!(
                "The key `{key}` is not one that Classroom's runner reads, and was passed over."
            ));
        }

        let compare = OutputComparison::Classroom(match test.comparison.as_deref() {
            Some("exact") => GitHubClassroomComparison::Exact,
            Some("regex") => GitHubClassroomComparison::Regex,
            _ => GitHubClassroomComparison::Included,
        });
        let is_compared = !(input.is_empty() && output.is_empty());
        let seconds = 60.0 * test.timeout.filter(|minutes| *minutes > 0.0).unwrap_or(1.0);
        let builds = through_last_build(&run);
        // Repeat the setups of earlier tests. Repeat their builds only if this test has no build
        // step of its own.
        let repeated =
            earlier.iter().filter(|it| it.command != setup && (it.is_setup || builds.is_empty()));
        let (script, total_seconds) = build_script(repeated, &setup, &run, seconds);
        for (command, is_setup) in [(setup, true), (builds.to_owned(), false)] {
            let is_new = !command.is_empty() && earlier.iter().all(|it| it.command != command);
            earlier.extend(is_new.then_some(SetupCommandToRepeat { command, is_setup, seconds }));
        }

        match check_answer(&compare, output.as_bytes()) {
            _ if script.len() > MAX_SCRIPT_BYTES => import.leave_out(
                &format!("`{name}`"),
                "with the setups before it, its command is over 64 KB",
            ),
            _ if run.trim().is_empty() => {
                import.leave_out(&format!("`{name}`"), "it has nothing to run")
            }
            Err(cause) => import.leave_out(&format!("`{name}`"), cause),
            Ok(()) => {
                let seconds = Some(total_seconds);
                let case = CaseJson {
                    input: Some(StringOrCollection::Text(input)),
                    output: Some(StringOrCollection::Text(output)),
                    ..CaseJson::default()
                };
                let weight = has_points.then(|| test.points.unwrap_or_default());
                total += weight.unwrap_or_default();
                import.add_test(
                    &name,
                    TestJson {
                        weight,
                        run: Some(vec!["sh".into(), "-c".into(), script]),
                        limits: LimitsJson {
                            cpu_seconds: seconds,
                            wall_seconds: seconds,
                            ..LimitsJson::default()
                        },
                        compare: compare.with_program(|_| Err(())).ok().filter(|_| is_compared),
                        cases: is_compared.then(|| {
                            StringOrCollection::Other(JsonArrayOrObject::List(vec![case]))
                        }),
                        ..TestJson::default()
                    },
                );
            }
        }
    }

    import.course.scale = has_points.then(|| (total * 1e6).round() / 1e6);
    let generous_limits = LimitsJson {
        memory_mb: Some(4096.0),
        processes: Some(256),
        scratch_files: Some(20_000),
        ..LimitsJson::default()
    };
    import.course.limits = generous_limits;
    if !has_points {
        import.remark("No test has points, so each is worth the same share of 100.");
    }
    import.remark("Each test starts from a clean copy of the submission, without a network. It repeats the earlier tests' setups and builds, and has nothing else that they left.");
}

/// A setup or build command of an earlier test. On GitHub Classroom, later tests see the files that
/// it created, so the imported tests have to repeat it.
struct SetupCommandToRepeat {
    command: String,
    is_setup: bool,
    seconds: f64,
}

/// Returns the command up to the end of its last build step, including earlier steps such as `cd`.
/// For example, `cd src && make && ./app` gives `cd src && make`.
fn through_last_build(run: &str) -> &str {
    let is_build = |step: &str| {
        let path = step.split_whitespace().find(|word| !word.contains('=')).unwrap_or_default();
        let name = path.rsplit('/').next().unwrap_or(path);
        let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || "-.".contains(it));
        BUILD_COMMANDS.split(' ').any(|builder| builder == name)
    };
    let (mut start, mut end) = (0, 0);
    for step in run.split_inclusive("&&").flat_map(|part| part.split_inclusive([';', '\n'])) {
        start += step.len();
        end = if is_build(step) { start } else { end };
    }
    run[..end].trim_end_matches(['&', ';', '\n']).trim()
}

/// Builds one test's shell script from the earlier commands, its `setup` and its `run`. Returns the
/// script and its time limit in seconds. Only `run` gets the test's stdin and stdout.
fn build_script<'a>(
    earlier: impl Iterator<Item = &'a SetupCommandToRepeat>,
    setup: &str,
    run: &str,
    mut seconds: f64,
) -> (String, f64) {
    let mut script = String::new();
    for step in earlier {
        if script.len() > MAX_SCRIPT_BYTES {
            break;
        }
        script += &format!(
            "timeout {} sh -c {} </dev/null >/dev/null 2>&1\n",
            step.seconds,
            shell_word(&step.command)
        );
        seconds += step.seconds;
    }
    script.extend((!setup.is_empty()).then(|| format!("( {setup}\n) </dev/null >&2 || exit\n")));
    (script + run, seconds)
}

fn installs_packages(command: &str) -> bool {
    const MANAGERS: [&str; 12] = [
        "apt", "apt-get", "pip", "pip3", "npm", "yarn", "gem", "bundle", "conda", "poetry",
        "pipenv", "snap",
    ];
    let words: Vec<&str> = command.split_whitespace().collect();
    let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
    has(&MANAGERS) && has(&["install", "update", "upgrade", "ci", "i"])
}

/// Removes the steps that install packages from a setup script, since tests have no network.
fn without_installing(setup: &str, import: &mut ImportedCourse) -> String {
    if !installs_packages(setup) {
        return setup.trim().into();
    }
    let steps = setup.split("&&").flat_map(|part| part.split([';', '\n'])).map(str::trim);
    let (dropped, kept): (Vec<&str>, Vec<&str>) =
        steps.filter(|step| !step.is_empty()).partition(|step| installs_packages(step));
    for step in dropped {
        import.remark(format!("`{step}` is not run, since tests have no network: install that on the machine that grades."));
    }
    kept.join(" && ")
}
