//! Moodle VPL's `vpl_evaluate.cases`, read as its own evaluator reads it.

use std::path::Path;

use super::Import;
use crate::course::Compare;
use crate::course::schema::{Any, CaseJson, ExitJson, TestJson};
use crate::course::shapes::{ListOrObject, TextOr};
use crate::input::{InputError, TextFile};
use crate::judge::check_answer;

/// VPL's own default. The file does not say what the activity's is.
const MAXIMUM_GRADE: f64 = 10.0;
/// The seconds that VPL by default shares among all the cases.
const TOTAL_SECONDS: f64 = 20.0;
/// Only these end an input that has no end mark. `input` ends an output too.
const ENDERS: [&str; 3] = ["output", "gradereduction", "case"];
const OTHER_TAGS: [&str; 5] =
    ["failmessage", "programtorun", "programarguments", "expectedexitcode", "variation"];

#[derive(Default)]
struct Written {
    name: String,
    input: String,
    outputs: Vec<String>,
    reduction: Option<String>,
    message: Option<String>,
    program: String,
    args: String,
    exit: Option<String>,
    variation: String,
}

/// A statement's name, in small letters alone, and all that follows its `=`.
fn statement(line: &str) -> Option<(String, &str)> {
    let (name, value) = line.split_once('=')?;
    Some((name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase(), value))
}

fn parse(text: &str, import: &mut Import) -> Vec<Written> {
    let (mut cases, mut case, mut is_begun) = (Vec::new(), Written::default(), false);
    let mut end_marks = [String::new(), String::new()];
    let mut lines = text.lines().zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        let Some((tag, value)) = statement(line) else { continue };
        let trimmed = value.trim().to_owned();
        match &*tag {
            "input" | "output" => {
                let (is_output, mut whole, mut last) = (tag == "output", String::new(), value);
                let mark = &end_marks[usize::from(is_output)];
                let ends = |line: &str| statement(line).is_some_and(|(tag, _)| ENDERS.contains(&&*tag) || is_output && tag == "input");
                loop {
                    if let Some((before, _)) = last.split_once(&**mark).filter(|_| !mark.is_empty()) {
                        whole += before;
                        break;
                    }
                    whole.extend([last, "\n"]);
                    let Some((next, number)) = lines.next_if(|(line, _)| !mark.is_empty() || !ends(line)) else {
                        whole.truncate(whole.len() - usize::from(is_output));
                        break;
                    };
                    if statement(next).is_some_and(|(tag, _)| OTHER_TAGS.contains(&&*tag)) {
                        import.remark(format!("Line {number} is part of the {tag} above it, as it is for VPL: was that meant?"));
                    }
                    last = next;
                }
                if is_output { case.outputs.push(whole) } else { case.input += &whole }
            }
            "case" => {
                cases.extend(is_begun.then(|| std::mem::take(&mut case)));
                case.name = trimmed;
            }
            "gradereduction" => case.reduction = Some(trimmed),
            "failmessage" => case.message = Some(trimmed),
            "programtorun" => case.program = trimmed,
            "programarguments" => case.args = trimmed,
            "expectedexitcode" => case.exit = Some(trimmed),
            "variation" => case.variation = trimmed,
            "inputend" => end_marks[0] = trimmed,
            "outputend" => end_marks[1] = trimmed,
            _ => import.remark(format!("Line {number} is no statement of VPL's standard evaluator, and was passed over: {line}")),
        }
        is_begun |= ENDERS.contains(&&*tag) || tag == "input";
    }
    cases.extend(is_begun.then_some(case));
    cases
}

pub fn read(path: &Path) -> Result<Import, InputError> {
    let mut import = Import { kind: "Moodle VPL", ..Import::default() };
    let mut cases = parse(&TextFile::read(path)?.text, &mut import);
    super::check_count(cases.len(), path)?;
    for case in cases.extract_if(.., |case| !case.variation.is_empty()) {
        import.leave_out(
            &format!("`{}`", case.name),
            format!("it is only for the variation `{}`", case.variation),
        );
    }
    // Weights count in parts of the default reduction, so that a third of the grade stays exact.
    let count = cases.len() as f64;
    let mut weights = 0.0;
    for case in cases {
        let (what, weight) =
            (format!("`{}`", case.name), weight(case.reduction.as_deref(), count, &mut import));
        match weight.and_then(|weight| test(&case, weight, &mut import)) {
            Ok(test) => {
                weights += test.weight.unwrap_or(1.0);
                import.add_test(&case.name, test);
            }
            Err(cause) => import.leave_out(&what, cause),
        }
    }
    import.exercise.deduct_from = ((weights - count).abs() > 1e-9).then_some(count);
    import.course.scale = Some(MAXIMUM_GRADE);
    import.course.compare = Some(Compare::Vpl);
    import.course.exit = Some(ExitJson::Any(Any::Any));
    import.course.limits.cpu_seconds = Some((TOTAL_SECONDS / count.max(1.0)).floor().max(2.0));
    import.remark(
        "The activity's maximum grade and limits are not in this file. Check `scale` and `limits`.",
    );
    import.remark("VPL runs a program in a terminal, and also accepts the part of the output that comes after the last input. Here all of standard output counts, and nothing of standard error.");
    Ok(import)
}

fn weight(reduction: Option<&str>, count: f64, import: &mut Import) -> Result<Option<f64>, String> {
    let Some(written) = reduction else { return Ok(None) };
    let number = written
        .trim_end_matches('%')
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|it| (0.0..1e6).contains(it));
    let number =
        number.ok_or_else(|| format!("its grade reduction, `{written}`, is not a plain number"))?;
    if !written.ends_with('%') {
        import
            .remark(format!("Grade reductions in points were taken to be out of {MAXIMUM_GRADE}."));
    }
    let of = if written.ends_with('%') { 100.0 } else { MAXIMUM_GRADE };
    Ok(Some((number * count / of * 1e9).round() / 1e9))
}

fn test(case: &Written, weight: Option<f64>, import: &mut Import) -> Result<TestJson, String> {
    case.outputs
        .iter()
        .try_for_each(|it| check_answer(&Compare::Vpl, it.as_bytes()))
        .map_err(|fault| fault.0)?;
    let exit = case
        .exit
        .as_ref()
        .map(|code| code.parse().map_err(|_| format!("`{code}` is no exit status")))
        .transpose()?;
    match (case.outputs.is_empty(), exit) {
        (true, None) => return Err("it expects nothing, so VPL fails every program".into()),
        (false, Some(_)) => import.remark(format!(
            "`{}` needs both its output and its exit code, where VPL accepts either.",
            case.name
        )),
        _ => {}
    }
    if !case.program.is_empty() {
        import.remark(format!(
            "`{}` has to be on the machine that grades, or among the exercise's `provided` files.",
            case.program
        ));
    }
    let inline = CaseJson {
        input: Some(TextOr::Text(case.input.clone())).filter(|_| !case.input.is_empty()),
        output: case.outputs.first().cloned().map(TextOr::Text),
        alternatives: case.outputs.iter().skip(1).cloned().collect(),
        args: arguments(&case.args),
        ..CaseJson::default()
    };
    let program = if case.program.contains('/') {
        case.program.clone()
    } else {
        format!("./{}", case.program)
    };
    Ok(TestJson {
        weight,
        run: (!case.program.is_empty()).then(|| vec![program]),
        hint: case.message.clone().filter(|message| !message.is_empty()),
        exit: exit.map(ExitJson::Status),
        cases: Some(TextOr::Other(ListOrObject::List(vec![inline]))),
        ..TestJson::default()
    })
}

/// Words between spaces, or between quotes that start a word.
fn arguments(mut rest: &str) -> Vec<String> {
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (text, end) = if "'\"".contains(first) { (&rest[1..], first) } else { (rest, ' ') };
        let (word, after) = text.split_once(end).unwrap_or((text, ""));
        words.push(word.to_owned());
        rest = after.trim_start_matches(' ');
    }
    words
}
