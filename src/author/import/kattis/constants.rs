//! Substitutes a Kattis package's `constants`, which its validator, solutions and statement refer
//! to as `{{NAME}}`.

use std::collections::HashMap;

use yaml_rust2::Yaml;

use crate::author::import::yaml;

/// The values of a Kattis package's constants, keyed by a name such as `LIMIT` or `LIMIT.tex`.
#[derive(Default)]
pub struct KattisProblemConstants(HashMap<String, String>);

impl KattisProblemConstants {
    pub(super) fn read(constants: &Yaml) -> Self {
        let mut values = HashMap::new();
        for (name, constant) in constants.as_hash().into_iter().flatten() {
            let name = yaml::text(name).unwrap_or_default();
            if let Some(value) = yaml::text(constant).or(yaml::text(&constant["value"])) {
                values.insert(format!("{name}.value"), value.clone());
                values.insert(name.clone(), value);
            }
            for (variant, value) in constant.as_hash().into_iter().flatten() {
                if let Some((variant, value)) = yaml::text(variant).zip(yaml::text(value)) {
                    values.insert(format!("{name}.{variant}"), value);
                }
            }
        }
        Self(values)
    }

    /// Replaces each `{{NAME}}` or `\constant{NAME}` with the constant's value. Unknown names are
    /// left alone, since `{{x}}` may be C++ code.
    pub fn fill_in_bytes(&self, text: &[u8]) -> Vec<u8> {
        if self.0.is_empty() {
            return text.into();
        }
        let placeholder = regex::bytes::Regex::new(r"(?-u)\{\{([\w.]+)\}\}|\\constant\{([\w.]+)\}");
        let replace = |found: &regex::bytes::Captures| {
            let name =
                found.get(1).or(found.get(2)).map(|name| name.as_bytes()).unwrap_or_default();
            let value = self.0.get(&*String::from_utf8_lossy(name));
            value.map_or(&found[0], String::as_bytes).to_vec()
        };
        placeholder.expect("the pattern is valid").replace_all(text, replace).into_owned()
    }

    pub(super) fn fill_in(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.fill_in_bytes(text.as_bytes())).into_owned()
    }
}
