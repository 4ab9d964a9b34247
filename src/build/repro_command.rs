//! Formats a build as a shell command that students can paste, to reproduce a test case in their
//! own folder.

use super::build_dir::BuildDir;
use crate::text::shell_word;

/// Returns whether a compiler option only makes builds quiet or reproducible, so that students need
/// not type it. Optimisation options are kept, because a buggy program may fail only when
/// optimised.
fn is_grader_only_option(word: &str) -> bool {
    ["-f", "-W", "-x", "-J", "-proc:", "-std=gnu17"].iter().any(|start| word.starts_with(start))
        || ["-pipe", "-nowarn", "--offline", "--keep-going", "--no-print-directory", "-idirafter./"]
            .contains(&word)
}

/// Returns a one-line shell command that runs the build steps and then starts the program.
pub fn line(
    steps: &[Vec<String>],
    run: &[String],
    build_dir: &BuildDir,
    are_custom_commands: bool,
) -> String {
    let is_syntax_check = |step: &&Vec<String>| {
        step.get(1).is_some_and(|option| option == "-ISc" || option == "--check")
    };
    let out = build_dir.out().display().to_string();
    let sources = build_dir.sources().display().to_string();
    let with_local_paths = |word: &String| {
        word.replace("{out}/program", "./a.out")
            .replace("{out}", "build")
            .replace(&out, "build")
            .replace("{src}", ".")
            .replace(&sources, ".")
    };
    let warning_options = if are_custom_commands { " -w " } else { " -Wall -g " };
    let format_command = |words: &[String]| {
        let kept = words.iter().filter(|word| are_custom_commands || !is_grader_only_option(word));
        let quoted: Vec<String> =
            kept.map(|word| quote_on_one_line(&with_local_paths(word))).collect();
        let line = quoted.join(" ").replace(" -A warnings --crate-name program", "");
        line.replacen(" -w ", warning_options, 1)
    };
    let steps = steps.iter().filter(|step| !is_syntax_check(step)).map(Vec::as_slice);
    steps.chain([run]).map(format_command).collect::<Vec<_>>().join(" && ")
}

/// Quotes an argument for the shell. An argument with newlines uses the `$'…'` syntax of Bash and
/// zsh, so that the command stays on one line.
fn quote_on_one_line(word: &str) -> String {
    let escaped = || word.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n");
    if word.contains('\n') { format!("$'{}'", escaped()) } else { shell_word(word) }
}
