//! The built-in exercises: their references as a library and as commands, and their cases.

mod boggle;
mod boggle_lexicon;
mod boggle_rolls;
mod boggle_solve;
mod cases;
mod generate;
mod life;
mod life_patterns;
mod published;
mod solve;
mod soup;
mod support;
mod trie;
mod word_lists;
mod wordsearch;
mod wordsearch_checker;
mod wordsearch_drivers;
mod wordsearch_generate;
mod wordsearch_puzzle;
