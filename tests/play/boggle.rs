//! The full-screen BoggleGame, on the board of seed 7: `rrsm/insg/jens/icae`.

use std::time::Duration;

use gradekit::play::boggle::BoggleGame;
use gradekit::play::{ContinueOrQuit, KeyCode, PlayerInputEvent, TerminalGame};
use gradekit::puzzles::boggle::Dictionary;
use gradekit::puzzles::word_lists::Language;
use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ratatui::layout::Position;

use crate::support::Player;

type Gamer<'a> = Player<BoggleGame<'a>>;

fn french() -> Gamer<'static> {
    Player::new(BoggleGame::new(&Language::French, "French", 7))
}

/// The middle of a die in a window of 80×24.
fn die((row, column): (u16, u16)) -> Position {
    Position::new(9 + 10 * column, 5 + 4 * row)
}

fn click(player: &mut Gamer, cells: &[(u16, u16)]) {
    for &cell in cells {
        player.drag(&[die(cell)]);
    }
}

#[track_caller]
fn assert_shows(player: &mut Gamer, text: &str) {
    let screen = player.screen();
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

#[test]
fn a_round_from_start_to_end() {
    let mut player = french();
    assert_snapshot!("start", player.screen());
    player.wait(20.0).type_text("cas\nSéances\n").wait(45.5);
    assert_snapshot!("accepted", player.screen());
    player.wait(114.0).type_text("ancien").wait(0.6);
    assert_snapshot!("end", player.screen());
    assert_eq!(player.send(PlayerInputEvent::Key(KeyCode::Esc)), ContinueOrQuit::Quit);
    assert_eq!(
        player.game.farewell(player.now),
        "Boggle: 6 of 130 points, 2 of 71 words. Replay it with --seed 7."
    );
}

#[test]
fn each_refusal_gives_its_reason() {
    let mut player = french();
    player.type_text("cas\n");
    for (typed, verdict) in [
        ("ca\n", "✗ CA: too short"),
        ("cnj\n", "✗ CNJ: not in the dictionary"),
        ("maison\n", "✗ MAISON: not on the board"),
        ("CAS\n", "✗ CAS: already played"),
    ] {
        assert_shows(player.type_text(typed), verdict);
        assert_shows(&mut player, "Score 1 ");
    }
}

#[test]
fn the_last_instant_counts_and_the_next_does_not() {
    let mut player = french();
    assert_eq!(player.game.tick(Duration::from_millis(300)), Duration::from_millis(700));
    assert_shows(player.wait(180.0).type_text("cas\nancien"), "✓ CAS: 1 point");
    let late = player.now + Duration::from_millis(1);
    player.game.handle(PlayerInputEvent::Key(KeyCode::Enter), late);
    assert_shows(&mut player, "✗ ANCIEN: too late");
    assert_shows(player.type_text("seance\n"), "Time is up: 1 of 130 points");
}

#[test]
fn a_drag_plays_its_own_path_and_can_step_back() {
    let mut player = french();
    let mut places = [(3, 1), (3, 2), (2, 2), (1, 1), (2, 2), (3, 3)].map(die).to_vec();
    // It brushes the edge of the `e` on its way from the `a` to the `n`.
    places.insert(2, die((3, 3)).offset(ratatui::layout::Offset::new(-3, 0)));
    player.drag(&places);
    assert_snapshot!("dragged", player.screen());
}

#[test]
fn clicks_spell_a_word_and_a_second_click_plays_it() {
    let mut player = french();
    click(&mut player, &[(0, 0), (0, 0)]);
    assert_shows(&mut player, "› _");
    click(&mut player, &[(0, 0), (3, 1), (3, 2), (2, 2), (1, 1)]);
    assert_shows(&mut player, "› CANN_");
    click(&mut player, &[(3, 2), (2, 3)]);
    assert_shows(&mut player, "› CAS_");
    click(&mut player, &[(2, 3)]);
    assert_shows(&mut player, "✓ CAS: 1 point");
}

#[test]
fn typing_and_clicking_mix() {
    let mut player = french();
    player.type_text("cae\u{301}").press(KeyCode::Backspace);
    click(&mut player, &[(2, 2)]);
    assert_shows(player.type_text("e"), "› CANE_");
    assert_shows(player.press(KeyCode::Esc), "› _");
}

#[test]
fn the_end_shows_missed_paths_and_starts_a_new_round() {
    let mut player = french();
    player.wait(30.0).press(KeyCode::Esc).wait(500.0).press(KeyCode::Down);
    assert_shows(&mut player, "▸ ENCEINS");
    assert_shows(&mut player, "2:30");
    assert_shows(player.drag(&[Position::new(55, 8)]), "▸ SEANCES");
    let fresh = |seed| Player::new(BoggleGame::new(&Language::French, "French", seed)).screen();
    assert_eq!(player.press(KeyCode::Tab).screen(), fresh(8));
    assert_eq!(player.press(KeyCode::Esc).drag(&[Position::new(68, 20)]).screen(), fresh(9));
}

#[test]
fn a_list_with_no_word_on_the_board_says_so() {
    let dictionary = Dictionary::from_iter(["слово"]);
    let mut player = Player::new(BoggleGame::new(&dictionary, "言葉\x1b[2J.txt", 7));
    assert_snapshot!("no_words", player.type_text("言葉e\u{301}").screen());
}

fn inputs() -> impl Strategy<Value = PlayerInputEvent> {
    use KeyCode::{Backspace, Char, Down, Enter, Esc, Tab, Up};
    let keys = vec![Char('c'), Char('a'), Char('s'), Enter, Backspace, Esc, Tab, Up, Down];
    let place = || (0..80u16, 0..24u16).prop_map(Position::from);
    prop_oneof![
        3 => proptest::sample::select(keys).prop_map(PlayerInputEvent::Key),
        1 => place().prop_map(PlayerInputEvent::Press),
        2 => place().prop_map(PlayerInputEvent::Drag),
        1 => place().prop_map(PlayerInputEvent::Release),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_play_in_any_window_shows_the_game_or_asks_for_room(
        steps in proptest::collection::vec((inputs(), 0.0..9.0, 70..90u16, 20..30u16), 60)
    ) {
        let dictionary = Dictionary::from_iter(["cas", "sac", "ace"]);
        let mut player = Player::new(BoggleGame::new(&dictionary, "own", 7));
        for (input, seconds, width, height) in steps {
            player.wait(seconds).resize(width, height).send(input);
            prop_assert_eq!(player.screen().contains("Score"), width >= 73 && height >= 23);
        }
    }
}
