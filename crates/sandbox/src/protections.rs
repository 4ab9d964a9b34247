//! Which protections are in force, and choosing the best that the host grants.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::warden::landlock_abi;
use gradekit_text::list;

/// Withholds protections, to see what a poorer host would do: `landlock=3,no-namespaces,no-cgroups`.
pub const WITHHOLD_VARIABLE: &str = "GRADEKIT_SANDBOX";

/// From this version, that of Linux 6.2, Landlock covers every way of changing a file's contents.
const COMPLETE_LANDLOCK: u8 = 3;
/// Before this version Landlock forbids moving a file to another folder, which Cargo needs.
const USABLE_LANDLOCK: u8 = 2;

/// The default is limits alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Protections {
    /// The version of Landlock whose rights are used.
    pub landlock: Option<u8>,
    pub seccomp: bool,
    pub namespaces: bool,
    pub cgroups: bool,
}

impl Protections {
    /// What to try on this host, best first. Each keeps the whole promise if it works.
    pub(super) fn candidates() -> Vec<Self> {
        let withheld = std::env::var(WITHHOLD_VARIABLE).unwrap_or_default();
        let allows = |name: &str| {
            !withheld.split(',').any(|word| word.trim().strip_prefix("no-") == Some(name))
        };
        let most = withheld
            .split(',')
            .find_map(|word| word.trim().strip_prefix("landlock=")?.parse().ok());
        let abi = landlock_abi().min(most.unwrap_or(u8::MAX));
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

    /// Whether a program's signals cannot leave its run, even with no supervisor.
    #[cfg(target_os = "linux")]
    pub fn kernel_guards_signals(&self) -> bool {
        /// From this version, that of Linux 6.12, Landlock covers signals too.
        const SIGNAL_LANDLOCK: u8 = 6;
        self.namespaces || self.landlock >= Some(SIGNAL_LANDLOCK)
    }

    /// Whether mounts have to do what Landlock cannot.
    pub fn needs_view(&self) -> bool {
        self.seccomp && self.landlock.is_none_or(|abi| abi < COMPLETE_LANDLOCK)
    }
}

impl fmt::Display for Protections {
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
