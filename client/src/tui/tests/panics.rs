use crate::tui::terminal::{self, Terminal};
use std::io::Read;

const IS_CHILD: &str = "NINEFOLD_TEST_PANIC";

/// Nothing a user does makes the program panic, so the test runs itself on a pseudo-terminal.
#[test]
fn a_panic_on_another_thread_gives_the_terminal_back_before_it_speaks() {
    if std::env::var_os(IS_CHILD).is_some() {
        let _terminal = Terminal::enter().unwrap();
        terminal::say_after_panic(Some("To resume: like this".to_owned()));
        let _ = std::thread::spawn(|| panic!("on purpose")).join();
        unreachable!("the panic has ended the process");
    }
    let (mut pty, pts) = pty_process::blocking::open().unwrap();
    pty.resize(pty_process::Size::new(24, 80)).unwrap();
    let mut child = pty_process::blocking::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
        .envs([(IS_CHILD, "1"), ("RUST_BACKTRACE", "0")])
        .spawn(pts)
        .unwrap();
    let mut output = Vec::new();
    // Linux reports the end of a pseudo-terminal as an error.
    let _ = pty.read_to_end(&mut output);
    let output = String::from_utf8(output).unwrap();
    let (_, after_screen) = output.split_once("\u{1b}[?1049l").expect("the screen is left");
    // The terminal adds the carriage returns only once it is out of raw mode.
    assert!(after_screen.contains("on purpose\r\n"), "{output:?}");
    assert!(after_screen.ends_with("To resume: like this\r\n"), "{output:?}");
    assert_eq!(child.wait().unwrap().code(), Some(101));
}
