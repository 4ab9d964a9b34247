//! The games, driven with a fake clock and a screen in memory.

mod boggle;
mod boggle_lines;
mod life;
mod support;
mod terminal;
mod wordsearch;
