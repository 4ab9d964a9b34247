//! `gradekit generate`: inputs for the built-in exercises, and word searches.

use std::io::Write;

use super::output::print;
use super::wordsearch::PuzzleOptions;
use crate::puzzles::seeded::{Random, Size};
use crate::puzzles::wordsearch::puzzle::Sheet;
use crate::puzzles::{boggle, life, soup, trie, wordsearch};
use crate::text::{list, one_line};

/// More would push the grid off its sheet.
const MAX_TITLE_CHARACTERS: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit generate input life 7 5
  gradekit generate wordsearch sun moon star")]
pub struct Args {
    #[command(subcommand)]
    product: GenerateSubcommand,
}

#[derive(clap::Subcommand)]
enum GenerateSubcommand {
    /// Print a random input; the same seed and size always give the same one
    #[command(after_help = "\
Example:
  gradekit generate input life 7 5")]
    Input {
        /// The exercise that the input is for
        exercise: ExerciseToGenerate,
        /// Any whole number below 2^31
        #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(i32::MAX)))]
        seed: u32,
        /// A script's commands, or a grid's most rows and columns; 1 is the smallest
        size: Size,
    },
    /// Print a word search with its answer key
    #[command(after_help = "\
Examples:
  gradekit generate wordsearch sun moon star
  gradekit generate wordsearch --random 12 --format html > puzzle.html")]
    Wordsearch(WordSearchArgs),
}

#[derive(clap::Args)]
struct WordSearchArgs {
    #[command(flatten)]
    puzzle: PuzzleOptions,
    /// What to print
    #[arg(long, default_value = "text")]
    format: PuzzleOutputFormat,
    /// The heading of the text and of the page
    #[arg(long, value_name = "TEXT", default_value = "Word search", value_parser = title)]
    title: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PuzzleOutputFormat {
    /// The grid, the words and the answers
    Text,
    /// The grid's rows, and each word's cells counted from 0
    Json,
    /// An input for the soup exercise
    Soup,
    /// A page to print, with the answer key on a second sheet
    Html,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExerciseToGenerate {
    Trie,
    Soup,
    Wordsearch,
    Boggle,
    Life,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.product {
        GenerateSubcommand::Input { exercise, seed, size } => print_input(exercise, seed, size),
        GenerateSubcommand::Wordsearch(args) => print_word_search(&args),
    }
}

fn print_input(exercise: ExerciseToGenerate, seed: u32, size: Size) -> anyhow::Result<()> {
    print(|out| match exercise {
        ExerciseToGenerate::Trie => write!(out, "{}", trie::generate(seed, size)),
        ExerciseToGenerate::Soup => write!(out, "{}", soup::generate(seed, size)),
        ExerciseToGenerate::Wordsearch => write!(out, "{}", wordsearch::generate(seed, size)),
        ExerciseToGenerate::Boggle => write!(out, "{}", boggle::generate(seed, size)),
        ExerciseToGenerate::Life => write!(out, "{}", life::generate(seed, size)),
    })
}

fn print_word_search(args: &WordSearchArgs) -> anyhow::Result<()> {
    args.puzzle.check_words()?;
    let seed = args.puzzle.seed.or_random()?;
    let puzzle = args.puzzle.recipe()?.make(&mut Random::new(seed))?;
    let repeated = puzzle.repeated_by_chance();
    if !repeated.is_empty() {
        anstream::eprintln!(
            "warning: the grid is so full that it spells {} a second time\n  \
             help: use a larger --size, or leave it out",
            list(repeated)
        );
    }
    let sheet = Sheet { puzzle: &puzzle, title: &args.title, seed };
    let text = match args.format {
        PuzzleOutputFormat::Text => sheet.text(),
        PuzzleOutputFormat::Json => puzzle.json() + "\n",
        PuzzleOutputFormat::Soup => puzzle.soup_input(),
        PuzzleOutputFormat::Html => sheet.html(),
    };
    print(|out| out.write_all(text.as_bytes()))
}

fn title(text: &str) -> Result<String, String> {
    if text.chars().count() > MAX_TITLE_CHARACTERS {
        return Err(format!("a title has at most {MAX_TITLE_CHARACTERS} characters"));
    }
    Ok(one_line(text))
}
