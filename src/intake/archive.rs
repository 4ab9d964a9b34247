//! Unpacks zip and tar archives safely. Only regular files and folders are written, so no entry can
//! escape the target folder. Size limits count the bytes written, because declared sizes can lie.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::limits::MB;
use crate::listing::{CLUTTER_FOLDERS, ENVIRONMENT_FOLDERS, ENVIRONMENT_MARKS};

const MAX_DEPTH: usize = 64;
const MAX_LINK_BYTES: u64 = 4096;
/// The most bytes of skipped tar entries, such as `node_modules`.
/// Skipped entries are not unpacked, but they still take time to read past.
const MAX_CLUTTER_BYTES: u64 = 4096 * MB;
/// The bytes allowed for each tar entry's header and padding.
const TAR_OVERHEAD: u64 = 2048;

/// The number of entries and bytes that may still be unpacked. Nested archives share one budget.
#[derive(Debug, Clone, Copy)]
pub struct RemainingUnpackLimits {
    entries: u64,
    bytes: u64,
    limit: &'static str,
}

impl RemainingUnpackLimits {
    pub const STUDENT: Self =
        Self { entries: 50_000, bytes: 256 * MB, limit: "50,000 entries or 256 MB" };
    pub const CLASS: Self =
        Self { entries: 1_000_000, bytes: 8192 * MB, limit: "1,000,000 entries or 8 GB" };
}

/// Why an archive could not be unpacked. Each message is worded to follow the archive's name.
#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    #[error("is not a zip, tar or tar.gz archive")]
    Format,
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("has a password, or is compressed in a way that gradekit does not read")]
    Unsupported,
    #[error("has an entry that leads outside its folder ({0})")]
    Escapes(String),
    #[error("unpacks past the limit of {0}, or of {MAX_DEPTH} nested folders")]
    TooLarge(&'static str),
    #[error("cannot be unpacked in the temporary folder ({0})")]
    Unwritable(io::Error),
}

impl From<io::Error> for UnpackError {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Unwritable(cause),
            _ => Self::Damaged(crate::text::start_of(cause.to_string().as_bytes(), 100)),
        }
    }
}

impl From<ZipError> for UnpackError {
    fn from(cause: ZipError) -> Self {
        match cause {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Self::Unsupported
            }
            cause => io::Error::from(cause).into(),
        }
    }
}

/// Unpacks an archive into an empty folder.
/// The format is detected from the file's first bytes, because file extensions are often wrong.
pub fn unpack(
    archive: &Path,
    into: &Path,
    budget: &mut RemainingUnpackLimits,
) -> Result<(), UnpackError> {
    let mut file = BufReader::new(fs::File::open(archive)?);
    match file.fill_buf()? {
        [b'P', b'K', ..] => unpack_zip(file, ArchiveExtractor::new(into, budget)),
        [0x1f, 0x8b, ..] => unpack_tar(MultiGzDecoder::new(file), into, budget),
        start if start.get(257..262) == Some(b"ustar") => unpack_tar(file, into, budget),
        _ => Err(UnpackError::Format),
    }
}

fn unpack_zip(
    file: BufReader<fs::File>,
    mut extractor: ArchiveExtractor,
) -> Result<(), UnpackError> {
    let mut zip = ZipArchive::new(file)?;
    for place in 0..zip.len() {
        let name = String::from_utf8_lossy(zip.by_index_raw(place)?.name_raw()).replace('\\', "/");
        extractor.note_environment(&name);
    }
    for place in 0..zip.len() {
        let mut entry = zip.by_index(place)?;
        // Try the entry's name as UTF-8 first, because macOS writes UTF-8 without setting the flag
        // for it. Windows may write backslashes as path separators.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.replace('\\', "/"),
            Err(_) => entry.name()?.replace('\\', "/"),
        };
        let Some(path) = extractor.check_entry(&name)? else { continue };
        if name.ends_with('/') {
            fs::create_dir_all(extractor.root.join(path))?;
        } else if entry.is_symlink() {
            let mut target = String::new();
            entry.by_ref().take(MAX_LINK_BYTES).read_to_string(&mut target)?;
            extractor.links.push((path.with_file_name(target), path));
        } else {
            let mode = entry.unix_mode().unwrap_or(0);
            extractor.write(&path, mode, &mut entry)?;
        }
    }
    extractor.finish()
}

pub fn unpack_tar(
    stream: impl Read,
    into: &Path,
    budget: &mut RemainingUnpackLimits,
) -> Result<(), UnpackError> {
    let (limit, most) = (budget.limit, budget.bytes + budget.entries * TAR_OVERHEAD);
    let bytes_left = Cell::new(most);
    let mut tar = tar::Archive::new(ByteLimitedReader { stream, bytes_left: &bytes_left });
    let read = read_tar(&mut tar, ArchiveExtractor::new(into, budget), &bytes_left);
    // Read the stream to its end, because only gzip's final checksum shows that the data is intact.
    let read = read.and_then(|()| Ok(io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop)?));
    if bytes_left.get() == 0 { Err(UnpackError::TooLarge(limit)) } else { read }
}

/// A reader that reports end of file after `bytes_left` bytes.
/// The limit can be raised while reading.
struct ByteLimitedReader<'a, R> {
    stream: R,
    bytes_left: &'a Cell<u64>,
}

impl<R: Read> Read for ByteLimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.by_ref().take(self.bytes_left.get()).read(buffer)?;
        self.bytes_left.set(self.bytes_left.get() - read as u64);
        Ok(read)
    }
}

fn read_tar(
    tar: &mut tar::Archive<impl Read>,
    mut extractor: ArchiveExtractor,
    bytes_left: &Cell<u64>,
) -> Result<(), UnpackError> {
    let mut clutter_bytes: u64 = 0;
    for entry in tar.entries()? {
        let mut entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        extractor.note_environment(&name);
        let Some(path) = extractor.check_entry(&name)? else {
            let size = entry.size().saturating_add(TAR_OVERHEAD);
            clutter_bytes = clutter_bytes.saturating_add(size);
            if clutter_bytes > MAX_CLUTTER_BYTES {
                return Err(UnpackError::TooLarge(extractor.budget.limit));
            }
            bytes_left.set(bytes_left.get() + size);
            continue;
        };
        let target = entry.link_name()?.unwrap_or_default().into_owned();
        match entry.header().entry_type() {
            EntryType::Directory => fs::create_dir_all(extractor.root.join(path))?,
            EntryType::Symlink => extractor.links.push((path.with_file_name(target), path)),
            EntryType::Link => extractor.links.push((target, path)),
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let (mode, size) = (entry.header().mode()?, entry.size());
                if extractor.write(&path, mode, &mut entry)? < size {
                    return Err(UnpackError::Damaged("it ends too soon".into()));
                }
            }
            _ => {}
        }
    }
    extractor.finish()
}

struct ArchiveExtractor<'a> {
    root: &'a Path,
    budget: &'a mut RemainingUnpackLimits,
    /// The archive's links, as pairs of target and link path.
    /// Both paths are relative to the archive's root.
    links: Vec<(PathBuf, PathBuf)>,
    /// The folders that are known to be Python or Conda environments.
    environments: HashSet<PathBuf>,
}

impl<'a> ArchiveExtractor<'a> {
    fn new(root: &'a Path, budget: &'a mut RemainingUnpackLimits) -> Self {
        Self { root, budget, links: Vec::new(), environments: HashSet::new() }
    }

    fn note_environment(&mut self, name: &str) {
        let Some(path) = safe_relative_path(name) else { return };
        let is_mark = |part: &&Path| ENVIRONMENT_MARKS.iter().any(|mark| part.ends_with(mark));
        self.environments
            .extend(path.ancestors().find(is_mark).and_then(Path::parent).map(Path::to_owned));
    }

    fn is_clutter(&self, path: &Path) -> bool {
        path.ancestors().any(|part| {
            let is_in_environment = part.parent().is_some_and(|it| self.environments.contains(it));
            CLUTTER_FOLDERS.iter().any(|name| part.ends_with(name))
                || is_in_environment && ENVIRONMENT_FOLDERS.iter().any(|name| part.ends_with(name))
        })
    }

    /// Checks an archive entry against the limits, and returns the path to write it to.
    /// Returns `None` for an entry to skip, such as a file in `node_modules`.
    fn check_entry(&mut self, name: &str) -> Result<Option<PathBuf>, UnpackError> {
        let shown = || crate::text::start_of(name.as_bytes(), 100);
        let path = safe_relative_path(name).ok_or_else(|| UnpackError::Escapes(shown()))?;
        if self.is_clutter(&path) {
            return Ok(None);
        }
        if self.budget.entries == 0 || path.components().count() > MAX_DEPTH {
            return Err(UnpackError::TooLarge(self.budget.limit));
        }
        self.budget.entries -= 1;
        Ok((!path.as_os_str().is_empty()).then_some(path))
    }

    fn write(&mut self, path: &Path, mode: u32, from: impl Read) -> Result<u64, UnpackError> {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap_or(self.root))?;
        let mut options = fs::OpenOptions::new();
        options.write(true).create(true).truncate(true).mode(0o600 | (mode & 0o100));
        let written = io::copy(&mut from.take(self.budget.bytes + 1), &mut options.open(path)?)?;
        let left = self.budget.bytes.checked_sub(written);
        self.budget.bytes = left.ok_or(UnpackError::TooLarge(self.budget.limit))?;
        Ok(written)
    }

    /// Writes each link as a copy of its target.
    /// A link is dropped if its target is not a file in the archive.
    fn finish(mut self) -> Result<(), UnpackError> {
        for (target, path) in std::mem::take(&mut self.links) {
            let target =
                safe_relative_path(&target.to_string_lossy()).map(|target| self.root.join(target));
            if let Some(target) = target.filter(|it| it.is_file() && *it != self.root.join(&path)) {
                self.write(&path, 0, fs::File::open(target)?)?;
            }
        }
        Ok(())
    }
}

/// Resolves `.` and `..` in an archive entry's name.
/// Returns `None` if the path is absolute or escapes the target folder.
fn safe_relative_path(name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in name.split('/').filter(|part| !["", "."].contains(part)) {
        if part != ".." {
            path.push(part);
        } else if !path.pop() {
            return None;
        }
    }
    (!name.starts_with('/')).then_some(path)
}
