//! The real terminal, through tmux or a pseudo-terminal.

use std::process::Command;
use std::time::Duration;

use gradekit::play::{ContinueOrQuit, PlayerInputEvent, TerminalGame, play};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

/// A shell in a tmux server of its own.
struct Tmux(tempfile::TempDir);

impl Tmux {
    fn start() -> Self {
        let tmux = Self(tempfile::tempdir().unwrap());
        tmux.run(&["new-session", "-d", "-x", "80", "-y", "24", "sh"]);
        tmux
    }

    fn run(&self, args: &[&str]) -> String {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket")).args(args);
        String::from_utf8(command.env("RUST_BACKTRACE", "0").output().unwrap().stdout).unwrap()
    }

    #[track_caller]
    fn wait_for(&self, text: &str) {
        let screen = || self.run(&["capture-pane", "-p"]);
        let shows = (0..1000).any(|_| {
            std::thread::sleep(Duration::from_millis(20));
            screen().contains(text)
        });
        assert!(shows, "no {text:?} in\n{}", screen());
    }

    /// Whether the other screen, the mouse or a hidden cursor is on.
    fn modes(&self) -> String {
        self.run(&["display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag}"])
            .trim()
            .to_owned()
    }

    #[track_caller]
    fn assert_restored(&self) {
        self.run(&["send-keys", "stty -a | grep -c ' icanon' | sed s/^/canonical=/", "Enter"]);
        self.wait_for("canonical=1");
        assert_eq!(self.modes(), "0 0 1");
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_restored_after_quitting_or_ctrl_c() {
    for key in ["q", "C-c"] {
        let tmux = Tmux::start();
        tmux.run(&[
            "send-keys",
            &format!("{} play life --seed 1", env!("CARGO_BIN_EXE_gradekit")),
            "Enter",
        ]);
        tmux.wait_for("Generation");
        assert_eq!(tmux.modes(), "1 1 0");
        tmux.run(&["resize-window", "-x", "30", "-y", "9"]);
        tmux.wait_for("The window is 30×9");
        tmux.run(&["resize-window", "-x", "80", "-y", "24"]);
        tmux.wait_for("Generation");
        tmux.run(&["send-keys", key]);
        tmux.wait_for("Life, seed 1: generation");
        tmux.assert_restored();
    }
}

struct Panics;

impl TerminalGame for Panics {
    fn title(&self) -> &'static str {
        "about to panic"
    }
    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }
    fn least_size(&self) -> Size {
        Size::ZERO
    }
    fn tick(&mut self, _: Duration) -> Duration {
        Duration::MAX
    }
    fn handle(&mut self, _: PlayerInputEvent, _: Duration) -> ContinueOrQuit {
        panic!("on purpose")
    }
    fn draw(&mut self, _: Rect, _: &mut Buffer, _: Duration) {}
    fn farewell(&self, _: Duration) -> String {
        String::new()
    }
}

/// The test runs itself in tmux, and that copy plays the game.
#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_restored_after_a_panic() {
    if std::env::var_os("PLAY_THE_PANIC").is_some() {
        play(&mut Panics).unwrap();
    }
    let (tmux, tests) = (Tmux::start(), std::env::current_exe().unwrap());
    tmux.run(&[
        "send-keys",
        &format!("PLAY_THE_PANIC=1 {} --ignored --nocapture after_a_panic", tests.display()),
        "Enter",
    ]);
    tmux.wait_for("about to panic");
    tmux.run(&["send-keys", "x"]);
    tmux.wait_for("test result: FAILED");
    tmux.wait_for("on purpose");
    tmux.assert_restored();
}

#[test]
fn without_a_terminal_a_game_says_so() {
    let output =
        assert_cmd::cargo::cargo_bin_cmd!("gradekit").args(["play", "life"]).assert().code(2);
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("needs a terminal"));
}

/// Starts each game on a pseudo-terminal, closes that, and prints how the game ended.
const CLOSE_THE_TERMINAL: &str = r#"
import fcntl, os, select, struct, subprocess, sys, termios, time

def close_during(game, sends_sighup, is_piped=False):
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 100, 0, 0))
    # Only a controlling terminal sends SIGHUP.
    take_control = lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0)
    child = subprocess.Popen(
        [sys.argv[1], "play", game], stdin=subprocess.PIPE if is_piped else theirs, stdout=theirs,
        stderr=theirs, start_new_session=True, preexec_fn=take_control if sends_sighup else None)
    try:
        shown = b""
        while len(shown) < (30 if is_piped else 500) and select.select([ours], [], [], 20)[0]:
            shown += os.read(ours, 65536)
        time.sleep(0.05)  # Lets the game wait for a key.
        os.close(ours)
        print(game, sends_sighup, is_piped, child.wait(10))
    finally:
        child.kill()

for sends_sighup in [True, False]:
    for game in ["life", "wordsearch", "boggle"]:
        close_during(game, sends_sighup)
    close_during("boggle", sends_sighup, is_piped=True)
"#;

#[test]
fn a_game_ends_when_its_terminal_closes() {
    let mut python = Command::new("python3");
    let output =
        python.args(["-c", CLOSE_THE_TERMINAL, env!("CARGO_BIN_EXE_gradekit")]).output().unwrap();
    let endings = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{endings}{}", String::from_utf8_lossy(&output.stderr));
    // It exits as after SIGHUP, or SIGHUP itself ends it. It never panics.
    assert!(
        endings.lines().all(|line| line.ends_with(" 129") || line.ends_with(" -1")),
        "{endings}"
    );
}
