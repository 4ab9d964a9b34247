//! Describes the sandbox protections in force, and lists the combinations to try on this host.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::warden::landlock_abi;
use gradekit_text::list;

/// The environment variable that disables protections, to simulate a host with fewer features.
/// Example value: `landlock=3,no-namespaces,no-cgroups`.
pub const WITHHOLD_VARIABLE: &str = "GRADEKIT_SANDBOX";

/// The first Landlock version (Linux 6.2) that controls every way of changing a file's contents.
const COMPLETE_LANDLOCK: u8 = 3;
/// The first Landlock version that can allow moving a file to another folder, which Cargo needs.
const USABLE_LANDLOCK: u8 = 2;

/// The sandbox protections that are in force. By default, only resource limits apply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct SandboxProtections {
    /// The version of Landlock whose rights are used.
    pub landlock: Option<u8>,
    pub seccomp: bool,
    pub namespaces: bool,
    pub cgroups: bool,
}

impl SandboxProtections {
    /// Returns the sets of protections to try on this host, best first. Any set that works gives
    /// all of the sandbox's guarantees.
    pub(super) fn candidates() -> Vec<Self> {
        let withheld = std::env::var(WITHHOLD_VARIABLE).unwrap_or_default();
        let allows = |name: &str| {
            !withheld.split(',').any(|word| word.trim().strip_prefix("no-") == Some(name))
        };
        let max_abi = withheld
            .split(',')
            .find_map(|word| word.trim().strip_prefix("landlock=")?.parse().ok());
        let abi = landlock_abi().min(max_abi.unwrap_or(u8::MAX));
        let landlock = (abi >= USABLE_LANDLOCK).then_some(abi);
        let with =
            |namespaces| Self { landlock, seccomp: true, namespaces, cgroups: allows("cgroups") };
        let candidates =
            [(allows("namespaces"), with(true)), (abi >= COMPLETE_LANDLOCK, with(false))];
        candidates
            .into_iter()
            .filter(|(is_possible, _)| *is_possible)
            .map(|(_, protections)| protections)
            .collect()
    }

    pub fn is_confined(&self) -> bool {
        self.seccomp
    }

    /// Returns whether the kernel itself stops a program from signalling processes outside its run,
    /// without help from the seccomp supervisor.
    #[cfg(target_os = "linux")]
    pub fn kernel_guards_signals(&self) -> bool {
        /// The first Landlock version (Linux 6.12) that can restrict signals.
        const SIGNAL_LANDLOCK: u8 = 6;
        self.namespaces || self.landlock >= Some(SIGNAL_LANDLOCK)
    }

    /// Returns whether file access must be restricted with mounts, because Landlock is missing or
    /// too old.
    pub fn needs_view(&self) -> bool {
        self.seccomp && self.landlock.is_none_or(|abi| abi < COMPLETE_LANDLOCK)
    }
}

impl fmt::Display for SandboxProtections {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let others = [
            (self.seccomp, "seccomp"),
            (self.namespaces, "namespaces"),
            (self.cgroups, "cgroups"),
            (true, "limits"),
        ];
        let others =
            others.into_iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.to_owned());
        list(self.landlock.map(|abi| format!("Landlock {abi}")).into_iter().chain(others)).fmt(out)
    }
}
