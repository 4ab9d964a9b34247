//! Reads YAML files with limits on size, aliases and nesting. Aliases can expand exponentially, and
//! deep nesting can overflow the stack.

use std::path::Path;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::input::{InputError, TextFile};

const MAX_KB: usize = 256;
const MAX_ALIASES: usize = 4;
const MAX_DEPTH: usize = 32;

/// Returns the first YAML document in the file, or null if the file does not exist.
pub fn read(path: &Path) -> Result<Yaml, InputError> {
    if !path.exists() {
        return Ok(Yaml::Null);
    }
    let text = TextFile::read(path)?.text;
    let not_yaml = |cause| InputError::new(path, format!("is not YAML: {cause}"), "correct it");
    let (mut parser, mut depth, mut aliases) = (Parser::new_from_str(&text), 0, 0);
    while text.len() <= MAX_KB << 10 && depth <= MAX_DEPTH && aliases <= MAX_ALIASES {
        match parser.next_token().map_err(not_yaml)?.0 {
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Alias(_) => aliases += 1,
            Event::StreamEnd => {
                let documents = YamlLoader::load_from_str(&text).map_err(not_yaml)?;
                return Ok(documents.into_iter().next().unwrap_or(Yaml::Null));
            }
            _ => {}
        }
    }
    let cause =
        format!("is past the limit of {MAX_KB} KB, {MAX_ALIASES} aliases or {MAX_DEPTH} levels");
    Err(InputError::new(path, cause, "make the file smaller, with fewer aliases and less nesting"))
}

pub fn number(value: &Yaml) -> Option<f64> {
    value.as_f64().or(value.as_i64().map(|whole| whole as f64))
}

/// Returns a YAML string, number or boolean as text. Returns `None` for any other value.
pub fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(whole) => Some(whole.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
