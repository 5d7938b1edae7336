use super::*;

#[test]
fn clocks_start_once_both_have_moved_and_those_moves_earn_nothing() {
    let mut table = Table::new(timed());
    for _ in 0..2 {
        table.pass(100_000);
        assert_eq!((table.clocks(), table.times().running), ((60_000, 60_000), None));
        table.play_any();
    }
    assert_eq!((table.clocks(), table.times().running), ((60_000, 60_000), Some(X)));
    table.pass(1_500);
    assert_eq!(table.clocks(), (58_500, 60_000));
}

#[test]
fn a_move_costs_its_time_and_earns_the_increment() {
    let mut table = Table::underway(timed());
    table.pass(5_000).play_any();
    table.pass(500).play_any();
    assert_eq!(table.clocks(), (57_000, 61_500));
}

#[test]
fn the_refund_is_the_least_of_300_ms_the_round_trip_and_the_time_taken() {
    for (took, round_trip_ms, refund) in [(1_000, 900, 300), (1_000, 80, 80), (50, 200, 50)] {
        let mut table = Table::underway(timed());
        table.pass(took).ask(X, Command::Move { at: (4, 4), rev: None, round_trip_ms }).unwrap();
        assert_eq!(table.clocks().0, 62_000 - took + refund);
    }
}

#[test]
fn a_flag_falls_with_nobody_connected() {
    let mut table = Table::underway(timed());
    table.leave(X).leave(O);
    assert_eq!(table.referee.wait(), Some(Wait::Flag));
    table.assert_ends_in(60_000, Outcome::O, Reason::Timeout);
    assert_eq!((table.clocks(), table.times().running), ((0, 60_000), None));
}

#[test]
fn the_flag_waits_for_the_movers_allowance() {
    for (round_trip_ms, allowance) in [(120, 120), (5_000, 300)] {
        let mut table = Table::underway(timed());
        table.referee.set_presence(First, Some(round_trip_ms), table.now);
        table.referee.set_presence(Second, Some(200), table.now);

        let mut in_time = table.clone();
        in_time.pass(60_000 + allowance - 1);
        in_time.ask(X, Command::Move { at: (4, 4), rev: None, round_trip_ms }).unwrap();
        assert_eq!(in_time.clocks().0, 2_001);

        table.assert_ends_in(60_000 + allowance, Outcome::O, Reason::Timeout);
    }
}

#[test]
fn a_late_move_cannot_borrow_a_slower_sockets_allowance() {
    let mut table = Table::underway(timed());
    table.referee.set_presence(First, Some(300), table.now);
    let late = Command::Move { at: (4, 4), rev: None, round_trip_ms: 20 };
    assert_eq!(table.pass(60_100).ask(X, late), Err(Refused::GameOver));
    assert_eq!(table.ending(), Some((Outcome::O, Reason::Timeout)));
    assert_eq!(table.room().moves.len(), 2);
}

#[test]
fn the_end_of_a_game_stops_its_clocks() {
    let mut table = Table::underway(timed());
    table.pass(7_000).ask(O, Command::Resign).unwrap();
    assert_eq!(table.pass(DAY).clocks(), (53_000, 60_000));
    assert_eq!(table.restart(DAY).clocks(), (53_000, 60_000));
}

#[test]
fn nobody_pays_for_a_slow_disk() {
    let mut table = Table::underway(timed());
    table.referee.handle(table.now, First, move_to((4, 4)), next_code).unwrap();
    table.now = table.now + 2_000;
    table.store();
    assert_eq!(table.clocks().1, 60_000);
    // Storing an offer begins no turn.
    table.pass(1_000).offer(X, Draw).unwrap();
    assert_eq!(table.clocks().1, 59_000);
}

#[test]
fn a_move_read_before_its_turn_was_told_costs_nothing() {
    let mut table = Table::underway(timed());
    table.referee.handle(Time(table.now.0 - 5), First, move_to((4, 4)), next_code).unwrap();
    table.store();
    assert_eq!(table.clocks(), (62_000, 60_000));
}

#[test]
fn after_a_restart_the_clocks_stand_as_last_stored_for_15_s() {
    let mut table = Table::underway(timed());
    table.pass(10_000).play_any();
    table.pass(59_000).restart(DAY).pass(14_000);
    let times = table.times();
    assert_eq!((times.running, times.starts_in_ms), (Some(O), Some(1_000)));
    assert_eq!(table.clocks(), (52_000, 60_000));

    table.pass(3_000);
    assert_eq!((table.clocks(), table.times().starts_in_ms), ((52_000, 58_000), None));
    table.assert_ends_in(58_000, Outcome::X, Reason::Timeout);
}

#[test]
fn each_side_has_the_grace_until_its_own_move() {
    let mut table = Table::underway(timed());
    table.restart(1_000).pass(5_000).play_any();
    assert_eq!(table.clone().pass(11_000).clocks(), (62_000, 59_000));
    table.pass(1_000).play_any();
    assert_eq!(table.pass(1_000).clocks(), (61_000, 62_000));
}

#[test]
fn a_stall_is_given_back_in_its_own_turn_alone() {
    let mut table = Table::underway(timed());
    table.pass(5_000).referee.excuse(2_000);
    table.clone().assert_ends_in(57_000, Outcome::O, Reason::Timeout);
    table.play_any();
    assert_eq!(table.pass(1_000).clocks(), (59_000, 59_000));
}

#[test]
fn leaving_memory_is_no_downtime() {
    let mut table = Table::underway(timed());
    table.restart(1_000).pass(25_000).reload();
    assert_eq!(table.clocks(), (50_000, 60_000));
    table.play_any();
    assert_eq!(table.pass(4_000).reload().clocks(), (52_000, 56_000));
}

#[test]
fn no_clock_runs_while_the_server_is_down() {
    let mut table = Table::underway(timed());
    table.pass(30_000).set_service(Service::Down).pass(DAY);
    assert_eq!((table.ending(), table.referee.deadline()), (None, None));
    assert_eq!((table.clocks(), table.times().running), ((60_000, 60_000), None));

    table.set_service(Service::UpSince(table.now));
    table.assert_ends_in(15_000 + 60_000, Outcome::O, Reason::Timeout);
}

#[test]
fn a_move_that_outruns_the_news_of_recovery_earns_its_increment() {
    let mut table = Table::underway(timed());
    table.set_service(Service::Down).pass(30_000).play_any();
    assert_eq!(table.clocks(), (62_000, 60_000));
}

#[test]
fn a_machine_clock_set_back_across_a_restart_gives_the_usual_grace() {
    let mut table = Table::underway(timed());
    table.now = Time(table.now.0 - DAY);
    table.restart(0).assert_ends_in(15_000 + 60_000, Outcome::O, Reason::Timeout);
}

#[test]
fn a_machine_clock_set_back_long_after_the_start_fells_no_flag() {
    let mut table = Table::new(timed());
    table.pass(DAY).play_any();
    table.play_any();
    table.now = Time(table.now.0 - 5_000);
    table.reload().assert_ends_in(60_000, Outcome::O, Reason::Timeout);
}
