//! `gradekit doctor`.

use super::Exit;
use super::output::show;
use crate::build::{Builder, Toolchains};
use crate::languages::LANGUAGES;
use crate::limits::Limits;
use crate::report::{self, Checkup};
use crate::sandbox::Host;

pub fn run() -> anyhow::Result<Exit> {
    let mut host = Host::new()?;
    let trials = host.confine();
    let toolchains = Toolchains::default();
    let builder = Builder::new(&host, &toolchains, Limits::BUILD, &[]);
    let mut sandbox = host.sandbox();
    let languages =
        LANGUAGES.iter().map(|language| (language.name, builder.examine(language, &mut sandbox)));
    let checkup =
        Checkup { languages: languages.collect(), protections: host.protections(), trials };
    show(&report::checkup_report(&checkup))?;
    Ok(if checkup.trials.is_ok() { Exit::Done } else { Exit::FoundFailures })
}
