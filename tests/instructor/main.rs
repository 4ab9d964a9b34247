//! From an LMS's download or a folder of clones to reports and exports, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod canvas;
mod ci;
mod exports;
mod moodle;
mod overwriting;
mod pages;
mod regrading;
mod repositories;
mod shards;
mod summary;
mod workbooks;
