//! Life, against the rules applied a cell at a time and against known populations.

use gradekit::puzzles::grid::Grid;
use gradekit::puzzles::life::{Question, Task, World, neighbour_counts, random_grid, write_answer};
use gradekit::puzzles::seeded::Random;
use proptest::prelude::*;

use crate::support::{rectangles, rows_of, seeded};

type Rows<T> = Vec<Vec<T>>;

/// Applies `rule` to each cell's state and number of live neighbours.
fn each_cell<T>(rows: &Rows<bool>, rule: impl Fn(bool, u8) -> T) -> Rows<T> {
    let value = |row: usize, column: usize| {
        let near_rows = rows.iter().take(row + 2).skip(row.saturating_sub(1));
        let square =
            near_rows.flat_map(|r| r.iter().take(column + 2).skip(column.saturating_sub(1)));
        let alive = rows[row][column];
        rule(alive, square.map(|&cell| u8::from(cell)).sum::<u8>() - u8::from(alive))
    };
    (0..rows.len()).map(|r| (0..rows[r].len()).map(|c| value(r, c)).collect()).collect()
}

fn assert_follows_the_rules(mut rows: Rows<bool>, generations: usize) {
    let grid = Grid::from_rows(rows.clone()).unwrap();
    assert_eq!(rows_of(&neighbour_counts(&grid)), each_cell(&rows, |_, count| count));

    let mut world = World::new(&grid);
    world.advance(generations);
    for _ in 0..generations {
        rows = each_cell(&rows, |alive, count| count == 3 || (alive && count == 2));
    }
    assert_eq!(rows_of(&world.to_grid()), rows, "from {grid:?}");
    assert_eq!(world.population(), rows.concat().into_iter().filter(|&alive| alive).count());
}

#[test]
fn all_512_grids_of_3_by_3() {
    for bits in 0..512 {
        let cells: Vec<bool> = (0..9).map(|cell| bits >> cell & 1 == 1).collect();
        assert_follows_the_rules(cells.chunks(3).map(<[bool]>::to_vec).collect(), 1);
    }
}

#[test]
fn nothing_lives_past_a_border_near_the_end_of_a_block() {
    for width in [63, 64, 65, 127, 128, 129] {
        assert_follows_the_rules(vec![vec![true; width]; 3], 3);
        assert_follows_the_rules(vec![(0..width).map(|c| c % 3 != 1).collect(); 5], 4);
    }
}

/// Three random grids laid over each other, which is crowded enough to stay lively.
fn crowded(height: usize, width: usize) -> Rows<bool> {
    let mut random = Random::new(1);
    let layers = [(); 3].map(|()| rows_of(&random_grid(height, width, &mut random)));
    let alive = |row: usize, column: usize| layers.iter().any(|layer| layer[row][column]);
    (0..height).map(|row| (0..width).map(|column| alive(row, column)).collect()).collect()
}

#[test]
fn cells_meet_across_the_edges_of_bands_and_strips() {
    for height in (1..=18).chain([23, 24, 25, 57]) {
        for width in [1, 2, 63, 64, 65, 128, 129, 255, 256, 257, 511, 512, 513] {
            assert_follows_the_rules(crowded(height, width), 6);
        }
    }
}

#[test]
fn the_rules_hold_for_many_generations() {
    assert_follows_the_rules(crowded(43, 131), 500);
    assert_follows_the_rules(crowded(64, 64), 501);
}

#[test]
fn a_world_is_the_same_however_it_was_reached() {
    let grid = Grid::from_rows(crowded(21, 70)).unwrap();
    let (mut at_once, mut by_steps) = (World::new(&grid), World::new(&grid.map(|_| false)));
    grid.cells().for_each(|cell| by_steps.set(cell, grid.get(cell) == Some(&true)));
    [(21, 0), (0, 70)].into_iter().for_each(|outside| by_steps.set(outside, true));
    assert!(grid.cells().all(|cell| Some(&by_steps.is_alive(cell)) == grid.get(cell)));

    at_once.advance(9);
    (0..9).for_each(|_| by_steps.advance(1));
    assert_eq!(by_steps, at_once);
    assert_eq!(World::new(&at_once.to_grid()), at_once);
}

#[test]
fn grids_without_cells_stay_as_they_are() {
    assert_follows_the_rules(vec![], 2);
    assert_follows_the_rules(vec![vec![]; 3], 2);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn follows_the_rules(rows in rectangles(any::<bool>(), 20, 140), generations in 0..5_usize) {
        let grid = Grid::from_rows(rows.clone())?;
        let task = Task { question: Question::Step { generations }, grid };
        let mut written = Vec::new();
        write_answer(&task.answer(), &mut written)?;
        prop_assert_eq!(String::from_utf8(written)?, task.answer().to_string());
        prop_assert_eq!(task.to_string().parse(), Ok(task));
        assert_follows_the_rules(rows, generations);
    }
}

/// The population after `generations`, with `pattern` in the centre of a square.
fn population(pattern: &[&str], side: usize, generations: usize) -> usize {
    let mut rows = vec![vec![false; side]; side];
    let (top, left) = ((side - pattern.len()) / 2, (side - pattern[0].len()) / 2);
    for (row, drawing) in pattern.iter().enumerate() {
        for (column, _) in drawing.match_indices('#') {
            rows[top + row][left + column] = true;
        }
    }
    let mut world = World::new(&Grid::from_rows(rows).unwrap());
    world.advance(generations);
    world.population()
}

#[test]
fn the_r_pentomino_settles_at_116_cells() {
    assert_eq!(population(&[".##", "##.", ".#."], 600, 1103), 116);
}

#[test]
fn the_acorn_settles_at_633_cells() {
    assert_eq!(population(&[".#.....", "...#...", "##..###"], 2600, 5206), 633);
}

#[test]
fn the_diehard_vanishes_at_generation_130() {
    let diehard = ["......#.", "##......", ".#...###"];
    assert_eq!(population(&diehard, 64, 129), 2);
    assert_eq!(population(&diehard, 64, 130), 0);
}
