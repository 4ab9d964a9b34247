//! Manages the files from which a sandboxed program reads its input.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use super::ProgramInvocation;

/// The name of the file that holds the program's standard input.
pub const STDIN: &str = "stdin";
/// The name of the FIFO that replaces the stdin file when another program supplies the input.
pub const STREAM: &str = "stream";

/// Copies of a program's input files, under names that do not reveal where they came from. Unlike a
/// pipe, a file never blocks the writer, so the program may read all, some or none of its input.
pub struct SandboxInputFileCopies {
    pub folder: PathBuf,
    /// The open input files and their lengths. They stay open because rewriting a file is much
    /// faster than creating one.
    files: HashMap<&'static str, (File, usize)>,
    kept: HashSet<&'static str>,
}

impl SandboxInputFileCopies {
    pub fn create(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir(&folder)?;
        Ok(Self { folder, files: HashMap::new(), kept: HashSet::new() })
    }

    /// Writes a file once, and keeps it for all later runs.
    pub fn keep(&mut self, (name, text): (&'static str, &str)) -> io::Result<()> {
        let path = self.folder.join(name);
        if self.kept.insert(name) {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, text)?;
        }
        Ok(())
    }

    /// Creates the input FIFO and starts a thread that writes each received message to it. Dropping
    /// the returned file discards any unread input.
    pub fn stream(&self, input: Receiver<Vec<u8>>) -> io::Result<File> {
        let path = self.folder.join(STREAM);
        let _ = fs::remove_file(&path);
        let name = CString::new(path.as_os_str().as_encoded_bytes())?;
        // SAFETY: `name` is a valid NUL-terminated string.
        if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
            return Err(io::Error::last_os_error());
        }
        let reader = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&path)?;
        let mut writer = File::options().write(true).open(&path)?;
        std::thread::Builder::new()
            .spawn(move || input.iter().try_for_each(|bytes| writer.write_all(&bytes)))?;
        Ok(reader)
    }

    pub fn write(&mut self, invocation: ProgramInvocation) -> io::Result<()> {
        for name in invocation.files.iter().map(|(name, _)| *name).chain([STDIN]) {
            if let Entry::Vacant(place) = self.files.entry(name) {
                place.insert((File::create(self.folder.join(name))?, 0));
            }
        }
        for (name, (file, length)) in &mut self.files {
            let given =
                invocation.files.iter().find(|(given, _)| given == name).map(|(_, bytes)| *bytes);
            let bytes = if *name == STDIN { invocation.stdin } else { given.unwrap_or_default() };
            file.write_all_at(bytes, 0)?;
            if bytes.len() < *length {
                file.set_len(bytes.len() as u64)?;
            }
            *length = bytes.len();
        }
        Ok(())
    }
}
