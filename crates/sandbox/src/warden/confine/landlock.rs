//! The files that a program may read and write, as a Landlock ruleset.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use landlock::{ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath};
use landlock::{PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope};

use super::checked;
use crate::access::WRITABLE_DEVICES;
use crate::wire::Setup;

/// The newest version whose rights this file was written for.
const NEWEST_ABI: i64 = 6;

/// The kernel's version of Landlock, or 0.
pub fn abi() -> u8 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    version.clamp(0, NEWEST_ABI) as u8
}

pub fn ruleset(abi: u8, setup: &Setup) -> io::Result<OwnedFd> {
    let ruleset = build(ABI::from(i32::from(abi)), setup).map_err(io::Error::other)?;
    ruleset.ok_or_else(|| io::Error::other("Landlock is not enforced"))
}

fn build(abi: ABI, setup: &Setup) -> Result<Option<OwnedFd>, RulesetError> {
    // By default the crate drops, in silence, any right that the kernel lacks.
    let mut ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset = ruleset.handle_access(AccessFs::from_all(abi))?;
    // The filter and the supervisor see to these as well, on any kernel.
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

/// Each run restricts itself anew, and so cannot trace or look into any process but its own.
pub fn restrict(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0u32) })
        .map(drop)
}
