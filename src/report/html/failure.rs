//! Renders a failed test case as HTML: its input, and the expected output beside the actual output.

use maud::{Markup, html};
use unicode_segmentation::UnicodeSegmentation;

use crate::judge::{TextExcerpt, Verdict};
use crate::report::excerpt::{ExcerptLine, lines};
use crate::report::terminal::sentence;
use crate::results::FailedCase;
use crate::sentences::report as say;
use crate::text::one_line;

const MAX_LINES: usize = 12;

pub fn failure(case: FailedCase) -> Markup {
    let failure = case.failure;
    html! {
        div.failure {
            p {
                // Omit the case's name for a build failure. It affects all cases, and this case may
                // be hidden.
                @if case.verdict != Verdict::BuildFailed { b { (one_line(case.name)) } " " }
                span.bad { (case.verdict) } " " (sentence(&failure.reason.to_string()))
                @for sentence in &failure.explanation { " " (sentence) }
            }
            (excerpt(&say::input(), failure.input.as_ref()))
            div.sides {
                (excerpt(&say::expected(), failure.expected.as_ref()))
                (excerpt(&say::printed(), failure.printed.as_ref()))
            }
            @for (label, text) in [(say::dialogue(), &*failure.dialogue), (say::standard_error(), &*failure.stderr), (say::compiler_warns(), &*failure.warnings), (say::checker(), &*failure.judge_message)] {
                @if !text.is_empty() {
                    figure {
                        @if case.verdict != Verdict::BuildFailed { figcaption { (label) } }
                        pre { (text) }
                    }
                }
            }
        }
    }
}

fn excerpt(label: &str, excerpt: Option<&TextExcerpt>) -> Markup {
    html! {
        @if let Some(excerpt) = excerpt {
            figure {
                figcaption { (label) }
                pre.lines { @for it in lines(excerpt, MAX_LINES) { (line(&it)) } }
            }
        }
    }
}

fn line(line: &ExcerptLine) -> Markup {
    html! {
        span.differs[line.mark.is_some()] data-line=[line.number] {
            @if line.is_remark {
                i { (line.text) }
            } @else if let Some(before) = line.before_mark() {
                @let rest = &line.text[before.len()..];
                @let (first, after) = rest.split_at(rest.graphemes(true).next().map_or(0, str::len));
                (before) mark { (first) } (after)
            } @else {
                (line.text)
            }
        }
    }
}
