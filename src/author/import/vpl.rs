//! Imports the `vpl_evaluate.cases` file of Moodle's Virtual Programming Lab (VPL). The file is
//! parsed the same way as VPL's own evaluator parses it.

use std::iter::Peekable;
use std::path::Path;

use super::ImportedCourse;
use crate::course::OutputComparison;
use crate::course::schema::{AcceptAnyExitCodeJson, CaseJson, ExpectedExitCodeJson, TestJson};
use crate::course::shapes::{JsonArrayOrObject, StringOrCollection};
use crate::input::{InputError, TextFile};
use crate::judge::check_answer;

/// VPL's default maximum grade. The cases file does not contain the activity's actual maximum.
const MAXIMUM_GRADE: f64 = 10.0;
/// VPL's default time limit in seconds, which is divided among all cases.
const TOTAL_SECONDS: f64 = 20.0;
/// The tags that end a multi-line input or output when no end marker is set. The `input` tag also
/// ends an output.
const ENDING_TAGS: [&str; 3] = ["output", "gradereduction", "case"];
/// The tags that do not end a multi-line input or output. VPL reads them as part of that text.
const OTHER_TAGS: [&str; 5] =
    ["failmessage", "programtorun", "programarguments", "expectedexitcode", "variation"];

#[derive(Default)]
struct VplCase {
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

/// Splits a line such as `Grade reduction = 5` at its first `=`. Returns the tag, reduced to its
/// letters in lower case, and the untrimmed value.
fn parse_statement(line: &str) -> Option<(String, &str)> {
    let (name, value) = line.split_once('=')?;
    Some((name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase(), value))
}

fn parse(text: &str, import: &mut ImportedCourse) -> Vec<VplCase> {
    let (mut cases, mut case, mut has_started_a_case) = (Vec::new(), VplCase::default(), false);
    let mut end_marks = [String::new(), String::new()];
    let mut lines = text.lines().zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        let Some((tag, value)) = parse_statement(line) else { continue };
        let trimmed = value.trim().to_owned();
        match &*tag {
            "input" | "output" => {
                let is_output = tag == "output";
                let end_mark = &end_marks[usize::from(is_output)];
                let value = read_multiline_value(&tag, value, end_mark, &mut lines, import);
                if is_output { case.outputs.push(value) } else { case.input += &value }
            }
            "case" => {
                cases.extend(has_started_a_case.then(|| std::mem::take(&mut case)));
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
            _ => import.remark(format!("Line {number} is not a statement of VPL's standard evaluator, and was passed over: {line}")),
        }
        has_started_a_case |= ENDING_TAGS.contains(&&*tag) || tag == "input";
    }
    cases.extend(has_started_a_case.then_some(case));
    cases
}

/// Reads the value of an `input` or `output` tag, which starts with `first_line`. The value runs
/// up to `end_mark`. If that is empty, it runs up to the next tag that ends a value.
fn read_multiline_value<'a>(
    tag: &str,
    first_line: &'a str,
    end_mark: &str,
    lines: &mut Peekable<impl Iterator<Item = (&'a str, usize)>>,
    import: &mut ImportedCourse,
) -> String {
    let is_output = tag == "output";
    let ends_the_value = |line: &str| {
        parse_statement(line)
            .is_some_and(|(tag, _)| ENDING_TAGS.contains(&&*tag) || is_output && tag == "input")
    };
    let (mut value, mut line) = (String::new(), first_line);
    loop {
        if !end_mark.is_empty()
            && let Some((before, _)) = line.split_once(end_mark)
        {
            return value + before;
        }
        value.extend([line, "\n"]);
        let next = lines.next_if(|(next, _)| !end_mark.is_empty() || !ends_the_value(next));
        let Some((next, number)) = next else {
            // An input keeps its final newline, but an output does not.
            if is_output {
                value.pop();
            }
            return value;
        };
        if parse_statement(next).is_some_and(|(tag, _)| OTHER_TAGS.contains(&&*tag)) {
            import.remark(format!(
                "Line {number} is part of the {tag} above it, as it is for VPL: was that meant?"
            ));
        }
        line = next;
    }
}

pub fn read(path: &Path) -> Result<ImportedCourse, InputError> {
    let mut import = ImportedCourse { kind: "Moodle VPL", ..ImportedCourse::default() };
    let mut cases = parse(&TextFile::read(path)?.text, &mut import);
    super::check_test_count(cases.len(), path)?;
    for case in cases.extract_if(.., |case| !case.variation.is_empty()) {
        import.leave_out(
            &format!("`{}`", case.name),
            format!("it is only for the variation `{}`", case.variation),
        );
    }
    // A weight of 1 stands for VPL's default penalty per case (the maximum grade divided by the
    // number of cases). This keeps fractions such as a third exact.
    let count = cases.len() as f64;
    let mut weights = 0.0;
    for case in cases {
        let (what, weight) = (
            format!("`{}`", case.name),
            weight_of_reduction(case.reduction.as_deref(), count, &mut import),
        );
        match weight.and_then(|weight| convert_case(&case, weight, &mut import)) {
            Ok(test) => {
                weights += test.weight.unwrap_or(1.0);
                import.add_test(&case.name, test);
            }
            Err(cause) => import.leave_out(&what, cause),
        }
    }
    import.exercise.deduct_from = ((weights - count).abs() > 1e-9).then_some(count);
    import.course.scale = Some(MAXIMUM_GRADE);
    import.course.compare = Some(OutputComparison::Vpl);
    import.course.exit = Some(ExpectedExitCodeJson::Any(AcceptAnyExitCodeJson::Any));
    import.course.limits.cpu_seconds = Some((TOTAL_SECONDS / count.max(1.0)).floor().max(2.0));
    import.remark(
        "The activity's maximum grade and limits are not in this file. Check `scale` and `limits`.",
    );
    import.remark("VPL runs a program in a terminal, and also accepts the part of the output that comes after the last input. Here all of standard output counts, and nothing of standard error.");
    Ok(import)
}

fn weight_of_reduction(
    reduction: Option<&str>,
    count: f64,
    import: &mut ImportedCourse,
) -> Result<Option<f64>, String> {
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
    let full_grade = if written.ends_with('%') { 100.0 } else { MAXIMUM_GRADE };
    Ok(Some((number * count / full_grade * 1e9).round() / 1e9))
}

fn convert_case(
    case: &VplCase,
    weight: Option<f64>,
    import: &mut ImportedCourse,
) -> Result<TestJson, String> {
    case.outputs
        .iter()
        .try_for_each(|it| check_answer(&OutputComparison::Vpl, it.as_bytes()))
        .map_err(|fault| fault.0)?;
    let exit = case
        .exit
        .as_ref()
        .map(|code| code.parse().map_err(|_| format!("`{code}` is not an exit status")))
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
        input: Some(StringOrCollection::Text(case.input.clone()))
            .filter(|_| !case.input.is_empty()),
        output: case.outputs.first().cloned().map(StringOrCollection::Text),
        alternatives: case.outputs.iter().skip(1).cloned().collect(),
        args: split_arguments(&case.args),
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
        exit: exit.map(ExpectedExitCodeJson::Status),
        cases: Some(StringOrCollection::Other(JsonArrayOrObject::List(vec![inline]))),
        ..TestJson::default()
    })
}

/// Splits program arguments at spaces. An argument that starts with a quote runs to the closing
/// quote.
fn split_arguments(mut rest: &str) -> Vec<String> {
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (text, end) = if "'\"".contains(first) { (&rest[1..], first) } else { (rest, ' ') };
        let (word, after) = text.split_once(end).unwrap_or((text, ""));
        words.push(word.to_owned());
        rest = after.trim_start_matches(' ');
    }
    words
}
