//! Fuzz targets for gradekit's parsers. Each target takes arbitrary text and must not panic.
//!
//! `fuzz/` runs the targets with libFuzzer. The test in this file runs them on a few random
//! mutations of each sample input.

use std::fs;
use std::io::sink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::course::{
    self, Course, DateTimeWithPrecision, GitHubClassroomComparison, MissingExpectedOutputPolicy,
    OutputComparison, ParsedCourseFile,
};
use crate::grade::read_scored;
use crate::intake::{self, Lms};
use crate::puzzles::letter::Folding;
use crate::puzzles::seeded::Random;
use crate::puzzles::{boggle, life, soup, trie, wordsearch};
use crate::report::{self, export};
use crate::results::{RedactedResults, ReportAudience, ResultsFolder};
use crate::run::snapshot_lines;
use crate::sandbox::TempWorkspace;
use crate::score::is_on_time;
use crate::{author, judge};

pub struct FuzzTarget {
    pub name: &'static str,
    /// A valid input, which the fuzzer mutates to make new inputs.
    pub sample: &'static str,
    /// Runs the parser on a text, with a temporary folder for any files. Returns `None` if the
    /// parser rejects the text.
    read: fn(&str, &Path) -> Option<()>,
}

const fn target(
    name: &'static str,
    read: fn(&str, &Path) -> Option<()>,
    sample: &'static str,
) -> FuzzTarget {
    FuzzTarget { name, sample, read }
}

pub static FUZZ_TARGETS: [FuzzTarget; 18] = [
    target("trie", trie, "insert año\ninsert as\nnext a\nsplit año\n"),
    target("soup", soup, include_str!("../exercises/soup/cases/directions/all-eight.in")),
    target("wordsearch", wordsearch, r#"{"call": "create_soup", "args": [["sol", "año"], 4]}"#),
    target("boggle", boggle, "1\nsol\nroll 2\n"),
    target("life", life, "step 3 3 2\n000\n111\n000\n"),
    target("rle", pattern, "#N Glider\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n"),
    target(
        "vpl",
        |text, temp_dir| import(text, temp_dir, "vpl_evaluate.cases"),
        "Case = a\nInput = 1\nOutput = /^[1-3]+$/im\nGrade reduction = 50%\nProgram arguments = 'a b' c\nInput end = .\nCase = b\nOutput = \"x\"\n",
    ),
    target(
        "workflow",
        |text, temp_dir| import(text, temp_dir, "classroom.yml"),
        "jobs:\n a:\n  steps:\n  - run: pip install a && make\n  - uses: classroom-resources/autograding-io-grader@v1\n    with: {command: make && ./a, expected-output: 'a{2}', comparison-method: regex, timeout: 1}\n",
    ),
    target("comparisons", comparisons, "/[[:alpha:]]{2}\\d/i\n---\n[1.5e3, {\"a\": \"ñ\"}] -2\n"),
    target(
        "junit",
        |text, _| judge::unit_tests(text.as_bytes()).map(drop),
        "<s><testcase classname='a' name='b'><failure message='c'>d&amp;</failure></testcase></s>",
    ),
    target("dates", date, "martes, 21 de julio de 2026, 1:12:30 PM +01:00"),
    target("deadlines", deadlines, include_str!("../tests/manual/stored-v1/course/DATES.json")),
    target(
        "lms-names",
        lms_names,
        "Ana Muñoz_12_assignsubmission_file_a.py\nbob_LATE_7_81_a-1.py\nbob_7_82_b.py\nG_1_assignsubmission_onlinetext\nlab-ana",
    ),
    target(
        "roster",
        roster,
        "Identifier;Full name;Email address;Status;Grade;Maximum Grade;Last modified (submission);Feedback comments\r\nParticipant 1;\"A; B\";ana@example.edu;Submitted - Extension until: 11 March 2027, 9:00 AM;1,00;10,00;2027-03-10 10:00;\"a\nb\"\r\n",
    ),
    target(
        "gradescope",
        gradescope_metadata,
        "submission_1:\n  :submitters:\n  - :name: Ana\n    :email: ana@example.edu\n  :created_at: &1 2027-03-10 10:00:00.5 Z\n  :history: []\n",
    ),
    target("results", results, STORED_RESULTS),
    target(
        "decisions",
        decisions,
        r#"{"student":"bob","score":7.5,"adjust":-1,"out_of":10,"work":"sources-0","marker":"eva","time":"2027-03-12T09:30:00Z"}"#,
    ),
    target("snapshot", snapshot, "a\n== t/c: pass\n\x1b[2J\r\\ no line end"),
];

const STORED_RESULTS: &str = include_str!("../tests/manual/stored-v1/results/results.json");

static STORED_COURSE: LazyLock<Course> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/manual/stored-v1/course");
    let Ok(ParsedCourseFile::Full(course)) =
        course::read(&folder, MissingExpectedOutputPolicy::Required)
    else {
        unreachable!()
    };
    *course
});

impl FuzzTarget {
    pub fn feed(&self, bytes: &[u8]) {
        self.accepts(&String::from_utf8_lossy(bytes));
    }

    fn accepts(&self, text: &str) -> bool {
        let temp_dir = tempfile::tempdir().expect("there is a temporary folder");
        (self.read)(text, temp_dir.path()).is_some()
    }
}

fn write_file(text: &str, temp_dir: &Path, name: &str) -> Option<PathBuf> {
    fs::write(temp_dir.join(name), text).ok().map(|()| temp_dir.join(name))
}

fn trie(text: &str, _: &Path) -> Option<()> {
    text.parse::<trie::Script>().ok().map(|script| script.answers().for_each(drop))
}

fn soup(text: &str, _: &Path) -> Option<()> {
    let solver = soup::Solver::parse(text, Folding::CaseAndAccents);
    assert_eq!(solver.is_ok(), text.parse::<soup::Soup>().is_ok());
    solver.ok().map(|solver| solver.hits().for_each(drop))
}

/// Fuzzes the word search parser. The text is also passed to the checker as a student's output.
fn wordsearch(text: &str, _: &Path) -> Option<()> {
    let _ = (wordsearch::check(FUZZ_TARGETS[2].sample, text), wordsearch::check(text, text));
    let script = text.parse::<wordsearch::Script>().ok()?;
    script.replies(&mut Random::new(1)).try_for_each(|reply| reply.map(drop)).ok()
}

fn boggle(text: &str, _: &Path) -> Option<()> {
    let _ = (boggle::check(FUZZ_TARGETS[3].sample, text), boggle::read_boards(text).count());
    text.parse::<boggle::Script>().ok()?.write_output(1, &mut sink()).ok()
}

fn life(text: &str, _: &Path) -> Option<()> {
    life::write_answer(&text.parse::<life::Task>().ok()?.answer(), &mut sink()).ok()
}

fn pattern(text: &str, _: &Path) -> Option<()> {
    text.parse::<life::Pattern>().ok()?.centred(40, 40).map(drop)
}

fn import(text: &str, temp_dir: &Path, name: &str) -> Option<()> {
    author::import(&write_file(text, temp_dir, name)?, &temp_dir.join("course")).ok().map(drop)
}

fn comparisons(text: &str, _: &Path) -> Option<()> {
    let (expected, printed) = text.split_once("\n---\n")?;
    let foreign = [
        OutputComparison::Vpl,
        OutputComparison::Classroom(GitHubClassroomComparison::Regex),
        OutputComparison::Kattis(Default::default()),
    ];
    for compare in foreign.into_iter().chain([
        OutputComparison::Lines,
        OutputComparison::Json,
        OutputComparison::Unordered,
        OutputComparison::Tolerance(0.1),
    ]) {
        let _ = judge::difference(&compare, expected.as_bytes(), printed.as_bytes());
    }
    Some(())
}

fn date(text: &str, _: &Path) -> Option<()> {
    let moment: DateTimeWithPrecision = text.parse().ok()?;
    let deadlines = &STORED_COURSE.deadlines;
    let shown: DateTimeWithPrecision = deadlines.shown(&moment).parse().unwrap_or(moment.clone());
    assert_eq!(
        shown.readings(deadlines.timezone.as_ref()?),
        moment.readings(deadlines.timezone.as_ref()?)
    );
    let row = intake::RosterEntry { submitted: Some(moment), ..Default::default() };
    is_on_time(deadlines, "double", &row).ok().map(drop)
}

fn deadlines(text: &str, temp_dir: &Path) -> Option<()> {
    write_file(
        r#"{"exercises": {"unit": {"tests": {"t": {"run": ["true"]}}}}}"#,
        temp_dir,
        "TESTS.json",
    )?;
    write_file(text, temp_dir, "DATES.json")?;
    let ParsedCourseFile::Full(course) =
        course::read(temp_dir, MissingExpectedOutputPolicy::Required).ok()?
    else {
        return None;
    };
    let row =
        intake::RosterEntry { submitted: "2027-04-02T10:00Z".parse().ok(), ..Default::default() };
    is_on_time(&course.deadlines, "unit", &row).ok().map(drop)
}

fn read_class(temp_dir: &Path, rosters: Vec<PathBuf>) -> Option<()> {
    static WORKSPACE: LazyLock<TempWorkspace> =
        LazyLock::new(|| TempWorkspace::create().expect("it can be made"));
    let options = intake::SubmissionLoadingOptions { rosters, ..Default::default() };
    intake::read(temp_dir, &STORED_COURSE, &options, &WORKSPACE).ok().map(drop)
}

fn lms_names(text: &str, temp_dir: &Path) -> Option<()> {
    text.lines()
        .filter(|name| !name.contains('/'))
        .for_each(|name| _ = write_file("1", temp_dir, name));
    read_class(temp_dir, Vec::new())
}

fn gradescope_metadata(text: &str, temp_dir: &Path) -> Option<()> {
    write_file(text, temp_dir, "submission_metadata.yml")?;
    read_class(temp_dir, Vec::new())
}

fn roster(text: &str, temp_dir: &Path) -> Option<()> {
    let results =
        ResultsFolder::results_in(&write_file(STORED_RESULTS, temp_dir, "results.json")?).ok()?;
    let results = RedactedResults::results(results, ReportAudience::Student);
    let sheet = write_file(text, temp_dir, "sheet.csv")?;
    let options =
        export::GradeSheetOptions { template: &sheet, assignment: None, may_replace: true };
    for lms in Lms::ALL {
        let _ = export::lms_sheet(&results, lms, options);
    }
    read_class(temp_dir, vec![sheet])
}

fn results(text: &str, temp_dir: &Path) -> Option<()> {
    let results = read_scored(&write_file(text, temp_dir, "results.json")?).ok()?;
    let visible = RedactedResults::results(results.clone(), ReportAudience::Instructor);
    let _ = (export::junit(&visible), export::markdown(&visible));
    for submission in visible.each_submission() {
        report::submission::submission_report(&visible.course, submission);
        export::gradescope(&visible.course, &[submission]);
        submission.score_out_of(&crate::exact::whole(10));
    }
    report::write_folder(&ResultsFolder::open(&temp_dir.join("out")).ok()?, &results).ok()?;
    report::GradingRunSummary::new(results, None, temp_dir).into_text(ReportAudience::Student);
    Some(())
}

fn decisions(text: &str, temp_dir: &Path) -> Option<()> {
    fs::create_dir_all(temp_dir.join("decisions")).ok()?;
    write_file(text, temp_dir, "decisions/ana.jsonl")?;
    read_scored(&write_file(STORED_RESULTS, temp_dir, "results.json")?).ok().map(drop)
}

/// Checks that any program output is escaped correctly in a snapshot file. gradekit never parses
/// snapshots, but other programs rely on their format.
fn snapshot(text: &str, _: &Path) -> Option<()> {
    let lines = snapshot_lines(text.as_bytes());
    let (printed, last): (Vec<_>, Vec<_>) = lines.lines().partition(|line| line.starts_with('|'));
    assert!(last.len() <= 1 && last.iter().all(|line| line.starts_with("\\ ")));
    assert!(!lines.contains(|it: char| it.is_control() && !"\n\t".contains(it)));
    let shown: String =
        printed.iter().map(|line| format!("{}\n", line.get(2..).unwrap_or(""))).collect();
    assert!(!last.is_empty() || shown == text);
    Some(())
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn each_reader_accepts_its_sample_and_outlives_changes_to_it() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for target in &FUZZ_TARGETS {
            assert!(target.accepts(target.sample), "{}", target.name);
            for _ in 0..40 {
                let mut bytes = target.sample.as_bytes().to_vec();
                let [a, b, c] = [(); 3].map(|()| random.random_range(0..bytes.len()));
                bytes.swap(a, b);
                bytes.remove(c);
                target.feed(&bytes);
            }
        }
    }
}
