use super::*;

fn grant_seek(bench: &mut Bench) {
    bench.expect("seek");
    bench.hear(json!({"type": "seeking", "variant": "classic"}));
    bench.ok();
}

fn seeking() -> Bench {
    let mut bench = Bench::connected(Goal::Seek(Terms { clock: "5+3".parse().ok(), ..classic() }));
    grant_seek(&mut bench);
    bench.notices.clear();
    bench
}

fn cancelling() -> Bench {
    let mut bench = seeking();
    bench.command(Command::Computer(Level::MAX));
    bench.expect("cancel");
    bench
}

fn creating() -> Bench {
    let mut bench = cancelling();
    bench.hear(json!({"type": "cancelled"}));
    bench.ok();
    let create = bench.expect("create");
    assert_eq!((&create["variant"], &create["computer"]), (&json!("classic"), &json!(8)));
    assert_eq!(create["clock"]["initial_ms"], 300_000);
    bench
}

#[test]
fn the_computer_is_suggested_once_after_ten_seconds() {
    let mut bench = seeking();
    assert_eq!(bench.wait(), Duration::from_secs(10));
    bench.expect_notices(&[Notice::ComputerOffered]);
    bench.reconnect(json!([]));
    grant_seek(&mut bench);
    assert_eq!(bench.session.deadline(), None);
}

#[test]
fn the_word_overtakes_moves_that_wait_for_a_game() {
    let mut bench = seeking();
    bench.play("a1");
    bench.command(Command::Computer(Level::MAX));
    bench.expect("cancel");
}

#[test]
fn a_pairing_that_wins_the_race_is_played() {
    let mut bench = cancelling();
    bench.snapshot(json!({}));
    bench.refuse("not_seeking");
    bench.expect_silence();
    assert_eq!(bench.notices.pop(), Some(Notice::Rejected(Rejection::PairedFirst)));
}

#[test]
fn a_lost_cancel_is_repeated_unless_a_pairing_came_of_the_seek() {
    let mut bench = cancelling();
    bench.reconnect(json!([]));
    grant_seek(&mut bench);
    bench.expect("cancel");
    bench.reconnect(json!([]));
    bench.expect("seek");
    bench.refuse("too_many");
    bench.admit(json!({}));
    bench.expect_silence();
    assert_eq!(bench.notices.pop(), Some(Notice::Rejected(Rejection::PairedFirst)));
}

#[test]
fn a_create_whose_answer_was_lost_makes_no_second_game() {
    let mut bench = creating();
    bench.reconnect(json!([{"room": ROOM, "variant": "classic", "you": "x", "status": "playing"}]));
    bench.expect("join");
}

#[test]
fn the_seek_is_taken_up_again_if_the_server_refuses_the_computer() {
    let mut bench = creating();
    bench.refuse("not_allowed");
    bench.expect("seek");
}
