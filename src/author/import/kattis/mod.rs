//! Imports a Kattis problem package, in the legacy format or a later one.

mod constants;
mod scoring;

use std::fs;
use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

pub use self::constants::KattisProblemConstants;
use super::yaml::{self, number};
use super::{ImportedCourse, files_in};
use crate::course::schema::{CasesJson, LimitsJson, TestJson};
use crate::course::shapes::StringOrCollection;
use crate::course::{KattisOutputValidatorOptions, OutputComparison, TestScoringRule};
use crate::input::InputError;
use crate::languages::{File, FileKind};
use crate::text::list;

/// Splits a YAML string into words. For an array, returns the words of all its items.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => {
            text.split_whitespace().map(String::from).collect()
        }
        Yaml::Integer(whole) => vec![whole.to_string()],
        Yaml::Array(items) => items.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|it| !it.file_name().to_string_lossy().starts_with('.'))
        .map(|it| it.path())
        .collect();
    paths.sort();
    paths
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads the settings of a Kattis test group from `testdata.yaml` (the legacy name) or
/// `test_group.yaml`.
fn group_settings(folder: &Path) -> Result<Yaml, InputError> {
    let old = folder.join("testdata.yaml");
    yaml::read(&if old.exists() { old } else { folder.join("test_group.yaml") })
}

fn group_flags(folder: &Path) -> Result<Option<Vec<String>>, InputError> {
    let settings = group_settings(folder)?;
    let given = ["output_validator_flags", "output_validator_args"].map(|key| &settings[key]);
    Ok(given.into_iter().find(|value| !value.is_badvalue()).map(words))
}

pub fn read(root: &Path) -> Result<ImportedCourse, InputError> {
    let mut import = ImportedCourse { kind: "a Kattis package", ..ImportedCourse::default() };
    let problem = yaml::read(&root.join("problem.yaml"))?;
    let kinds = [words(&problem["type"]), words(&problem["validation"])].concat();
    let has_kind = |kind: &str| kinds.iter().any(|it| it == kind);
    if let Some(kind) = ["multi-pass", "submit-answer"].into_iter().find(|kind| has_kind(kind)) {
        return Err(InputError::new(
            root,
            format!("is a {kind} problem, which gradekit cannot run"),
            "import only problems that run once for each case",
        ));
    }
    let title = &problem["name"];
    let first = title.as_hash().and_then(|names| names.values().next()?.as_str());
    import.course.title = title.as_str().or(title["en"].as_str()).or(first).map(Into::into);
    import.course.limits = limits(root, &problem["limits"], &mut import);

    import.constants = KattisProblemConstants::read(&problem["constants"]);

    let (data, secret) = (root.join("data"), root.join("data/secret"));
    let shared_flags = group_flags(&secret)?.or(group_flags(&data)?).unwrap_or_default();
    report_unsupported_arguments(&data, &shared_flags, &mut import)?;
    let flags = [words(&problem["validator_flags"]), shared_flags].concat();
    let flags: Vec<String> = flags.iter().map(|flag| import.constants.fill_in(flag)).collect();
    let is_legacy = words(&problem["problem_format_version"])
        .iter()
        .all(|version| version.starts_with("legacy"));
    match validator(root, has_kind("custom") || has_kind("interactive") || !is_legacy)? {
        Some(path) => {
            let copy = StringOrCollection::Text(
                import.copy_with_constants(&path, &format!("checker/{}", name(&path))),
            );
            import.exercise.compare = Some(if has_kind("interactive") {
                OutputComparison::Interactor(copy)
            } else {
                OutputComparison::Checker(copy)
            });
            import.exercise.checker_args = (!flags.is_empty()).then_some(flags);
        }
        None if has_kind("custom") || has_kind("interactive") => {
            return Err(InputError::new(
                root,
                "has no output validator, and needs one",
                "add it under output_validator/",
            ));
        }
        None => {
            import.exercise.compare =
                Some(OutputComparison::Kattis(parse_validator_flags(&flags, root)?))
        }
    }
    if has_kind("scoring") {
        scoring::add_tests(&data, is_legacy, &mut import)?;
    } else {
        add_pass_or_fail_tests(&data, &mut import);
    }
    if has_kind("score") {
        import.leave_out("the scores that the validator gives", "a case either passes or fails");
    }
    add_statement_and_reference(root, &mut import);
    Ok(import)
}

/// Reports each group or case that has program arguments, or validator flags other than
/// `shared_flags`. The imported course uses the same settings for all cases.
fn report_unsupported_arguments(
    data: &Path,
    shared_flags: &[String],
    import: &mut ImportedCourse,
) -> Result<(), InputError> {
    for (inside, file) in files_in(data) {
        if inside.extension().is_none_or(|extension| extension != "yaml") {
            continue;
        }
        let settings = yaml::read(&file)?;
        for key in ["output_validator_flags", "output_validator_args", "args"] {
            let value = &settings[key];
            if !value.is_badvalue() && (key == "args" || words(value) != shared_flags) {
                let what = format!("`{key}` of data/{}", inside.display());
                import.leave_out(&what, "all cases get the same");
                break;
            }
        }
    }
    Ok(())
}

fn limits(root: &Path, given: &Yaml, import: &mut ImportedCourse) -> LimitsJson {
    let in_file = |name: &str, key: &str| {
        let text = fs::read_to_string(root.join(name)).ok()?;
        text.lines().find_map(|line| {
            line.trim().strip_prefix(key)?.trim_matches([' ', '=', '\'', '"']).parse().ok()
        })
    };
    let seconds = number(&given["time_limit"])
        .or(in_file(".timelimit", ""))
        .or(in_file("domjudge-problem.ini", "timelimit"));
    if seconds.is_none() {
        import.remark("Kattis works out the time limit from the accepted solutions. It is 2 s here: check `cpu_seconds`.");
    }
    LimitsJson {
        cpu_seconds: seconds.or(Some(2.0)),
        memory_mb: number(&given["memory"]).or(Some(2048.0)),
        output_mb: number(&given["output"]).or(Some(8.0)),
        ..LimitsJson::default()
    }
}

/// Finds the package's output validator, the program that checks a solution's output.
fn validator(root: &Path, may_have_one: bool) -> Result<Option<PathBuf>, InputError> {
    let (new, old) = (root.join("output_validator"), entries(&root.join("output_validators")));
    match (&entries(&new)[..], &old[..]) {
        _ if !may_have_one => Ok(None),
        ([only], _) | ([], [only]) => Ok(Some(only.clone())),
        ([_, ..], _) => Ok(Some(new)),
        ([], []) => Ok(None),
        ([], _) => {
            Err(InputError::new(root, "has several output validators", "make them one program"))
        }
    }
}

fn parse_validator_flags(
    flags: &[String],
    root: &Path,
) -> Result<KattisOutputValidatorOptions, InputError> {
    let (mut rules, mut flags) = (KattisOutputValidatorOptions::default(), flags.iter());
    while let Some(flag) = flags.next() {
        let unknown = || {
            InputError::new(
                root,
                format!("has the validator flag `{flag}`, unknown or without its number"),
                "correct it",
            )
        };
        let mut tolerance =
            || flags.next().and_then(|it| it.parse().ok()).map(Some).ok_or_else(unknown);
        match &**flag {
            "case_sensitive" => rules.case_sensitive = true,
            "space_change_sensitive" => rules.space_change_sensitive = true,
            "float_absolute_tolerance" => rules.float_absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => rules.float_relative_tolerance = tolerance()?,
            "float_tolerance" => {
                [rules.float_absolute_tolerance, rules.float_relative_tolerance] = [tolerance()?; 2]
            }
            _ => return Err(unknown()),
        }
    }
    Ok(rules)
}

/// Schedules all case files under `from` to be copied to `to`. Returns `to` as a test's `cases`
/// value, or `None` if there are no cases.
fn copy_cases(import: &mut ImportedCourse, from: &Path, to: &str) -> Option<CasesJson> {
    let mut files = files_in(from);
    files.retain(|(inside, _)| is_part_of_a_case(inside));
    for (inside, file) in &files {
        import.copy(file, &format!("{to}/{}", inside.display()));
    }
    (!files.is_empty()).then(|| StringOrCollection::Text(to.into()))
}

fn is_part_of_a_case(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "in" || it == "ans")
        || path.to_string_lossy().contains(".files/")
}

fn add_pass_or_fail_tests(data: &Path, import: &mut ImportedCourse) {
    let (sample, secret) = (data.join("sample"), data.join("secret"));
    if let cases @ Some(_) = copy_cases(import, &sample, "sample") {
        import.add_test("sample", TestJson { weight: Some(0.0), cases, ..TestJson::default() });
    }
    copy_cases(import, &secret, "secret");
    // Kattis accepts a solution only if it also passes the samples, so add them to the secret test.
    copy_cases(import, &sample, "secret/sample");
    let cases = Some(StringOrCollection::Text("secret".into()));
    let test =
        TestJson { cases, hidden: true, score: Some(TestScoringRule::All), ..TestJson::default() };
    import.add_test("secret", test);
    import.remark("The points go only to a program that passes every case, as on Kattis. For a share of them, set the secret test's `score` to \"each\".");
}

/// Imports the problem statement and a reference solution, and adds a remark that lists the parts
/// of the package that were not copied.
fn add_statement_and_reference(root: &Path, import: &mut ImportedCourse) {
    let statements =
        [entries(&root.join("statement")), entries(&root.join("problem_statement"))].concat();
    let preference = |path: &&PathBuf| (!name(path).contains(".en."), !name(path).ends_with(".md"));
    let statement =
        statements.iter().filter(|path| name(path).starts_with("problem.")).min_by_key(preference);
    import.exercise.statement = statement.map(|path| import.copy_with_constants(path, &name(path)));
    let order = |path: &PathBuf| match File::at(path, name(path).into()).kind {
        FileKind::Source(it) => {
            ["cpp", "c", "python", "rust", "java"].iter().position(|key| *key == it.key)
        }
        _ => None,
    };
    let accepted = entries(&root.join("submissions/accepted"));
    let reference = accepted
        .iter()
        .filter(|it| order(it).is_some() && !name(it).contains("py2"))
        .min_by_key(|it| order(it));
    import.exercise.reference = reference.map(|path| {
        StringOrCollection::Text(
            import.copy_with_constants(path, &format!("reference/{}", name(path))),
        )
    });
    let unused = [
        "input_validators",
        "input_format_validators",
        "include",
        "attachments",
        "graders",
        "generators",
        "solution",
    ];
    let mut unused: Vec<String> =
        unused.into_iter().filter(|it| root.join(it).exists()).map(|it| format!("{it}/")).collect();
    unused.extend((statements.len() > 1).then(|| "the statement's other files".into()));
    unused.extend(
        root.join("submissions").exists().then(|| {
            "the other submissions (a wrong one can become a mistake, with a hint)".into()
        }),
    );
    let is_interaction =
        |(path, _): &(PathBuf, PathBuf)| path.extension().is_some_and(|it| it == "interaction");
    unused.extend(
        files_in(&root.join("data"))
            .iter()
            .any(is_interaction)
            .then(|| "the sample interactions".into()),
    );
    if !unused.is_empty() {
        import.remark(format!("Not copied: {}.", list(unused)));
    }
    if root.join("include").exists() {
        import.leave_out("include/", "name its folders as the exercise's `provided`");
    }
}
