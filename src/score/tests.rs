//! Table-driven tests of scoring. Each row gives test results or markers' decisions, and the
//! expected score. No student program is run.

use serde_json::{Value, json};

use super::{holds_of, score_submission};
use crate::results::{CourseWeights, GradingStatus, ManualGradingDecision, SubmissionResult};

/// Returns the weights of a sample course that is marked out of 10. The test `each` is worth 10/3,
/// `all` is worth 20/3, and `bonus` is worth 2.
fn weights() -> CourseWeights {
    let test = |points, scoring| json!({"points": points, "scoring": scoring});
    let tests = json!({"each": test("10/3", "each"), "all": test("20/3", "all"), "bonus": test("2", "each")});
    let exercise = json!({"points": "10", "base_points": "0", "tests": tests});
    serde_json::from_value(json!({"scale": "10", "exercises": {"sum": exercise}})).unwrap()
}

/// Builds an unscored submission from a string such as `each:PF all:PP`. Each letter is one test
/// case, which passes (P), fails (F), earns half (H) or could not be judged (?).
fn submission(cases: &str, exercise_evidence: Value, evidence: Value) -> SubmissionResult {
    let case = |letter| match letter {
        'P' => json!({"name": "", "verdict": "pass"}),
        'H' => json!({"name": "", "verdict": "wrong-output", "credit": "1/2"}),
        '?' => json!({"name": "", "verdict": "grader-error"}),
        _ => json!({"name": "", "verdict": "wrong-output"}),
    };
    let tests = cases.split(' ').filter_map(|test| test.split_once(':'));
    let tests: Vec<Value> = tests
        .map(
            |(name, cases)| json!({"name": name, "cases": Vec::from_iter(cases.chars().map(case))}),
        )
        .collect();
    let exercise = json!({
        "name": "sum", "late_days": 0, "late_percent": 0, "evidence": exercise_evidence, "tests": tests,
    });
    let submission = json!({
        "student": "ana", "status": "missing", "late_days": 0, "evidence": evidence, "exercises": [exercise],
    });
    serde_json::from_value(submission).unwrap()
}

fn scored(
    mut submission: SubmissionResult,
    decisions: &[ManualGradingDecision],
) -> SubmissionResult {
    score_submission(&mut submission, &weights(), &Vec::from_iter(decisions));
    // Check that scoring an already scored submission gives the same result.
    let mut again = submission.clone();
    score_submission(&mut again, &weights(), &Vec::from_iter(decisions));
    assert_eq!(json!(again), json!(submission));
    submission
}

#[test]
fn cases_weights_and_lateness_give_the_score() {
    for (cases, late_penalty, score, share) in [
        ("each:PPP all:PP bonus:F", "0", 10.0, "1"),
        ("all:PP each:PFF", "0", 7.78, "7/9"),
        ("each:PPP all:PF", "0", 3.33, "1/3"),
        ("each:PHF all:PH", "0", 5.0, "1/2"),
        ("each:FFF all:HF", "0", 0.0, "0"),
        ("each:FFF all:PP bonus:P", "0", 8.67, "13/15"),
        ("each:PPP all:PP bonus:P", "0", 10.0, "1"),
        ("each:PPP all:PP bonus:P", "1/10", 9.0, "9/10"),
        ("each:PPP all:PF", "1/4", 2.5, "1/4"),
        ("each:PPP all:PP", "1/100000", 9.99, "99999/100000"),
    ] {
        let result =
            scored(submission(cases, json!({"late_penalty": late_penalty}), json!({})), &[]);
        assert_eq!((result.score, result.share.as_deref()), (Some(score), Some(share)), "{cases}");
    }
}

#[test]
fn a_hold_applies_only_where_it_could_change_the_score() {
    let (doubt, fault) = (json!({"doubts": ["no-program"]}), json!({"faults": [{"fault": "x"}]}));
    let no_time = json!({"unknown_lateness": {"lateness": "no-time"}});
    for (cases, evidence, is_held, score_once_accepted) in [
        ("each:P all:P", &doubt, false, 10.0),
        ("each:F all:P", &doubt, true, 6.67),
        ("each:P? all:P", &fault, true, 8.33),
        ("each:F all:F", &no_time, false, 0.0),
        ("each:P all:P", &no_time, true, 10.0),
    ] {
        let unscored = submission(cases, evidence.clone(), json!({}));
        let result = scored(unscored.clone(), &[]);
        assert_eq!(result.status == GradingStatus::NotGraded, is_held, "{cases} {evidence}");
        assert_eq!(result.score.or(result.score_if_accepted), Some(score_once_accepted));

        let accept = holds_of(&result, &weights()).into_iter().map(|hold| hold.id).collect();
        let accepted = scored(
            unscored,
            &[ManualGradingDecision { accept, ..ManualGradingDecision::default() }],
        );
        assert_eq!(accepted.score, Some(score_once_accepted), "{cases} {evidence}");
    }
}

#[test]
fn accepting_one_unjudged_case_does_not_accept_two() {
    let with = |cases| submission(cases, json!({"faults": [{"fault": "x"}]}), json!({}));
    let accept = holds_of(&with("each:P?"), &weights()).into_iter().map(|hold| hold.id).collect();
    let result = scored(
        with("each:??"),
        &[ManualGradingDecision { accept, ..ManualGradingDecision::default() }],
    );
    assert_eq!((result.score, result.raw_score), (None, None));
}

#[test]
fn rosters_and_markers_change_the_score() {
    let (none, minus_one) = (json!({}), json!({"roster_adjust": "-1"}));
    let set_to_two = json!({"roster_score": "2"});
    // The tests alone give a score of 5. Each JSON object has the fields of one line in a marker's
    // decisions file.
    for (roster, decisions, score, warning) in [
        (&minus_one, json!([]), 4.0, ""),
        (&set_to_two, json!([]), 2.0, ""),
        (&none, json!([{"adjust": 1}, {"adjust": 2}]), 7.0, ""),
        (&none, json!([{"adjust": 6}]), 10.0, "was cut to +5"),
        (&none, json!([{"adjust": -1}, {"score": 8}]), 8.0, ""),
        (&none, json!([{"score": 8}, {"adjust": -0.1}, {"note": "a"}]), 7.9, ""),
        (&none, json!([{"score": 80, "out_of": 100}]), 8.0, ""),
        (&none, json!([{"score": 8}, {"undo": true}]), 5.0, ""),
        (&none, json!([{"score": 8, "marker": "bo"}, {"score": 7}]), 7.0, "markers disagree"),
        (&none, json!([{"score": 7, "marker": "bo"}, {"score": 7}]), 7.0, ""),
        (&none, json!([{"score": 8, "work": "old"}, {"note": "a"}]), 5.0, "out of date"),
        (&none, json!([{"score": 8, "work": "old"}, {"score": 6}]), 6.0, ""),
        (&minus_one, json!([{"adjust": -1}]), 3.0, "by a roster and by a marker"),
        (&minus_one, json!([{"score": 8}]), 8.0, ""),
        (&set_to_two, json!([{"adjust": 1}]), 3.0, ""),
    ] {
        let parse_decision = |keys: &Value| {
            let mut line = json!({"student": "ana", "work": "", "marker": "eva", "time": ""});
            line.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
            serde_json::from_value(line).unwrap()
        };
        let lines: Vec<ManualGradingDecision> =
            decisions.as_array().unwrap().iter().map(parse_decision).collect();
        let result = scored(submission("each:H all:H", json!({}), roster.clone()), &lines);
        assert_eq!(result.score, Some(score), "{roster} {decisions}");
        let warnings = result.warnings.concat();
        assert!(
            warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{warnings}"
        );
    }
}
