//! `gradekit merge`.

use std::path::PathBuf;

use super::Exit;
use super::output::show;
use crate::grade::{Store, changes, read_shards};
use crate::input::InputError;
use crate::report;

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
    let store = Store::open(&args.out)?;
    if store.previous.as_ref().is_some_and(|previous| previous.shard.is_some()) {
        return Err(InputError::new(&args.out, "holds a shard", "give another --out").into());
    }
    for (folder, results) in &shards {
        store.copy_from(folder, results)?;
    }
    let mut shards = shards.into_iter().map(|(_, results)| results);
    let results = shards.next().expect("one folder is required").joined(shards);
    report::write_folder(&store, &results)?;
    let mut text = report::class_table(&results) + &report::summary(&results, true);
    text.extend(store.previous.iter().map(|it| report::changes_report(&changes(it, &results))));
    show(&(text + &report::written(&store)))?;
    Ok(Exit::after(&results))
}
