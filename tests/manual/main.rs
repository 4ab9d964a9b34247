//! What the docs promise: their commands work, and stored files go on opening.

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod help;
mod layers;
mod stored;
