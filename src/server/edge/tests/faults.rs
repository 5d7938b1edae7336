//! A panic, a write that lands late, a crash between a result and its reader, and a change of flags.

use super::*;
use crate::protocol::RoomCode;
use crate::referee::{PlayerId, Time};
use crate::server::transport::Notice;
use crate::store::{Answer, Deed, Measure, Memory, Order, Reader, StoreError, Write, Written};
use futures::FutureExt;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[derive(Default)]
struct Faulty {
    memory: Memory,
    panic_on_reading: AtomicBool,
    /// Runs at every read.
    on_reading: Mutex<Option<Box<dyn Fn() + Send>>>,
    /// The next commit is made, but reported as failed.
    lose_receipt: AtomicBool,
    /// While this is set, every commit is made and reported as failed.
    unconfirmed: AtomicBool,
}

impl Backend for Faulty {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        let committed = self.memory.commit(writes);
        if self.lose_receipt.swap(false, SeqCst) || self.unconfirmed.load(SeqCst) {
            return committed.map(|_| Err(StoreError::Unavailable)).boxed();
        }
        committed
    }

    fn reader(&self) -> &dyn Reader {
        assert!(!self.panic_on_reading.swap(false, SeqCst), "this panic is on purpose");
        self.on_reading.lock().iter().for_each(|run| run());
        &self.memory
    }

    /// As while a backup runs.
    fn scrub(&self) -> Answer<bool> {
        std::future::ready(Ok(false)).boxed()
    }

    fn close(&self) -> Answer<()> {
        self.memory.close()
    }
}

/// A game of ultimate, and X's socket.
async fn game(edge: &Arc<Edge>) -> (Value, Peer) {
    let (mut x, mut o) = (Peer::new(edge).await, Peer::new(edge).await);
    let room = x.ask(json!({"type": "create", "side": "x"})).await["room"].clone();
    o.ask(json!({"type": "join", "room": room})).await;
    assert_eq!(x.next().await["status"], "playing");
    (room, x)
}

/// A `room` from during the outage may come first.
async fn settled(peer: &mut Peer) {
    while peer.next().await["moves"] != json!([[4, 0]]) {}
}

fn play(room: &Value) -> Value {
    json!({"type": "move", "room": room, "at": [4, 0]})
}

#[tokio::test]
async fn a_move_whose_commit_is_in_doubt_is_settled_by_a_later_room() {
    let backend = Arc::new(Faulty::default());
    let parts = start("", backend.clone());
    let (room, mut x) = game(&parts.edge).await;
    backend.lose_receipt.store(true, SeqCst);
    assert_eq!(x.ask(play(&room)).await["code"], "unavailable");
    settled(&mut x).await;
}

#[tokio::test]
async fn a_room_that_panics_recovers_and_harms_no_other() {
    let backend = Arc::new(Faulty::default());
    let parts = start("", backend.clone());
    let (doomed, mut victim) = game(&parts.edge).await;
    backend.panic_on_reading.store(true, SeqCst);
    backend.lose_receipt.store(true, SeqCst);
    assert_eq!(victim.ask(play(&doomed)).await["code"], "unavailable");
    settled(&mut victim).await;
    assert_eq!(parts.edge.metrics.panics.get(), 1);

    while parts.edge.uptime.is_down() {
        tokio::task::yield_now().await;
    }
    let (healthy, mut bystander) = game(&parts.edge).await;
    assert_eq!(bystander.ask(play(&healthy)).await["type"], "moved");
}

#[tokio::test]
async fn a_panic_while_serving_still_answers_the_request() {
    let backend = Arc::new(Faulty::default());
    let parts = start("", backend.clone());
    let mut peer = Peer::new(&parts.edge).await;
    parts.recovered.wait().await;
    backend.panic_on_reading.store(true, SeqCst);
    let watch = json!({"type": "watch", "room": RoomCode::random()});
    assert_eq!(peer.ask(watch.clone()).await["code"], "unavailable");
    assert_eq!(peer.ask(watch).await["code"], "no_such_room");
}

#[tokio::test]
async fn a_paired_game_stays_due_from_its_result_until_the_lobby_has_heard() {
    let store = Arc::new(Memory::default());
    let crashed = start("", store.clone());
    let (mut a, mut b) = (Peer::new(&crashed.edge).await, Peer::new(&crashed.edge).await);
    a.ask(json!({"type": "seek"})).await;
    b.ask(json!({"type": "seek"})).await;
    let room = a.next().await["room"].clone();
    assert_eq!(a.ask(json!({"type": "resign", "room": room})).await["type"], "ended");
    assert_eq!(json!(store.due(Time(0)).await.unwrap()), json!([room]));

    // The first server says nothing more while its players stay, as if it had crashed.
    let restarted = start("", store.clone());
    let heard = async {
        while !store.due(Time(0)).await.unwrap().is_empty() {
            tokio::task::yield_now().await;
        }
    };
    timeout(PATIENCE, heard).await.expect("it is still due");
    // Nothing else has had a word for the lobby.
    assert_eq!(restarted.edge.lobby.len(), 1);
}

#[tokio::test]
async fn a_request_that_waits_for_the_lobby_to_recover_does_not_hold_up_its_sockets_games() {
    let options = Options::parse_from(["server"]);
    let mut parts = Parts::start(&options, Arc::new(Memory::default()), None).unwrap();
    let (mut x, mut o) = (Peer::new(&parts.edge).await, Peer::new(&parts.edge).await);
    let room = x.ask(json!({"type": "create", "side": "x"})).await["room"].clone();
    o.ask(json!({"type": "join", "room": room})).await;
    x.next().await;
    o.0.send(Message::text(r#"{"type":"list"}"#)).await.unwrap();
    x.ask(play(&room)).await;
    assert_eq!(o.next().await["type"], "moved");
    parts.start_upkeep();
    assert_eq!(o.next().await["rooms"][0]["room"], room);
}

#[tokio::test]
async fn neither_a_room_nor_an_export_shows_a_move_that_the_store_has_not_confirmed() {
    let backend = Arc::new(Faulty::default());
    let parts = start("", backend.clone());
    let (room, mut x) = game(&parts.edge).await;
    let path = format!("/api/games/{}/export", room.as_str().unwrap());
    // The file is dated by the second in which it is made.
    let undated = async || {
        let file = get(&parts.edge, &path).await;
        Vec::from_iter(
            str::from_utf8(&file)
                .unwrap()
                .lines()
                .filter(|it| !it.to_lowercase().contains("date"))
                .map(String::from),
        )
    };
    let before = undated().await;
    backend.unconfirmed.store(true, SeqCst);
    assert_eq!(x.ask(play(&room)).await["code"], "unavailable");
    assert_eq!(x.next().await["moves"], json!([]));
    assert_eq!(undated().await, before);

    backend.unconfirmed.store(false, SeqCst);
    settled(&mut x).await;
    assert_ne!(undated().await, before);
}

#[tokio::test]
async fn welcome_goes_before_news_that_came_while_it_was_being_made() {
    let backend = Arc::new(Faulty::default());
    let parts = start("", backend.clone());
    let (_phone, welcome) = Peer::hello(&parts.edge, json!({})).await;
    let (player, network) =
        (welcome["player"]["id"].as_str().unwrap().parse().unwrap(), parts.edge.network.clone());
    let rename = move || network.notify(player, Notice::Renamed("ada".into()));
    *backend.on_reading.lock() = Some(Box::new(rename));
    let (mut laptop, first) = Peer::hello(&parts.edge, json!({"token": welcome["token"]})).await;
    assert_eq!([&first["type"], &laptop.next().await["type"]], ["welcome", "renamed"]);
}

#[tokio::test]
async fn stored_chat_is_not_shown_once_chat_is_turned_off() {
    let store = Arc::new(Memory::default());
    let before = start("", store.clone());
    let (mut x, welcome) = Peer::hello(&before.edge, json!({})).await;
    let room = x.ask(json!({"type": "create"})).await["room"].clone();
    assert_eq!(x.ask(json!({"type": "chat", "room": room, "text": "hi"})).await["number"], 1);
    for (flags, text) in [("", json!("hi")), ("--no-chat", Value::Null)] {
        let after = start(flags, store.clone());
        let (mut x, _) = Peer::hello(&after.edge, json!({"token": welcome["token"]})).await;
        assert_eq!(x.ask(json!({"type": "join", "room": room})).await["chat"][0]["text"], text);
    }
}

#[tokio::test]
async fn erasures_that_wait_for_their_bytes_to_go_hold_up_no_other_order() {
    let mut parts = start("", Arc::new(Faulty::default()));
    parts.follow_orders().await.unwrap();
    let (room, mut x) = game(&parts.edge).await;
    for player in 0..150 {
        parts.edge.enforcer.give(PlayerId([player; 16]), Measure::Erase).await.unwrap();
    }
    let deed = Deed::Abort(room.as_str().unwrap().parse().unwrap());
    let order = Order { deed, by_operator: true, made: Time(0) };
    parts.edge.storage.write(Write::Order(Box::new(order))).await.unwrap();
    assert_eq!(x.next().await["reason"], "operator");
}
