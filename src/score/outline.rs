//! Builds the information about a course that is stored with the results: exact weights for
//! scoring, and an outline for reports.

use crate::course::Course;
use crate::exact::{Fraction, RationalNumber, round};
use crate::results::{
    CourseOutline, CourseWeights, ExerciseOutline, ExerciseWeights, LatePolicySummary, TestOutline,
    TestWeight,
};

pub fn weights_of(course: &Course) -> CourseWeights {
    let mut weights = CourseWeights { scale: Fraction(course.scale.clone()), ..Default::default() };
    for exercise in &course.exercises {
        let points = course.points_of(exercise);
        let points_per_weight = &points / exercise.required_weight();
        let tests = exercise.tests.iter().map(|test| {
            let points = Fraction(&points_per_weight * &test.weight);
            (test.name.clone(), TestWeight { points, scoring: test.scoring })
        });
        let exercise_weights = ExerciseWeights {
            base_points: Fraction(&points * exercise.base_share()),
            points: Fraction(points),
            tests: tests.collect(),
        };
        weights.exercises.insert(exercise.name.clone(), exercise_weights);
    }
    weights
}

pub fn outline_of(course: &Course) -> CourseOutline {
    let shown = |points: &RationalNumber| round(points, points);
    let mut exercises = Vec::new();
    for exercise in &course.exercises {
        let points = course.points_of(exercise);
        let points_per_weight = &points / exercise.required_weight();
        let tests = exercise.tests.iter().map(|test| TestOutline {
            name: test.name.clone(),
            points: shown(&(&points_per_weight * &test.weight)),
            bonus: test.bonus,
            hidden: test.hidden,
            hint: test.hint.clone(),
        });
        exercises.push(ExerciseOutline {
            name: exercise.name.clone(),
            points: shown(&points),
            hidden_points: shown(&(&points_per_weight * &exercise.hidden_weight)),
            is_graded_on_other_inputs: exercise.is_graded_on_other_inputs,
            tests: tests.collect(),
        });
    }
    let late = &course.deadlines.late;
    CourseOutline {
        title: course.title.clone(),
        scale: shown(&course.scale),
        has_late_policy: late.percent_per_day.is_some() || late.cutoff.is_some(),
        late: LatePolicySummary {
            timezone: course
                .deadlines
                .timezone
                .as_ref()
                .and_then(|it| Some(it.iana_name()?.into())),
            grace: (!late.grace.is_zero()).then(|| format!("{:#}", late.grace)),
            percent_per_day: late.percent_per_day.as_ref().map(shown),
            cutoff: late.cutoff.map(|cutoff| format!("{cutoff:#}")),
            free_days: (late.free_days > 0).then_some(late.free_days),
            earlier_results: 0,
        },
        exercises,
    }
}
