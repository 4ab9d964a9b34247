//! Known mistakes, and the smallest failing input.

use crate::solution_with;
use crate::support::*;

/// Life in C, in another style than the recorded mistakes. `CELL` reads the cell at `r` and `c`.
const LIFE: &str = r#"#include <stdio.h>
#include <string.h>
static char g[300][300], next[300][300];
static int R, C;
static int cell(int r, int c) { return CELL; }
int main(void) {
    char mode[9];
    int steps = 1;
    scanf("%8s %d %d", mode, &R, &C);
    if (*mode == 's') scanf("%d", &steps);
    for (int r = 0; r < R; r++) scanf("%s", g[r]);
    while (steps--) {
        for (int r = 0; r < R; r++) for (int c = 0; c < C; c++) {
            int n = 0;
            for (int k = 0; k < 9; k++) if (k != 4) n += cell(r + k / 3 - 1, c + k % 3 - 1);
            next[r][c] = '0' + (*mode == 'c' ? n : n == 3 || (n == 2 && g[r][c] == '1'));
        }
        memcpy(g, next, sizeof g);
    }
    for (int r = 0; r < R; r++) puts(g[r]);
}
"#;

fn check_life(cell: &str) -> Run {
    Room::empty().write("work/life.c", LIFE.replace("CELL", cell)).run_in("work", "check")
}

#[test]
fn the_same_fault_in_another_language_gets_its_hint() {
    check_life("r >= 0 && c >= 0 && g[r][c] == '1'").assert_says("20.00 of 20.00");
    check_life("g[(r + R) % R][(c + C) % C] == '1'").assert_says("Your grid wraps round");
    check_life("r >= 0 && c >= 0 && r < R - 1 && c < C - 1 && g[r][c] == '1'")
        .assert_says("Your loops stop one short");
}

#[test]
fn another_fault_gets_none() {
    let outside_is_alive = "r < 0 || c < 0 || r >= R || c >= C || g[r][c] == '1'";
    for cell in ["r > 0 && c >= 0 && g[r][c] == '1'", outside_is_alive, "0", "*(volatile int *)0"] {
        let run = check_life(cell);
        assert!(run.status == 1 && !run.stdout.contains("known mistake"), "{}", run.stdout);
    }
}

#[test]
fn a_fault_that_only_chance_shows_gets_its_hint() {
    let room = Room::empty();
    room.write("work/boggle.py", solution_with("boggle", "random.shuffle", "list"));
    room.run_in("work", "check").assert_says("Shuffle the dice for every board.");
}

#[test]
fn a_fault_at_the_border_is_shown_on_at_most_three_by_three() {
    let faults = [
        "g[(r + R) % R][(c + C) % C] == '1'",
        "r > 0 && c >= 0 && g[r][c] == '1'",
        "r >= 0 && c >= 0 && c < C - 1 && g[r][c] == '1'",
    ];
    for cell in faults {
        let report = check_life(cell).stdout;
        let header = report.split_once("  input\n").unwrap().1.lines().next().unwrap();
        let sides: Vec<u32> =
            header.split_whitespace().skip(3).take(2).map(|side| side.parse().unwrap()).collect();
        assert!(sides.len() == 2 && sides.iter().all(|side| *side <= 3), "{report}");
    }
}
