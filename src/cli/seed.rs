//! The `--seed` of games and puzzles.

use anyhow::anyhow;

#[derive(clap::Args)]
pub struct RandomSeedOption {
    /// The same seed gives the same start [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl RandomSeedOption {
    /// A random one is short, so that it is easy to type again.
    pub fn or_random(&self) -> anyhow::Result<u32> {
        self.seed.map_or_else(|| Ok(random()? % 1_000_000), Ok)
    }
}

pub fn random() -> anyhow::Result<u32> {
    let help = |cause| anyhow!("cannot get a random seed: {cause}\n  help: give one with --seed");
    crate::secret::random().map(u32::from_le_bytes).map_err(help)
}
