//! Applies manual changes to a score: setting it to a value, or adding or subtracting points.

use super::decided::ManualGradeChanges;
use crate::exact::{RationalNumber, round, whole};
use crate::results::{SubmissionResult, SubmissionScoringInputs};

/// The combined manual change to a student's score, from the class roster and from human markers.
pub struct ScoreChange {
    pub set_to: Option<RationalNumber>,
    adjust_by: Option<RationalNumber>,
    /// Whether both the class roster and a human marker add or subtract points.
    is_adjusted_twice: bool,
}

impl ScoreChange {
    pub fn new(evidence: &SubmissionScoringInputs, decided: &ManualGradeChanges) -> Self {
        // A score that a marker sets overrides both the score and the adjustment in the class
        // roster.
        let by_roster = evidence.roster_adjust.as_deref().filter(|_| decided.score.is_none());
        let adjustments: Vec<&RationalNumber> =
            by_roster.into_iter().chain(&decided.adjust).collect();
        Self {
            set_to: decided.score.as_ref().or(evidence.roster_score.as_deref()).cloned(),
            adjust_by: (!adjustments.is_empty()).then(|| adjustments.iter().copied().sum()),
            is_adjusted_twice: adjustments.len() > 1,
        }
    }

    pub fn applied_to(&self, score: &RationalNumber, scale: &RationalNumber) -> RationalNumber {
        match &self.adjust_by {
            Some(points) => (score + points).min(scale.clone()).max(whole(0)),
            None => score.clone(),
        }
    }

    /// Records the manual score change, and any warnings about it, in the student's result.
    /// `scores` is the score before and after the adjustment.
    pub fn describe(
        &self,
        submission: &mut SubmissionResult,
        scores: Option<(&RationalNumber, &RationalNumber)>,
        scale: &RationalNumber,
    ) {
        (submission.adjust, submission.adjust_applied) = (None, None);
        if let (Some(_), Some((_, score))) = (&self.set_to, scores) {
            submission.adjust = Some(format!("={}", round(score, score)));
            return;
        }
        let Some(points) = &self.adjust_by else { return };
        let asked = format!("{:+}", round(points, points));
        match scores.map(|(before, after)| after - before) {
            None => {
                let warning = format!("`adjust` {asked} was not applied, as there is no score");
                submission.warnings.push(warning);
            }
            Some(applied) if applied != *points => {
                let applied = round(&applied, scale);
                submission.adjust_applied = Some(applied);
                let warning =
                    format!("`adjust` {asked} was cut to {applied:+}, to stay on the scale");
                submission.warnings.push(warning);
            }
            Some(_) => {}
        }
        if self.is_adjusted_twice {
            let warning = format!("is adjusted by a roster and by a marker, by {asked} in all");
            submission.warnings.push(warning);
        }
        submission.adjust = Some(asked);
    }
}
