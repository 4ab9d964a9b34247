//! The compilers, interpreters and build tools that languages need.

use crate::sandbox::Fault;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tool {
    Python,
    Cc,
    Cxx,
    Rust,
    Java,
    Node,
    Make,
    CMake,
}

impl Tool {
    pub const ALL: [Self; 8] = [
        Self::Python,
        Self::Cc,
        Self::Cxx,
        Self::Rust,
        Self::Java,
        Self::Node,
        Self::Make,
        Self::CMake,
    ];

    /// The names that it goes by; recipes use the first.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["python3", "python"],
            Self::Cc => &["cc", "gcc", "clang"],
            Self::Cxx => &["c++", "g++", "clang++"],
            Self::Rust => &["rustc"],
            Self::Java => &["javac"],
            Self::Node => &["node", "nodejs"],
            Self::Make => &["make", "gmake"],
            Self::CMake => &["cmake"],
        }
    }

    /// What to install to get it.
    pub fn package(self) -> &'static str {
        match self {
            Self::Python => "the package python3",
            Self::Cc => "the package gcc",
            Self::Cxx => "the package g++",
            Self::Rust => "Rust, with rustup",
            Self::Java => "the package default-jdk",
            Self::Node => "the package nodejs",
            Self::Make => "the package make",
            Self::CMake => "the package cmake",
        }
    }

    pub fn missing(name: &str) -> Fault {
        let tool = Self::ALL
            .into_iter()
            .find(|tool| tool.names()[..tool.names().len().min(2)].contains(&name));
        let package = tool
            .map_or_else(|| format!("the package that has {name}"), |tool| tool.package().into());
        Fault(format!("`{name}` is not installed: install {package} and grade again"))
    }
}
