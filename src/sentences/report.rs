//! The words of a report on one submission.

sentences! {
    points_of(points: &str, most: f64) = "{points} of {most:.2}";
    of(most: f64) = "of {most:.2}";
    passed(passed: usize, cases: usize) = "{passed}/{cases} passed";
    hidden() = "hidden";
    bonus() = "bonus";
    no_program() = "missing: no program was handed in";
    nothing_handed_in() = "nothing handed in";
    not_graded() = "not graded";
    tests_earned(points: &str) = "The tests earned {points}.";
    late(exercise: &str, days: u32, percent: f64) = "Days late for {exercise}: {days}, which costs {percent}%.";
    due(date: &str) = "It was due {date}.";
    marked_late(exercise: &str, percent: f64) = "{exercise} is marked late, which costs {percent}%.";
    handed_in(time: &str) = "It was handed in at {time}.";
    committed(time: &str) = "The commit is dated {time}.";
    commit(id: &str) = "Commit {id} was graded.";
    commit_of(id: &str, exercise: &str) = "Commit {id} was graded for {exercise}.";
    adjusted(by: &str) = "The instructor adjusted the score by {by}.";
    set_to(points: &str) = "The instructor set the score to {points}.";
    lost_points_in(tests: &str) = "Points were lost in {tests}.";
    feedback_starts() = "Automatic feedback:";
    feedback_ends() = "(End of the automatic feedback.)";
    feedback_for(student: &str) = "Feedback for {student}";
    note(text: &str) = "Note: {text}";

    input() = "input";
    expected() = "expected";
    printed() = "printed";
    sent() = "sent";
    dialogue() = "dialogue";
    standard_error() = "standard error";
    checker() = "checker";
    the_end() = "(the end)";
    empty_line() = "(empty line)";
    hint(text: &str) = "Hint: {text}";
    known_mistake(hint: &str) = "This looks like a known mistake. {hint}";
    smallest_input() = "The smallest failing input found";
    case_passes(case: &str) = "{case} passes.";
    run_by_hand() = "To run this case by hand:";
    see_in_full(case: &str) = "To see all of it: gradekit check {case}";
    points_are_hidden(points: f64) = "{points:.2} points are in hidden tests, which only your instructor can run.";
    graded_on_other_inputs() = "Your instructor grades with other generated inputs than these.";
    only_hidden_fail() = "Only hidden tests fail. Their cases are not shown: read the statement again.";
    could_not_judge(cause: &str) = "Your work could not be judged: {cause}";
    fixed(cases: &str) = "Fixed since the last check: {cases}.";
    broke(cases: &str) = "Broke since the last check: {cases}.";
    some_of(test: &str, cases: usize) = "{cases} cases of {test}";
    others_pass(tests: usize) = "● {tests} more tests pass";
    see_why(test: &str) = "To see why: gradekit check {test}";
    all_pass() = "Every test passes.";
    all_open_pass() = "Every open test passes.";
    all_but_bonus_pass() = "Every test passes but the bonus.";
    total(points: &str, most: f64) = "Total: {points} of {most:.2}";
}
