//! Builds the Landlock ruleset that limits which files a program may read and write.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use landlock::{ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath};
use landlock::{PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope};

use super::checked;
use crate::access::WRITABLE_DEVICES;
use crate::protocol::SandboxRunConfig;

/// The newest Landlock ABI version whose access rights this code handles.
const NEWEST_ABI: i64 = 6;

/// Returns the newest Landlock ABI version that both the kernel and this code support, or 0 if
/// Landlock is unavailable.
pub fn abi() -> u8 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with the version flag, `landlock_create_ruleset` reads no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    version.clamp(0, NEWEST_ABI) as u8
}

pub fn ruleset(abi: u8, setup: &SandboxRunConfig) -> io::Result<OwnedFd> {
    let ruleset = build(ABI::from(i32::from(abi)), setup).map_err(io::Error::other)?;
    ruleset.ok_or_else(|| io::Error::other("Landlock is not enforced"))
}

fn build(abi: ABI, setup: &SandboxRunConfig) -> Result<Option<OwnedFd>, RulesetError> {
    // Make unsupported access rights an error. By default the landlock crate silently drops them.
    let mut ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset = ruleset.handle_access(AccessFs::from_all(abi))?;
    // Restrict the network, signals and abstract sockets where Landlock can. The seccomp filter and
    // its supervisor also restrict them, on every kernel.
    if !AccessNet::from_all(abi).is_empty() {
        ruleset = ruleset.handle_access(AccessNet::from_all(abi))?;
    }
    if !Scope::from_all(abi).is_empty() {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let mut ruleset = ruleset.create()?;
    let write =
        AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev);
    let readable = setup.readable.iter().map(|path| (&**path, AccessFs::from_read(abi)));
    let writable = setup.writable.iter().map(|path| &**path).chain(WRITABLE_DEVICES.map(Path::new));
    for (path, rights) in readable.chain(writable.map(|path| (path, write))) {
        let Ok(opened) = PathFd::new(path) else { continue };
        let rights: BitFlags<AccessFs> =
            if path.is_dir() { rights } else { rights & AccessFs::from_file(abi) };
        ruleset = ruleset.add_rule(PathBeneath::new(opened, rights))?;
    }
    Ok(ruleset.into())
}

/// Applies the ruleset to the calling process. Each run gets a new Landlock domain, so it cannot
/// trace or inspect processes outside the run.
pub fn restrict(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: `landlock_restrict_self` takes only integers, and no pointers.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0u32) })
        .map(drop)
}
