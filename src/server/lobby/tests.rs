use super::*;
use crate::protocol::{Event, Seat};
use crate::referee::{Person, Time};
use crate::server::switchboard::Tag;
use std::net::IpAddr;

/// Player N is on socket N, and is a bot from 100 up.
struct Table {
    lobby: Lobby,
    now: u64,
    last_room: Option<RoomCode>,
}

fn table() -> Table {
    Table { lobby: Lobby::new(5_000), now: 0, last_room: None }
}

fn id(player: u8) -> PlayerId {
    PlayerId([player; 16])
}

fn ask(conn: u8) -> Ask {
    Ask { conn: ConnId(conn.into()), tag: Tag::default() }
}

fn seek_on(conn: u8, player: u8, clock: &str, bots: Option<bool>) -> Message {
    let person = Person { id: id(player), name: player.to_string(), bot: player >= 100 };
    let terms = Terms { variant: Default::default(), rated: false, clock: clock.parse().ok() };
    let address = IpAddr::from([192, 0, 2, conn]).into();
    let guest = Guest { conn: ask(conn).conn, person: person.into(), address };
    Message::Seek { ask: ask(conn), wish: Wish { guest, terms, bots, rating: None } }
}

fn seek(player: u8, clock: &str, bots: Option<bool>) -> Message {
    seek_on(player, player, clock, bots)
}

fn rated(player: u8, rating: i32) -> Message {
    let Message::Seek { ask, mut wish } = seek(player, "5+3", None) else { unreachable!() };
    (wish.terms.rated, wish.rating) = (true, Some(rating));
    Message::Seek { ask, wish }
}

impl Table {
    fn send(&mut self, message: Message) -> Vec<String> {
        self.lobby.handle(Time(self.now), message);
        self.wait(0)
    }

    /// What happens by then, but for `seeking` and `ok`.
    fn wait(&mut self, ms: u64) -> Vec<String> {
        self.now += ms;
        self.lobby.advance(Time(self.now));
        let describe = |effect| match effect {
            Effect::Send(ConnId(conn), frame) => match serde_json::from_str(&frame).unwrap() {
                Event::Seeking { .. } => None,
                Event::Cancelled { reason } => Some(format!("{conn} cancelled {reason:?}")),
                Event::Lobby(list) => {
                    let watched: Vec<_> = list.rooms.iter().map(|room| room.spectators).collect();
                    Some(format!("{conn} sees {} {} {watched:?}", list.online, list.seeks.len()))
                }
                other => panic!("unexpected {other:?}"),
            },
            Effect::Answer(ask, outcome) => {
                outcome.err().map(|refusal| format!("{} {:?}", ask.conn.0, refusal.code))
            }
            Effect::SeekEnded(_) => None,
            Effect::Open { room, setup, guests: [a, b] } => {
                self.last_room = Some(room);
                let clock = setup.clock.map_or("untimed".into(), |clock| clock.to_string());
                Some(format!("{} v {} {clock}", a.person.name, b.person.name))
            }
        };
        self.lobby.take_effects().filter_map(describe).collect()
    }

    fn quiet(&mut self, messages: impl IntoIterator<Item = Message>) {
        messages.into_iter().for_each(|message| assert_eq!(self.send(message), [""; 0]));
    }

    fn open(&mut self, stored: bool) -> Vec<String> {
        self.send(Message::Opened { room: self.last_room.unwrap(), stored })
    }
}

#[test]
fn pairs_only_those_who_want_the_same() {
    let mut table = table();
    table.quiet([seek(1, "5+3", None), seek(2, "", None)]);
    assert_eq!(table.send(seek(3, "5+3", None)), ["1 v 3 5+3"]);
    assert_eq!(table.lobby.seeks(), 1);
}

#[test]
fn a_second_seek_replaces_the_first_and_outlives_its_socket() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    assert_eq!(table.send(seek_on(2, 1, "", None)), ["1 cancelled Some(Replaced)"]);
    table.quiet([Message::Departed { conn: ConnId(1), player: id(1) }]);
    assert_eq!(table.lobby.seeks(), 1);
    table.quiet([Message::Departed { conn: ConnId(2), player: id(1) }]);
    assert_eq!((table.lobby.seeks(), table.lobby.deadline()), (0, None));
}

#[test]
fn another_game_ends_a_seek() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    assert_eq!(table.send(Message::Playing(id(1))), ["1 cancelled Some(Playing)"]);
}

#[test]
fn refusals_wait_for_the_room_that_caused_them() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    table.send(seek(2, "", None));
    table.quiet([Message::Cancel { ask: ask(1), player: id(1) }, seek(2, "", None)]);
    assert_eq!(table.open(true), ["1 NotSeeking", "2 TooMany"]);
}

#[test]
fn a_player_may_seek_again_after_a_first_move_or_a_failed_pairing() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    table.send(seek(2, "", None));
    table.open(false);
    table.quiet([seek(1, "", None)]);
    table.send(seek(2, "", None));
    table.open(true);
    let report = Report { owe_first_move: [None, Some(id(2))], listed: None };
    table.quiet([Message::Report(table.last_room.unwrap(), report.into()), seek(1, "", None)]);
    assert_eq!(table.send(seek(2, "", None)), ["2 TooMany"]);
}

#[test]
fn a_person_gets_the_longest_waiting_bot_after_five_seconds() {
    let mut table = table();
    table.quiet([seek(100, "1+0", None), seek(101, "", None), seek(102, "5+3", None)]);
    table.quiet([seek(1, "5+3", None)]);
    assert_eq!(table.lobby.deadline(), Some(Time(5_000)));
    assert!(table.wait(4_999).is_empty());
    assert_eq!(table.wait(1), ["101 v 1 5+3"]);
}

#[test]
fn a_new_bot_serves_the_longest_waiting_person_who_will_have_it() {
    let mut table = table();
    table.quiet([seek(1, "9+0", Some(false)), seek(2, "5+3", None), seek(3, "1+0", None)]);
    table.quiet([seek(101, "7+0", Some(true))]);
    assert!(table.wait(60_000).is_empty());
    assert_eq!(table.send(seek(100, "", Some(true))), ["2 v 100 5+3"]);
    assert_eq!(table.send(seek(100, "", None)), ["3 v 100 1+0"]);
    table.quiet([seek(100, "", None)]);
}

#[test]
fn bots_meet_only_if_both_ask_to() {
    let mut table = table();
    table.quiet([seek(100, "", None), seek(101, "", Some(true)), seek(102, "", None)]);
    assert_eq!(table.send(seek(103, "1+0", Some(true))), ["101 v 103 1+0"]);
}

#[test]
fn followers_hear_of_changes_at_most_once_a_second() {
    let mut table = table();
    table.quiet([
        Message::Arrived { conn: ConnId(1), player: id(1) },
        Message::Arrived { conn: ConnId(1), player: id(1) },
    ]);
    assert_eq!(table.send(Message::List { ask: ask(1), follow: true }), ["1 sees 1 0 []"]);
    table.quiet([Message::Arrived { conn: ConnId(2), player: id(2) }, seek(100, "", None)]);
    assert!(table.wait(999).is_empty());
    assert_eq!(table.wait(1), ["1 sees 2 1 []"]);
    table.quiet([Message::Arrived { conn: ConnId(2), player: id(2) }]);
    assert!(table.wait(5_000).is_empty());
}

#[test]
fn lists_the_fifty_most_watched_rooms() {
    let mut table = table();
    for spectators in 0..60 {
        let seat = |_| Seat {
            rating: None,
            provisional: false,
            id: String::new(),
            name: String::new(),
            online: true,
            bot: false,
            computer: None,
        };
        let (room, players) = (RoomCode::random(), ByMark::from_fn(seat));
        let listed = Some(ListedRoom { room, variant: Default::default(), players, spectators });
        table.quiet([Message::Report(room, Report { listed, ..Report::default() }.into())]);
    }
    let expected = format!("1 sees 0 0 {:?}", (10..60).rev().collect::<Vec<_>>());
    assert_eq!(table.send(Message::List { ask: ask(1), follow: false }), [expected]);
}

#[test]
fn a_rated_seek_takes_the_nearest_rating_in_reach() {
    let mut table = table();
    table.quiet([rated(1, 1400), rated(2, 1560), rated(3, 1900)]);
    assert_eq!(table.send(rated(4, 1490)), ["2 v 4 5+3"]);
}

#[test]
fn a_rated_seek_reaches_further_each_second_and_meets_anyone_before_a_bot() {
    let mut table = table();
    table.quiet([rated(100, 800), rated(1, 800), rated(2, 2400), rated(3, 1500), rated(4, 1750)]);
    assert_eq!(table.lobby.deadline(), Some(Time(1_000)));
    assert_eq!(table.wait(1_999), [""; 0]);
    assert_eq!(table.wait(1), ["4 v 3 5+3"]);
    assert_eq!(table.wait(1_999), [""; 0]);
    assert_eq!(table.wait(1), ["2 v 1 5+3"]);
    assert_eq!(table.lobby.deadline(), None);
}

#[test]
fn a_second_seek_is_not_sent_to_a_pairing_that_could_not_be_stored() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    assert_eq!(table.send(seek(2, "", None)).len(), 1);
    table.quiet([seek(1, "", None)]);
    assert_eq!(table.open(false), ["1 Unavailable"]);
}
