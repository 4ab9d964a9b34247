//! Detects simple differences between a wrong output and the expected one, such as spacing or
//! letter case, so that the report can point them out.

use crate::sentences::FailureExplanation;

/// Outputs larger than this are not analysed, because the analysis would be slow and seldom useful.
const MAX_ANALYSED_BYTES: usize = 1 << 20;

/// Returns a simple explanation of how `printed` differs from `expected`, if there is one.
pub fn explain_difference(expected: &[u8], printed: &[u8]) -> Option<FailureExplanation> {
    if expected.len().max(printed.len()) > MAX_ANALYSED_BYTES || expected.trim_ascii().is_empty() {
        return None;
    }
    let [expected, printed] = [expected, printed].map(String::from_utf8_lossy);
    let is_same_after = |form: &dyn Fn(&str) -> String| form(&expected) == form(&printed);
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let sorted = |text: &str| {
        let mut lines: Vec<&str> = text.lines().collect();
        lines.sort_unstable();
        lines.join("\n")
    };
    if is_same_after(&unspaced) {
        Some(FailureExplanation::OnlySpacing)
    } else if is_same_after(&str::to_lowercase) {
        Some(FailureExplanation::OnlyLetterCase)
    } else if is_same_after(&|text| unspaced(&text.to_lowercase())) {
        Some(FailureExplanation::OnlySpacingAndCase)
    } else if is_same_after(&sorted) {
        Some(FailureExplanation::OtherOrder)
    } else {
        let around = printed.split_once(expected.trim_end());
        let has_prompt_before_answer = around.is_some_and(|(before, _)| {
            before.contains(char::is_alphabetic)
                && before.trim_end().ends_with([':', '?', '>', '='])
        });
        let mut lines = printed.lines();
        let has_all_expected_lines =
            expected.lines().all(|wanted| lines.any(|line| line == wanted));
        let has_words = printed.contains(char::is_alphabetic);
        has_prompt_before_answer
            .then_some(FailureExplanation::ExtraText)
            .or((has_all_expected_lines && has_words).then_some(FailureExplanation::ExtraLines))
    }
}
