//! How an output differs from the expected one.

sentences! {
    printed_nothing() = "the program printed nothing";
    line_differs(line: usize, column: usize) = "line {line} differs, from column {column}";
    character_differs(line: usize, column: usize, printed: &str, expected: &str) = "line {line}, column {column} has {printed} where {expected} is expected";
    lacks_line_end(line: usize) = "line {line} lacks its line end";
    ends_too_soon(line: usize) = "the output ends too soon, at line {line}";
    goes_on(line: usize) = "the output goes on past its expected end, at line {line}";
    extra_blank_lines(line: usize) = "the output has blank lines at its end, from line {line}";
    stands_where(printed: &str, expected: &str) = "`{printed}` stands where `{expected}` is expected";
    ends_where(expected: &str) = "the output ends where `{expected}` is expected";
    comes_after_the_end(printed: &str) = "`{printed}` comes after the expected end";
    line_repeated(line: &str) = "the line `{line}` is printed too many times";
    line_unexpected(line: &str) = "the line `{line}` is not expected";
    line_missing(line: &str) = "the line `{line}` is missing";
    does_not_contain() = "the output does not contain the expected text";
    does_not_match() = "the output does not match the expected pattern";
    does_not_end_with(expected: &str) = "the output does not end with {expected}";
    other_numbers(expected: &str) = "the numbers in the output are not {expected}";
    did_not_say(expected: &str) = "the program should have printed `{expected}` next";
    in_file(name: &str, reason: &str) = "in the file {name}, {reason}";
    file_is_empty(name: &str) = "the file {name} is empty";
    file_not_written(name: &str) = "the program did not write the file {name}";
    not_json(cause: &str) = "the output is not JSON: {cause}";
    number_of_values(printed: usize, expected: usize) = "the output has {printed} JSON values, and should have {expected}";

    other_order() = "The lines are right, but in another order.";
    only_spacing() = "Only the spacing differs.";
    only_letter_case() = "Only the letter case differs.";
    only_spacing_and_case() = "Only the spacing and the letter case differ.";
    extra_lines() = "Every expected line is there, among others. If those are for debugging, remove them.";
    extra_text() = "The expected output is there, but with more around it. Leave out prompts, and send messages to standard error.";
}

/// The name of a character that cannot be seen, or that looks like another.
pub fn invisible(character: char) -> Option<String> {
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
