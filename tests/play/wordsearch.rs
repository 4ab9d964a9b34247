use std::collections::BTreeSet;

use gradekit::play::wordsearch::WordSearchGame;
use gradekit::play::{ContinueOrQuit, KeyCode, PlayerInputEvent, TerminalGame};
use gradekit::puzzles::grid::Cell;
use gradekit::puzzles::wordsearch::Rules;
use gradekit::puzzles::wordsearch::puzzle::{Recipe, Word};
use insta::assert_snapshot;
use ratatui::layout::Position;

use crate::support::Player;

fn start(words: &str, size: usize) -> Player<WordSearchGame> {
    let recipe = Recipe {
        words: words.split(' ').map(|word| Word::new(word).unwrap()).collect(),
        dictionary: "uno\ndos\ntres\n".to_owned(),
        size: Some(size),
        rules: Rules { diagonals: true, overlap: true },
        ..Recipe::default()
    };
    let mut player = Player::new(WordSearchGame::new(recipe, 7).unwrap());
    player.buffer();
    player
}

impl Player<WordSearchGame> {
    fn cells_of(&self, word: usize) -> Vec<Cell> {
        self.game.hunt().puzzle().answers[word].cells.clone()
    }

    fn pending(&self) -> Vec<String> {
        self.game.hunt().pending().map(|answer| answer.word.to_string()).collect()
    }

    fn drag_over(&mut self, cells: &[Cell]) -> &mut Self {
        let places = cells.iter().map(|&cell| self.game.position_of(cell).unwrap());
        self.drag(&Vec::from_iter(places))
    }

    fn walk_to(&mut self, (row, column): Cell) -> &mut Self {
        let side = self.game.hunt().puzzle().grid.width();
        let moves = [KeyCode::Up, KeyCode::Left, KeyCode::Down, KeyCode::Right];
        for (key, times) in moves.into_iter().zip([side, side, row, column]) {
            (0..times).for_each(|_| _ = self.press(key));
        }
        self
    }
}

#[test]
fn a_game_is_won_by_dragging_clicking_and_both_ways_of_typing() {
    let mut player = start("sol año luna estrella", 9);
    assert_snapshot!("start", player.screen());

    let mut backwards = player.cells_of(3);
    backwards.reverse();
    player.wait(20.0).drag_over(&backwards);
    for cell in player.cells_of(0) {
        player.drag_over(&[cell]);
    }
    let [first, second, last] = player.cells_of(1)[..] else { panic!("año has three letters") };
    player.walk_to(first).type_text(" ").walk_to(last).type_text(" ").walk_to(second);
    assert_snapshot!("under_way", player.screen());

    let moon = player.cells_of(2);
    player.type_text(" ").walk_to(moon[0]).type_text("\n").walk_to(moon[3]);
    player.wait(45.5).type_text("\n").wait(100.0);
    assert_snapshot!("won", player.screen());
    assert_eq!(
        player.game.farewell(player.now),
        "Solved! You found 4 words in 1:05. The seed was 7."
    );

    let colours = (0..4).map(|word| {
        let others: Vec<_> =
            (0..4).filter(|&o| o != word).flat_map(|o| player.cells_of(o)).collect();
        let own = player.cells_of(word).into_iter().find(|cell| !others.contains(cell)).unwrap();
        player.buffer()[player.game.position_of(own).unwrap()].bg.to_string()
    });
    assert_eq!(BTreeSet::from_iter(colours).len(), 4);
}

#[test]
fn selecting_again_undoes_and_a_miss_is_explained() {
    let mut player = start("estrella", 9);
    player.drag_over(&[(1, 1)]).drag_over(&[(2, 5)]).drag_over(&[(1, 1)]);
    player.drag(&[Position::ORIGIN]);
    assert_eq!(player.game.hunt().selected(), [(2, 5)]);
    assert!(player.drag_over(&[(0, 0), (1, 2)]).screen().contains("a straight line"));
    assert!(player.drag_over(&[(0, 0), (0, 2)]).screen().contains("not one of the words"));
    assert_eq!(player.game.hunt().selected(), []);
}

#[test]
fn neither_selecting_every_cell_nor_quitting_wins() {
    let mut player = start("sol año", 6);
    for cell in player.game.hunt().puzzle().grid.cells() {
        player.drag_over(&[cell]);
    }
    assert_eq!((player.game.hunt().selected().len(), player.pending().len()), (36, 2));
    assert_eq!(
        player.wait(9.0).send(PlayerInputEvent::Key(KeyCode::Char('q'))),
        ContinueOrQuit::Quit
    );
    let farewell = "Stopped after 0:09, with 0 of 2 words found. The seed was 7.";
    assert_eq!(player.game.farewell(player.now), farewell);
}

#[test]
fn a_word_inside_another_is_found_there_but_not_given_away() {
    let mut player = start("icecream cream", 9);
    let cells = player.cells_of(0);
    assert_eq!(player.drag_over(&cells).pending(), ["cream"]);
    assert!(player.drag_over(&cells[3..]).game.hunt().is_won());
}

#[test]
fn a_restart_has_a_new_grid_and_clock_with_the_same_words_or_new_ones() {
    let mut player = start("sol año", 6);
    let (grid, cells) = (player.game.hunt().puzzle().grid.clone(), player.cells_of(0));
    player.drag_over(&cells).wait(70.0).type_text("r").wait(2.0);
    assert_eq!(player.pending(), ["sol", "año"]);
    assert_ne!(player.game.hunt().puzzle().grid, grid);
    assert!(player.screen().contains("0 of 2 found   0:02"));

    let drawn = player.type_text("n").pending();
    assert!(drawn.len() == 2 && drawn.iter().all(|word| "uno dos tres".contains(word)));
}

#[test]
fn a_restart_that_fails_keeps_the_round() {
    let mut player = start("sol año mar pez", 6);
    assert!(player.type_text("n").screen().contains("No new grid"));
    assert_eq!(player.type_text("r").pending(), ["sol", "año", "mar", "pez"]);
}

#[test]
fn wide_and_combined_letters_keep_the_columns() {
    let mut player = start("山川 q\u{303}ue 🌎🍎", 6);
    let cells = player.cells_of(0);
    assert_snapshot!("wide", player.drag_over(&cells).screen());
}

#[test]
fn a_large_grid_scrolls_and_any_window_can_be_drawn() {
    let words = Vec::from_iter((10..70).map(|number| format!("word{number}"))).join(" ");
    let mut player = start(&words, 40);
    assert_snapshot!("scrolled", player.walk_to((30, 39)).screen());
    assert_eq!(player.drag_over(&[(29, 38)]).game.hunt().selected(), [(29, 38)]);
    for (width, height) in (0..140).step_by(7).flat_map(|w| (0..50).map(move |h| (w, h))) {
        let is_shown = player.resize(width, height).screen().contains("found");
        assert!(is_shown || width < 50 || height < 14, "{width}×{height}");
        assert!(!is_shown || player.game.position_of((29, 38)).is_some());
    }
}
