use crate::process::{Client, Ending};

async fn play(arguments: &str, input: &str) -> Ending {
    let arguments: Vec<_> = arguments.split(' ').collect();
    let mut client = Client::start(env!("CARGO_TARGET_TMPDIR").as_ref(), &arguments);
    if !input.is_empty() {
        client.pipe(input).await;
    }
    client.end().await
}

#[tokio::test]
async fn a_piped_list_of_every_square_plays_a_whole_game_on_either_side() {
    for side in ["x", "o"] {
        let arguments = format!("computer classic --level 1 --side {side}");
        let ending = play(&arguments, "a1\nb1\nc1\na2\nb2\nc2\na3\nb3\nc3\n").await;
        let last = ending.stdout.lines().last().unwrap();
        assert!(["X wins", "O wins", "Draw"].iter().any(|r| last.starts_with(r)), "{last}");
        assert_eq!(ending.status, Some(0));
    }
}

#[tokio::test]
async fn undo_takes_back_both_moves_and_hint_finds_the_win() {
    let arguments = "computer classic --level 1 --moves a1,a2,b1,b2,a3,c3";
    let ending = play(arguments, "draw\nundo\nhint\nc1\n").await;
    for line in
        ["O (the computer, level 1) declined the draw.", "Took back a3 and c3.", "Hint: c1."]
    {
        assert!(ending.stdout.contains(line), "{line}\n{}", ending.stdout);
    }
    ending.assert_result("X wins: 3 in a row (a1, b1, c1).");
}

#[tokio::test]
async fn input_that_ends_early_gives_a_command_that_resumes() {
    let ending = play("computer classic --level 2 --side O", "\n").await;
    ending.assert_failure(3, "To resume: ninefold computer classic --level 2 --side o --moves ");
    let command = ending.stderr.split_once("To resume: ninefold ").unwrap().1.trim();
    let resumed = play(command, "\n").await;
    assert_eq!(resumed.stderr, ending.stderr);
}

#[tokio::test]
async fn a_bad_level_or_list_of_moves_is_refused() {
    play("computer --level 9", "").await.assert_failure(2, "1 to 8");
    play("computer classic --moves a1,a1", "").await.assert_failure(2, "move 2, \"a1\"");
}
