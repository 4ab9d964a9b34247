//! Tests that the JSON Schemas in `schemas/` match the Rust types. To regenerate them, run
//! `UPDATE_SCHEMAS=1 cargo test --lib schemas`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use crate::course::DeadlinesFileJson;
use crate::course::schema::CourseJson;
use crate::course::shapes::OrderedMap;
use crate::results::GradingResults;

impl<T: JsonSchema> JsonSchema for OrderedMap<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}

#[test]
fn the_checked_in_schemas_are_those_of_the_types() {
    let generator = || SchemaSettings::draft07().into_generator();
    let schemas = [
        ("TESTS", generator().into_root_schema_for::<LongOrShortFormSchema<CourseJson, f64>>()),
        (
            "DATES",
            generator().into_root_schema_for::<LongOrShortFormSchema<DeadlinesFileJson, String>>(),
        ),
        ("results", generator().into_root_schema_for::<GradingResults>()),
    ];
    for (name, mut schema) in schemas {
        schema.insert("title".into(), format!("gradekit's {name}.json").into());
        let path = format!("{}/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
        let text = format!("{:#}\n", schema.as_value());
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == text,
            "{path} is stale: see src/schemas.rs"
        );
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[allow(dead_code, reason = "only its schema is used")]
enum LongOrShortFormSchema<Full, Flat> {
    Full(Full),
    /// The short form of the file: a flat map from each name to a single value.
    Flat(OrderedMap<Flat>),
}
