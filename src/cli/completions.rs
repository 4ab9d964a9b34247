//! `gradekit completions`.

use std::io::Write;

use clap::Subcommand;
use clap_complete::Shell;

use super::UserCommand;
use super::output::print;

const EXAMPLES: &str = "\
Examples, to run once:
  echo 'source <(gradekit completions bash)' >> ~/.bashrc
  echo 'autoload -Uz compinit && compinit; source <(gradekit completions zsh)' >> ~/.zshrc
  echo 'gradekit completions fish | source' >> ~/.config/fish/config.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that is to complete commands and options
    shell: Shell,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    // From the users' commands alone, since a script would offer hidden ones too.
    let gradekit = clap::Command::new("gradekit").version(env!("CARGO_PKG_VERSION"));
    let mut script = Vec::new();
    let mut gradekit = UserCommand::augment_subcommands(gradekit);
    clap_complete::generate(args.shell, &mut gradekit, "gradekit", &mut script);
    print(|out| out.write_all(&script))
}
