//! `gradekit grade`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use jiff::tz::TimeZone;
use num_traits::Signed;

use super::Exit;
use super::course_choice::CourseChoice;
use super::output::show;
use super::running::{Progress, grader};
use crate::course::{Answers, Scoring, time_zone};
use crate::exact::{self, Exact};
use crate::grade::{Cache, CacheKey, Grader, Late, Overrides, Results, Status, Store, changes};
use crate::text::{count, one_line};
use crate::{intake, report};

const EXAMPLES: &str = "\
Examples:
  gradekit grade examples/class            the example class, from a clone of gradekit
  gradekit grade handed-in --course lab1   a folder with an entry for each student
  gradekit grade handed-in/ana             one student, in detail";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A class (a folder with an entry for each student), or one submission
    path: Option<PathBuf>,
    /// The folder with TESTS.json [default: the nearest at or above here, else the built-in course]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
    /// Where to write the results
    #[arg(long, value_name = "DIR", default_value = "gradekit-results")]
    out: PathBuf,
    /// A CSV of students; repeat it to join several [default: roster.csv in the class folder]
    #[arg(long, value_name = "FILE")]
    roster: Vec<PathBuf>,
    /// Grade only this exercise; repeat it for several. They share the whole scale
    #[arg(long, value_name = "NAME")]
    exercise: Vec<String>,
    /// Full marks, in place of the course's
    #[arg(long, value_name = "N", value_parser = scale)]
    scale: Option<Exact>,
    /// How every test is scored, in place of the course's way
    #[arg(long)]
    score: Option<Scoring>,
    /// What late work costs: nothing, everything, or this percentage a day
    #[arg(long, value_name = "accept|zero|PERCENT")]
    late: Option<Late>,
    /// The zone of times written without one, such as Europe/Madrid
    #[arg(long, value_name = "ZONE", value_parser = time_zone)]
    timezone: Option<TimeZone>,
    /// How many programs to run at once [default: as many as the cores and the memory have room for]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Show the cases of hidden tests, and what checkers write for the instructor
    #[arg(long)]
    show_hidden: bool,
    /// Run everything again, in place of reusing stored results
    #[arg(long)]
    fresh: bool,
    /// Apply limits alone: students' programs can then do all that you can
    #[arg(long)]
    no_sandbox: bool,
}

fn scale(text: &str) -> Result<Exact, &'static str> {
    exact::parse(text).filter(Signed::is_positive).ok_or("write a number above 0, such as 10")
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Some(path) = &args.path else {
        let example = "cargo run -- grade examples/class";
        bail!("say what to grade: gradekit grade FOLDER\n\n{EXAMPLES}\n\nWith Cargo: {example}");
    };
    let mut grader = grader(args.no_sandbox)?;
    let choice = CourseChoice::new(args.course, &grader.host, None)?;
    choice.check_apart_from(path)?;
    let mut course = grader.open_course(choice.folder(), Some(path), Answers::Required)?;
    let Args { exercise: exercises, scale, score: scoring, late, timezone, .. } = args;
    Overrides { exercises, scale, scoring, late, timezone }.apply(&mut course)?;
    let class = intake::read(path, &course, &args.roster)?;
    choice.check_fits(&class, path, &course.title)?;
    let store = Store::open(&args.out)?;
    let key = CacheKey::load().inspect_err(|cause| {
        eprintln!("warning: results will not be stored for reuse: {cause}; set XDG_STATE_HOME to a folder of yours");
    });
    let cache = Cache { store: &store, key: key.ok(), is_fresh: args.fresh };
    grader.keep_secret(&course, [path.clone(), args.out.clone()].into_iter().chain(args.roster));
    grader.jobs = args.jobs.map_or_else(|| Grader::fitting_jobs(&course), NonZeroUsize::get);

    let is_single = class.is_single;
    let seen = match is_single {
        true => "one submission".into(),
        false => format!("a class of {}", count(class.submissions.len(), "student")),
    };
    let opening =
        format!("Grading {} as {seen}, with {}", path.display(), choice.describe(&course.title));
    show(&format!("{}\n\n", one_line(&opening)))?;

    let progress = Progress::start();
    let results =
        grader.grade(&grader.prepare(course)?, &class, &cache, &|event| progress.show(event))?;
    let reused = progress.finish();
    store.finish(&results, |out| report::grades_csv(&results, out))?;

    show(&terminal_report(&results, store.previous.as_ref(), is_single, args.show_hidden))?;
    if reused > 0 {
        show(&format!(
            "Reused the stored results of {}; --fresh runs them again.\n",
            count(reused, "case")
        ))?;
    }
    show(&format!("Wrote grades.csv, results.json and snapshots/ in {}\n", args.out.display()))?;
    let is_complete =
        results.submissions.iter().all(|submission| submission.status != Status::NotGraded);
    Ok(if is_complete { Exit::Done } else { Exit::SomeoneNotGraded })
}

fn terminal_report(
    results: &Results,
    previous: Option<&Results>,
    is_single: bool,
    show_hidden: bool,
) -> String {
    let mut text = match &results.submissions[..] {
        [only] if is_single => report::submission_report(&results.course, only, show_hidden),
        _ => report::class_table(results),
    };
    text += &report::summary(results, !is_single);
    if let Some(previous) = previous {
        text += &report::changes_report(&changes(previous, results));
    }
    text
}
