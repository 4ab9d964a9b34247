//! Defines the reasons why a test case can fail, each with the message that reports show for it.
//!
//! `results.json` stores the names of these variants and fields, so do not rename them.

use serde::{Deserialize, Serialize};

use super::ProgramTerminationMessage;

/// The reason why a test case failed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum FailureReason {
    /// Text that gradekit does not translate, such as the message of a course's checker.
    #[error("{0}")]
    Text(String),
    #[error("the program {0}")]
    Ended(ProgramTerminationMessage),
    #[error("the program {ending}, and should exit with {expected}")]
    WrongExitStatus { ending: ProgramTerminationMessage, expected: i32 },
    #[error("the checker rejected the output")]
    RejectedByChecker,
    #[error("the interactor rejected the output")]
    RejectedByInteractor,
    #[error("the output is only partly right")]
    PartlyRight,
    #[error("the unit test failed{}{message}", if .message.is_empty() { "" } else { ": " })]
    UnitTestFailed { message: String },
    #[error("the program does not build")]
    DoesNotBuild,
    #[error("the tests did not run to their end")]
    SuiteDidNotEnd,
    #[error("the unit test was skipped")]
    UnitTestSkipped,
    #[error("the unit test did not run")]
    UnitTestNotRun,
    #[error("the suite ended without writing {name}")]
    NoReport { name: String },
    #[error("the program printed nothing")]
    PrintedNothing,
    #[error("line {line} differs, from column {column}")]
    LineDiffers { line: usize, column: usize },
    #[error("line {line} lacks its line end")]
    LacksLineEnd { line: usize },
    #[error("the output ends too soon, at line {line}")]
    EndsTooSoon { line: usize },
    #[error("the output goes on past its expected end, at line {line}")]
    GoesOn { line: usize },
    #[error("the output has blank lines at its end, from line {line}")]
    ExtraBlankLines { line: usize },
    #[error("`{printed}` stands where `{expected}` is expected")]
    WrongToken { printed: String, expected: String },
    #[error("the output ends where `{expected}` is expected")]
    MissingToken { expected: String },
    #[error("`{printed}` comes after the expected end")]
    ExtraToken { printed: String },
    #[error("the line `{line}` is printed too many times")]
    LineRepeated { line: String },
    #[error("the line `{line}` is not expected")]
    LineUnexpected { line: String },
    #[error("the line `{line}` is missing")]
    LineMissing { line: String },
    #[error("the output does not contain the expected text")]
    DoesNotContain,
    #[error("the output does not match the expected pattern")]
    DoesNotMatch,
    #[error("the output does not end with {expected}")]
    DoesNotEndWith { expected: String },
    #[error("the numbers in the output are not {expected}")]
    OtherNumbers { expected: String },
    #[error("the program should have printed `{expected}` next")]
    DidNotPrintNext { expected: String },
    #[error("the file {name} is empty")]
    FileIsEmpty { name: String },
    #[error("the program did not write the file {name}")]
    FileNotWritten { name: String },
    #[error("the output is not JSON: {cause}")]
    NotJson { cause: String },
    #[error("the output has {printed} JSON values, and should have {expected}")]
    NumberOfValues { printed: usize, expected: usize },
    #[error(
        "line {line}, column {column} has {} where {} is expected",
        name_of(*.printed),
        name_of(*.expected)
    )]
    CharacterDiffers { line: usize, column: usize, printed: char, expected: char },
    #[error("in the file {name}, {reason}")]
    InFile { name: String, reason: Box<FailureReason> },
}

fn name_of(character: char) -> String {
    name_of_invisible(character).unwrap_or_else(|| format!("`{character}`"))
}

/// Returns the name of a character that cannot be seen, or that looks like another.
pub fn name_of_invisible(character: char) -> Option<String> {
    let name = match character {
        ' ' => "a space",
        '\t' => "a tab",
        '\n' => "the line's end",
        '\r' => "a carriage return",
        '\0' => "a zero byte",
        '\x1b' => "an escape character, as in a colour code",
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}'..='\u{200d}' | '\u{2060}' => "a character of zero width",
        '\u{feff}' => "a byte-order mark",
        '\u{fffd}' => return Some("a byte that is not UTF-8".into()),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash",
        '\u{2018}'..='\u{201f}' => "a curly quote",
        _ if character.is_whitespace() => "an unusual space",
        _ if character.is_control() => "a control character",
        _ => return None,
    };
    let is_ordinary = matches!(character, ' ' | '\t' | '\n');
    Some(if is_ordinary { name.into() } else { format!("{name} (U+{:04X})", u32::from(character)) })
}
