use gradekit::play::life::LifeGame;
use gradekit::play::{ContinueOrQuit, KeyCode, PlayerInputEvent, TerminalGame};
use gradekit::puzzles::life::Pattern;
use ratatui::layout::Position;

use crate::support::Player;

fn glider(height: usize, width: usize) -> Player<LifeGame> {
    let pattern: Pattern = ".O.\n..O\nOOO".parse().unwrap();
    Player::new(LifeGame::of(&pattern.centred(height, width).unwrap(), "glider".into(), 1))
}

fn figures(player: &Player<LifeGame>) -> String {
    player.game.farewell(player.now).split_once(": ").unwrap().1.to_owned()
}

#[test]
fn a_seed_gives_the_same_start_with_a_tenth_alive() {
    let mut player = Player::new(LifeGame::random(38, 76, 7));
    insta::assert_snapshot!(player.screen());
    let large = Player::new(LifeGame::random(300, 300, 7));
    let population: u32 =
        figures(&large).rsplit(' ').next().unwrap().trim_end_matches('.').parse().unwrap();
    assert!((8500..9500).contains(&population), "{population}");
}

#[test]
fn generations_follow_the_clock_the_speed_and_the_pause() {
    let mut player = glider(200, 200);
    assert_eq!(figures(player.wait(5.0)), "generation 0, population 5.");
    assert_eq!(figures(player.type_text(" ").wait(1.05)), "generation 10, population 5.");
    assert_eq!(
        figures(player.type_text(" ").wait(9.0).type_text("ss")),
        "generation 12, population 5."
    );
    assert_eq!(figures(player.type_text("+ ").wait(1.0)), "generation 32, population 5.");
    assert_eq!(figures(player.type_text("r")), "generation 0, population 5.");
    assert_eq!(player.send(PlayerInputEvent::Key(KeyCode::Char('q'))), ContinueOrQuit::Quit);
}

#[test]
fn the_mouse_and_the_keyboard_edit_cells() {
    let mut player = glider(11, 20);
    player.type_text("c").drag(&[Position::new(24, 8), Position::new(33, 8)]);
    assert_eq!(figures(&player), "generation 0, population 5.");
    player.drag(&[Position::new(28, 8)]).press(KeyCode::Down).press(KeyCode::Down).type_text("\n");
    player.drag(&[Position::new(1, 1)]);
    insta::assert_snapshot!(player.screen());
    let edited = player.screen();
    assert_ne!(player.type_text("s").screen(), edited);
    assert_eq!(player.type_text("r").screen(), edited);
}

#[test]
fn a_click_on_a_large_world_zooms_in_and_the_view_follows_the_cursor() {
    let mut player = glider(100, 200);
    player.drag(&[Position::new(40, 11)]);
    assert!(player.screen().contains("██████") && player.screen().contains("part of 100×200"));
    assert_eq!(figures(&player), "generation 0, population 5.");
    for _ in 0..300 {
        player.press(KeyCode::Right).press(KeyCode::Down);
    }
    assert!(player.screen().contains("[] │") && !player.screen().contains('█'));
}

#[test]
fn any_window_is_drawn_and_a_small_one_says_what_it_needs() {
    let mut player = glider(37, 75);
    for (width, height) in
        (0..60).flat_map(|width| (0..16).map(move |height| (width * 3, height * 3)))
    {
        player.resize(width, height).type_text("z").drag(&[Position::new(width / 2, height / 2)]);
    }
    insta::assert_snapshot!(player.resize(30, 5).screen());
}
