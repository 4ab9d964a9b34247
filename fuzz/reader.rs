//! Gives libFuzzer's bytes to the reader in `src/fuzz.rs` that `READER` names.
#![no_main]

use std::sync::LazyLock;

use gradekit::fuzz::{FUZZ_TARGETS, FuzzTarget};

static READER: LazyLock<&FuzzTarget> = LazyLock::new(|| {
    let name = std::env::var("READER").unwrap_or_default();
    let names: Vec<_> = FUZZ_TARGETS.iter().map(|it| it.name).collect();
    FUZZ_TARGETS
        .iter()
        .find(|it| it.name == name)
        .unwrap_or_else(|| panic!("set READER to one of {names:?}"))
});

libfuzzer_sys::fuzz_target!(init: start_from_the_sample(), |bytes: &[u8]| READER.feed(bytes));

/// The first folder among the arguments is the corpus.
fn start_from_the_sample() {
    if let Some(corpus) = std::env::args().find(|it| std::path::Path::new(it).is_dir()) {
        std::fs::write(format!("{corpus}/sample"), READER.sample)
            .expect("the corpus can be written");
    }
}
