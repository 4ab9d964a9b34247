//! Defines the likely causes of a failed test case, each with the advice that reports show for it.
//!
//! `results.json` stores the names of these variants and fields, so do not rename them.

use serde::{Deserialize, Serialize};

use super::DeniedOperationMessage;

/// A likely cause of a failure, which helps the student to fix it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum FailureExplanation {
    /// An explanation read from a version 1 results file. That format stores explanations as plain
    /// text.
    #[error("{0}")]
    Text(String),
    #[error("The sandbox stopped the program when it tried to {0}.")]
    StoppedBySandbox(DeniedOperationMessage),
    #[error(
        "That is a bad memory access: usually an index past the end of an array, a null or freed pointer, or recursion that never stops."
    )]
    BadMemoryAccess,
    #[error(
        "The program stopped itself: usually a failed assertion, an exception that nothing caught, or memory freed twice."
    )]
    Aborted,
    #[error("That is an arithmetic fault: usually a whole number divided by zero, with / or %.")]
    ArithmeticFault,
    #[error(
        "That usually means that a function which should return a value reached its end without one."
    )]
    BadInstruction,
    #[error(
        "Python cannot find {name}. If that is a file of yours, check its name. If it is a package, ask whether the course allows it."
    )]
    NoSuchModule { name: String },
    #[error("Any status but 0 means failure. In C, main must be `int main` and return 0.")]
    SilentFailure,
    #[error(
        "Look for a loop that never ends, perhaps one that keeps reading after the input has ended."
    )]
    Loops,
    #[error(
        "Look for a loop that prints and never ends, perhaps one that keeps reading after the input has ended."
    )]
    PrintsForEver,
    #[error(
        "The program printed the right output and did not end, so it is probably waiting for more input. Stop when the input ends."
    )]
    RightThenStuck,
    #[error(
        "The program may be waiting for more input, for a key press, or for a thread or process that never ends."
    )]
    Waits,
    #[error(
        "The program is waiting for more input than the case has. Read only what the statement describes, and stop at the end."
    )]
    ReadsPastTheEnd,
    #[error(
        "The program is waiting for input on standard input, but the input is in the file that its argument names."
    )]
    ReadsTheWrongInput,
    #[error("The output is right. Only the exit status differs.")]
    OnlyTheStatusDiffers,
    #[error(
        "A function ends without `return`, and then anything can happen. The compiler's warning names the line."
    )]
    LacksReturn,
    #[error(
        "Your code may exit as soon as the tests import it. In Python, put the code that starts your program under `if __name__ == \"__main__\":`."
    )]
    ExitsOnImport,
    #[error("The build failed too, which may be the cause: {error}")]
    BuildFailedToo { error: String },
    #[error(
        "Both sides were waiting. Flush your output after each line, as with print(..., flush=True) or fflush(stdout)."
    )]
    DidNotFlush,
    #[error(
        "Look for a list that grows for ever, or an array that is far larger than the input needs."
    )]
    UsesTooMuchMemory,
    #[error("The lines are right, but in another order.")]
    OtherOrder,
    #[error("Only the spacing differs.")]
    OnlySpacing,
    #[error("Only the letter case differs.")]
    OnlyLetterCase,
    #[error("Only the spacing and the letter case differ.")]
    OnlySpacingAndCase,
    #[error(
        "Every expected line is there, but there are extra lines. If the extra lines are for debugging, remove them."
    )]
    ExtraLines,
    #[error(
        "The expected output is there, but with more around it. Leave out prompts, and send messages to standard error."
    )]
    ExtraText,
}
