//! `Player`, `MoveStrategy` and `play_out`.

use crate::support::{after, moves};
use ninefold::engine::Mark::{O, X};
use ninefold::engine::{
    At, Engine, Game, IllegalMove, Mark, MoveStrategy, PlayOutError, Player, Status, UltimateGame,
};

/// Plays the moves given, then stops.
struct Script(std::vec::IntoIter<At>);

impl<G> MoveStrategy<G> for Script {
    fn choose(&mut self, _: &G) -> Option<At> {
        self.0.next()
    }
}

fn scripted<G>(mark: Mark, script: &str) -> Player<'static, G> {
    Player::new(mark, Script(moves(script).into_iter()))
}

#[test]
fn x_starts_whichever_player_is_named_first() {
    let mut game = Game::new(3).unwrap();
    let result = game.play_out(&mut scripted(O, "10 11"), &mut scripted(X, "00 01 02"));
    assert_eq!(result, Ok(Status::Won(X)));
    assert_eq!(game.moves(), moves("00 10 01 11 02"));
}

#[test]
fn a_closure_is_a_strategy_and_may_borrow() {
    let mut turns = Vec::new();
    let first = |game: &UltimateGame| game.legal_moves().first().copied();
    let watchful = |game: &UltimateGame| {
        turns.push(game.turn());
        first(game)
    };
    let mut game = UltimateGame::new();
    let result = game.play_out(&mut Player::new(X, first), &mut Player::new(O, watchful));
    assert!(game.status().is_over());
    assert_eq!(result, Ok(game.status()));
    assert_eq!(turns, vec![O; game.moves().len() / 2]);
}

#[test]
fn a_stopped_game_keeps_its_moves_and_can_go_on() {
    let mut game = after("classic", "");
    let mut x = scripted::<Engine>(X, "00 01 22");
    assert_eq!(game.play_out(&mut x, &mut scripted(O, "10")), Err(PlayOutError::Stopped(O)));
    assert_eq!(game, after("classic", "00 10 01"));
    assert_eq!(game.play_out(&mut x, &mut scripted(O, "11 12")), Ok(Status::Won(O)));
}

#[test]
fn an_illegal_choice_is_reported_and_not_played() {
    let mut game = after("ultimate", "");
    let result = game.play_out(&mut scripted(X, "40"), &mut scripted(O, "30"));
    let cause = IllegalMove::WrongBoard { required: 0 };
    assert_eq!(result, Err(PlayOutError::Illegal { mark: O, at: (3, 0), cause }));
    assert_eq!(game, after("ultimate", "40"));
}

#[test]
fn two_players_of_one_mark_are_refused() {
    let mut game = after("classic", "");
    let result = game.play_out(&mut scripted(X, "00"), &mut scripted(X, "11"));
    assert_eq!((result, game.moves().len()), (Err(PlayOutError::SameMark(X)), 0));
}

#[test]
fn a_finished_game_asks_nobody() {
    let mut game = after("1x1", "00");
    assert_eq!(game.play_out(&mut scripted(X, ""), &mut scripted(O, "")), Ok(Status::Won(X)));
}
