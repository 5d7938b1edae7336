use super::state::{Effect, State};
use super::*;
use crate::engine::ByMark;
use crate::protocol::{Event, ListedRoom, RoomCode, Seat};
use crate::referee::{Person, PlayerId, Time};
use crate::server::common::Features;
use crate::server::transport::{Client, Input, Membership, Output, ReplyTo, SocketId, Tag};
use crate::store::Write;
use std::collections::BTreeMap;
use std::net::IpAddr;

type Message = Input<Request>;

/// Player N is on socket N, and is a bot from 100 up.
struct Table {
    lobby: State,
    now: u64,
    last_room: Option<RoomCode>,
    /// What the sockets' own servers keep.
    members: BTreeMap<SocketId, Member>,
}

fn table() -> Table {
    Table {
        lobby: State::new(Default::default()),
        now: 0,
        last_room: None,
        members: BTreeMap::new(),
    }
}

fn id(player: u8) -> PlayerId {
    PlayerId([player; 16])
}

fn ask(socket: u8, request: Request) -> Message {
    Input::Request(ReplyTo::new(SocketId(socket.into()), Tag::default()), Time(0), request)
}

fn members(arrived: Vec<(SocketId, Member)>, left: Vec<SocketId>) -> Message {
    Input::Members(Membership { arrived, left, cut_off: false })
}

fn arrive(socket: u8, player: u8) -> Message {
    let visitor = Member::Visitor(Visitor::new(id(player), Features::default()));
    members(vec![(SocketId(socket.into()), visitor)], Vec::new())
}

fn depart(socket: u64) -> Message {
    members(Vec::new(), vec![SocketId(socket)])
}

fn report(
    from: u64,
    room: RoomCode,
    unmoved: [Option<PlayerId>; 2],
    listed: Option<ListedRoom>,
) -> Message {
    let report = Report { room, unmoved, listed, needs: Features::default() };
    members(vec![(SocketId(from), Member::Report(report.into()))], Vec::new())
}

fn seek_on(socket: u8, player: u8, clock: &str, bots: Option<bool>) -> Message {
    let person = Person { id: id(player), name: player.to_string(), bot: player >= 100 };
    let terms = SeekTerms { variant: Default::default(), rated: false, clock: clock.parse().ok() };
    let (address, features) = (IpAddr::from([192, 0, 2, socket]).into(), Features::default());
    let client =
        Client { socket: SocketId(socket.into()), person: person.into(), address, features };
    ask(
        socket,
        Request::Seek(SeekRequest { client, terms, bots, rating: None, blocked: Vec::new() }),
    )
}

fn seek(player: u8, clock: &str, bots: Option<bool>) -> Message {
    seek_on(player, player, clock, bots)
}

fn changed(mut message: Message, change: impl FnOnce(&mut SeekRequest)) -> Message {
    let Input::Request(_, _, Request::Seek(request)) = &mut message else { unreachable!() };
    change(request);
    message
}

fn rated(player: u8, rating: i32) -> Message {
    changed(seek(player, "5+3", None), |it| (it.terms.rated, it.rating) = (true, Some(rating)))
}

impl Table {
    /// A socket that seeks has said hello first.
    fn send(&mut self, message: Message) -> Vec<String> {
        if let Input::Request(_, _, Request::Seek(SeekRequest { client, .. })) = &message
            && !self.members.contains_key(&client.socket)
        {
            let visitor = Member::Visitor(Visitor::new(client.person.id, client.features));
            self.members.insert(client.socket, visitor.clone());
            self.lobby.handle(Time(self.now), members(vec![(client.socket, visitor)], Vec::new()));
        }
        self.lobby.handle(Time(self.now), message);
        self.wait(0)
    }

    /// What happens by then, but for `seeking` and `ok`.
    fn wait(&mut self, ms: u64) -> Vec<String> {
        self.now += ms;
        self.lobby.advance(Time(self.now));
        let describe = |effect| match effect {
            Effect::Output(Output::Send(to, frame)) => {
                let SocketId(socket) = to.first()?;
                match serde_json::from_str(&frame).unwrap() {
                    Event::Seeking { .. } => None,
                    Event::Cancelled { reason } => Some(format!("{socket} cancelled {reason:?}")),
                    Event::Error(refusal) => Some(format!("{socket} told {:?}", refusal.code)),
                    Event::Lobby(list) => {
                        let watched: Vec<_> = list.rooms.iter().map(|it| it.spectators).collect();
                        Some(format!(
                            "{socket} sees {} {} {watched:?}",
                            list.online,
                            list.seeks.len()
                        ))
                    }
                    other => panic!("unexpected {other:?}"),
                }
            }
            Effect::Output(Output::Answer(reply, outcome)) => {
                outcome.err().map(|refusal| format!("{} {:?}", reply.socket.0, refusal.code))
            }
            Effect::Output(Output::Update(socket, member)) => {
                self.members.insert(socket, member);
                None
            }
            Effect::Output(Output::Refer(referral)) => {
                let sockets: Vec<_> = referral.clients.iter().map(|it| it.socket.0).collect();
                Some(format!("refer {sockets:?}"))
            }
            Effect::Output(other) => panic!("unexpected {other:?}"),
            Effect::Store(Write::Seek(seek), then) => {
                Some(format!("keep {}, then {}", seek.person.name, then.len()))
            }
            Effect::Store(_, then) => Some(format!("drop, then {}", then.len())),
            Effect::Open { room, setup, seats } => {
                self.last_room = Some(room);
                let mut names = seats.0.map(|person| person.unwrap().id.0[0]);
                names.sort();
                let clock = setup.clock.map_or("untimed".into(), |clock| clock.to_string());
                Some(format!("{} v {} {clock}", names[0], names[1]))
            }
        };
        self.lobby.take_effects().filter_map(describe).collect()
    }

    fn quiet(&mut self, messages: impl IntoIterator<Item = Message>) {
        messages.into_iter().for_each(|message| assert_eq!(self.send(message), [""; 0]));
    }

    fn open(&mut self, stored: bool) -> Vec<String> {
        self.lobby.opened(self.last_room.unwrap(), stored);
        self.wait(0)
    }

    fn kept_members(&self) -> Message {
        members(self.members.clone().into_iter().collect(), Vec::new())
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
    table.quiet([depart(1)]);
    assert_eq!(table.lobby.seeks(), 1);
    table.quiet([depart(2)]);
    assert_eq!((table.lobby.seeks(), table.lobby.deadline()), (0, None));
}

#[test]
fn another_game_ends_a_seek() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    assert_eq!(table.send(ask(9, Request::Playing(id(1)))), ["1 cancelled Some(Playing)"]);
}

#[test]
fn refusals_wait_for_the_room_that_caused_them() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    table.send(seek(2, "", None));
    table.quiet([ask(1, Request::Cancel), seek(2, "", None)]);
    assert_eq!(table.open(true), ["refer [1, 2]", "1 NotSeeking", "2 TooMany"]);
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
    table.quiet([
        report(50, table.last_room.unwrap(), [None, Some(id(2))], None),
        seek(1, "", None),
    ]);
    assert_eq!(table.send(seek(2, "", None)), ["2 TooMany"]);
}

#[test]
fn a_person_gets_the_longest_waiting_bot_after_five_seconds() {
    let mut table = table();
    table.quiet([seek(100, "1+0", None), seek(101, "", None), seek(102, "5+3", None)]);
    table.quiet([seek(1, "5+3", None)]);
    assert_eq!(table.lobby.deadline(), Some(Time(5_000)));
    assert!(table.wait(4_999).is_empty());
    assert_eq!(table.wait(1), ["1 v 101 5+3"]);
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
    table.quiet([arrive(1, 1), arrive(11, 1)]);
    assert_eq!(table.send(ask(1, Request::List { follow: true })), ["1 sees 1 0 []"]);
    table.quiet([arrive(2, 2), seek(100, "", None)]);
    assert!(table.wait(999).is_empty());
    assert_eq!(table.wait(1), ["1 sees 3 1 []"]);
    table.quiet([arrive(12, 2)]);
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
            skeleton: None,
            bot: false,
            computer: None,
        };
        let (room, players) = (RoomCode::random(), ByMark::from_fn(seat));
        let listed = Some(ListedRoom { room, variant: Default::default(), players, spectators });
        table.quiet([report(100 + spectators as u64, room, [None; 2], listed)]);
    }
    table.quiet([arrive(1, 1)]);
    let expected = format!("1 sees 1 0 {:?}", (10..60).rev().collect::<Vec<_>>());
    assert_eq!(table.send(ask(1, Request::List { follow: false })), [expected]);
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
    assert_eq!(table.wait(1), ["3 v 4 5+3"]);
    assert_eq!(table.wait(1_999), [""; 0]);
    assert_eq!(table.wait(1), ["1 v 2 5+3"]);
    assert_eq!(table.lobby.deadline(), None);
}

#[test]
fn a_second_seek_is_not_sent_to_a_pairing_that_could_not_be_stored() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    assert_eq!(table.send(seek(2, "", None)).len(), 1);
    table.quiet([seek(1, "", None)]);
    assert_eq!(table.open(false), ["1 told Unavailable", "2 told Unavailable", "1 Unavailable"]);
}

#[test]
fn a_new_lobby_carries_on_from_what_the_members_servers_kept() {
    let mut table = table();
    table.quiet([seek(2, "1+0", None)]);
    table.wait(10);
    table.quiet([seek(1, "5+3", None), seek(3, "9+0", None)]);
    table.send(ask(3, Request::Cancel));
    table.send(ask(3, Request::List { follow: true }));
    table.lobby = State::new(Default::default());
    assert_eq!(table.send(table.kept_members()), ["3 sees 3 2 []"]);
    assert_eq!(table.send(seek(4, "5+3", None)), ["1 v 4 5+3"]);
}

#[test]
fn a_referral_that_was_lost_is_made_again_and_no_second_game() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    table.send(seek(2, "", None));
    table.quiet([table.kept_members()]);
    let before_the_loss = table.kept_members();
    assert_eq!(table.open(true), ["refer [1, 2]"]);
    assert_eq!(table.send(before_the_loss), ["refer [1]", "refer [2]"]);
    table.quiet([table.kept_members()]);
}

#[test]
fn a_conclusion_frees_the_players_of_a_game_that_never_reported() {
    let mut table = table();
    table.quiet([seek(1, "", None)]);
    table.send(seek(2, "", None));
    table.open(true);
    assert_eq!(table.send(seek(1, "", None)), ["1 TooMany"]);
    table.quiet([ask(9, Request::Concluded(table.last_room.unwrap())), seek(1, "", None)]);
}

#[test]
fn a_rooms_last_owner_does_not_take_back_the_report_of_its_next() {
    let (mut table, room) = (table(), RoomCode::random());
    let unmoved = [Some(id(1)), None];
    table.quiet([report(50, room, unmoved, None), report(51, room, unmoved, None), depart(50)]);
    assert_eq!(table.send(seek(1, "", None)), ["1 TooMany"]);
    table.quiet([report(51, room, [None; 2], None), depart(51), seek(1, "", None)]);
}

#[test]
fn a_first_move_is_still_owed_while_its_room_has_no_server() {
    let (mut table, room) = (table(), RoomCode::random());
    table.quiet([report(50, room, [Some(id(1)), None], None), depart(50)]);
    assert_eq!(table.send(seek(1, "", None)), ["1 TooMany"]);
}

#[test]
fn a_bot_that_takes_any_clock_is_given_none_that_it_cannot_read() {
    let mut table = table();
    let modern = |seek| changed(seek, |it| it.client.features = Features::named(["per_move"]));
    table.quiet([seek(100, "", None), modern(seek(1, "17m", None))]);
    assert!(table.wait(60_000).is_empty());
    table.quiet([seek(101, "", None)]);
    assert_eq!(table.send(modern(seek(102, "", None))), ["1 v 102 17m"]);
}

#[test]
fn a_bot_that_sought_again_while_its_game_was_stored_keeps_that_seek_through_a_greeting() {
    let mut table = table();
    table.quiet([seek(100, "", Some(true))]);
    table.send(seek(101, "", Some(true)));
    table.quiet([seek(100, "", None)]);
    let bot = table.members.first_key_value().map(|(&id, member)| (id, member.clone()));
    table.quiet([members(Vec::from_iter(bot), Vec::new())]);
    table.open(true);
    assert_eq!(table.lobby.seeks(), 1);
}

fn slow(player: u8, clock: &str) -> Message {
    changed(seek(player, clock, None), |it| it.client.features = Features::ALL)
}

#[test]
fn a_slow_seek_is_told_once_stored_and_waits_a_week_for_a_person() {
    let mut table = table();
    assert_eq!(table.send(slow(1, "3d")), ["keep 1, then 2"]);
    assert_eq!(table.send(slow(2, "1d")), ["keep 2, then 2"]);
    table.quiet([depart(1), ask(9, Request::Playing(id(1))), slow(100, "")]);
    assert!(table.wait(7 * 86_400_000 - 1).is_empty());
    assert_eq!(table.send(slow(3, "3d")), ["keep 3, then 2", "1 v 3 3d"]);
    assert_eq!(table.open(true), ["refer [3]"]);
    assert_eq!(table.wait(1), ["drop, then 0", "2 cancelled None"]);
}

#[test]
fn slow_seeks_are_limited_but_may_always_be_replaced() {
    let mut table = table();
    table.lobby =
        State::new(std::sync::Arc::new("slow-seeks=2,slow-seeks-per-address=1".parse().unwrap()));
    table.send(slow(1, "1d"));
    let neighbour =
        changed(slow(2, "2d"), |it| it.client.address = IpAddr::from([192, 0, 2, 1]).into());
    assert_eq!(table.send(neighbour), ["2 TooMany"]);
    table.send(slow(2, "2d"));
    assert_eq!(table.send(slow(3, "3d")), ["3 TooMany"]);
    assert_eq!(table.send(slow(1, "3d")), ["drop, then 0", "keep 1, then 3"]);
}

#[test]
fn old_slow_seeks_hide_neither_live_ones_nor_newer_ones_nor_the_readers_own() {
    let mut table = table();
    for player in 1..=60 {
        table.now += 1;
        table.send(slow(player, &format!("{player}h")));
    }
    table.send(seek(61, "", None));
    table.lobby.handle(Time(table.now), ask(1, Request::List { follow: false }));
    let list = table.lobby.take_effects().find_map(|effect| match effect {
        Effect::Output(Output::Send(_, frame)) => serde_json::from_str(&frame).ok(),
        _ => None,
    });
    let Some(Event::Lobby(list)) = list else { panic!("no list") };
    let hours =
        list.seeks.iter().map(|it| it.clock.map_or(0, |clock| clock.initial_ms / 3_600_000));
    assert_eq!(hours.collect::<Vec<_>>(), [0, 1].into_iter().chain(11..=60).collect::<Vec<_>>());
}
