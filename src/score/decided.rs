//! Combines the decisions that human markers made about one student, and works out which of them
//! still apply.

use std::collections::HashSet;

use crate::exact::{self, RationalNumber};
use crate::results::{ManualGradingDecision, SubmissionResult};
use crate::text::list;

/// The markers' decisions that apply to one student's current work.
#[derive(Debug, Default)]
pub struct ManualGradeChanges {
    /// The ids of the problems that a marker accepted, so that they no longer withhold the score.
    pub accepted: HashSet<String>,
    pub score: Option<RationalNumber>,
    pub adjust: Option<RationalNumber>,
    pub note: Option<String>,
    /// Warnings about markers' decisions that were not applied, so that none is ignored silently.
    pub warnings: Vec<String>,
}

/// The most recent marker's decision of each kind: accepting problems, setting the score, adjusting
/// it and adding a note.
#[derive(Clone, Default)]
struct LatestManualGradingDecisions<'a> {
    accept: Option<&'a ManualGradingDecision>,
    score: Option<&'a ManualGradingDecision>,
    adjust: Option<&'a ManualGradingDecision>,
    note: Option<&'a ManualGradingDecision>,
}

impl<'a> LatestManualGradingDecisions<'a> {
    /// Forgets the earlier decisions that `decision` replaces.
    fn drop_replaced_by(&mut self, decision: &ManualGradingDecision) {
        // A score that a marker sets is final, so it also replaces an earlier adjustment.
        let sets_score = decision.undo || decision.score.is_some();
        self.accept.take_if(|_| sets_score || !decision.accept.is_empty());
        self.score.take_if(|_| sets_score);
        self.adjust.take_if(|_| sets_score || decision.adjust.is_some());
        self.note.take_if(|_| decision.undo || decision.note.is_some());
    }

    fn add(&mut self, decision: &'a ManualGradingDecision) {
        self.drop_replaced_by(decision);
        self.accept = Some(decision).filter(|it| !it.accept.is_empty()).or(self.accept);
        self.score = Some(decision).filter(|it| it.score.is_some()).or(self.score);
        self.adjust = Some(decision).filter(|it| it.adjust.is_some()).or(self.adjust);
        self.note = Some(decision).filter(|it| it.note.is_some()).or(self.note);
    }

    /// Describes each decision, such as "--score 7 by ana".
    fn described(&self) -> Vec<String> {
        let options = [
            self.accept.map(|it| (it, "--accept".to_owned())),
            self.score.and_then(|it| Some((it, format!("--score {}", it.score?)))),
            self.adjust.and_then(|it| Some((it, format!("--adjust {}", it.adjust?)))),
            self.note.map(|it| (it, "--note".to_owned())),
        ];
        let options = options.into_iter().flatten();
        options.map(|(decision, option)| format!("{option} by {}", decision.marker)).collect()
    }

    /// Describes the scores and adjustments by other markers that `decision` replaces with a
    /// different value.
    fn overruled_by(&self, decision: &ManualGradingDecision) -> Vec<String> {
        let mut kept = self.clone();
        kept.drop_replaced_by(decision);
        let mut overruled = Self::default();
        if kept.score.is_none() {
            overruled.score = self.score.filter(|earlier| {
                earlier.marker != decision.marker && earlier.score != decision.score
            });
        }
        if kept.adjust.is_none() {
            overruled.adjust = self.adjust.filter(|earlier| {
                earlier.marker != decision.marker && earlier.adjust != decision.adjust
            });
        }
        overruled.described()
    }
}

impl ManualGradeChanges {
    /// Works out which decisions apply to the student's current submission. `decisions` are all the
    /// markers' decisions about this student, oldest first.
    pub fn new(
        decisions: &[&ManualGradingDecision],
        submission: &SubmissionResult,
        scale: &RationalNumber,
    ) -> Self {
        let mut applied = Self::default();
        if decisions.is_empty() {
            return applied;
        }
        let version = submission.evidence.as_ref().map(|evidence| &evidence.work_version);
        // Results of format 1 identify the work by its source files, so work without any has no id.
        let has_sources = submission.exercises.iter().any(|exercise| !exercise.files.is_empty());
        let version_in_format_1 = has_sources.then(|| submission.version_of_sources());
        let (mut current, mut outdated) =
            (LatestManualGradingDecisions::default(), LatestManualGradingDecisions::default());
        let mut disagreement = None;
        for &decision in decisions {
            let is_current = Some(&decision.work) == version
                || Some(&decision.work) == version_in_format_1.as_ref();
            if !is_current && !decision.undo {
                outdated.add(decision);
                continue;
            }
            if decision.undo || decision.score.or(decision.adjust).is_some() {
                let overruled = current.overruled_by(decision);
                disagreement = (!overruled.is_empty()).then(|| {
                    let (marker, overruled) = (&decision.marker, list(overruled));
                    format!("markers disagree: the later decision of {marker} counts, and not {overruled}")
                });
            }
            if decision.undo {
                applied.accepted.clear();
            }
            applied.accepted.extend(decision.accept.iter().cloned());
            outdated.drop_replaced_by(decision);
            current.add(decision);
        }

        let on_this_scale = |decision: &ManualGradingDecision, points: Option<f64>| {
            let scale_then = decision.out_of.and_then(exact::of_float).unwrap_or(scale.clone());
            let points = exact::of_float(points?)?;
            Some(if scale_then == *scale { points } else { points * scale / scale_then })
        };
        applied.score = current.score.and_then(|it| on_this_scale(it, it.score));
        applied.adjust = current.adjust.and_then(|it| on_this_scale(it, it.adjust));
        applied.note = current.note.and_then(|it| it.note.clone());
        applied.warnings.extend(disagreement);
        if let descriptions @ [_, ..] = &outdated.described()[..] {
            let is_from_format_1 =
                |decision: &&ManualGradingDecision| decision.work.starts_with("sources-");
            let cause = if decisions.iter().any(is_from_format_1) {
                "the work may have changed since an older gradekit graded it"
            } else {
                "the work has changed"
            };
            applied.warnings.push(format!(
                "{cause}, so these decisions are out of date and were not applied: {}. Decide again, or withdraw them with `gradekit decide --student ID --undo`",
                list(descriptions)
            ));
        }
        applied
    }
}
