//! Reads the commits of a student's git clone. Git runs in an empty scratch repository that borrows
//! the clone's objects, so it never sees the clone's configuration, hooks or attributes.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::archive::{self, RemainingUnpackLimits};
use crate::course::DateTimeWithPrecision;
use crate::languages::{File, FileKind, LANGUAGES};
use crate::listing::{self};

/// Git attributes that override a commit's own `.gitattributes`, which could make `git archive`
/// omit or rewrite files.
const ATTRIBUTES: &str =
    "* -export-ignore -export-subst -filter -ident -text -working-tree-encoding\n";
const MAX_REF_BYTES: u64 = 16 << 20;
/// The most branch tips, and the most file paths, to pass on one git command line.
const MAX_ARGUMENTS: usize = 1000;

#[derive(Debug, Clone)]
pub struct GitCommit {
    pub id: String,
    /// The commit time as the committer recorded it. A student can forge this time.
    pub time: DateTimeWithPrecision,
}

pub struct GitRepository {
    objects: PathBuf,
    scratch_git_dir: PathBuf,
    head: String,
    pub is_shallow: bool,
    /// The ids of the commits that the repository's branches and tags point at, other than HEAD.
    tips: Vec<String>,
}

/// Finds a git clone, bare or not, that is `entry` itself or the only item in `entry`. Returns the
/// clone and its git directory. A symlink to someone else's clone does not count.
pub fn find_clone(entry: &File) -> Option<(File, PathBuf)> {
    let is_folder = |folder: &Path| fs::symlink_metadata(folder).is_ok_and(|it| it.is_dir());
    let is_repository = |folder: &PathBuf| {
        is_folder(folder) && folder.join("HEAD").is_file() && folder.join("objects").is_dir()
    };
    let objects = |clone: &File| {
        [clone.origin.join(".git"), clone.origin.clone()].into_iter().find(is_repository)
    };
    if entry.kind != FileKind::Folder {
        return None;
    }
    objects(entry).map(|folder| (entry.clone(), folder)).or_else(|| {
        let [inner] = listing::entries(&entry.origin, &Default::default()).ok()?.try_into().ok()?;
        let folder = objects(&inner).filter(|_| is_folder(&inner.origin))?;
        Some((inner, folder))
    })
}

impl GitRepository {
    /// Opens a git directory, or returns `None` if it has no commits.
    /// `scratch_git_dir` must be an empty folder.
    pub fn open(folder: &Path, scratch_git_dir: PathBuf) -> Result<Option<Self>, String> {
        let objects = folder.join("objects");
        let is_link_or_special =
            |it: walkdir::DirEntry| !it.file_type().is_dir() && !it.file_type().is_file();
        let inside = walkdir::WalkDir::new(&objects).into_iter().flatten();
        if objects.join("info/alternates").exists() || inside.into_iter().any(is_link_or_special) {
            return Err("the repository uses Git objects stored outside it: clone it again".into());
        }
        if folder.join("reftable").exists() {
            return Err("its repository is a reftable: clone it with --ref-format=files".into());
        }
        let tips = read_tips(folder);
        let head = match read_head(folder) {
            Some(head) => head,
            None if tips.is_empty() => return Ok(None),
            None => {
                return Err(
                    "its HEAD is a branch without commits: check out the branch with the work"
                        .into(),
                );
            }
        };
        let tips = tips.into_iter().filter(|tip| *tip != head).take(MAX_ARGUMENTS).collect();
        let format = if head.len() == 64 { "sha256" } else { "sha1" };
        let config =
            format!("[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat={format}\n");
        let shallow = read_ref_file(&folder.join("shallow"));
        let files = [
            ("HEAD", Some("ref: refs/heads/none\n")),
            ("config", Some(&*config)),
            ("info/attributes", Some(ATTRIBUTES)),
            ("shallow", shallow.as_deref()),
        ];
        let made =
            ["refs", "info"].iter().try_for_each(|name| fs::create_dir(scratch_git_dir.join(name)));
        let mut files = files.iter().filter_map(|(name, text)| Some((name, (*text)?)));
        made.and_then(|()| {
            files.try_for_each(|(name, text)| fs::write(scratch_git_dir.join(name), text))
        })
        .map_err(|cause| format!("the temporary folder cannot be written: {cause}"))?;
        Ok(Some(Self { objects, scratch_git_dir, head, is_shallow: shallow.is_some(), tips }))
    }

    fn git(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.args(args).current_dir(&self.scratch_git_dir).stdin(Stdio::null());
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.env("GIT_DIR", &self.scratch_git_dir).env("GIT_OBJECT_DIRECTORY", &self.objects);
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_ATTR_NOSYSTEM", "1");
        git
    }

    /// Returns HEAD and its first-parent ancestors, newest first.
    /// Work on a merged branch therefore has the date of the merge commit.
    pub fn history(&self, most: usize) -> Result<Vec<GitCommit>, String> {
        self.log(&["--first-parent", &format!("--max-count={most}"), &self.head])
    }

    /// Returns the newest commit, up to `commit`, that changes the student's work. Changes to
    /// hidden files (such as `.github/`) and to files that match an `ignored` pattern do not count.
    pub fn last_change(
        &self,
        commit: &GitCommit,
        ignored: &[&str],
    ) -> Result<Option<GitCommit>, String> {
        let patterns = [".*", ".*/**"].iter().chain(ignored);
        let excluded: Vec<String> =
            patterns.map(|it| format!(":(exclude,glob,icase)**/{it}")).collect();
        let mut args = vec!["--first-parent", "--max-count=1", &commit.id, "--"];
        args.extend(excluded.iter().map(String::as_str));
        Ok(self.log(&args)?.pop())
    }

    pub fn has_other_branches(&self) -> bool {
        !self.tips.is_empty()
    }

    /// Returns the commits on unmerged branches that change the student's work and are no older
    /// than `since`. The work is `files`, and any source file with one of `names` in its path.
    pub fn unmerged_work(
        &self,
        since: &GitCommit,
        files: &[PathBuf],
        names: &[&str],
    ) -> Result<Vec<GitCommit>, String> {
        if !self.has_other_branches() {
            return Ok(Vec::new());
        }
        let options = ["--ignore-missing", "--no-merges", "--max-count=1000"].map(String::from);
        let range = [format!("--since={}", since.time), format!("^{}", self.head)];
        let extensions = LANGUAGES.iter().flat_map(|it| it.extensions);
        let named =
            extensions.flat_map(|end| names.iter().map(move |it| format!(":(icase)*{it}*.{end}")));
        let sources = files
            .iter()
            .take(MAX_ARGUMENTS)
            .map(|it| format!(":(literal){}", it.display()))
            .chain(named);
        let args = options.into_iter().chain(range).chain(self.tips.clone()).chain(["--".into()]);
        let args: Vec<String> = args.chain(sources).collect();
        self.log(&args.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn log(&self, args: &[&str]) -> Result<Vec<GitCommit>, String> {
        let output =
            self.git(&["log", "--format=%H %cI"]).args(args).output().map_err(git_missing_error)?;
        if !output.status.success() {
            let cause = crate::text::start_of(output.stderr.trim_ascii(), 200);
            return Err(format!("its repository is damaged ({cause}): clone it again"));
        }
        let commit = |line: &str| {
            let (id, time) = line.split_once(' ').unwrap_or((line, ""));
            let time = time.parse().map_err(|_| format!("commit {id} has no usable date"))?;
            Ok(GitCommit { id: id.into(), time })
        };
        String::from_utf8_lossy(&output.stdout).lines().map(commit).collect()
    }

    pub fn unpack(&self, commit: &GitCommit, into: &Path) -> Result<(), String> {
        let mut git = self.git(&["archive", "--format=tar", &commit.id]);
        let mut git =
            git.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(git_missing_error)?;
        let mut budget = RemainingUnpackLimits::STUDENT;
        // If unpacking stops early, dropping the pipe makes git exit instead of blocking.
        let unpacked = git.stdout.take().map(|tar| archive::unpack_tar(tar, into, &mut budget));
        match (unpacked, git.wait()) {
            (Some(Err(cause)), _) => Err(format!("commit {} {cause}", commit.id)),
            (_, Ok(status)) if status.success() => Ok(()),
            _ => Err(format!(
                "commit {} is damaged or incomplete: clone the repository again",
                commit.id
            )),
        }
    }
}

fn git_missing_error(cause: std::io::Error) -> String {
    format!(
        "git is needed to read a repository, and cannot be run ({cause}): install the package git"
    )
}

fn read_ref_file(path: &Path) -> Option<String> {
    let mut text = String::new();
    let file = fs::File::open(path.is_file().then_some(path)?).ok()?;
    file.take(MAX_REF_BYTES).read_to_string(&mut text).ok().map(|_| text)
}

fn read_head(folder: &Path) -> Option<String> {
    let head = read_ref_file(&folder.join("HEAD"))?;
    let id = match head.trim().strip_prefix("ref: ") {
        None => head.clone(),
        Some(name) => read_ref_file(&folder.join(name)).or_else(|| {
            let packed = read_ref_file(&folder.join("packed-refs"))?;
            packed
                .lines()
                .find_map(|line| line.strip_suffix(name)?.strip_suffix(' '))
                .map(Into::into)
        })?,
    };
    parse_commit_id(&id)
}

/// Returns the ids of the commits that the repository's branches and tags point at.
fn read_tips(folder: &Path) -> Vec<String> {
    let loose =
        walkdir::WalkDir::new(folder.join("refs")).into_iter().flatten().map(|it| it.into_path());
    let texts: Vec<String> =
        loose.chain([folder.join("packed-refs")]).filter_map(|it| read_ref_file(&it)).collect();
    texts.iter().flat_map(|text| text.split_whitespace()).filter_map(parse_commit_id).collect()
}

fn parse_commit_id(word: &str) -> Option<String> {
    let id = word.trim();
    let is_id = [40, 64].contains(&id.len()) && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_id.then(|| id.to_owned())
}
