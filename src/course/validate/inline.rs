//! Validates the test cases that are written inline in `TESTS.json`.

use std::path::{Component, Path};

use super::values::distinct_names;
use crate::course::json::JsonLocation;
use crate::course::schema::{CaseJson, TextJson};
use crate::course::shapes::{ListOrObject, OrderedMap, StringOr};
use crate::course::{DialogueStep, FileOrInlineText, TestCase};
use crate::input::InputError;

/// Validates a test's inline cases. `may_lack_answer` allows a case with no expected output, for
/// tests that are judged by a checker, a command or an exit status.
pub fn cases<'a>(
    json: &'a ListOrObject<CaseJson>,
    may_lack: bool,
    at: &JsonLocation<'a>,
) -> Result<Vec<TestCase>, InputError> {
    let cases: Vec<TestCase> = match json {
        ListOrObject::List(cases) => (cases.iter().enumerate())
            .map(|(place, json)| case((place + 1).to_string(), json, may_lack, &at.item(place)))
            .collect::<Result<_, _>>()?,
        ListOrObject::Object(named) => {
            distinct_names(named, at)?;
            let cases = named
                .0
                .iter()
                .map(|(name, json)| case(name.clone(), json, may_lack, &at.key(name)));
            cases.collect::<Result<_, _>>()?
        }
    };
    match cases.is_empty() {
        true => {
            Err(at.error("there is no case here", r#"add one: [{"input": "2", "output": "4"}]"#))
        }
        false => Ok(cases),
    }
}

fn case<'a>(
    name: String,
    json: &'a CaseJson,
    may_lack: bool,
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
    match (json.dialogue.is_empty(), case.input.is_some() || case.answer.is_some()) {
        (true, _)
            if case.answer.is_none()
                && (!case.alternatives.is_empty() || !may_lack && case.writes.is_empty()) =>
        {
            return Err(at.error(
                "this case has no expected output",
                "add `output`, `writes` or `dialogue`",
            ));
        }
        (true, _) => {}
        (false, true) => {
            return Err(
                at.error("a dialogue stands in for `input` and `output`", "keep one or the other")
            );
        }
        (false, false) if !json.dialogue.iter().any(expects) && case.writes.is_empty() => {
            return Err(at.key("dialogue").error(
                "every program passes this dialogue",
                r#"add a step such as {"expect": "42"}"#,
            ));
        }
        (false, false) => case.input = Some(FileOrInlineText::Inline(sent.collect())),
    }
    Ok(case)
}

/// Returns the number that a dialogue's last step expects, if the dialogue also sends that number.
/// A program that only echoes its input would pass such a dialogue.
fn echoed_number(dialogue: &[DialogueStep]) -> Option<&str> {
    let Some(DialogueStep::Expect(last)) = dialogue.last() else { return None };
    let has_it = |step: &DialogueStep| matches!(step, DialogueStep::Send(line) if line.split([' ', ',']).any(|word| word == last.trim()));
    (last.trim().parse::<f64>().is_ok() && dialogue.iter().any(has_it)).then_some(last.trim())
}

fn text(json: &TextJson) -> FileOrInlineText {
    FileOrInlineText::Inline(match json {
        StringOr::Text(text) => text.clone(),
        StringOr::Other(lines) => lines.iter().map(|line| format!("{line}\n")).collect(),
    })
}

fn files<'a>(
    json: &'a OrderedMap<TextJson>,
    at: &JsonLocation<'a>,
) -> Result<Vec<(String, FileOrInlineText)>, InputError> {
    let file = |(path, json): &'a (String, TextJson)| {
        Ok((in_working_folder(path, &at.key(path))?, text(json)))
    };
    json.0.iter().map(file).collect()
}

/// Normalizes a relative path, and rejects it if it leads outside the program's working folder.
pub fn in_working_folder(written: &str, at: &JsonLocation) -> Result<String, InputError> {
    let path = written.replace('\\', "/").trim_start_matches("./").to_owned();
    let is_inside = Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
    match is_inside && !path.is_empty() && !path.contains('\0') {
        true => Ok(path),
        false => Err(at.error(
            format!("`{written}` is not in the working folder"),
            "write a path such as out/data.txt",
        )),
    }
}
