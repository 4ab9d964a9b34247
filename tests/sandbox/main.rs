//! The sandbox and the faults that a run survives, through the binary.
//!
//! Every misbehaving program here is bounded by itself, and aims only at files, processes and
//! loopback listeners that its test made.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod faults;
mod honest;
mod hosts;
mod limits;
mod misbehaving;
mod reuse;
mod settings;
mod shortcuts;
