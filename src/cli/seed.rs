//! Defines the `--seed` option, which makes a random game or puzzle repeatable.

use anyhow::anyhow;

#[derive(clap::Args)]
pub struct RandomSeedOption {
    /// The seed for the random generator; the same seed gives the same game or puzzle [default: a
    /// random one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl RandomSeedOption {
    /// Returns the `--seed` value, or else a random seed of at most six digits that is easy to
    /// retype.
    pub fn or_random(&self) -> anyhow::Result<u32> {
        self.seed.map_or_else(|| Ok(random()? % 1_000_000), Ok)
    }
}

pub fn random() -> anyhow::Result<u32> {
    let help = |cause| anyhow!("cannot get a random seed: {cause}\n  help: give one with --seed");
    crate::secret::random().map(u32::from_le_bytes).map_err(help)
}
