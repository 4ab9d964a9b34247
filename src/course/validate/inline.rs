//! Validates the test cases that are written inline in `TESTS.json`.

use std::path::{Component, Path};

use super::values::check_names;
use crate::course::json::JsonLocation;
use crate::course::schema::{CaseJson, StringOrLinesJson};
use crate::course::shapes::{JsonArrayOrObject, OrderedMap, StringOrCollection};
use crate::course::{DialogueStep, FileOrInlineText, TestCase};
use crate::input::InputError;

/// Validates a test's inline cases. `may_lack_answer` allows a case with no expected output, for
/// tests that are judged by a checker, a command or an exit status.
pub fn cases<'a>(
    json: &'a JsonArrayOrObject<CaseJson>,
    may_lack_answer: bool,
    at: &JsonLocation<'a>,
) -> Result<Vec<TestCase>, InputError> {
    let cases: Vec<TestCase> = match json {
        JsonArrayOrObject::List(cases) => (cases.iter().enumerate())
            .map(|(index, json)| {
                case((index + 1).to_string(), json, may_lack_answer, &at.item(index))
            })
            .collect::<Result<_, _>>()?,
        JsonArrayOrObject::Object(named) => {
            check_names(named, at)?;
            let cases = named
                .0
                .iter()
                .map(|(name, json)| case(name.clone(), json, may_lack_answer, &at.key(name)));
            cases.collect::<Result<_, _>>()?
        }
    };
    if cases.is_empty() {
        return Err(
            at.error("there is no case here", r#"add one: [{"input": "2", "output": "4"}]"#)
        );
    }
    Ok(cases)
}

fn case<'a>(
    name: String,
    json: &'a CaseJson,
    may_lack_answer: bool,
    at: &JsonLocation<'a>,
) -> Result<TestCase, InputError> {
    let mut case = TestCase {
        name,
        input: json.input.as_ref().map(text),
        answer: json.output.as_ref().map(text),
        alternatives: json.alternatives.clone(),
        args: json.args.clone(),
        is_input_in_place: false,
        files: files(&json.files, &at.key("files"))?,
        writes: files(&json.writes, &at.key("writes"))?,
        dialogue: json.dialogue.clone(),
    };
    let expects =
        |step: &DialogueStep| matches!(step, DialogueStep::Expect(text) if !text.trim().is_empty());
    let sent = json.dialogue.iter().filter_map(|step| match step {
        DialogueStep::Send(line) => Some(format!("{line}\n")),
        DialogueStep::Expect(_) => None,
    });
    if let Some(number) = echoed_number(&json.dialogue) {
        let cause = format!("`{number}` is sent too, so a program that only repeats it passes");
        let help = "expect the words before it as well, or send other numbers";
        return Err(at.key("dialogue").error(cause, help));
    }
    if json.dialogue.is_empty() {
        let needs_answer =
            !case.alternatives.is_empty() || !may_lack_answer && case.writes.is_empty();
        if needs_answer && case.answer.is_none() {
            let help = "add `output`, `writes` or `dialogue`";
            return Err(at.error("this case has no expected output", help));
        }
        return Ok(case);
    }
    if case.input.is_some() || case.answer.is_some() {
        let cause = "a case with a dialogue cannot also have `input` or `output`";
        return Err(at.error(cause, "keep one or the other"));
    }
    if !json.dialogue.iter().any(expects) && case.writes.is_empty() {
        let help = r#"add a step such as {"expect": "42"}"#;
        return Err(at.key("dialogue").error("every program passes this dialogue", help));
    }
    case.input = Some(FileOrInlineText::Inline(sent.collect()));
    Ok(case)
}

/// Returns the number that a dialogue's last step expects, if the dialogue also sends that number.
/// A program that only echoes its input would pass such a dialogue.
fn echoed_number(dialogue: &[DialogueStep]) -> Option<&str> {
    let Some(DialogueStep::Expect(last)) = dialogue.last() else { return None };
    let number = last.trim();
    let sends_number = |step: &DialogueStep| match step {
        DialogueStep::Send(line) => line.split([' ', ',']).any(|word| word == number),
        DialogueStep::Expect(_) => false,
    };
    (number.parse::<f64>().is_ok() && dialogue.iter().any(sends_number)).then_some(number)
}

fn text(json: &StringOrLinesJson) -> FileOrInlineText {
    FileOrInlineText::Inline(match json {
        StringOrCollection::Text(text) => text.clone(),
        StringOrCollection::Other(lines) => lines.iter().map(|line| format!("{line}\n")).collect(),
    })
}

fn files<'a>(
    json: &'a OrderedMap<StringOrLinesJson>,
    at: &JsonLocation<'a>,
) -> Result<Vec<(String, FileOrInlineText)>, InputError> {
    let file = |(path, json): &'a (String, StringOrLinesJson)| {
        Ok((in_working_folder(path, &at.key(path))?, text(json)))
    };
    json.0.iter().map(file).collect()
}

/// Normalizes a relative path, and rejects it if it leads outside the program's working folder.
pub fn in_working_folder(written: &str, at: &JsonLocation) -> Result<String, InputError> {
    let path = written.replace('\\', "/").trim_start_matches("./").to_owned();
    let is_in_program_folder =
        Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
    if !is_in_program_folder || path.is_empty() || path.contains('\0') {
        let cause = format!("`{written}` is not in the working folder");
        return Err(at.error(cause, "write a path such as out/data.txt"));
    }
    Ok(path)
}
