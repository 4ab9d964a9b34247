//! Validates single values in `TESTS.json`: weights, names, paths and commands.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::course::json::JsonLocation;
use crate::course::schema::{FolderPathByLanguageJson, ScriptPathOrCommandJson};
use crate::course::shapes::{OrderedMap, StringOrCollection};
use crate::course::{InstructorFilesFolder, InstructorProgram, diff};
use crate::exact::{self, RationalNumber};
use crate::input::InputError;
use crate::languages::LANGUAGES;
use crate::text::{closest, normalize_name, suggest};

/// Converts a weight to an exact fraction, so that 0.1 is exactly one tenth. A missing weight is 1.
pub fn weight(written: Option<f64>, at: &JsonLocation) -> Result<RationalNumber, InputError> {
    let written = written.unwrap_or(1.0);
    if written < 0.0 {
        return Err(at.error(format!("{written} is below zero"), "write 0 or more"));
    }
    exact::parse(&written.to_string()).ok_or_else(|| {
        at.error("this number has too many digits", "write a plain one, such as 2.5")
    })
}

pub fn check_names<'a, T>(
    named: &'a OrderedMap<T>,
    at: &JsonLocation<'a>,
) -> Result<(), InputError> {
    let mut seen = HashMap::new();
    for (name, _) in &named.0 {
        if name.trim().is_empty() || name.contains(|c: char| c == '/' || c.is_control()) {
            let cause = format!("`{name}` cannot be a name");
            return Err(at.key(name).error(cause, "use visible characters, and no /"));
        }
        if let Some(earlier) = seen.insert(normalize_name(name), name) {
            let cause = format!("`{name}` and `{earlier}` differ only in letter case");
            return Err(at.key(name).error(cause, "rename one of the two"));
        }
    }
    Ok(())
}

/// Resolves a path that is relative to the course's folder, and checks that it exists. Both `/` and
/// `\` work as separators.
pub fn path(written: &str, root: &Path, at: &JsonLocation) -> Result<PathBuf, InputError> {
    let path = root.join(written.replace('\\', "/"));
    path.canonicalize().map_err(|cause| {
        let help = match similar_path(&path) {
            Some(similar) => {
                format!(
                    "did you mean `{}`?",
                    similar.strip_prefix(root).unwrap_or(&similar).display()
                )
            }
            None => "paths are relative to the folder that contains TESTS.json".into(),
        };
        match cause.kind() {
            std::io::ErrorKind::NotFound => at.error(format!("`{written}` does not exist"), help),
            _ => at.error(format!("`{written}` cannot be read: {cause}"), help),
        }
    })
}

fn similar_path(missing: &Path) -> Option<PathBuf> {
    let parent = missing.parent()?;
    let parent = if parent.exists() { parent.to_owned() } else { similar_path(parent)? };
    let names: Vec<String> = (parent.read_dir().ok()?.flatten())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    Some(parent.join(closest(missing.file_name()?.to_str()?, names.iter().map(String::as_str))?))
}

/// Replaces the placeholder `{course}` in each argument with the path of the course's folder.
pub fn expand_course_placeholder(words: &[String], root: &Path) -> Vec<String> {
    words.iter().map(|word| word.replace("{course}", &root.to_string_lossy())).collect()
}

pub fn command(
    words: &Option<Vec<String>>,
    root: &Path,
    at: &JsonLocation,
) -> Result<Option<Vec<String>>, InputError> {
    words
        .as_deref()
        .map(|words| checked_words(&expand_course_placeholder(words, root), at))
        .transpose()
}

fn checked_words(words: &[String], at: &JsonLocation) -> Result<Vec<String>, InputError> {
    match words {
        [] => Err(at.error("the command is empty", r#"write its words: ["python3", "main.py"]"#)),
        [line] if line.contains(' ') && !Path::new(line).exists() => {
            let split: Vec<&str> = line.split_whitespace().collect();
            let help = format!(
                "the command is not run by a shell: write {split:?}, or [\"sh\", \"-c\", {line:?}]"
            );
            Err(at.error("the whole command is one word", help))
        }
        _ => Ok(words.to_vec()),
    }
}

pub fn program(
    json: &ScriptPathOrCommandJson,
    root: &Path,
    at: &JsonLocation,
) -> Result<InstructorProgram, InputError> {
    Ok(match json {
        StringOrCollection::Text(source) => match path(source, root, at)? {
            diff if diff::is_diff(&diff) => {
                let base = diff::base(&diff, root)?;
                InstructorProgram::Diff { diff, within: base.clone(), base }
            }
            source => InstructorProgram::Source(source),
        },
        StringOrCollection::Other(words) => {
            // The command runs in a temporary folder, so make the paths of the course's files
            // absolute.
            let anchored = checked_words(words, at)?.into_iter().map(|word| {
                let file = root.join(&word);
                if file.is_file() { file.to_string_lossy().into_owned() } else { word }
            });
            InstructorProgram::Command(anchored.collect())
        }
    })
}

pub fn overlays<'a>(
    json: &'a Option<FolderPathByLanguageJson>,
    root: &Path,
    at: &JsonLocation<'a>,
) -> Result<Vec<InstructorFilesFolder>, InputError> {
    let overlay = |language: Option<&String>, written: &str, at: &JsonLocation| {
        let known: Vec<&str> = LANGUAGES.iter().map(|language| language.key).collect();
        if let Some(language) = language.filter(|language| !known.contains(&language.as_str())) {
            return Err(
                at.error(format!("unknown language `{language}`"), suggest(language, &known))
            );
        }
        Ok(InstructorFilesFolder {
            language: language.cloned(),
            folder: path(written, root, at)?,
            withheld: Vec::new(),
        })
    };
    match json {
        None => Ok(Vec::new()),
        Some(StringOrCollection::Text(folder)) => Ok(vec![overlay(None, folder, at)?]),
        Some(StringOrCollection::Other(folders)) => (folders.0.iter())
            .map(|(language, folder)| overlay(Some(language), folder, &at.key(language)))
            .collect(),
    }
}
