//! Applies a unified diff to a base program, so that a course can store a variant of a program as a
//! diff. Line numbers are ignored, so the diff still applies after edits elsewhere in the base.

use std::path::{Path, PathBuf};

use crate::input::{InputError, TextFile};

pub fn is_diff(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "diff" || extension == "patch")
}

/// Returns the file that the diff's `---` line names. The path is tried relative to the diff's
/// folder first, then relative to the course folder.
pub fn base(diff: &Path, course: &Path) -> Result<PathBuf, InputError> {
    let file = TextFile::read(diff)?;
    let help = "start it with the path of the right program, such as: --- ../solution.py";
    let mut lines = file.text.lines().zip(1..);
    let header = lines.find_map(|(line, number)| Some((line.strip_prefix("--- ")?, number)));
    let (header, number) = header.ok_or_else(|| InputError::new(diff, "names no base", help))?;
    // In the `---` line, `diff` adds a tab and a date after the path, and git adds `a/` before it.
    let name = header.split('\t').next().unwrap_or(header).trim();
    let candidates =
        [diff.with_file_name(name), course.join(name), course.join(name.trim_start_matches("a/"))];
    let found =
        candidates.iter().find(|path| path.is_file()).and_then(|path| path.canonicalize().ok());
    found
        .ok_or_else(|| file.error(file.line_span(number), format!("`{name}` does not exist"), help))
}

#[derive(Default)]
struct DiffHunk<'a> {
    /// The number of the hunk's `@@` line in the diff file, for error messages.
    line: usize,
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

/// Returns the text of `base` with the diff applied.
pub fn apply(diff: &Path, base: &Path) -> Result<String, InputError> {
    let (file, base) = (TextFile::read(diff)?, TextFile::read(base)?);
    let original: Vec<&str> = base.text.lines().collect();
    let mut edits = Vec::new();
    for hunk in parse_hunks(&file)? {
        let fits = |start: &usize| {
            original[*start..].iter().zip(&hunk.old).all(|(a, b)| a.trim_end() == b.trim_end())
        };
        let starts: Vec<usize> =
            (0..(original.len() + 1).saturating_sub(hunk.old.len())).filter(fits).collect();
        let (found, help) = match starts[..] {
            [start] => {
                edits.push((start..start + hunk.old.len(), hunk));
                continue;
            }
            [] => (
                "nowhere".into(),
                "copy the hunk's lines from the current base file, with the same indentation",
            ),
            _ => (
                format!("{} places", starts.len()),
                "add a line from just above or below, with a space before it",
            ),
        };
        let cause = format!("this hunk matches {found} in {}", base.path.display());
        return Err(file.error(file.line_span(hunk.line), cause, help));
    }
    edits.sort_by_key(|(lines, _)| lines.start);
    let (mut lines, mut copied): (Vec<&str>, usize) = (Vec::new(), 0);
    for (replaced, hunk) in edits {
        let overlap =
            || file.error(file.line_span(hunk.line), "this hunk overlaps another", "join the two");
        lines.extend(original.get(copied..replaced.start).ok_or_else(overlap)?);
        lines.extend(hunk.new);
        copied = replaced.end;
    }
    lines.extend(&original[copied..]);
    Ok(lines.join("\n") + "\n")
}

fn parse_hunks(file: &TextFile) -> Result<Vec<DiffHunk<'_>>, InputError> {
    let mut hunks: Vec<DiffHunk> = Vec::new();
    for (line, number) in file.text.trim_end().lines().zip(1..) {
        let mut letters = line.chars();
        let (mark, text) = (letters.next(), letters.as_str());
        match (mark, hunks.last_mut()) {
            _ if line.starts_with("@@") => {
                hunks.push(DiffHunk { line: number, ..DiffHunk::default() })
            }
            (_, None) | (Some('\\'), _) => {}
            (Some('-'), Some(hunk)) => hunk.old.push(text),
            (Some('+'), Some(hunk)) => hunk.new.push(text),
            // Treat an empty line as unchanged context, because editors strip its leading space.
            (Some(' ') | None, Some(hunk)) => {
                hunk.old.push(text);
                hunk.new.push(text);
            }
            _ => {
                let help = "start it with a space to keep it, - to remove it or + to add it";
                return Err(file.error(file.line_span(number), "this line has no mark", help));
            }
        }
    }
    if hunks.iter().all(|hunk| hunk.old == hunk.new) {
        return Err(InputError::new(
            &file.path,
            "changes nothing",
            "add a line @@, and below it the - and + lines",
        ));
    }
    Ok(hunks)
}
