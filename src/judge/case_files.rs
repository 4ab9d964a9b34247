//! Reads a test case's input, files and expected output, and normalizes their encoding and line
//! endings.

use std::borrow::Cow;

use crate::course::{FileOrInlineText, INPUT, OutputComparison, Test, TestCase};
use crate::limits::ResourceLimits;
use crate::sandbox::{GradingMachineError, INPUTS, ProgramInvocation};
use crate::text::{decode, unix_line_ends};

/// The input, command-line arguments and files that a program receives for one test case.
#[derive(Clone)]
pub struct CaseInputs<'a> {
    test: &'a Test,
    pub input: Vec<u8>,
    is_on_stdin: bool,
    args: Vec<String>,
    /// The files to create in the program's working folder. Contents of `None` mean that the file
    /// is deleted instead.
    placed: Vec<(&'a str, Option<Vec<u8>>)>,
}

impl<'a> CaseInputs<'a> {
    pub fn read(test: &'a Test, case: &'a TestCase) -> Result<Self, GradingMachineError> {
        let input_path = format!("{INPUTS}/input");
        let args = test.args.iter().map(|arg| arg.replace(INPUT, &input_path));
        // Delete the files that the program has to write, so that a submitted copy cannot pass the
        // test.
        let to_write = case.writes.iter().map(|(name, _)| name).chain(test.kind.report());
        let mut placed: Vec<_> = to_write.map(|name| (&**name, None)).collect();
        if test.is_a_suite() {
            placed.push((crate::build::SUITE_LOG, None));
        }
        for (name, text) in test.files.iter().chain(&case.files) {
            placed.push((name, Some(file(test, text)?)));
        }
        Ok(Self {
            test,
            input: input(test, case)?,
            is_on_stdin: !(test.passes_input_as_path()
                || case.is_input_in_place
                || test.is_interactive()),
            args: args.chain(case.args.iter().cloned()).collect(),
            placed,
        })
    }

    /// Returns a copy with a newline added to the input, as if the user pressed Enter once more.
    pub fn with_enter(&self) -> Self {
        Self { input: [&self.input[..], b"\n"].concat(), ..self.clone() }
    }

    pub fn stdin(&self) -> &[u8] {
        if self.is_on_stdin { &self.input } else { &[] }
    }

    /// Returns the command-line arguments and the start of the input as one string, which the
    /// caller searches for file paths.
    pub fn words(&self) -> String {
        let start = &self.input[..self.input.len().min(4096)];
        format!("{}\n{}", self.args.join("\n"), String::from_utf8_lossy(start))
    }

    pub fn with_invocation<T>(
        &self,
        limits: ResourceLimits,
        run: impl FnOnce(ProgramInvocation) -> T,
    ) -> T {
        let input_file = [("input", if self.test.is_interactive() { &[] } else { &*self.input })];
        run(ProgramInvocation {
            args: &self.args,
            stdin: self.stdin(),
            files: if self.test.passes_input_as_path() { &input_file } else { &[] },
            placed: &self.placed,
            readable_secrets: &self.test.readable_secrets,
            is_hidden: self.test.hidden,
            ..ProgramInvocation::bare(limits)
        })
    }
}

/// Returns a test case's input. Text gets a final newline if it lacks one, as typed input would
/// have.
pub fn input(test: &Test, case: &TestCase) -> Result<Vec<u8>, GradingMachineError> {
    let Some(text) = &case.input else { return Ok(Vec::new()) };
    let mut input = file(test, text)?;
    if input.last().is_some_and(|last| *last != b'\n') && as_text(test, &input).is_some() {
        input.push(b'\n');
    }
    Ok(input)
}

/// Returns the contents of a file that the program will read. A text file is converted to UTF-8
/// with Unix line endings.
pub fn file(test: &Test, text: &FileOrInlineText) -> Result<Vec<u8>, GradingMachineError> {
    let bytes = text.read()?;
    Ok(match as_text(test, &bytes) {
        Some(plain) if text.path().is_some() => unix_line_ends(plain.into_owned().into_bytes()),
        _ => bytes,
    })
}

/// Returns the expected contents of the program's stdout or of an output file. UTF-16 text is
/// converted to UTF-8.
pub fn expected(test: &Test, text: &FileOrInlineText) -> Result<Vec<u8>, GradingMachineError> {
    let bytes = text.read()?;
    Ok(match as_text(test, &bytes) {
        Some(Cow::Owned(from_utf16)) => from_utf16.into_bytes(),
        _ => bytes,
    })
}

/// Decodes `bytes` as text. Returns `None` if the data is binary, or if the test compares raw
/// bytes.
fn as_text<'a>(test: &Test, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    let decoded = (test.compare != OutputComparison::Bytes).then(|| decode(bytes))?;
    (!decoded.is_malformed && !decoded.text.contains('\0')).then_some(decoded.text)
}
