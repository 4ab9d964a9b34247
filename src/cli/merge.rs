//! `gradekit merge`.

use std::path::PathBuf;

use super::Exit;
use super::output::show;
use crate::report;
use crate::results::{FileNames, Origin, Store, changes, read_shards};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit merge shards/* --out gradekit-results")]
pub struct Args {
    /// The results of each shard, from `gradekit grade --shard I/N --out DIR`
    #[arg(required = true, value_name = "RESULTS_DIR")]
    shards: Vec<PathBuf>,
    /// Where to write the whole class's results
    #[arg(long, value_name = "DIR", default_value = "gradekit-results")]
    out: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let shards = read_shards(&args.shards)?;
    let mut origins =
        shards.iter().map(|(folder, results)| Origin::of_folder(folder, Some(results)));
    let mut origin = origins.next().expect("one folder is required");
    origins.for_each(|other| origin.include(&other));
    let results =
        shards[0].1.clone().joined(shards[1..].iter().map(|(_, results)| results.clone()));

    origin.check_out_folder(&args.out)?;
    origin.check_out_folder_in_class(&args.out)?;
    let mut store = Store::open(&args.out)?;
    store.check_merging(&origin, &results)?;
    store.file_names = FileNames::of(&origin.students);
    for (folder, results) in &shards {
        store.copy_from(folder, results)?;
    }
    store.remember(&origin)?;
    report::write_folder(&store, &results)?;

    let mut text = report::unpassed_report(&results, false);
    text += &(report::class_table(&results) + &report::summary(&results, true));
    text.extend(store.previous.iter().map(|it| report::changes_report(&changes(it, &results))));
    show(&(text + &report::written(&store)))?;
    Ok(Exit::after(&results))
}
