//! Working ratings out again from the results that a server shows.

use super::http_get;
use serde_json::{Value, json};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};
use std::collections::{HashMap, VecDeque};
use std::net::SocketAddr;

pub fn rated_seek() -> Value {
    json!({"rated": true, "clock": {"initial_ms": 600_000}})
}

async fn get(address: SocketAddr, path: String) -> Value {
    let (status, body) = http_get(address, &path, "").await;
    assert_eq!(status, 200, "{path}: {body}");
    serde_json::from_str(&body).unwrap()
}

/// `players` have played only rated games of ultimate, one at a time and among themselves. Checks
/// each change and each final rating, and gives the rooms.
pub async fn recompute_ratings(address: SocketAddr, players: &[String]) -> Vec<String> {
    let (mut games, mut shown) = (HashMap::new(), HashMap::new());
    for id in players {
        let (mut own, mut before) = (VecDeque::new(), json!(""));
        while let Some(cursor) = before.as_str() {
            let page = get(address, format!("/api/players/{id}?before={cursor}")).await;
            page["games"].as_array().unwrap().iter().for_each(|game| own.push_front(game.clone()));
            shown.insert(id.as_str(), page["ratings"][0].clone());
            before = page["next"].clone();
        }
        assert_eq!(shown[id.as_str()]["games"].as_u64().unwrap_or(0), own.len() as u64);
        games.insert(id.as_str(), own);
    }
    let (mut ratings, mut rooms) = (HashMap::<String, Glicko2Rating>::new(), Vec::new());
    let sides = |game: &Value| {
        ["x", "o"].map(|side| game["players"][side]["id"].as_str().unwrap().to_owned())
    };
    // A game's turn has come when it is the oldest that is left for both of its players.
    while let Some(game) = (games.values().filter_map(VecDeque::front))
        .find(|game| sides(game).iter().all(|id| games[id.as_str()][0]["room"] == game["room"]))
        .cloned()
    {
        let outcome = match game["result"].as_str().unwrap() {
            "x" => Outcomes::WIN,
            "o" => Outcomes::LOSS,
            _ => Outcomes::DRAW,
        };
        let old = sides(&game).map(|id| ratings.get(&id).copied().unwrap_or_default());
        let new: [_; 2] = glicko2(&old[0], &old[1], &outcome, &Glicko2Config::new()).into();
        for (index, (id, side)) in sides(&game).into_iter().zip(["x", "o"]).enumerate() {
            let change = &game["ratings"][side];
            assert_eq!(change["before"].as_f64(), Some(old[index].rating.round()), "{game}");
            assert_eq!(change["after"].as_f64(), Some(new[index].rating.round()), "{game}");
            games.get_mut(id.as_str()).unwrap().pop_front();
            ratings.insert(id, new[index]);
        }
        rooms.push(game["room"].as_str().unwrap().to_owned());
    }
    assert!(games.values().all(VecDeque::is_empty), "the histories disagree");
    for (id, rating) in ratings {
        assert_eq!(shown[id.as_str()]["rating"].as_f64(), Some(rating.rating.round()));
        assert_eq!(shown[id.as_str()]["deviation"].as_f64(), Some(rating.deviation.round()));
    }
    rooms
}
