//! Compares two sequences of JSON values. Whitespace and key order are ignored, and `1.0` equals
//! `1`.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Deserializer, Value, from_str};

use super::compare::{OutputDifference, offset};
use crate::sentences::FailureReason;
use crate::text::start_of;

pub fn difference(expected: &[u8], printed: &[u8]) -> Result<Option<OutputDifference>, String> {
    let malformed = |cause| format!("the expected output is not JSON: {cause}");
    // Parse the expected output fully first. The parser rejects very deep nesting, which limits the
    // recursion depth of the comparison.
    Deserializer::from_slice(expected)
        .into_iter::<Value>()
        .try_for_each(|it| it.map(drop))
        .map_err(malformed)?;
    let values = |text| {
        Deserializer::from_slice(text).into_iter::<&RawValue>().collect::<Result<Vec<_>, _>>()
    };
    let wanted = values(expected).map_err(malformed)?;
    let got = match values(printed) {
        Ok(got) => got,
        Err(cause) => {
            return Ok(Some(OutputDifference::overall(FailureReason::NotJson {
                cause: cause.to_string(),
            })));
        }
    };
    let differing = wanted.iter().zip(&got).find_map(|(wanted, got)| differing(wanted, got));
    Ok(match differing {
        Some((wanted, got)) => {
            let [wanted, got] = [wanted, got].map(|value| value.get().as_bytes());
            let shown = |value| start_of(value, 40).replace('\n', " ");
            Some(OutputDifference {
                reason: FailureReason::WrongToken { printed: shown(got), expected: shown(wanted) },
                expected_at: Some(offset(expected, wanted)),
                printed_at: Some(offset(printed, got)),
            })
        }
        None => (wanted.len() != got.len()).then(|| {
            OutputDifference::overall(FailureReason::NumberOfValues {
                printed: got.len(),
                expected: wanted.len(),
            })
        }),
    })
}

/// Returns the JSON values in `text` in a compact form with sorted keys, or `None` if `text` is not
/// valid JSON.
pub fn canonical(text: &[u8]) -> Option<Vec<u8>> {
    let values: Result<Vec<Value>, _> = Deserializer::from_slice(text).into_iter().collect();
    serde_json::to_vec(&values.ok()?).ok()
}

/// Returns the first pair of innermost JSON values that differ, or `None` if the values are equal.
fn differing<'a>(wanted: &'a RawValue, got: &'a RawValue) -> Option<(&'a RawValue, &'a RawValue)> {
    let (a, b) = (wanted.get(), got.get());
    let is_number =
        |text: &str| text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
    let is_whole = |text: &str| !text.contains(['.', 'e', 'E']);
    let is_same = if a == b {
        true
    } else if let (Ok(a), Ok(b)) = (from_str::<Vec<&RawValue>>(a), from_str::<Vec<&RawValue>>(b)) {
        if a.len() == b.len() {
            return a.into_iter().zip(b).find_map(|(a, b)| differing(a, b));
        }
        false
    } else if let (Ok(a), Ok(b)) = (object(a), object(b)) {
        if a.keys().eq(b.keys()) {
            return a.into_values().zip(b.into_values()).find_map(|(a, b)| differing(a, b));
        }
        false
    } else if is_number(a) && is_number(b) {
        // Two integers with different digits are unequal (except 0 and -0), even if they are so
        // large that they convert to the same float.
        a.parse::<f64>() == b.parse::<f64>()
            && (!is_whole(a) || !is_whole(b) || a.parse() == Ok(0.0))
    } else {
        from_str::<String>(a).is_ok_and(|a| from_str::<String>(b).is_ok_and(|b| a == b))
    };
    (!is_same).then_some((wanted, got))
}

fn object(text: &str) -> serde_json::Result<BTreeMap<String, &RawValue>> {
    from_str(text)
}
