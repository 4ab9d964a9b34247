//! Reasons to think that the score which the tests gave is not the one that the student earned.
//!
//! None matters at full marks. Below them there is no score until the instructor has looked.

use super::ExerciseRecord;
use crate::course::Exercise;
use crate::judge::{Verdict, missing_module};
use crate::languages::source::{ParsedSourceFile, pattern};
use crate::resolve::{CandidateProgram, GradeHoldReason};

/// Functions and headers that compilers for Windows have, and those for Linux lack.
const WINDOWS_ONLY: &str = "conio.h windows.h stdafx.h pch.h tchar.h process.h dos.h io.h \
    direct.h crtdbg.h scanf_s printf_s sscanf_s fscanf_s sprintf_s gets_s fopen_s strcpy_s strcat_s \
    strncpy_s strtok_s getch _getch getche clrscr itoa _itoa strrev _strrev strupr strlwr stricmp \
    _stricmp strcmpi __int64 'msvcrt' 'winsound'";
/// A header or module whose name is nearly one of these is a slip, and no library.
const USUAL_HEADERS: &str = "stdio.h stdlib.h string.h math.h ctype.h stdbool.h time.h limits.h \
    iostream iomanip fstream sstream string vector algorithm cmath cstdlib cstring bits/stdc++.h";

const USUAL_MODULES: &str = "math random string time statistics collections datetime itertools";

/// What may have made this program fail here, though it works for the student.
pub fn about(
    exercise: &Exercise,
    candidate: &CandidateProgram,
    record: &ExerciseRecord,
) -> Vec<GradeHoldReason> {
    let mut holds = Vec::new();
    let passes_a_case = record.passes_a_case();
    let mut sources: Option<Vec<ParsedSourceFile>> = None;
    for (test, _, case) in record.cases(exercise) {
        // A passed case shows that the program can work, whatever its runtime was refused.
        let is_harmless = case.refused.is_a_guess && passes_a_case;
        if let Some(refusal) = case.refused.refusals.first().filter(|_| !is_harmless) {
            if test.hidden && case.verdict != Verdict::BuildFailed {
                holds.push(GradeHoldReason::RefusedInHiddenTest { test: test.name.clone() });
            } else {
                holds.push(GradeHoldReason::Refused(refusal.into()));
            }
        }
        let Some(failure) = &case.failure else { continue };
        // A test runner tells of its failures on standard output.
        let printed =
            failure.printed.as_ref().filter(|_| test.is_a_suite()).map_or("", |it| &it.text);
        if let Some(name) = missing_name(&format!("{printed}\n{}", failure.stderr)) {
            let parts = candidate.parts.iter().filter_map(|path| candidate.file(path));
            let sources =
                sources.get_or_insert_with(|| parts.map(ParsedSourceFile::read).collect());
            holds.extend(hold_for(name, sources, exercise, test.hidden));
        }
    }
    // An open case tells the student more than a hidden one.
    holds.sort_by_key(|hold| matches!(hold, GradeHoldReason::RefusedInHiddenTest { .. }));
    holds.truncate(1);
    holds.extend(candidate.doubts.iter().cloned());
    holds
}

/// The same for a candidate that lost, and so may have lost unfairly.
pub fn about_a_rival(
    exercise: &Exercise,
    rival: &CandidateProgram,
    record: &ExerciseRecord,
) -> Vec<GradeHoldReason> {
    let cases = || record.tests.iter().flatten();
    if cases().all(|case| matches!(case.verdict, Verdict::Pass | Verdict::Missing)) {
        return Vec::new();
    }
    let mut causes: Vec<String> =
        about(exercise, rival, record).iter().map(GradeHoldReason::to_string).collect();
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
    /// With its quotes.
    PythonModule(String),
    NodePackage(String),
    JavaPackage(String),
    Header(String),
    Function(String),
}

/// What a compiler or runtime says that it cannot find.
fn missing_name(said: &str) -> Option<MissingDependency> {
    let found = |pattern: &regex::Regex| Some(pattern.captures(said)?[1].to_owned());
    let undeclared = pattern!(
        r"undefined reference to .([a-zA-Z_]+)|(?:function|identifier|name|error:) (?:'|‘)([a-zA-Z_0-9]+)(?:'|’)"
    );
    let mut functions = undeclared.captures_iter(said).filter_map(|it| it.get(1).or(it.get(2)));
    missing_module(said)
        .map(|name| MissingDependency::PythonModule(name.into()))
        .or_else(|| {
            found(pattern!(r"Cannot find (?:module|package) '([a-z@][-a-z0-9@/_.]*)'"))
                .map(MissingDependency::NodePackage)
        })
        .or_else(|| {
            found(pattern!(r"error: package ([a-zA-Z0-9_.]+) does not exist"))
                .map(MissingDependency::JavaPackage)
        })
        .or_else(|| {
            found(pattern!(
                r"fatal error: '?([-a-zA-Z0-9_+./]+)(?:: No such file|' file not found)"
            ))
            .map(MissingDependency::Header)
        })
        .or_else(|| {
            functions
                .find(|it| is_windows_only(it.as_str()))
                .map(|it| MissingDependency::Function(it.as_str().into()))
        })
}

fn is_windows_only(name: &str) -> bool {
    WINDOWS_ONLY.split_whitespace().any(|known| known.eq_ignore_ascii_case(name))
}

/// `None` if the name would be missing on the student's machine too.
fn hold_for(
    missing: MissingDependency,
    sources: &[ParsedSourceFile],
    exercise: &Exercise,
    is_hidden: bool,
) -> Option<GradeHoldReason> {
    let says = |text: &str| sources.iter().any(|source| source.text.contains(text));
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
            let is_unwritten =
                exercise.is_to_be_written(format!("{}.py", module.replace('.', "/")).as_ref());
            // If only the course's files ask for it, it may be a part that the student did not get
            // to. A starter or reference tells. A hidden case may have made up the name.
            let is_known_to_be_a_library =
                !is_hidden && (!exercise.starters.is_empty() || exercise.reference.is_some());
            let is_near = |usual: &str| strsim::osa_distance(usual, &module.to_lowercase()) <= 1;
            let is_a_slip = USUAL_MODULES.split_whitespace().any(is_near);
            (!is_unwritten && !is_a_slip && (says(module) || is_known_to_be_a_library))
                .then_some(name)
        }
        MissingDependency::NodePackage(name) => says(&name).then_some(name),
        MissingDependency::JavaPackage(name) => {
            let is_a_slip = name.to_lowercase().starts_with("java.");
            (says(&format!("import {name}.")) || says(&format!("import static {name}.")))
                .then_some(name)
                .filter(|_| !is_a_slip)
        }
        MissingDependency::Header(name) => {
            let is_a_slip =
                USUAL_HEADERS.split_whitespace().any(|it| strsim::osa_distance(it, &name) <= 2);
            let is_a_library = sources.iter().any(|it| it.system_includes().contains(&&*name));
            (is_a_library && !is_a_slip).then_some(name)
        }
        MissingDependency::Function(_) => None,
    };
    name.map(|name| GradeHoldReason::MissingLibrary { name })
}

/// The doubts that stand against an exercise that lost points.
pub fn standing(record: &ExerciseRecord) -> Vec<GradeHoldReason> {
    let passes_a_case = record.passes_a_case();
    let is_own_work = record.candidate.as_ref().is_some_and(|it| !it.is_untouched_starter);
    let doubts =
        record.doubts.iter().filter(|doubt| !(doubt.is_weak && passes_a_case && is_own_work));
    doubts.map(|doubt| doubt.hold.clone()).collect()
}
