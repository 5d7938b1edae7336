use crate::process::{Client, Ending, soon};
use tokio::io::AsyncWriteExt;

fn start(variant: &str) -> Client {
    Client::start(env!("CARGO_TARGET_TMPDIR").as_ref(), &["local", variant])
}

async fn play(variant: &str, input: impl AsRef<[u8]>) -> Ending {
    let mut client = start(variant);
    client.pipe(input).await;
    client.end().await
}

#[tokio::test]
async fn takes_moves_as_people_type_them() {
    let ending = play("classic", "\u{FEFF}A1\r\n\r\n  1 0 \n0,1\n\tb2\nc1").await;
    ending.assert_result("X wins: 3 in a row (a1, b1, c1).");
    assert!(!ending.stdout.contains("not a move"), "{}", ending.stdout);
}

#[tokio::test]
async fn plays_ultimate_to_the_end() {
    let ending = play("ultimate", include_str!("../data/ultimate-moves.txt")).await;
    ending.assert_result("O wins: 3 boards in a row (top left, left, bottom left).");
}

#[tokio::test]
async fn explains_each_refused_line_and_reads_on() {
    let input = [b"d4\nd5\nb2\ne4\ne2\nb2\nj1\n\x1b[2J\n\xff\n", &[b'a'; 5_000][..], b"\nresign"];
    let ending = play("ultimate", input.concat()).await;
    for complaint in [
        "Cannot play d5: the move must be in the top left board (a1-c3).",
        "Cannot play j1: the board runs from a1 to i9",
        "\"[2J\" is not a move.",
        "Skipped line 9 of the input: it is not UTF-8 text.",
        "Skipped line 10 of the input: it is longer than",
    ] {
        assert!(ending.stdout.contains(complaint), "{complaint}\n{}", ending.stdout);
    }
    ending.assert_result("O wins: X resigned.");
}

#[tokio::test]
async fn a_draw_needs_consent_and_undo_frees_the_square() {
    let ending = play("classic", "a1\nundo\na1\ndraw\ndecline\naccept\nb2\ndraw\naccept\n").await;
    assert!(ending.stdout.contains("O played b2.") && !ending.stdout.contains("Cannot"));
    ending.assert_result("Draw: both sides agreed.");
}

#[tokio::test]
async fn input_that_ends_early_says_how_to_resume() {
    play("classic", "a1\nb2\n").await.assert_failure(3, "ninefold local classic --moves a1,b2");
}

#[tokio::test]
async fn a_closed_output_ends_it_quietly() {
    let mut client = start("classic");
    client.line("X to move").await;
    drop(client.0.stdout.take());
    // A process that another test is spawning may hold the pipe open for a moment longer.
    let stdin = client.0.stdin.as_mut().unwrap();
    soon(async { while stdin.write_all(b"board\n").await.is_ok() {} }).await;
    let ending = client.end().await;
    assert_eq!((ending.status, ending.stderr.as_str()), (Some(141), ""));
}

#[tokio::test]
async fn a_board_wider_than_the_alphabet_is_refused() {
    start("27x27").end().await.assert_failure(2, "from 1 to 26");
}
