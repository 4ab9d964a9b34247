//! `gradekit grade`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::bail;
use jiff::tz::TimeZone;
use num_traits::Signed;

use super::Exit;
use super::course_choice::CourseChoice;
use super::output::show;
use super::running::{Progress, grader};
use crate::course::{Answers, Late, Overrides, Scoring, time_zone};
use crate::exact::{self, Exact};
use crate::input::InputError;
use crate::intake::{Class, Part, Shard};
use crate::results::{FileNames, Origin, Store, changes, read_earlier};
use crate::run::{Cache, CacheKey};
use crate::score::{is_on_time, outdated};
use crate::text::{count, list, one_line};
use crate::{intake, report};

const EXAMPLES: &str = "\
Examples:
  gradekit grade examples/class            the example class, from a clone of gradekit
  gradekit grade handed-in --course lab1   a folder with an entry for each student
  gradekit grade handed-in --course lab1 --student ana
  gradekit grade moodle.zip --course lab1 --roster worksheet.csv --roster groups.xlsx";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A class (a folder or archive with an entry for each student), or one submission
    path: Option<PathBuf>,
    /// The folder with TESTS.json [default: the nearest at or above here, else the built-in course]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
    /// Where to write the results
    #[arg(long, value_name = "DIR", default_value = "gradekit-results")]
    out: PathBuf,
    /// A list of students, or a sheet from your LMS; repeat it to join several [default: roster.csv in the class folder]
    #[arg(long, value_name = "FILE")]
    roster: Vec<PathBuf>,
    /// Grade only this exercise; repeat it for several. They share the whole scale
    #[arg(long, value_name = "NAME")]
    exercise: Vec<String>,
    /// Grade and show only this student or their team, and leave the others' results as they are
    #[arg(long, value_name = "ID")]
    student: Vec<String>,
    /// Grade only the Ith of N parts of the class, for `gradekit merge`
    #[arg(long, value_name = "I/N", conflicts_with = "student")]
    shard: Option<Shard>,
    /// Grade each git clone at its last commit before the student's deadline, in place of HEAD
    #[arg(long)]
    at_deadline: bool,
    /// Full marks, in place of the course's
    #[arg(long, value_name = "N", value_parser = scale)]
    scale: Option<Exact>,
    /// How every test is scored, in place of the course's way
    #[arg(long)]
    score: Option<Scoring>,
    /// What late work costs: nothing, everything, or this percentage a day
    #[arg(long, value_name = "accept|zero|PERCENT")]
    late: Option<Late>,
    /// The results of an earlier assignment, to count free late days; repeat it for each
    #[arg(long, value_name = "RESULTS_DIR")]
    earlier: Vec<PathBuf>,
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

impl Args {
    fn bearing_on_grades(&self) -> Vec<String> {
        let rosters = self
            .roster
            .iter()
            .map(|it| format!("--roster {}", it.file_name().unwrap_or_default().display()));
        let others = [
            self.late.as_ref().map(|late| format!("--late {late}")),
            self.score.map(|score| format!("--score {score:?}").to_lowercase()),
            self.timezone
                .as_ref()
                .map(|zone| format!("--timezone {}", zone.iana_name().unwrap_or_default())),
            self.at_deadline.then(|| "--at-deadline".into()),
        ];
        let mut earlier: Vec<String> = (self.earlier.iter())
            .map(|it| {
                format!(
                    "--earlier {}",
                    Store::folder_named(it).file_name().unwrap_or_default().display()
                )
            })
            .collect();
        earlier.sort();
        rosters.chain(others.into_iter().flatten()).chain(earlier).collect()
    }
}

/// Takes the results folder, unless writing there would lose something.
fn open_store(
    out: &Path,
    origin: &mut Origin,
    class: &Class,
    part: &Part,
) -> Result<Store, InputError> {
    origin.check_out_folder(out)?;
    if !class.is_single {
        origin.check_out_folder_in_class(out)?;
    }
    let mut store = Store::open(out)?;
    store.check_grading(origin, class, part)?;
    if matches!(part, Part::Students(_)) {
        origin.include(&store.origin);
    }
    store.file_names = FileNames::of(&origin.students);
    Ok(store)
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Some(path) = &args.path else {
        let example = "cargo run -- grade examples/class";
        bail!("say what to grade: gradekit grade FOLDER\n\n{EXAMPLES}\n\nWith Cargo: {example}");
    };
    let mut grader = grader(args.no_sandbox)?;
    let choice = CourseChoice::new(args.course.clone(), &grader.host, None)?;
    choice.check_apart_from(path)?;
    let mut course = grader.open_course(choice.folder(), Some(path), Answers::Required)?;
    let given = args.bearing_on_grades();
    let Args { exercise: exercises, scale, score: scoring, late, timezone, .. } = args;
    Overrides { exercises, scale, scoring, late, timezone }.apply(&mut course)?;
    let options = intake::Options {
        rosters: args.roster.clone(),
        at_deadline: args.at_deadline.then_some(is_on_time),
        earlier: read_earlier(&args.earlier, &course, &args.out)?,
        part: match args.shard {
            Some(shard) => Part::Shard(shard),
            None if args.student.is_empty() => Part::Everyone,
            None => Part::Students(args.student.clone()),
        },
    };
    let class = intake::read(path, &course, &options, &grader.host.workspace)?;
    choice.check_fits(&class, path, &course.title)?;
    let mut origin = Origin::new(&course, &class, path, &args.roster);
    if matches!(choice, CourseChoice::BuiltIn { .. }) {
        origin = origin.without_course_folder();
    }
    let store = open_store(&args.out, &mut origin, &class, &options.part)?;
    let key = CacheKey::load().inspect_err(|cause| {
        eprintln!("warning: results will not be stored for reuse: {cause}; set XDG_STATE_HOME to a folder of yours");
    });
    let cache = Cache { store: &store, key: key.ok(), is_fresh: args.fresh };
    grader.configure_for_course(
        &course,
        [path.clone(), args.out.clone()].into_iter().chain(args.roster).chain(args.earlier),
    );
    grader.jobs = args.jobs.map_or(grader.jobs, NonZeroUsize::get);

    let students = count(class.submissions.len(), "student");
    let seen = match options.part {
        _ if class.is_single => "one submission".into(),
        Part::Everyone => format!("a class of {students}"),
        Part::Students(_) => format!("a class, for {students}"),
        Part::Shard(shard) => format!("a class, for the {students} of shard {shard}"),
    };
    let opening =
        format!("Grading {} as {seen}, with {}", path.display(), choice.describe(&course.title));
    show(&format!("{}\n\n", one_line(&opening)))?;

    let (progress, is_partial) = (Progress::start(), !args.student.is_empty());
    let prepared = grader.prepare(course)?;
    if is_partial {
        store.check_fits(&prepared.outline(), &given)?;
    }
    let mut results = grader.grade(&prepared, &class, &cache, &|event| progress.show(event))?;
    results.options = given;
    results.course.late.earlier_results = options.earlier.len();
    results.shard = args.shard.map(|shard| prepared.stamp(&class, shard));
    let reused = progress.finish();
    let with_others = is_partial.then(|| results.clone().joined(store.previous.clone()));
    let everyone = with_others.as_ref().unwrap_or(&results);
    store.remember(&origin)?;
    report::write_folder(&store, everyone)?;

    let is_in_full = class.is_single || is_partial;
    let mut text = if is_in_full {
        let in_full = |it| report::submission_report(&results.course, it, args.show_hidden);
        results.submissions.iter().map(in_full).collect::<Vec<_>>().join("\n")
    } else {
        report::unpassed_report(&results, args.show_hidden) + &report::class_table(&results)
    };
    text += &report::summary(&results, !is_in_full);
    text.extend(store.previous.iter().map(|it| report::changes_report(&changes(it, everyone))));
    let outdated = store.previous.iter().flat_map(|it| outdated(&prepared.course, &class, it));
    if let names @ [_, ..] = &outdated.collect::<Vec<_>>()[..] {
        let names = one_line(&list(names));
        text += &format!("The roster or deadlines have changed for {names} too: grade everyone.\n");
    }
    if matches!(Exit::after(&results), Exit::SomeoneNotGraded) && path.is_file() && !class.is_single
    {
        text += "To change a student's files, unpack the archive, and grade that folder from then on.\n";
    }
    if reused > 0 {
        text += &format!(
            "Reused the stored results of {}; --fresh runs them again.\n",
            count(reused, "case")
        );
    }
    show(&(text + &report::written(&store)))?;
    Ok(Exit::after(&results))
}
