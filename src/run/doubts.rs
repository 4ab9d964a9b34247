//! Finds reasons to suspect that a low score is not the student's fault, such as a library that is
//! missing on the grading machine.
//!
//! These reasons are ignored when the exercise gets full marks. Otherwise the score is withheld
//! until the instructor has reviewed it.

use super::UnscoredExerciseResult;
use crate::course::Exercise;
use crate::judge::{Verdict, missing_module};
use crate::languages::source::{ParsedSourceFile, pattern};
use crate::resolve::{CandidateProgram, GradeHoldReason};

/// The functions, headers and Python modules that exist on Windows but not on Linux.
const WINDOWS_ONLY: &str = "conio.h windows.h stdafx.h pch.h tchar.h process.h dos.h io.h \
    direct.h crtdbg.h scanf_s printf_s sscanf_s fscanf_s sprintf_s gets_s fopen_s strcpy_s strcat_s \
    strncpy_s strtok_s getch _getch getche clrscr itoa _itoa strrev _strrev strupr strlwr stricmp \
    _stricmp strcmpi __int64 'msvcrt' 'winsound'";
/// Common C and C++ headers. A missing header with nearly the same name as one of these is treated
/// as a typo, and not as a library that needs installing.
const USUAL_HEADERS: &str = "stdio.h stdlib.h string.h math.h ctype.h stdbool.h time.h limits.h \
    iostream iomanip fstream sstream string vector algorithm cmath cstdlib cstring bits/stdc++.h";

/// Common Python modules. A missing module with nearly the same name is treated as a typo.
const USUAL_MODULES: &str = "math random string time statistics collections datetime itertools";

/// Returns the reasons why a program may fail on the grading machine although it works on the
/// student's computer.
pub fn of_program(
    exercise: &Exercise,
    candidate: &CandidateProgram,
    record: &UnscoredExerciseResult,
) -> Vec<GradeHoldReason> {
    let mut holds = Vec::new();
    let passes_a_case = record.passes_a_case();
    let mut sources: Option<Vec<ParsedSourceFile>> = None;
    for (test, _, case) in record.cases(exercise) {
        // Ignore a blocked operation that has no clear link to the failure, if the program passes
        // some test case. That shows that the program can work in the sandbox.
        let is_harmless = case.refused.is_a_guess && passes_a_case;
        if let Some(refusal) = case.refused.refusals.first().filter(|_| !is_harmless) {
            if test.hidden && case.verdict != Verdict::BuildFailed {
                holds.push(GradeHoldReason::RefusedInHiddenTest { test: test.name.clone() });
            } else {
                holds.push(GradeHoldReason::Refused(refusal.into()));
            }
        }
        let Some(failure) = &case.failure else { continue };
        // A test framework reports its failures on stdout, so search stdout too.
        let printed =
            failure.printed.as_ref().filter(|_| test.is_a_suite()).map_or("", |it| &it.text);
        if let Some(name) = parse_missing_dependency(&format!("{printed}\n{}", failure.stderr)) {
            let parts = candidate.parts.iter().filter_map(|path| candidate.file(path));
            let sources =
                sources.get_or_insert_with(|| parts.map(ParsedSourceFile::read).collect());
            holds.extend(hold_for(name, sources, exercise, test.hidden));
        }
    }
    // Keep one reason only. Prefer one from a visible test, because its message may give the
    // student more detail than one from a hidden test.
    holds.sort_by_key(|hold| matches!(hold, GradeHoldReason::RefusedInHiddenTest { .. }));
    holds.truncate(1);
    holds.extend(candidate.doubts.iter().cloned());
    holds
}

/// Checks a program that was found in the submission but not selected for grading. Returns a reason
/// for review if it may have failed because of the grading machine, and so lost unfairly.
pub fn of_unselected_program(
    exercise: &Exercise,
    rival: &CandidateProgram,
    record: &UnscoredExerciseResult,
) -> Vec<GradeHoldReason> {
    let cases = || record.tests.iter().flatten();
    if cases().all(|case| matches!(case.verdict, Verdict::Pass | Verdict::Missing)) {
        return Vec::new();
    }
    let mut causes: Vec<String> =
        of_program(exercise, rival, record).iter().map(GradeHoldReason::to_string).collect();
    let open = record.cases(exercise).filter(|(test, ..)| !test.hidden);
    let faults = open.filter(|(.., case)| case.verdict == Verdict::GraderError);
    causes.extend(faults.filter_map(|(.., case)| Some(case.failure.as_ref()?.reason.to_string())));
    causes
        .into_iter()
        .take(1)
        .map(|cause| GradeHoldReason::NotTried { file: rival.name.clone(), cause })
        .collect()
}

enum MissingDependency {
    /// The name of a Python module, including its quotes, such as `'numpy'`.
    PythonModule(String),
    NodePackage(String),
    JavaPackage(String),
    Header(String),
    Function(String),
}

/// Parses compiler or runtime error output, and returns the dependency that it reports as missing.
fn parse_missing_dependency(error_output: &str) -> Option<MissingDependency> {
    let capture = |pattern: &regex::Regex| Some(pattern.captures(error_output)?[1].to_owned());
    if let Some(name) = missing_module(error_output) {
        return Some(MissingDependency::PythonModule(name.into()));
    }
    if let Some(name) =
        capture(pattern!(r"Cannot find (?:module|package) '([a-z@][-a-z0-9@/_.]*)'"))
    {
        return Some(MissingDependency::NodePackage(name));
    }
    if let Some(name) = capture(pattern!(r"error: package ([a-zA-Z0-9_.]+) does not exist")) {
        return Some(MissingDependency::JavaPackage(name));
    }
    let header = pattern!(r"fatal error: '?([-a-zA-Z0-9_+./]+)(?:: No such file|' file not found)");
    if let Some(name) = capture(header) {
        return Some(MissingDependency::Header(name));
    }
    let undeclared = pattern!(
        r"undefined reference to .([a-zA-Z_]+)|(?:function|identifier|name|error:) (?:'|‘)([a-zA-Z_0-9]+)(?:'|’)"
    );
    let mut functions =
        undeclared.captures_iter(error_output).filter_map(|groups| groups.get(1).or(groups.get(2)));
    let function = functions.find(|name| is_windows_only(name.as_str()))?;
    Some(MissingDependency::Function(function.as_str().into()))
}

fn is_windows_only(name: &str) -> bool {
    WINDOWS_ONLY.split_whitespace().any(|known| known.eq_ignore_ascii_case(name))
}

/// Returns a reason to withhold the score because of a missing dependency. Returns `None` if the
/// dependency would be missing on the student's computer too, as with a typo.
fn hold_for(
    missing: MissingDependency,
    sources: &[ParsedSourceFile],
    exercise: &Exercise,
    is_hidden: bool,
) -> Option<GradeHoldReason> {
    let sources_contain = |text: &str| sources.iter().any(|source| source.text.contains(text));
    let name = match missing {
        MissingDependency::PythonModule(name)
        | MissingDependency::Header(name)
        | MissingDependency::Function(name)
            if is_windows_only(&name) =>
        {
            return Some(GradeHoldReason::WindowsOnly { name });
        }
        MissingDependency::PythonModule(name) => {
            let module = name.trim_matches('\'');
            let is_unwritten = exercise
                .is_written_by_students(format!("{}.py", module.replace('.', "/")).as_ref());
            // A module that only the instructor's files import may be a file that the student has
            // not written yet. Starter code or a reference solution shows which files students must
            // write. A name from a hidden test is not trusted, because the program may have made it
            // up from the hidden input.
            let is_known_to_be_a_library =
                !is_hidden && (!exercise.starters.is_empty() || exercise.reference.is_some());
            let is_near = |usual: &str| strsim::osa_distance(usual, &module.to_lowercase()) <= 1;
            let is_a_typo = USUAL_MODULES.split_whitespace().any(is_near);
            (!is_unwritten && !is_a_typo && (sources_contain(module) || is_known_to_be_a_library))
                .then_some(name)
        }
        MissingDependency::NodePackage(name) => sources_contain(&name).then_some(name),
        MissingDependency::JavaPackage(name) => {
            let is_a_typo = name.to_lowercase().starts_with("java.");
            (sources_contain(&format!("import {name}."))
                || sources_contain(&format!("import static {name}.")))
            .then_some(name)
            .filter(|_| !is_a_typo)
        }
        MissingDependency::Header(name) => {
            let is_a_typo =
                USUAL_HEADERS.split_whitespace().any(|it| strsim::osa_distance(it, &name) <= 2);
            let is_a_library = sources.iter().any(|it| it.system_includes().contains(&&*name));
            (is_a_library && !is_a_typo).then_some(name)
        }
        MissingDependency::Function(_) => None,
    };
    name.map(|name| GradeHoldReason::MissingLibrary { name })
}

/// Returns the reasons to withhold the score if the exercise loses points. Weak reasons are dropped
/// if the graded program is the student's own work and passes a test case.
pub fn applicable(record: &UnscoredExerciseResult) -> Vec<GradeHoldReason> {
    let passes_a_case = record.passes_a_case();
    let is_own_work = record.candidate.as_ref().is_some_and(|it| !it.is_untouched_starter);
    let doubts =
        record.doubts.iter().filter(|doubt| !(doubt.is_weak && passes_a_case && is_own_work));
    doubts.map(|doubt| doubt.hold.clone()).collect()
}
