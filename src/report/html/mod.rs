//! Renders self-contained HTML reports. They load no external files, and all their text is escaped.

mod class;
mod failure;
mod student;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use self::class::class_page;
pub use self::student::feedback_page;

fn page(title: &str, style: &[&str], script: Option<&str>, body: Markup) -> String {
    let scripts = if script.is_some() { "; script-src 'unsafe-inline'" } else { "" };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content={ "default-src 'none'; style-src 'unsafe-inline'" (scripts) };
                title { (crate::text::one_line(title)) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(style.concat())) }
            }
            body {
                main { (body) }
                @if let Some(script) = script { script { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string()
}
