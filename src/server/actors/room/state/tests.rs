//! A room's races, with the time passed in and the store played by hand.

use super::*;
use crate::computer::Level;
use crate::engine::At;
use crate::protocol::{Proposal, RoomCode};
use crate::referee::{BySeat, Command, Origin, Person, Seat, Setup};
use crate::server::common::Features;
use crate::server::transport::{Membership, SocketId, Tag};
use serde_json::Value;
use std::net::IpAddr;

const UP: Service = Service::UpSince(Time(0));

/// Player N is on socket N, and 1 and 2 have the seats.
struct Table {
    room: Room,
    now: u64,
    last_event: Value,
}

fn client(player: u8) -> Client {
    let person = Person { id: PlayerId([player; 16]), name: player.to_string(), bot: false };
    let (socket, address) = (SocketId(player.into()), IpAddr::from([192, 0, 2, 1]).into());
    Client { socket, person: person.into(), address, features: Features::default() }
}

fn table(setup: Setup, players: &[u8]) -> Table {
    let limits = Arc::new(Limits::default());
    let seats =
        BySeat::from_fn(|seat| Some((*client(*players.get(seat as usize)?).person).clone()));
    let mut referee = Referee::open(RoomCode::random(), setup, seats, limits.policy(), Time(0));
    referee.take_records();
    let room = Room::new(referee, limits, UP, Time(0));
    let mut table = Table { room, now: 0, last_event: Value::Null };
    table.ask(1, Request::Admit(players.iter().copied().map(client).collect()));
    table
}

/// X is to move, with a minute on the clock.
fn timed() -> Table {
    let mut table = table(Setup { clock: "1".parse().ok(), ..Setup::default() }, &[1, 2]);
    table.ask(1, play((4, 0)));
    table.ask(2, play((0, 4)));
    table
}

fn play(at: At) -> Request {
    Request::Play(Command::Move { at, rev: None, round_trip_ms: 0 })
}

fn join(player: u8) -> Request {
    Request::Join { client: client(player), may_sit: Ok(()) }
}

fn leave(player: u8, cut_off: bool) -> Input<Request> {
    let left = vec![SocketId(player.into())];
    Input::Members(Membership { arrived: Vec::new(), left, cut_off })
}

impl Table {
    fn ask(&mut self, player: u8, request: Request) -> Vec<String> {
        self.ask_as_of(self.now, player, request)
    }

    fn ask_as_of(&mut self, stamp: u64, player: u8, request: Request) -> Vec<String> {
        let reply = ReplyTo::new(SocketId(player.into()), Tag::default());
        self.give(Input::Request(reply, Time(stamp), request))
    }

    fn give(&mut self, input: Input<Request>) -> Vec<String> {
        self.room.handle(Time(self.now), input);
        self.settle()
    }

    /// All that happens, in order, with `store` for each commit.
    fn settle(&mut self) -> Vec<String> {
        let mut seen = self.effects();
        while self.room.unstored().is_some() {
            self.room.stored(Time(self.now), None);
            seen.push("store".into());
            seen.extend(self.effects());
        }
        seen
    }

    fn effects(&mut self) -> Vec<String> {
        let mut event = |frame: &str| {
            self.last_event = serde_json::from_str(frame).unwrap();
            self.last_event["type"].as_str().unwrap().to_owned()
        };
        let describe = |effect| match effect {
            Effect::Output(Output::Broadcast(frame)) => Some(event(&frame)),
            Effect::Output(Output::Send(to, frame)) => {
                Some(format!("{} to {}", event(&frame), to[0].0))
            }
            Effect::Output(Output::Answer(_, Ok(()))) => Some("ok".into()),
            Effect::Output(Output::Answer(_, Err(refusal))) => Some(format!("{:?}", refusal.code)),
            Effect::Output(Output::Refer(it)) => Some(format!("refer {}", it.clients.len())),
            Effect::Output(_) | Effect::Playing(_) | Effect::Changed(..) => None,
            Effect::Report(report) => {
                Some(if report.is_some() { "report" } else { "retract" }.into())
            }
            other => Some(format!("{other:?}")),
        };
        self.room.take_effects().filter_map(describe).collect()
    }

    fn is_idle_at(&self, now: u64) -> bool {
        self.room.is_idle(Time(now))
    }
}

#[test]
fn nothing_is_told_before_it_is_stored() {
    assert_eq!(timed().ask(1, play((4, 4))), ["store", "moved", "ok"]);
}

#[test]
fn a_move_that_has_started_in_time_beats_the_flag_however_long_it_queued() {
    let mut table = timed();
    table.now = 70_000;
    assert_eq!(table.ask_as_of(59_999, 1, play((4, 4))), ["store", "moved", "ok"]);
    assert_eq!(table.last_event["time_ms"]["x"], 1);
}

#[test]
fn a_late_move_finds_the_flag_fallen_and_the_lobby_hears_first() {
    let mut table = timed();
    table.now = 60_000;
    assert_eq!(table.ask(1, play((4, 4))), ["store", "retract", "ended", "GameOver"]);
}

#[test]
fn a_snapshot_after_the_deadline_shows_the_result_only_once_it_is_stored() {
    let mut table = timed();
    table.now = 60_000;
    let seen = table.ask(9, Request::Peek(Features::default()));
    assert_eq!(seen, ["store", "retract", "ended", "room to 9", "ok"]);
    assert_eq!(table.last_event["reason"], "timeout");
}

#[test]
fn an_earlier_stamp_does_not_turn_the_clock_back() {
    let mut table = timed();
    table.now = 30_000;
    table.ask(2, Request::Chat("hurry".into()));
    table.ask_as_of(10_000, 1, play((4, 4)));
    assert_eq!(table.last_event["time_ms"]["x"], 30_000);
}

#[test]
fn a_slow_commit_is_charged_to_nobody() {
    let mut table = timed();
    let reply = ReplyTo::new(SocketId(1), Tag::default());
    table.room.handle(Time(0), Input::Request(reply, Time(0), play((4, 4))));
    table.now = 2_500;
    table.settle();
    assert_eq!(table.room.deadline(Time(2_500)), Some(Time(62_500)));
}

#[test]
fn the_flag_waits_for_a_round_trip_that_was_measured_since_the_last_move() {
    let mut table = timed();
    table.ask(1, Request::RoundTrip(200));
    table.now = 60_199;
    assert_eq!(table.give(Input::Timeout), [""; 0]);
    table.now = 60_200;
    assert_eq!(table.give(Input::Timeout), ["store", "retract", "ended"]);
}

#[test]
fn of_two_joins_for_one_seat_the_first_is_stored_before_either_is_answered() {
    let mut table = table(Setup::default(), &[1]);
    assert_eq!(table.ask(2, join(2)), ["store", "report", "room to 1", "room to 2", "ok"]);
    assert_eq!(table.ask(3, join(3)), ["RoomFull"]);
}

#[test]
fn the_computers_move_is_dropped_if_an_undo_overtook_it() {
    let mut table = table(Setup { computer: Level::new(1).ok(), ..Setup::default() }, &[1]);
    table.ask(1, play((4, 0)));
    let stale = table.room.owed_move(Time(0)).unwrap().rev;
    table.ask(1, Request::Play(Command::Offer { what: Proposal::Undo, rev: None }));
    table.ask(1, play((4, 0)));
    table.room.computer_moves(Time(0), Time(0), stale, Decision::Move((0, 4)));
    assert_eq!(table.settle(), [""; 0]);
    table.room.computer_moves(Time(0), Time(0), stale + 2, Decision::Move((0, 4)));
    assert_eq!(table.settle(), ["store", "moved"]);
}

#[test]
fn an_outage_refuses_moves_and_stops_every_timer() {
    let mut table = timed();
    table.room.set_service(Time(50_000), Service::Down);
    assert_eq!(table.effects(), ["room to 1", "room to 2"]);
    table.now = 90_000;
    assert_eq!(table.ask(1, play((4, 4))), ["Unavailable"]);
    assert_eq!(table.room.deadline(Time(90_000)), None);
}

#[test]
fn a_player_who_is_cut_off_gets_their_time_back_and_one_who_leaves_does_not() {
    for (cut_off, flag) in [(true, 40_000 + 15_000 + 60_000), (false, 60_000)] {
        let mut table = timed();
        table.now = 40_000;
        table.give(leave(1, cut_off));
        assert_eq!(table.room.referee().deadline(), Some(Time(flag)));
    }
}

#[test]
fn a_rematch_sends_the_players_on_before_it_is_answered() {
    let mut table = timed();
    table.ask(3, Request::Watch(client(3)));
    table.ask(1, Request::Play(Command::Resign));
    let rematch = Request::Play(Command::Offer { what: Proposal::Rematch, rev: None });
    table.ask(1, rematch.clone());
    assert_eq!(table.ask(2, rematch), ["store", "rematch", "refer 2", "ok"]);

    // A server that has missed the referral still has its socket's note from before it.
    for (knows_rematch, referrals) in [(false, 1), (true, 0)] {
        let member = Member { client: client(2), seated: true, round_trip_ms: 0, knows_rematch };
        let arrived = vec![(client(2).socket, member)];
        let told =
            table.give(Input::Members(Membership { arrived, left: Vec::new(), cut_off: false }));
        assert_eq!(told.iter().filter(|it| *it == "refer 1").count(), referrals);
    }
}

#[test]
fn players_are_shown_their_clocks_again_once_stalls_have_added_a_second() {
    let mut table = timed();
    table.now = 3_000;
    table.room.excuse(600);
    assert_eq!(table.give(Input::Wake), [""; 0]);
    table.room.excuse(600);
    assert_eq!(table.give(Input::Wake), ["room to 1", "room to 2"]);
    assert_eq!(table.last_event["time_ms"]["x"], 58_200);
    assert_eq!(table.give(Input::Wake), [""; 0]);
}

#[test]
fn spectators_are_counted_at_most_once_a_second() {
    let mut table = table(Setup { unlisted: true, ..Setup::default() }, &[1, 2]);
    assert_eq!(table.ask(3, Request::Watch(client(3))), ["presence to 1", "room to 3", "ok"]);
    assert_eq!(table.ask(4, Request::Watch(client(4))), ["room to 4", "ok"]);
    assert_eq!(table.room.deadline(Time(0)), Some(Time(1_000)));
    table.now = 1_000;
    assert_eq!(table.give(Input::Timeout), ["presence"]);
    assert_eq!(table.last_event["spectators"], 2);
}

#[test]
fn an_empty_room_stays_for_a_return_a_near_flag_or_a_first_move() {
    let mut paired = table(Setup { origin: Origin::Lobby, ..Setup::default() }, &[1, 2]);
    let mut timed = timed();
    for table in [&mut paired, &mut timed] {
        assert!(!table.is_idle_at(20_000));
        table.give(leave(1, false));
        table.give(leave(2, false));
    }
    assert_eq!([9_999, 10_000, 30_000].map(|now| timed.is_idle_at(now)), [false, true, false]);
    assert!(!paired.is_idle_at(10_000));
}

#[test]
fn a_restarted_room_tells_its_members_everything_again() {
    let mut table = timed();
    table.room = Room::new(table.room.referee().clone(), Arc::default(), UP, Time(0));
    let member = |player| {
        (
            client(player).socket,
            Member { client: client(player), seated: true, round_trip_ms: 0, knows_rematch: false },
        )
    };
    let members = Membership { arrived: vec![member(2)], left: Vec::new(), cut_off: false };
    assert_eq!(table.give(Input::Members(members)), ["report", "room to 2"]);
    assert_eq!(table.last_event["you"], "o");
    assert_eq!(table.room.referee().seat_of(client(2).person.id), Some(Seat::Second));
}

#[test]
fn a_players_line_is_stored_before_it_is_told_and_a_spectators_never() {
    let mut table = timed();
    table.ask(3, Request::Watch(client(3)));
    assert_eq!(table.ask(1, Request::Chat("hi".into())), ["store", "chat", "ok"]);
    assert_eq!(table.ask(3, Request::Chat("psst".into())), ["chat to 3", "ok"]);
}

#[test]
fn an_empty_slow_game_is_unlisted_and_in_memory_only_for_its_reminder_and_its_flag() {
    let slow = Setup { clock: "5h".parse().ok(), origin: Origin::Lobby, ..Setup::default() };
    let mut table = table(slow, &[1, 2]);
    table.give(leave(1, false));
    assert_eq!(table.give(leave(2, true)), ["retract", "presence"]);
    let hours = |hours: u64| hours * 3_600_000;
    let times = [10_000, hours(4) - NEAR_MS, hours(4), hours(5) - NEAR_MS];
    assert_eq!(times.map(|now| table.is_idle_at(now)), [true, false, true, false]);
}

#[test]
fn kept_chat_goes_only_to_a_player_who_enters() {
    let mut table = timed();
    table.ask(1, Request::Chat("hi".into()));
    let renamed = Person { name: "two".into(), ..(*client(2).person).clone() };
    assert_eq!(table.ask(2, Request::Renamed(renamed.into())).len(), 4);
    assert_eq!(table.last_event["players"]["o"]["name"], "two");
    assert_eq!(table.last_event["chat"], Value::Null);
    table.ask(1, join(1));
    assert_eq!(table.last_event["chat"][0]["text"], "hi");
}
