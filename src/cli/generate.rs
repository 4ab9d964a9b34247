//! Implements `gradekit generate`, which makes word search puzzles and random inputs for the
//! built-in exercises.

use std::io::Write;

use super::output::print;
use super::wordsearch::PuzzleOptions;
use crate::puzzles::seeded::{Random, Size};
use crate::puzzles::wordsearch::puzzle::Sheet;
use crate::puzzles::{boggle, life, soup, trie, wordsearch};
use crate::text::{list, one_line};

/// The maximum length of a puzzle's title. A longer title would push the grid off the printed page.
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
    /// Print a random input for an exercise; the same seed and size always give the same input
    #[command(after_help = "\
Example:
  gradekit generate input life 7 5")]
    Input {
        /// The exercise to generate an input for
        exercise: InputGeneratorKind,
        /// The seed for the random generator: any whole number below 2^31
        #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(i32::MAX)))]
        seed: u32,
        /// The size of the input, at least 1: the number of commands, or the most rows and columns
        /// of a grid
        size: Size,
    },
    /// Print a word search puzzle with its answer key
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
    /// The format to print the puzzle in
    #[arg(long, default_value = "text")]
    format: PuzzleOutputFormat,
    /// The title to print above the puzzle, in the text and html formats
    #[arg(long, value_name = "TEXT", default_value = "Word search", value_parser = title)]
    title: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PuzzleOutputFormat {
    /// Plain text with the grid, the words and the answers
    Text,
    /// JSON with the grid's rows and the cells of each word, counted from 0
    Json,
    /// The puzzle as an input for the `soup` exercise
    Soup,
    /// A web page to print, with the answer key on a second sheet
    Html,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum InputGeneratorKind {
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

fn print_input(exercise: InputGeneratorKind, seed: u32, size: Size) -> anyhow::Result<()> {
    print(|out| match exercise {
        InputGeneratorKind::Trie => write!(out, "{}", trie::generate(seed, size)),
        InputGeneratorKind::Soup => write!(out, "{}", soup::generate(seed, size)),
        InputGeneratorKind::Wordsearch => write!(out, "{}", wordsearch::generate(seed, size)),
        InputGeneratorKind::Boggle => write!(out, "{}", boggle::generate(seed, size)),
        InputGeneratorKind::Life => write!(out, "{}", life::generate(seed, size)),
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
