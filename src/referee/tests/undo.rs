use super::*;

#[test]
fn an_undo_goes_back_to_just_before_the_askers_last_move() {
    for (asker, plies) in [(O, 1), (X, 2)] {
        let mut table = Table::underway(casual());
        table.offer(asker, Undo).unwrap();
        let room = table.room();
        assert_eq!((room.offers[0].plies, room.moves.len(), room.rev), (Some(plies), 2, 2));

        table.accept(asker.other(), Undo).unwrap();
        let room = table.room();
        assert_eq!((room.turn, room.moves.len(), room.rev), (Some(asker), 2 - plies, 3));
        assert_eq!(table.told, [None]);
    }
}

#[test]
fn an_undo_needs_a_move_of_the_askers() {
    let mut table = Table::new(casual());
    assert_eq!(table.offer(X, Undo), Err(Refused::NothingToUndo));
    table.play_any();
    assert_eq!(table.offer(O, Undo), Err(Refused::NothingToUndo));
    assert_eq!(table.offer(X, Undo), Ok(()));
}

#[test]
fn an_undo_restores_both_clocks_to_the_start_of_that_turn() {
    for (asker, restored, later) in
        [(O, (57_000, 60_000), (57_000, 59_000)), (X, (60_000, 60_000), (59_000, 60_000))]
    {
        let mut table = Table::underway(timed());
        table.pass(5_000).play_any();
        table.pass(9_000).play_any();
        table.pass(3_000).reload().agree(asker, Undo);
        assert_eq!(table.clocks(), restored);
        assert_eq!(table.pass(1_000).clocks(), later);
    }
}

#[test]
fn an_undo_to_the_empty_board_does_not_reverse_having_moved() {
    let mut table = Table::underway(paired(timed()));
    table.agree(X, Undo);
    table.reload();
    assert_eq!((table.times().running, table.times().abort_in_ms), (Some(X), None));
    table.clone().assert_ends_in(60_000, Outcome::O, Reason::Timeout);
    table.ask(X, Command::Resign).unwrap();
    assert_eq!(table.ending(), Some((Outcome::O, Reason::Resignation)));
}

#[test]
fn crossing_undo_offers_are_no_consent() {
    let mut table = Table::underway(casual());
    table.offer(X, Undo).unwrap();
    table.offer(O, Undo).unwrap();
    assert_eq!((table.offers(), table.room().rev), (vec![(Undo, X), (Undo, O)], 2));
    table.accept(X, Undo).unwrap();
    assert_eq!((table.offers(), table.room().moves.len()), (vec![], 1));
}

#[test]
fn a_rated_game_has_no_undo() {
    let mut table = Table::underway(Setup { rated: true, ..paired(timed()) });
    assert_eq!(error_code(table.offer(O, Undo)), ErrorCode::NotAllowed);
}

#[test]
fn a_game_has_200_undos() {
    let mut table = Table::new(casual());
    table.play_any();
    for _ in 0..200 {
        table.agree(X, Undo);
        table.play_any();
    }
    let refusal = Refusal::from(table.restart(1).offer(X, Undo).unwrap_err());
    assert_eq!(refusal, Refusal::new(ErrorCode::TooMany, "A game has at most 200 undos."));
}
