//! One version of each game, which everything that any socket sees must agree with.

use crate::support::Server;
use ninefold::engine::{At, Engine};
use serde_json::{Value, json};
use std::collections::HashMap;

#[derive(Debug, Default)]
pub struct Checker {
    /// In the order in which they were first seen.
    pub games: Vec<Game>,
    /// By socket and room.
    views: HashMap<(usize, String), View>,
}

#[derive(Debug)]
pub struct Game {
    pub room: String,
    pub moves: Vec<At>,
    /// The result, its reason and the ratings.
    pub end: Option<Value>,
}

/// How far a game has come. Later is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct View {
    pub rev: usize,
    pub over: bool,
}

impl Game {
    pub fn latest(&self) -> View {
        View { rev: self.moves.len(), over: self.end.is_some() }
    }

    pub fn legal_moves(&self) -> Vec<At> {
        let mut engine = Engine::new(Default::default());
        self.moves.iter().for_each(|at| _ = engine.play(at.0, at.1).unwrap());
        engine.legal_moves()
    }

    fn agree(&mut self, rev: usize, at: At) {
        if rev > self.moves.len() {
            assert!(self.end.is_none(), "a move after the end of {self:?}");
            self.moves.push(at);
        }
        assert_eq!(self.moves[rev - 1], at, "two versions of move {rev} of {self:?}");
    }
}

fn end_of(event: &Value) -> Option<Value> {
    (!event["result"].is_null())
        .then(|| json!([event["result"], event["reason"], event["ratings"]]))
}

impl Checker {
    pub fn view(&self, socket: usize, room: &str) -> Option<View> {
        self.views.get(&(socket, room.to_owned())).copied()
    }

    pub fn game(&mut self, room: &str) -> &mut Game {
        let index = self.games.iter().position(|game| game.room == room).unwrap_or_else(|| {
            self.games.push(Game { room: room.to_owned(), moves: Vec::new(), end: None });
            self.games.len() - 1
        });
        &mut self.games[index]
    }

    /// Takes a `room`, `moved` or `ended`.
    pub fn observe(&mut self, socket: usize, event: &Value) {
        let room = event["room"].as_str().unwrap();
        let (old, game) = (self.view(socket, room), self.game(room));
        let end = end_of(event);
        let new = View { rev: event["rev"].as_u64().unwrap() as usize, over: end.is_some() };
        match event["type"].as_str().unwrap() {
            "room" => {
                assert!(old <= Some(new), "{event} goes back from {old:?}");
                let moves: Vec<At> = serde_json::from_value(event["moves"].clone()).unwrap();
                (1..).zip(moves).for_each(|(rev, at)| game.agree(rev, at));
            }
            "moved" => {
                assert_eq!(old, Some(View { rev: new.rev - 1, over: false }), "before {event}");
                game.agree(new.rev, serde_json::from_value(event["at"].clone()).unwrap());
            }
            _ => assert_eq!(old, Some(View { over: false, ..new }), "before {event}"),
        }
        if let Some(end) = end {
            assert_eq!(new.rev, game.moves.len(), "{event} ends {game:?} early");
            assert_eq!(*game.end.get_or_insert(end.clone()), end, "two results of {room}");
        }
        self.views.insert((socket, room.to_owned()), new);
    }

    /// Compares with the store, where `rated` are the games behind the ratings. Gives the number of
    /// games that ended, and of moves.
    pub async fn audit(&self, server: &Server, rated: &[String]) -> (usize, usize) {
        for game in &self.games {
            let stored = server.game(&game.room).await;
            assert_eq!((&stored["moves"], &end_of(&stored)), (&json!(game.moves), &game.end));
            let times_rated = rated.iter().filter(|&room| *room == game.room).count();
            assert_eq!(times_rated, usize::from(game.end.is_some()), "{game:?}");
        }
        (rated.len(), self.games.iter().map(|game| game.moves.len()).sum())
    }
}
