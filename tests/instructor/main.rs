//! From an LMS's download or a folder of clones to reports and exports, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod blackboard;
mod brightspace;
mod canvas;
mod ci;
mod decisions;
mod exports;
mod free_days;
mod gradescope;
mod leaks;
mod moodle;
mod moodle_lateness;
mod moodle_upload;
mod overwriting;
mod pages;
mod regrading;
mod repositories;
mod shards;
mod summary;
mod teams;
mod unknown_naming;
mod workbooks;
