//! What a wrong output has in common with the right one, which is often the whole explanation.

use crate::sentences::FailureExplanation;

/// Past this, the look costs more than it is likely to tell.
const MOST_BYTES: usize = 1 << 20;

pub fn about(expected: &[u8], printed: &[u8]) -> Option<FailureExplanation> {
    if expected.len().max(printed.len()) > MOST_BYTES || expected.trim_ascii().is_empty() {
        return None;
    }
    let [expected, printed] = [expected, printed].map(String::from_utf8_lossy);
    let same = |form: &dyn Fn(&str) -> String| form(&expected) == form(&printed);
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let sorted = |text: &str| {
        let mut lines: Vec<&str> = text.lines().collect();
        lines.sort_unstable();
        lines.join("\n")
    };
    if same(&unspaced) {
        Some(FailureExplanation::OnlySpacing)
    } else if same(&str::to_lowercase) {
        Some(FailureExplanation::OnlyLetterCase)
    } else if same(&|text| unspaced(&text.to_lowercase())) {
        Some(FailureExplanation::OnlySpacingAndCase)
    } else if same(&sorted) {
        Some(FailureExplanation::OtherOrder)
    } else {
        let around = printed.split_once(expected.trim_end());
        let is_prompted = around.is_some_and(|(before, _)| {
            before.contains(char::is_alphabetic)
                && before.trim_end().ends_with([':', '?', '>', '='])
        });
        let mut lines = printed.lines();
        let has_each = expected.lines().all(|wanted| lines.any(|line| line == wanted));
        let has_words = printed.contains(char::is_alphabetic);
        is_prompted
            .then_some(FailureExplanation::ExtraText)
            .or((has_each && has_words).then_some(FailureExplanation::ExtraLines))
    }
}
