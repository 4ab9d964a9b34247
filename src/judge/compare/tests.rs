use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn passes(compare: &OutputComparison, expected: &str, printed: &str) -> bool {
    difference(compare, expected.as_bytes(), printed.as_bytes()).unwrap().is_none()
}

#[test]
fn each_comparison_accepts_and_rejects_what_it_should() {
    use OutputComparison::*;
    for (compare, expected, right, wrong) in [
        (
            Lines,
            "a\u{f1}o\n2\n",
            &["\u{feff}an\u{303}o \r\n2\r\n\r\n", "a\u{f1}o\n2"][..],
            &[" a\u{f1}o\n2\n", "a\u{f1}o\n\n2\n"][..],
        ),
        (Exact, "39\r\n", &["39\n"], &["39", "39 \n", "39\n\n"]),
        (Bytes, "39\r\n", &["39\r\n"], &["39\n"]),
        (Tokens, "1 2\n3\n", &["1\t2 3"], &["1 23", "1 2", "1 2 3 4"]),
        (Unordered, "a\nb\na\n", &["a \na\nb"], &["a\nb\n", "a\nb\nb\n"]),
        (Contains, "total: 5\n", &["the total: 5 items"], &["total:5"]),
        (Regex, "^\\d+ ms$\n", &["12 ms\r\n"], &["x\n12 ms\n", "^\\d+ ms$\n"]),
        (
            Tolerance(0.1),
            "x 1 100\n",
            &["x 1.1 1.1e2", "x 0.9 90"],
            &["X 1 100", "x 1.11 100", "x nan 100", "x 1 inf"],
        ),
        (
            AbsoluteTolerance(0.01),
            "250.50 90071992547409930\n",
            &["250.51 90071992547409930", "250.49 +90071992547409930"],
            &["250 90071992547409930", "250.511 90071992547409930", "250.5 90071992547409931"],
        ),
        (
            Json,
            r#"{"a": [1, "é"], "b": null}"#,
            &[r#"{"b":null,"a":[1.0,"\u00e9"]}"#],
            &[r#"{"a":[1,"é"]}"#, "{", r#"{"a":["1","é"],"b":null}"#],
        ),
        (
            Json,
            "18446744073709551617\n[]\n",
            &["18446744073709551617 [ ]"],
            &["18446744073709551616 []", "18446744073709551617"],
        ),
    ] {
        for printed in right {
            assert!(passes(&compare, expected, printed), "{compare:?} should accept {printed:?}");
        }
        for printed in wrong {
            assert!(!passes(&compare, expected, printed), "{compare:?} should reject {printed:?}");
        }
    }
}

fn plain_lines(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines: Vec<String> = text.split('\n').map(|line| line.trim_end().to_owned()).collect();
    while lines.last().is_some_and(String::is_empty) {
        lines.pop();
    }
    lines
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn comparisons_agree_with_plain_oracles(a in "[ab \t\r\n]{0,6}", b in "[ab \t\r\n]{0,6}") {
        prop_assert_eq!(passes(&OutputComparison::Lines, &a, &b), plain_lines(&a) == plain_lines(&b));
        prop_assert_eq!(passes(&OutputComparison::Tokens, &a, &b), a.split_whitespace().eq(b.split_whitespace()));
        let sorted = |text| { let mut lines = plain_lines(text); lines.sort(); lines };
        prop_assert_eq!(passes(&OutputComparison::Unordered, &a, &b), sorted(&a) == sorted(&b));
    }

    #[test]
    fn any_bytes_get_a_bounded_failure(printed in proptest::collection::vec(any::<u8>(), 0..900)) {
        for compare in [OutputComparison::Lines, OutputComparison::Bytes, OutputComparison::Tokens, OutputComparison::Unordered, OutputComparison::Json] {
            let failure = difference(&compare, b"[\"a long answer\"]\n", &printed).unwrap().unwrap();
            prop_assert!(failure.printed.is_none_or(|it| it.text.len() < 3000 && !it.text.contains('\x1b')));
        }
    }
}
