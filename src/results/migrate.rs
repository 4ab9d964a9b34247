//! Upgrades a `results.json` from file format 1 to the current format, without changing any score.

use serde_json::{Value, json};

use super::{
    ExerciseResult, GradingResults, ScoreFromOldResultsFormat, SubmissionResult,
    SubmissionScoringInputs,
};
use crate::exact::{self, Fraction, RationalNumber, whole};
use crate::sentences::{FailureExplanation, FailureReason};

pub fn from_format_1(mut json: Value) -> serde_json::Result<GradingResults> {
    add_reason_codes(&mut json);
    if let Some(keys) = json.as_object_mut() {
        keys.insert("weights".into(), json!({"scale": "0", "exercises": {}}));
    }
    let mut results: GradingResults = serde_json::from_value(json)?;
    let scale = exact_of(Some(results.course.scale));
    for submission in &mut results.submissions {
        submission.evidence = Some(evidence_of(submission, &scale));
    }
    results.weights.scale = Fraction(scale);
    results.version = GradingResults::VERSION;
    Ok(results)
}

/// Adds reason codes to each test failure in the JSON. File format 1 stored a failure's reason only
/// as a sentence, so that sentence becomes a `FailureReason::Text`.
fn add_reason_codes(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(add_reason_codes),
        Value::Object(keys) => {
            if let Some(Value::Object(failure)) = keys.get_mut("failure")
                && failure.contains_key("reason")
            {
                let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
                let reason = FailureReason::Text(text(&failure["reason"]));
                let sentences = failure.get("explanation").and_then(Value::as_array);
                let explanation: Vec<FailureExplanation> = sentences
                    .into_iter()
                    .flatten()
                    .map(text)
                    .map(FailureExplanation::Text)
                    .collect();
                failure.insert("reason_code".into(), json!(reason));
                failure.insert("explanation_codes".into(), json!(explanation));
            }
            keys.values_mut().for_each(add_reason_codes);
        }
        _ => {}
    }
}

fn evidence_of(old: &SubmissionResult, scale: &RationalNumber) -> SubmissionScoringInputs {
    let adjust = old.adjust.as_deref();
    let roster_score = adjust.and_then(|text| exact::parse(text.strip_prefix('=')?));
    let roster_adjust = adjust.and_then(exact::parse);
    let final_score = old.share.as_ref().and_then(|share| Fraction::try_from(share.clone()).ok());
    let final_score = final_score.map(|share| share.0 * scale);
    let score = match (&final_score, &roster_score) {
        (Some(after), None) => {
            let applied = old.adjust_applied.and_then(exact::of_float).or(roster_adjust.clone());
            after - applied.unwrap_or_default()
        }
        _ => old.exercises.iter().map(after_lateness).sum::<RationalNumber>().min(scale.clone()),
    };
    // Drop these two kinds of warning, because scoring adds them again if they still apply.
    let is_from_scoring =
        |warning: &String| warning.starts_with("in doubt;") || warning.starts_with("`adjust` ");
    SubmissionScoringInputs {
        work_version: old.version_of_sources(),
        roster_score: roster_score.and(final_score).map(Fraction),
        roster_adjust: roster_adjust.map(Fraction),
        roster_note: old.note.clone(),
        warnings: old.warnings.iter().filter(|it| !is_from_scoring(it)).cloned().collect(),
        migrated: Some(ScoreFromOldResultsFormat {
            score: Fraction(score),
            problems: old.problems.clone(),
        }),
    }
}

/// Returns an exercise's score after the late penalty, computed from the rounded scores in an old
/// results file. This is the fallback when the file has no exact score from the tests.
fn after_lateness(exercise: &ExerciseResult) -> RationalNumber {
    let earned = match exercise.score {
        Some(score) => exact_of(Some(score)),
        None => exercise.tests.iter().map(|test| exact_of(test.score)).sum(),
    };
    earned * (whole(100) - exact_of(Some(exercise.late_percent))) / whole(100)
}

fn exact_of(number: Option<f64>) -> RationalNumber {
    number.and_then(exact::of_float).unwrap_or_default()
}
