//! Reads and writes the files that the user names, and builds errors that point at a place in a
//! file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use tempfile::NamedTempFile;

use crate::text::{one_line, printable, start_of};

/// The size limit of an input file, which bounds memory use.
/// It is enough for a puzzle grid of 4000 × 4000.
const MAX_FILE_MB: u64 = 16;
/// The length limit of an error's cause.
/// A cause may quote a value, which can be as long as the whole file.
const MAX_CAUSE_BYTES: usize = 1000;
/// The longest chain of symlinks to follow. Linux has the same limit.
const MAX_LINKS: usize = 40;
/// The name prefix of a temporary file that is renamed into place once it is fully written.
pub const DRAFT: &str = ".gradekit-draft-";

/// An error in the user's input. Its message names the file, the cause and what to do next.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    /// Creates an error about a whole file or folder, without a line number.
    pub fn new(path: &Path, cause: impl Display, help: impl Display) -> Self {
        let message = format!("{}: {cause}\n  help: {help}", path.display());
        Self(printable(message.as_bytes()))
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::new(path, format!("cannot be read: {cause}"), "check the path and its permissions")
    }

    /// Combines the first few errors into one, so that the user can fix them together.
    /// Returns `Ok` if there are no errors.
    pub fn first_few(errors: impl Iterator<Item = Self>) -> Result<(), Self> {
        let errors: Vec<String> = errors.take(8).map(|error| error.0).collect();
        if errors.is_empty() { Ok(()) } else { Err(Self(errors.join("\n\nerror: "))) }
    }

    /// Creates an error for a failed write.
    /// If the disk is full, advice to free space replaces `help`.
    pub(crate) fn unwritable(path: &Path, cause: io::Error, help: &str) -> Self {
        let is_full = matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
        let help = if is_full { "free some space and run the same command again" } else { help };
        Self::new(path, format!("cannot be written: {cause}"), help)
    }
}

/// Reads a file as text, and keeps its line endings and byte-order mark.
/// `name` is the path that errors show.
pub fn read_text(name: &Path, file: impl Read) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    let read = file.take((MAX_FILE_MB << 20) + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| InputError::unreadable(name, cause))? as u64 > MAX_FILE_MB << 20 {
        let cause = format!("is larger than the limit of {MAX_FILE_MB} MB");
        return Err(InputError::new(name, cause, "check that this is the right file"));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        let help = "save the file as UTF-8 (in a spreadsheet: \"CSV UTF-8\")";
        return Err(InputError::new(name, format!("line {line} is not UTF-8 text"), help));
    }
    let mark = encoding_rs::Encoding::for_bom(&bytes).map_or("", |_| "\u{feff}");
    Ok([mark, &text].concat())
}

/// Writes a file that the user asked for, and creates its parent folders.
/// If the write fails or is interrupted, the old file stays as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    let written =
        if is_stream(path) { append(path, bytes) } else { replace(&real_path(path), bytes) };
    written.map_err(|cause| unwritable(path, cause))
}

/// Atomically writes a file whose path the user did not choose. A symlink at that path is replaced
/// instead of followed, because its target may be an unrelated file.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    replace(path, bytes).map_err(|cause| {
        InputError::unwritable(path, cause, "check its permissions, and its folder's")
    })
}

/// Atomically creates a file unless the path already exists. Returns whether the file was created.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    match write_temp_file_beside(path, bytes)?.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(failed) => Err(failed.error),
    }
}

/// Returns whether `path` is a pipe, a device or an open file descriptor.
/// Such a path must be written to directly, because it cannot be replaced with a new file.
pub fn is_stream(path: &Path) -> bool {
    // Check paths such as `/dev/stdout` by name, because they resolve to a regular file when the
    // shell redirects them to one.
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|descriptor| path.starts_with(descriptor))
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::options().append(true).open(path)?.write_all(bytes)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace even a read-only file, so first check that the old file can be opened
    // for writing.
    let old = match File::options().write(true).open(path) {
        Ok(old) => Some(old.metadata()?),
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let draft = write_temp_file_beside(path, bytes)?;
    if let Some(old) = old {
        // Ignore a failure to copy the permissions.
        // Some file systems, such as a USB stick's, have none.
        let _ = draft.as_file().set_permissions(old.permissions());
        // Flush the new file to disk before the rename.
        // Otherwise a power cut could lose both the old contents and the new.
        draft.as_file().sync_data()?;
    }
    draft.persist(path)?;
    Ok(())
}

fn write_temp_file_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Use `make_in`, because it keeps the temporary file's name out of errors and lets the umask
    // decide the permissions.
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft)
}

/// Returns the absolute path that a write to `path` would reach, following symlinks.
/// The file need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = link_target(real);
        }
    }
    real
}

/// Follows a chain of symlinks, even if the final target does not exist yet.
fn link_target(mut path: PathBuf) -> PathBuf {
    for _ in 0..MAX_LINKS {
        if let Ok(real) = path.canonicalize() {
            return real;
        }
        let Ok(target) = path.read_link() else { break };
        path.set_file_name(target);
    }
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    match (folder, path.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

/// Creates the error for a failed write to a file or folder that the user named.
pub fn unwritable(path: &Path, cause: io::Error) -> InputError {
    InputError::unwritable(path, cause, "name a place that you can write to")
}

/// A text file's path and contents, kept in memory so that errors can quote its lines.
#[derive(Debug, Clone)]
pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Ok(Self::new(path, &Self::as_saved(path)?))
    }

    pub fn new(path: &Path, as_saved: &str) -> Self {
        let text =
            as_saved.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { path: path.to_owned(), text }
    }

    /// Reads a file's text without normalizing it: the line endings and byte-order mark are kept.
    pub fn as_saved(path: &Path) -> Result<String, InputError> {
        read_text(path, File::open(path).map_err(|cause| InputError::unreadable(path, cause))?)
    }

    /// Creates an error that quotes the file and underlines the byte range `span`.
    pub fn error(&self, span: Range<usize>, cause: impl Display, help: impl Display) -> InputError {
        let path = self.path.to_string_lossy();
        let snippet =
            Snippet::source(&self.text).path(&*path).annotation(AnnotationKind::Primary.span(span));
        let report = [Level::ERROR
            .no_name()
            .primary_title(one_line(&start_of(cause.to_string().as_bytes(), MAX_CAUSE_BYTES)))
            .element(snippet)
            .element(Level::HELP.message(one_line(&help.to_string())))];
        InputError(printable(Renderer::plain().render(&report).as_bytes()))
    }

    /// Returns the byte range of a line, without its line ending. Lines are numbered from 1.
    pub fn line_span(&self, line: usize) -> Range<usize> {
        let mut lines = self.text.split_inclusive('\n');
        let start = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        start..start + lines.next().map_or(0, |line| line.trim_end_matches('\n').len())
    }
}
