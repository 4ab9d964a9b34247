//! The files through which a program gets its input.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use super::Invocation;

pub const STDIN: &str = "stdin";
/// The pipe that stands in for it while another program gives the input.
pub const STREAM: &str = "stream";

/// The copies of a program's input, under names that say nothing of where they came from. A file
/// cannot fill up as a pipe does, so a program may read all of its input, some or none.
pub struct Inputs {
    pub folder: PathBuf,
    /// Kept open, with their lengths: rewriting a file costs far less than making one.
    files: HashMap<&'static str, (File, usize)>,
    kept: HashSet<&'static str>,
}

impl Inputs {
    pub fn create(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir(&folder)?;
        Ok(Self { folder, files: HashMap::new(), kept: HashSet::new() })
    }

    /// Writes a file that stays for every later run.
    pub fn keep(&mut self, (name, text): (&'static str, &str)) -> io::Result<()> {
        let path = self.folder.join(name);
        if self.kept.insert(name) {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, text)?;
        }
        Ok(())
    }

    /// Makes the pipe and keeps filling it. What is not read is dropped once the result is.
    pub fn stream(&self, hears: Receiver<Vec<u8>>) -> io::Result<File> {
        let path = self.folder.join(STREAM);
        let _ = fs::remove_file(&path);
        let name = CString::new(path.as_os_str().as_encoded_bytes())?;
        // SAFETY: the name is a valid string.
        if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
            return Err(io::Error::last_os_error());
        }
        let reader = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&path)?;
        let mut writer = File::options().write(true).open(&path)?;
        std::thread::Builder::new()
            .spawn(move || hears.iter().try_for_each(|said| writer.write_all(&said)))?;
        Ok(reader)
    }

    pub fn write(&mut self, invocation: Invocation) -> io::Result<()> {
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
