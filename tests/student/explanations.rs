//! What a failure says about itself.

use serde_json::json;

use crate::at_work;
use crate::support::*;

fn check(compare: &str, answer: &str, file: &str, program: &str) -> Run {
    let room = Room::empty();
    let limits = json!({"cpu_seconds": 0.5, "wall_seconds": 0.5, "output_mb": 1});
    let tests = json!({"only": {"cases": "only", "compare": compare, "limits": limits}});
    room.tests(json!({"exercises": {"say": {"tests": tests}}})).case("only/1", "go\n", answer);
    at_work(room.write(&format!("work/{file}"), program), "check")
}

fn printing(compare: &str, answer: &str, printed: &str) -> Run {
    check(compare, answer, "say.py", &format!("print({}, end='')", json!(printed)))
}

#[test]
fn an_invisible_character_is_named_where_it_stands() {
    let answer: String = (1..=9).map(|line| format!("line {line}\n")).collect();
    let with =
        |space: &str| printing("lines", &answer, &answer.replace(" 8", &format!("{space}8")));
    insta::assert_snapshot!(with("\u{a0}").stdout);
    with("\t").assert_says("Line 8, column 5 has a tab where a space").assert_says("8 │ line→8");
}

#[test]
fn extra_blank_lines_are_shown_under_exact() {
    insta::assert_snapshot!(printing("exact", "a\nb\n", "a\nb\n\n\n").stdout);
}

#[test]
fn long_output_is_cut_around_the_difference() {
    let answer: String = (1..=900).map(|line| format!("{} {line}\n", "x".repeat(150))).collect();
    insta::assert_snapshot!(printing("lines", &answer, &answer.replace(" 700\n", " 7OO\n")).stdout);
}

#[test]
fn a_near_miss_is_named() {
    for (printed, sentence) in [
        ("c d\na b\n", "The lines are right, but in another order."),
        ("a  b\nc d\n", "Only the spacing differs."),
        ("A b\nc D\n", "Only the letter case differs."),
        ("Ab\nc d\n", "Only the spacing and the letter case differ."),
        ("Enter a word: a b\nc d\n", "Leave out prompts"),
        ("a b\n", "The output ends too soon"),
        ("", "The program printed nothing."),
    ] {
        printing("lines", "a b\nc d\n", printed).assert_says(sentence);
    }
}

#[test]
fn an_ending_comes_with_its_usual_cause() {
    for (file, program, sentence) in [
        (
            "say.c",
            "int main(void) { return *(volatile int *)0; }",
            "SIGSEGV. That is a bad memory access",
        ),
        (
            "say.c",
            "#include <assert.h>\nint main(void) { assert(0); }",
            "SIGABRT. The program stopped itself",
        ),
        ("say.c", "int main(void) { return 7; }", "status 7. Any status but 0 means failure"),
        ("say.c", "int main(void) { for (;;); }", "Look for a loop that never ends"),
        ("say.c", "int main(void) { return nope; }", "build-failed"),
        ("say.py", "input(); input()", "The program is waiting for more input"),
        ("say.py", "[][3]", "IndexError: list index out of range"),
        (
            "say.py",
            "import time\nprint('ok', flush=True)\ntime.sleep(20)",
            "printed the right output and did not end",
        ),
        ("say.py", "print('no\\n' * 10**6)", "Look for a loop that prints"),
    ] {
        check("lines", "ok\n", file, program).assert_says(sentence);
    }
}
