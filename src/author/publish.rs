//! Writes the students' copy of a course, and checks that the reference solutions pass its tests.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use num_traits::{ToPrimitive, Zero};

use super::first_problem;
use super::handout::{HandoutWriter, copy_file};
use super::new::check_empty;
use crate::course::schema::{CourseJson, ExerciseJson, FolderPathByLanguageJson, TestJson};
use crate::course::shapes::{JsonArrayOrObject, OrderedMap, StringOrCollection};
use crate::course::{
    Course, DATES_FILE, Exercise, InstructorFilesFolder, KnownBugFailureHashes, MISTAKES_FILE,
    MissingExpectedOutputPolicy, TESTS_FILE, Test, TestCase,
};
use crate::exact::RationalNumber;
use crate::input::{InputError, unwritable, write_file};
use crate::judge::Verdict;
use crate::listing::{HANDOUT_FILES, PUBLISHED_MARK};
use crate::results::CourseOutline;
use crate::run::{CourseReadyForGrading, Grader, ProgressCallback};
use crate::text::list;

const README: &str = "Work in this folder. `gradekit list` shows the exercises, `gradekit start EXERCISE` begins one,
`gradekit check` tests your work, and `gradekit pack` writes the archive to hand in.
Leave TESTS.json and course-files/ as they are: your instructor grades with their own.
";

pub struct CoursePublishReport {
    pub course: CourseOutline,
    /// The secret files that were left out of the folders that students get.
    pub left_out: Vec<PathBuf>,
    /// Warnings for the author, such as a linked file that students will not get.
    pub remarks: Vec<String>,
}

pub fn publish(
    grader: &Grader,
    course: &Course,
    to: &Path,
    on_event: ProgressCallback,
) -> Result<CoursePublishReport, InputError> {
    if course.exercises.iter().any(|it| it.protected.is_some() || !it.hidden_weight.is_zero()) {
        return Err(InputError::new(
            &course.root,
            "is a CMake lab or a published course",
            "hand out a copy of it, without any solution",
        ));
    }
    if !to.join(HANDOUT_FILES).join(PUBLISHED_MARK).exists() {
        check_empty(to)?;
    } else if to.canonicalize().is_ok_and(|to| to == course.root) {
        return Err(InputError::new(to, "is the course itself", "name another folder"));
    }
    refuse_shared_suites(course)?;
    let draft = grader.host.workspace.folder().map_err(|cause| unwritable(to, cause))?;
    let open = open_tests_with_new_inputs(grader, course)?;
    let mut handout = HandoutWriter::new(course, draft.path());
    let mut json = CourseJson::read(&course.root)?;
    (json.schema, json.seed, json.compare) = (None, 0, None);
    move_arguments_to_tests(&mut json);
    json.readable = copy_readable(&json.readable, course, &mut handout)?;
    for (((_, json), whole), open) in
        json.exercises.0.iter_mut().zip(&course.exercises).zip(&open.course.exercises)
    {
        publish_exercise(json, whole, open, &mut handout)?;
    }
    write_file(&draft.path().join(TESTS_FILE), json.to_text().as_bytes())?;
    write_file(
        &draft.path().join(HANDOUT_FILES).join(PUBLISHED_MARK),
        b"gradekit takes nothing in this folder for a student's work.\n",
    )?;
    if let Ok(dates) = fs::read(course.root.join(DATES_FILE)) {
        write_file(&draft.path().join(DATES_FILE), &dates)?;
    }
    let published = grader.prepare(grader.open_course(
        draft.path(),
        None,
        MissingExpectedOutputPolicy::Required,
    )?)?;
    let fingerprints = try_programs(grader, course, &published, &handout, on_event)?;
    drop_unused_hints(&mut json, &fingerprints);
    write_file(&draft.path().join(TESTS_FILE), json.to_text().as_bytes())?;
    write_file(&draft.path().join(MISTAKES_FILE), fingerprints.to_json().as_bytes())?;
    replace_published_files(to, draft.path())?;
    let mut all_remarks = handout.remarks();
    for (whole, open) in course.exercises.iter().zip(&open.course.exercises) {
        all_remarks.extend(remarks(whole, open));
    }
    Ok(CoursePublishReport {
        course: crate::score::outline_of(&published.course),
        left_out: handout.left_out.into_iter().collect(),
        remarks: all_remarks,
    })
}

fn refuse_shared_suites(course: &Course) -> Result<(), InputError> {
    let Some(suite) = course.secrets.shared_suites.first() else { return Ok(()) };
    let cause = format!("the hidden test {suite} has only files that students get");
    let help = "give it a `files` folder of its own with its suite, or make it open";
    Err(InputError::new(&course.root.join(TESTS_FILE), cause, help))
}

/// Copies inherited arguments from the course and its exercises down to each test. Arguments that
/// only hidden tests use are then removed along with those tests.
fn move_arguments_to_tests(json: &mut CourseJson) {
    let (args, checker_args) = (json.args.take(), json.checker_args.take());
    for (_, exercise) in &mut json.exercises.0 {
        let args = exercise.args.take().or(args.clone());
        let checker_args = exercise.checker_args.take().or(checker_args.clone());
        for (_, test) in &mut exercise.tests.0 {
            test.args = test.args.take().or(args.clone());
            test.checker_args = test.checker_args.take().or(checker_args.clone());
        }
    }
}

/// Copies the `readable` paths that are inside the course's folder, and returns the `readable` list
/// for the students' `TESTS.json`.
fn copy_readable(
    written: &[String],
    course: &Course,
    handout: &mut HandoutWriter,
) -> Result<Vec<String>, InputError> {
    let mut kept = Vec::new();
    for (written, path) in written.iter().zip(&course.readable) {
        if handout.skip_if_all_secret(path) {
            continue;
        }
        let is_in_the_course = path.starts_with(&course.root);
        kept.push(if is_in_the_course { handout.copy(path)? } else { written.clone() });
    }
    Ok(kept)
}

/// Removes the hint for each wrong solution that only hidden tests catch. Such a hint would reveal
/// what the hidden tests check.
fn drop_unused_hints(json: &mut CourseJson, fingerprints: &KnownBugFailureHashes) {
    for (name, exercise) in &mut json.exercises.0 {
        exercise.hints.0.retain(|(mistake, _)| fingerprints.of(name, mistake).is_some());
    }
}

/// Returns warnings about an exercise in the students' copy: tests with too few generated cases,
/// and links in the statement to files that students do not get.
fn remarks(whole: &Exercise, open: &Exercise) -> Vec<String> {
    let mut remarks = Vec::new();
    let visible_tests = whole.tests.iter().filter(|test| !test.hidden);
    for (original, published) in visible_tests.zip(&open.tests) {
        let Some(generate) = original.generate else { continue };
        let wanted = generate.count as usize;
        let found = published.cases.len() - original.cases.len();
        if found < wanted {
            remarks.push(format!(
                "{}/{} has {found} of its {wanted} generated cases, since the other inputs are graded ones: raise its `size`.",
                whole.name, published.name
            ));
        }
    }
    let statement = whole.statement.iter().flat_map(fs::read_to_string).collect::<String>();
    let links = statement.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
    for link in links {
        let exists = whole.statement.iter().any(|path| path.with_file_name(link).is_file());
        if exists && !whole.starters.iter().any(|starter| starter.folder.join(link).is_file()) {
            remarks.push(format!(
                "The statement of {} links to {link}, which students get only if it is among the starters.",
                whole.name
            ));
        }
    }
    remarks
}

/// Returns the course without its hidden tests, and with newly generated inputs that differ from
/// all the inputs used for grading.
fn open_tests_with_new_inputs(
    grader: &Grader,
    course: &Course,
) -> Result<CourseReadyForGrading, InputError> {
    let hash = |case: &TestCase| case.input.as_ref()?.read().ok().map(|input| blake3::hash(&input));
    let graded = grader.prepare(course.clone())?;
    let graded: HashSet<_> = graded
        .course
        .exercises
        .iter()
        .flat_map(Exercise::cases)
        .filter_map(|(_, case)| hash(case))
        .collect();
    let mut open = Course { seed: !course.seed, ..course.clone() };
    for exercise in &mut open.exercises {
        exercise.tests.retain(|test| !test.hidden);
        // Generate extra cases, because some will equal graded inputs by chance and be dropped.
        for generate in exercise.tests.iter_mut().flat_map(|test| &mut test.generate) {
            generate.count += generate.count.min(100) + 10;
        }
    }
    let mut open = grader.prepare(open)?;
    for (exercise, whole) in open.course.exercises.iter_mut().zip(&course.exercises) {
        for (test, whole) in
            exercise.tests.iter_mut().zip(whole.tests.iter().filter(|it| !it.hidden))
        {
            let Some(generate) = whole.generate else { continue };
            let generated = test.cases.split_off(whole.cases.len());
            let names: Vec<String> = generated.iter().map(|case| case.name.clone()).collect();
            let unseen = generated
                .into_iter()
                .filter(|case| hash(case).is_none_or(|it| !graded.contains(&it)));
            test.cases.extend(
                unseen
                    .zip(names)
                    .map(|(case, name)| TestCase { name, ..case })
                    .take(generate.count as usize),
            );
            if test.cases.is_empty() {
                let cause = format!(
                    "every input generated for {}/{} is also a graded one",
                    exercise.name, test.name
                );
                return Err(InputError::new(
                    &course.root.join(TESTS_FILE),
                    cause,
                    "raise its `size`, or write its cases in a folder",
                ));
            }
        }
    }
    Ok(open)
}

/// Rewrites an exercise's JSON for the students' copy, and copies the files that it needs. `whole`
/// is the instructor's exercise, and `open` is the same exercise without hidden tests.
fn publish_exercise(
    json: &mut ExerciseJson,
    whole: &Exercise,
    open: &Exercise,
    handout: &mut HandoutWriter,
) -> Result<(), InputError> {
    let hidden: RationalNumber =
        whole.tests.iter().filter(|it| it.hidden && !it.bonus).map(|it| &it.weight).sum();
    let hints = whole
        .mistakes
        .iter()
        .enumerate()
        .map(|(index, (_, hint))| (hint_name(index), hint.clone()));
    json.tests.0.retain(|(_, test)| !test.hidden);
    (json.reference, json.generator, json.mistakes, json.compare) = Default::default();
    json.graded_on_other_inputs = open.tests.iter().any(|it| it.generate.is_some());
    json.hints = OrderedMap(hints.collect());
    json.hidden_weight = hidden.to_f64().filter(|_| !hidden.is_zero());
    json.statement = whole.statement.as_deref().map(|path| handout.copy(path)).transpose()?;
    json.starters = copy_overlays(&whole.starters, handout)?;
    json.provided = copy_overlays(&whole.provided, handout)?;
    redirect_course_paths(json.build.iter_mut().chain(&mut json.run));
    for ((_, json), open) in json.tests.0.iter_mut().zip(&open.tests) {
        publish_test(json, &whole.name, open, handout)?;
    }
    Ok(())
}

/// Rewrites a test's JSON for the students' copy, and copies the files that it needs.
fn publish_test(
    json: &mut TestJson,
    exercise: &str,
    test: &Test,
    handout: &mut HandoutWriter,
) -> Result<(), InputError> {
    redirect_course_paths(json.args.iter_mut().chain(&mut json.run));
    match &mut json.cases {
        Some(StringOrCollection::Other(JsonArrayOrObject::List(cases))) => {
            redirect_course_paths(cases.iter_mut().map(|case| &mut case.args));
        }
        Some(StringOrCollection::Other(JsonArrayOrObject::Object(cases))) => {
            redirect_course_paths(cases.0.iter_mut().map(|(_, case)| &mut case.args));
        }
        _ => {}
    }
    if test.checker().is_none() {
        json.checker_args = None;
    }
    json.compare = Some(test.compare.with_program(|program| handout.copy_program(program))?);
    if let Some(folder) = &mut json.files {
        *folder = handout.copy_files(folder, test)?;
    }
    if json.junit.is_some() {
        json.unit_tests = test.cases.iter().map(|case| case.name.clone()).collect();
    } else if json.generate.take().is_some()
        || matches!(json.cases, Some(StringOrCollection::Text(_)))
    {
        json.cases = Some(StringOrCollection::Text(handout.write_cases(
            exercise,
            &test.name,
            &test.cases,
        )?));
    }
    Ok(())
}

fn copy_overlays(
    overlays: &[InstructorFilesFolder],
    handout: &mut HandoutWriter,
) -> Result<Option<FolderPathByLanguageJson>, InputError> {
    let copy = |it: &InstructorFilesFolder| {
        Ok((it.language.clone().unwrap_or_default(), handout.copy(&it.folder)?))
    };
    let copies: Vec<(String, String)> =
        overlays.iter().map(copy).collect::<Result<_, InputError>>()?;
    Ok(match &copies[..] {
        [] => None,
        [(language, folder)] if language.is_empty() => {
            Some(StringOrCollection::Text(folder.clone()))
        }
        _ => Some(StringOrCollection::Other(OrderedMap(copies))),
    })
}

/// Rewrites `{course}` in these commands to point to `course-files`, where the students' copy keeps
/// the instructor's files.
fn redirect_course_paths<'a>(commands: impl Iterator<Item = &'a mut Vec<String>>) {
    for word in commands.flatten() {
        *word = word.replace("{course}", &format!("{{course}}/{HANDOUT_FILES}"));
    }
}

/// Returns a number to publish in place of a wrong solution's file name, which could reveal the
/// bug.
fn hint_name(index: usize) -> String {
    (index + 1).to_string()
}

/// Checks that each reference solution passes the published tests, and returns how the deliberately
/// wrong solutions fail on them.
fn try_programs(
    grader: &Grader,
    course: &Course,
    published: &CourseReadyForGrading,
    handout: &HandoutWriter,
    on_event: ProgressCallback,
) -> Result<KnownBugFailureHashes, InputError> {
    let mut programs = Vec::new();
    for (index, exercise) in course.exercises.iter().enumerate() {
        programs.extend(exercise.reference.iter().map(|it| (None, (index, it))));
        programs.extend(
            exercise.mistakes.iter().enumerate().map(|(number, it)| (Some(number), (index, &it.0))),
        );
    }
    let (numbers, programs): (Vec<_>, Vec<_>) = programs.into_iter().unzip();
    let records = grader.try_programs(published, &programs, on_event)?;
    let mut fingerprints = KnownBugFailureHashes::default();
    for ((number, (index, program)), record) in numbers.into_iter().zip(programs).zip(records) {
        let exercise = &published.course.exercises[index];
        match (number, first_problem(exercise, &record, |verdict| verdict != Verdict::Pass)) {
            (Some(number), _) => {
                let failures = record.failures(exercise);
                if !failures.is_empty() {
                    fingerprints.add(&exercise.name, hint_name(number), failures);
                }
            }
            (None, None) => {}
            (None, Some(problem)) => {
                let help = help_for_failing_reference(handout);
                let cause = format!("does not pass the students' copy: {problem}");
                return Err(InputError::new(course.name_of(program).as_ref(), cause, help));
            }
        }
    }
    Ok(fingerprints)
}

fn help_for_failing_reference(handout: &HandoutWriter) -> String {
    let usual =
        "run `gradekit course verify`; and give a checker of several files a folder of its own";
    if handout.left_out.is_empty() {
        return usual.into();
    }
    let left_out = list(handout.left_out.iter().map(|path| path.display()));
    format!(
        "the copy leaves out {left_out} as secret. If open tests need one of these, name it in the statement. Otherwise, {usual}"
    )
}

/// Copies the finished students' copy from `draft` to `to`. It replaces the files from an earlier
/// `publish`, and keeps all other files.
fn replace_published_files(to: &Path, draft: &Path) -> Result<(), InputError> {
    let _ = (fs::remove_dir_all(to.join(HANDOUT_FILES)), fs::remove_file(to.join(DATES_FILE)));
    // Write the marker file first. Without it, `publish` would refuse to write to this non-empty
    // folder again after an interrupted run.
    let mark = Path::new(HANDOUT_FILES).join(PUBLISHED_MARK);
    copy_file(&draft.join(&mark), &to.join(&mark))?;
    for entry in walkdir::WalkDir::new(draft).sort_by_file_name() {
        let entry = entry.map_err(|cause| InputError::unreadable(draft, cause))?;
        let copy = to.join(entry.path().strip_prefix(draft).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy).map_err(|cause| unwritable(&copy, cause))?;
        } else {
            copy_file(entry.path(), &copy)?;
        }
    }
    let readme = to.join("README.md");
    if readme.exists() { Ok(()) } else { write_file(&readme, README.as_bytes()) }
}
