//! JavaScript, run by Node.

use super::recipe::{Attempt, Recipe, Run, words};
use super::sources::{Sources, argument};
use super::{BASE, Language, Tool};

pub const JAVASCRIPT: Language = Language {
    key: "javascript",
    name: "JavaScript",
    extensions: &["js", "mjs", "cjs"],
    is_interpreted: true,
    tools: &[Tool::Node],
    recipe: javascript,
    ..BASE
};

fn javascript(sources: &Sources) -> Recipe {
    let entry = argument(sources.entry()?);
    let run = Run::Command(words("node --stack-size=7000", [entry.clone()]));
    Ok(vec![Attempt::new(vec![words("node --check", [entry])], run)])
}
