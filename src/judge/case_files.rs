//! A case's texts as a program gets them, however an editor saved them.

use std::borrow::Cow;

use crate::course::{FileOrInlineText, INPUT, OutputComparison, Test, TestCase};
use crate::limits::ResourceLimits;
use crate::sandbox::{GraderFault, INPUTS, ProgramInvocation};
use crate::text::{decode, unix_line_ends};

/// What one run of a case is given.
#[derive(Clone)]
pub struct CaseInputs<'a> {
    test: &'a Test,
    pub input: Vec<u8>,
    is_on_stdin: bool,
    args: Vec<String>,
    placed: Vec<(&'a str, Option<Vec<u8>>)>,
}

impl<'a> CaseInputs<'a> {
    pub fn read(test: &'a Test, case: &'a TestCase) -> Result<Self, GraderFault> {
        let input_path = format!("{INPUTS}/input");
        let args = test.args.iter().map(|arg| arg.replace(INPUT, &input_path));
        // What the program has to write must not be there from the submission.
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
            is_on_stdin: !(test.passes_a_path() || case.is_input_in_place || test.is_interactive()),
            args: args.chain(case.args.iter().cloned()).collect(),
            placed,
        })
    }

    /// The same, and then a press of the Enter key.
    pub fn with_enter(&self) -> Self {
        Self { input: [&self.input[..], b"\n"].concat(), ..self.clone() }
    }

    pub fn stdin(&self) -> &[u8] {
        if self.is_on_stdin { &self.input } else { &[] }
    }

    /// The arguments and the start of the input, to look for paths in.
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
            files: if self.test.passes_a_path() { &input_file } else { &[] },
            placed: &self.placed,
            readable_secrets: &self.test.readable_secrets,
            is_hidden: self.test.hidden,
            ..ProgramInvocation::bare(limits)
        })
    }
}

/// Text input ends with a newline, as it does when a person types it.
pub fn input(test: &Test, case: &TestCase) -> Result<Vec<u8>, GraderFault> {
    let Some(text) = &case.input else { return Ok(Vec::new()) };
    let mut input = file(test, text)?;
    if input.last().is_some_and(|last| *last != b'\n') && as_text(test, &input).is_some() {
        input.push(b'\n');
    }
    Ok(input)
}

/// A file that the program reads. One that was saved on Windows arrives as plain lines.
pub fn file(test: &Test, text: &FileOrInlineText) -> Result<Vec<u8>, GraderFault> {
    let bytes = text.read()?;
    Ok(match as_text(test, &bytes) {
        Some(plain) if text.path().is_some() => unix_line_ends(plain.into_owned().into_bytes()),
        _ => bytes,
    })
}

/// What the program has to print or write.
pub fn expected(test: &Test, text: &FileOrInlineText) -> Result<Vec<u8>, GraderFault> {
    let bytes = text.read()?;
    Ok(match as_text(test, &bytes) {
        Some(Cow::Owned(from_utf16)) => from_utf16.into_bytes(),
        _ => bytes,
    })
}

/// `None` for binary data, and for a test that compares bytes.
fn as_text<'a>(test: &Test, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    let decoded = (test.compare != OutputComparison::Bytes).then(|| decode(bytes))?;
    (!decoded.is_malformed && !decoded.text.contains('\0')).then_some(decoded.text)
}
