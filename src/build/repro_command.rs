//! The commands of a build as a student would type them, to try a case in their own folder.

use super::build_dir::BuildDir;
use crate::text::shell_word;

/// Options that only make builds alike on every machine, or quiet. Optimisation stays, since a
/// faulty program may fail only with it.
fn is_for_the_grader(word: &str) -> bool {
    ["-f", "-W", "-x", "-J", "-proc:", "-std=gnu17"].iter().any(|start| word.starts_with(start))
        || ["-pipe", "-nowarn", "--offline", "--keep-going", "--no-print-directory", "-idirafter./"]
            .contains(&word)
}

/// One line for a shell: the steps, and then the program.
pub fn line(
    steps: &[Vec<String>],
    run: &[String],
    build_dir: &BuildDir,
    are_the_courses: bool,
) -> String {
    let is_syntax_check = |step: &&Vec<String>| {
        step.get(1).is_some_and(|option| option == "-ISc" || option == "--check")
    };
    let (out, sources) =
        (build_dir.out().display().to_string(), build_dir.sources().display().to_string());
    let typed = |words: &[String]| {
        let kept = words.iter().filter(|word| are_the_courses || !is_for_the_grader(word));
        let local = kept.map(|word| {
            word.replace("{out}/program", "./a.out")
                .replace("{out}", "build")
                .replace(&out, "build")
                .replace("{src}", ".")
                .replace(&sources, ".")
        });
        local
            .map(|word| on_one_line(&word))
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" -A warnings --crate-name program", "")
            .replacen(" -w ", if are_the_courses { " -w " } else { " -Wall -g " }, 1)
    };
    let steps = steps.iter().filter(|step| !is_syntax_check(step)).map(Vec::as_slice);
    steps.chain([run]).map(typed).collect::<Vec<_>>().join(" && ")
}

/// A script of several lines is quoted as Bash and zsh read it, so that it can be pasted.
fn on_one_line(word: &str) -> String {
    let escaped = || word.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n");
    if word.contains('\n') { format!("$'{}'", escaped()) } else { shell_word(word) }
}
