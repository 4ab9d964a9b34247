//! Implements `gradekit completions`, which prints a tab-completion script for a shell.

use std::io::Write;

use clap::Subcommand;
use clap_complete::Shell;

use super::UserFacingSubcommand;
use super::output::print;

const EXAMPLES: &str = "\
Examples, to run once:
  echo 'source <(gradekit completions bash)' >> ~/.bashrc
  echo 'autoload -Uz compinit && compinit; source <(gradekit completions zsh)' >> ~/.zshrc
  echo 'gradekit completions fish | source' >> ~/.config/fish/config.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to print the tab-completion script for
    shell: Shell,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    // Build the script from the public commands only. Otherwise it would offer hidden commands too.
    let gradekit = clap::Command::new("gradekit").version(env!("CARGO_PKG_VERSION"));
    let mut script = Vec::new();
    let mut gradekit = UserFacingSubcommand::augment_subcommands(gradekit);
    clap_complete::generate(args.shell, &mut gradekit, "gradekit", &mut script);
    print(|out| out.write_all(&script))
}
