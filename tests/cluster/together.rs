//! Several servers as one, when all goes well and when one thing fails.

use crate::fleet::{Fleet, table};
use crate::services::{Nats, Postgres};
use crate::support::{Contest, Peer, Server, check_rounds, patiently, rated_seek, until};
use futures::StreamExt;
use serde_json::{Value, json};
use std::sync::atomic::Ordering::SeqCst;

const OPENING: [[usize; 2]; 2] = [[4, 0], [0, 4]];

fn to(room: &str, kind: &str, mut fields: Value) -> Value {
    (fields["type"], fields["room"]) = (kind.into(), room.into());
    fields
}

async fn next(peer: &mut Peer, kind: &str) -> Value {
    peer.skip_to(|event| event["type"] == kind).await
}

/// A lost stream and a change of owner are each repaired with a `room`, so one fault may send two.
async fn move_after_repairs(mover: &mut Peer, other: &mut Peer, request: Value) -> Value {
    let is_repair =
        |event: &Value| ["room", "presence", "game"].iter().any(|it| event["type"] == *it);
    mover.send(request).await;
    let moved = mover.skip_to(|event| !is_repair(event)).await;
    assert_eq!(moved["type"], "moved", "{moved}");
    assert_eq!(other.skip_to(|event| !is_repair(event)).await, moved);
    moved
}

#[tokio::test]
async fn one_lobby_pairs_across_servers_and_the_match_goes_on_as_on_one() {
    let fleet = Fleet::new().await;
    let [a, b, c] = fleet.three().await;
    let (mut x, mut o, mut fan) = (b.player("x").await, c.player("o").await, a.player("fan").await);
    let mut seek = rated_seek();
    seek["type"] = "seek".into();
    x.ask(seek.clone(), "seeking").await;
    o.ask(seek, "seeking").await;
    o.send(json!({"type": "cancel"})).await;
    let start = o.expect("room").await;
    assert_eq!(o.expect("error").await["code"], "not_seeking");
    let room = start["room"].as_str().unwrap();
    assert_eq!(x.expect("room").await["room"], room);
    if start["you"] == "x" {
        std::mem::swap(&mut x, &mut o);
    }
    fan.send(json!({"type": "list", "follow": true})).await;
    fan.skip_to(|lobby| lobby["rooms"][0]["room"] == room && lobby["online"] == 3).await;
    fan.send(json!({"type": "list"})).await;
    fan.send(to(room, "watch", json!({}))).await;
    next(&mut fan, "room").await;

    fan.ask(to(room, "chat", json!({"text": "psst"})), "chat").await;
    o.refused(to(room, "move", json!({"at": [4, 0], "id": 5})), "not_your_turn").await;
    for (ply, at) in OPENING.into_iter().enumerate() {
        [&mut x, &mut o][ply].send(to(room, "move", json!({"at": at}))).await;
        for peer in [&mut x, &mut o, &mut fan] {
            assert_eq!(peer.expect("moved").await["at"], json!(at));
        }
    }
    x.send(json!({"type": "rename", "name": "Ada"})).await;
    assert_eq!(fan.expect("room").await["players"]["x"]["name"], "Ada");
    o.send(to(room, "resign", json!({}))).await;
    assert_eq!(fan.expect("ended").await["ratings"]["x"]["after"], 1662);

    x.send(to(room, "offer", json!({"what": "rematch"}))).await;
    next(&mut o, "offered").await;
    let rematch = o.ask(to(room, "accept", json!({"what": "rematch", "id": 9})), "rematch").await;
    assert_eq!(o.expect("room").await["room"], rematch["next"]);
    assert_eq!(o.expect("ok").await["id"], 9);
    next(&mut x, "rematch").await;
    assert_eq!(x.expect("room").await["you"], "o");

    let code = x.ask(json!({"type": "transfer"}), "transfer").await["code"].clone();
    assert_eq!(a.hello(json!({"code": code})).await.welcome["rooms"][0]["room"], rematch["next"]);
    drop(x);
    o.skip_to(|event| event["room"] == rematch["next"] && event["online"]["o"] == false).await;
    drop((o, fan));
    assert_eq!(b.get("/api/games/7GQ4M2KD").await.0, 404);
}

#[tokio::test]
async fn an_event_crosses_once_and_the_loss_of_the_last_move_is_made_good() {
    let fleet = Fleet::new().await;
    let (owner, (edge, tap)) = (fleet.server().await, fleet.tapped_server("").await);
    let mut game = table(&owner, [&owner, &edge], json!({})).await;
    let mut fans = Vec::new();
    for _ in 0..20 {
        fans.push(edge.player("fan").await);
        fans.last_mut().unwrap().watch(&game.room).await;
    }
    // The count is the last thing that the room has to say, so no later event can show the gap.
    game.o.skip_to(|event| event["spectators"] == 20).await;
    game.play(&OPENING).await;
    assert_eq!(tap.moves_seen.load(SeqCst), 2);

    tap.drop_next_move.store(true, SeqCst);
    game.x.ask(to(&game.room, "move", json!({"at": [4, 4]})), "moved").await;
    assert_eq!(game.o.expect("room").await["moves"], json!([[4, 0], [0, 4], [4, 4]]));
    for fan in &mut fans {
        assert_eq!(next(fan, "room").await["rev"], 3);
    }
    // The repair counts as downtime, of which everyone is sent a `room`.
    game.o.send(to(&game.room, "move", json!({"at": [4, 1], "rev": 3}))).await;
    assert_eq!(next(&mut game.o, "moved").await["rev"], 4);
    assert_eq!(next(&mut game.x, "moved").await["rev"], 4);
}

#[tokio::test]
async fn a_tournament_outlives_the_server_that_ran_it() {
    let fleet = Fleet::new().await;
    let [a, mut b, c] = fleet.three().await;
    let mut contest = Contest::gather(&b, json!({"format": "swiss", "rounds": 3}), 0).await;
    for server in [&a, &c].repeat(4) {
        contest.players.push(server.player("pupil").await);
        contest.players.last_mut().unwrap().tournament("enter", &contest.code).await;
    }
    contest.start().await;
    // The first round's results find nobody to take them, and the others wait for its successor.
    let mut games = Vec::new();
    for player in &mut contest.players {
        games.push(next(player, "room").await);
    }
    b.kill().await;
    for (player, game) in contest.players.iter_mut().zip(games) {
        player.send(to(game["room"].as_str().unwrap(), "join", json!({}))).await;
    }
    contest.play_out().await;
    assert_eq!(check_rounds(&contest.page(&c).await), 12);
}

#[tokio::test]
async fn when_a_server_dies_its_timed_games_and_its_lobby_move_unasked_and_no_clock_is_charged() {
    let fleet = Fleet::new().await;
    let [mut a, b, c] = fleet.three().await;
    let clock = json!({"clock": {"initial_ms": 600_000}});
    let mut watched = table(&a, [&b, &c], clock.clone()).await;
    let mut deserted = table(&a, [&a, &a], clock).await;
    watched.play(&OPENING).await;
    deserted.play(&OPENING).await;
    let mut fan = b.player("fan").await;
    let mut other_fan = c.player("fan").await;
    fan.watch(&watched.room).await;
    other_fan.watch(&watched.room).await;
    let mut seeker = b.player("seeker").await;
    seeker.ask(json!({"type": "seek"}), "seeking").await;
    assert_eq!(a.metric("lobby_here").await, 1);

    a.kill().await;
    drop((fan, other_fan));
    for peer in [&mut watched.x, &mut watched.o] {
        let room = peer.expect("room").await;
        assert_eq!((&room["rev"], &room["time_ms"]["x"]), (&json!(2), &json!(600_000)));
    }
    let inherited = async || {
        b.metric("rooms_inherited_total").await + c.metric("rooms_inherited_total").await == 2
    };
    until("both takeovers", inherited).await;
    let request = to(&watched.room, "move", json!({"at": [4, 4]}));
    let moved = move_after_repairs(&mut watched.x, &mut watched.o, request).await;
    assert_eq!(moved["time_ms"]["x"], 600_000);

    assert_eq!(b.game(&watched.room).await["spectators"], 0);
    for server in [&b, &c] {
        assert_eq!(server.game(&deserted.room).await["time_ms"]["x"], 600_000);
    }

    let mut late = c.player("late").await;
    late.ask(json!({"type": "seek"}), "seeking").await;
    assert_eq!(late.expect("room").await["room"], seeker.expect("room").await["room"]);
}

#[tokio::test]
async fn a_server_that_stops_hands_over_without_waiting_for_its_lease_to_run_out() {
    let fleet = Fleet::new().await;
    let [mut a, b, c] = fleet.three().await;
    let mut game = table(&a, [&b, &c], json!({})).await;
    game.play(&OPENING).await;
    a.signal("TERM").await;
    assert!(a.exit_status().await.success());
    let leases = fleet.postgres.client().await.query("SELECT FROM leases", &[]).await;
    assert_eq!(leases.unwrap().len(), 2);
    assert_eq!(game.x.expect("room").await["rev"], 2);
    assert_eq!(game.o.expect("room").await["rev"], 2);
    let request = to(&game.room, "move", json!({"at": [4, 4]}));
    assert_eq!(move_after_repairs(&mut game.x, &mut game.o, request).await["rev"], 3);
}

#[tokio::test]
async fn a_server_that_is_cut_off_from_nats_refuses_moves_loses_its_rooms_and_comes_back() {
    let fleet = Fleet::new().await;
    let (other, (owner, tap)) = (fleet.server().await, fleet.tapped_server("").await);
    let mut game = table(&owner, [&owner, &other], json!({})).await;
    game.play(&OPENING).await;

    tap.cut.send_replace(true);
    other.await_metric("rooms_inherited_total", 1).await;
    assert_eq!(owner.get("/healthz").await.0, 503);
    game.x.send(to(&game.room, "move", json!({"at": [4, 1], "rev": 2}))).await;
    assert_eq!(next(&mut game.x, "error").await["code"], "unavailable");
    let mut moved_on = other.again(&game.x).await;
    moved_on.join(&game.room).await;
    moved_on.ask(to(&game.room, "move", json!({"at": [4, 4], "rev": 2})), "moved").await;

    tap.cut.send_replace(false);
    assert_eq!(game.x.expect("room").await["moves"][2], json!([4, 4]));
}

#[tokio::test]
async fn a_player_whose_server_is_cut_off_is_sent_elsewhere_and_pays_nothing() {
    let fleet = Fleet::new().await;
    let (owner, (edge, tap)) = (fleet.server().await, fleet.tapped_server("outage=1s").await);
    let mut game = table(&owner, [&edge, &owner], json!({"clock": {"initial_ms": 600_000}})).await;
    game.play(&OPENING).await;
    tap.cut.send_replace(true);
    assert_eq!(game.x.close_code().await, Some(1001));
    // Before that, the clock only stands where the fault found it.
    let is_grace = |event: &Value| event["starts_in_ms"].as_u64() > Some(5_000);
    assert_eq!(game.o.skip_to(is_grace).await["time_ms"]["x"], 600_000);
    assert_eq!(owner.again(&game.x).await.join(&game.room).await["time_ms"]["x"], 600_000);
}

#[tokio::test]
async fn a_review_is_worked_out_once_whichever_servers_are_asked() {
    let fleet = Fleet::new().await;
    let [a, b] = [fleet.server().await, fleet.server().await];
    let mut game = table(&a, [&a, &b], json!({})).await;
    game.play(&OPENING).await;
    game.x.ask(to(&game.room, "resign", json!({})), "ended").await;
    let path = format!("/api/games/{}/review", game.room);
    until("the review", async || [b.get(&path).await.0, a.get(&path).await.0] == [200; 2]).await;
    assert_eq!([a.metric("reviews_total").await, b.metric("reviews_total").await], [1, 0]);
}

#[tokio::test]
async fn a_game_that_ends_unknown_to_the_lobby_keeps_nobody_from_seeking() {
    let fleet = Fleet::new().await;
    let (lobby, tap) = fleet.tapped_server("").await;
    lobby.await_metric("lobby_here", 1).await;
    let server = fleet.server().await;
    let (mut ann, mut bob) = (server.player("ann").await, server.player("bob").await);
    tap.drop_reports.store(true, SeqCst);
    ann.ask(json!({"type": "seek"}), "seeking").await;
    bob.ask(json!({"type": "seek"}), "seeking").await;
    let room = ann.expect("room").await["room"].clone();
    ann.ask(json!({"type": "resign", "room": room}), "ended").await;
    // The stream that lost the reports is given up.
    until("the loss", async || server.metric("streams_lost_total").await > 0).await;
    tap.drop_reports.store(false, SeqCst);
    ann.ask(json!({"type": "seek"}), "seeking").await;
}

#[tokio::test]
async fn a_rename_reaches_the_players_socket_on_another_server() {
    let fleet = Fleet::new().await;
    let [a, b, c] = fleet.three().await;
    let mut game = table(&a, [&b, &a], json!({})).await;
    c.again(&game.x).await.ask(json!({"type": "rename", "name": "Ada"}), "renamed").await;
    assert_eq!(game.o.expect("room").await["players"]["x"]["name"], "Ada");
}

#[tokio::test]
async fn a_server_waits_until_those_of_another_version_have_stopped() {
    let fleet = Fleet::new().await;
    let _maker_of_the_tables = fleet.server().await;
    let store = fleet.postgres.client().await;
    let lease = "INSERT INTO leases (node, server, expires) VALUES (999, 'old', 'infinity')";
    store.execute(lease, &[]).await.unwrap();
    let bus = async_nats::connect(fleet.nats.url()).await.unwrap();
    let is_no_ping =
        |it: &async_nats::Message| !str::from_utf8(&it.payload).unwrap().contains("Ping");
    let inbox = bus.subscribe("ninefold.*.999.*").await.unwrap();
    let mut inbox = inbox.filter(|message| std::future::ready(is_no_ping(message)));
    bus.flush().await.unwrap();

    // This is how version 1 answers a digest of a stream that it does not know.
    let old_server = async {
        for _ in 0..3 {
            let message = patiently("a probe", inbox.next()).await.unwrap();
            assert!(str::from_utf8(&message.payload).unwrap().contains(r#"{"Digest":[["Lobby","#));
            let [_, cluster, _, from] = message.subject.split('.').collect::<Vec<_>>()[..] else {
                panic!("{}", message.subject)
            };
            let answer = format!("{{\"Close\":[\"Lobby\",{}]}}\n", u64::MAX);
            bus.publish(format!("ninefold.{cluster}.{from}.999"), answer.into()).await.unwrap();
        }
        store.execute("DELETE FROM leases WHERE node = 999", &[]).await.unwrap();
    };
    let (server, ()) = tokio::join!(fleet.server(), old_server);
    assert_eq!(server.log().matches("other servers speak version 1").count(), 1);
    server.player("ann").await.ask(json!({"type": "seek"}), "seeking").await;
}

#[tokio::test]
async fn a_nats_login_is_percent_decoded() {
    let postgres = Postgres::new().await;
    let logins: [(&[_], _); 2] = [
        (&["--user", "a@b", "--pass", "p@ss/word"], "a%40b:p%40ss%2Fword"),
        (&["--auth", "t@ken"], "t%40ken"),
    ];
    for (flags, login) in logins {
        let nats = Nats::with(flags).await;
        let url = nats.url().replace("//", &format!("//{login}@"));
        let mut server = Server::start(&format!("--store {} --nats {url}", postgres.url())).await;
        assert_eq!(server.get("/healthz").await.0, 200);
        server.signal("TERM").await;
        server.exit_status().await;
    }
}
