//! What crosses between servers, held to its fixtures, and what an older server makes of a newer's.

use super::cluster::{Down, Packet, Payload, StreamEvent, StreamId, Up};
use super::mailbox::{Body, Message};
use super::*;
use crate::protocol::Refusal;
use crate::referee::{Command, Time};
use crate::server::actors::{lobby, room, tournament};
use crate::server::common::{Metrics, Uptime, unavailable};
use crate::store::Node;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::Arc;

/// Each line is a kind, a space and a message. Additions go in a new file beside this one.
const FIXTURES: [&str; 8] = [
    include_str!("../../../tests/data/cluster-v2.txt"),
    include_str!("../../../tests/data/cluster-v2-friends.txt"),
    include_str!("../../../tests/data/cluster-v2-tournaments.txt"),
    include_str!("../../../tests/data/cluster-v2-orders.txt"),
    include_str!("../../../tests/data/cluster-v2-swap2.txt"),
    include_str!("../../../tests/data/cluster-v2-crowd.txt"),
    include_str!("../../../tests/data/cluster-v2-guesses.txt"),
    include_str!("../../../tests/data/cluster-v2-links.txt"),
];

/// Every line of the kind reads back as it was, and every variant of `T` has a line.
fn check<T: Serialize + DeserializeOwned>(kind: &str) {
    let lines = FIXTURES.iter().flat_map(|file| file.lines());
    let lines: Vec<_> =
        lines.filter_map(|line| line.strip_prefix(kind)?.strip_prefix(' ')).collect();
    for line in &lines {
        let message: T = serde_json::from_str(line).unwrap_or_else(|why| panic!("{line}: {why}"));
        let written = serde_json::to_string(&message).unwrap();
        let [written, line] =
            [&*written, line].map(|it| serde_json::from_str::<Value>(it).unwrap());
        assert_eq!(written, line);
    }
    // serde names the variants that it expected, each between backticks.
    let complaint = serde_json::from_str::<T>(r#""?""#).err().unwrap().to_string();
    let variants: Vec<_> = complaint.split('`').skip(3).step_by(2).collect();
    assert!(!variants.is_empty(), "{complaint}");
    for variant in variants {
        let has_it =
            |line: &&str| line.trim_start_matches('{').starts_with(&format!("\"{variant}\""));
        assert!(lines.iter().any(has_it), "no fixture has the {kind} {variant}");
    }
}

#[test]
fn every_message_between_servers_has_a_fixture_that_reads_back_the_same() {
    type RoomMember = <room::Request as Request>::Member;
    check::<Packet>("packet");
    check::<Name>("name");
    check::<Notice>("notice");
    check::<Up>("up");
    check::<Down<RoomMember>>("down");
    check::<Output<RoomMember>>("output");
    check::<Body<lobby::Request, lobby::Member>>("body");
    check::<room::Request>("room-request");
    check::<Command>("command");
    check::<lobby::Request>("lobby-request");
    check::<lobby::Member>("lobby-member");
    check::<tournament::Request>("tournament-request");
    check::<crate::director::Command>("tournament-command");
}

#[tokio::test]
async fn a_call_or_a_member_from_a_newer_server_costs_only_itself() {
    let (network, _) = Network::new(
        None,
        Arc::new(Uptime::new(Time(0), Default::default())),
        Arc::new(Metrics::new()),
    );
    let (inbox, receiver) = tokio::sync::mpsc::unbounded_channel();
    let mut mailbox = Mailbox::<lobby::Request>::new(Name::Lobby, network.clone(), receiver);
    let mut socket = network.sockets.connect();
    let visitor = lobby::Visitor::new(crate::referee::PlayerId([1; 16]), Default::default());
    let members = vec![
        (SocketId(7), Payload::of(&json!({"Tournament": 1}))),
        (SocketId(8), Payload::of(&lobby::Member::Visitor(visitor))),
    ];
    let call =
        |body| Payload::of(&Up::Call(ReplyTo::new(socket.id, Tag::default()), Payload::of(&body)));
    for payload in [
        Payload::of(&"Fireworks"),
        Payload::of(&Up::Greeting { stream: StreamId(1), members, last: true }),
        call(json!({"Request": "Teleport"})),
        call(json!({"Request": {"List": {"follow": true, "colour": "red"}}})),
    ] {
        _ = inbox.send(Message::Stream(Box::new(StreamEvent::Up(Node(0), payload))));
    }
    let input = mailbox.recv(None, Time(0)).await.unwrap();
    assert!(matches!(input, Input::Members(change) if change.arrived.len() == 1));
    let input = mailbox.recv(None, Time(0)).await.unwrap();
    assert!(matches!(input, Input::Request(_, _, lobby::Request::List { follow: true })));
    assert!(matches!(socket.waiting(), Some(Delivery::Answer(answer)) if answer.1.is_err()));
}

/// Fails at its first request, and then answers with how it was started.
struct Flaky(std::sync::atomic::AtomicBool);

impl Actor for Flaky {
    type Request = lobby::Request;
    type Seed = ();

    async fn run(
        &self,
        start: Start<()>,
        mailbox: &mut Mailbox<lobby::Request>,
    ) -> Result<(), Refusal> {
        loop {
            let Input::Request(reply, ..) = mailbox.recv(None, Time(0)).await? else { continue };
            if self.0.swap(false, std::sync::atomic::Ordering::SeqCst) {
                return Err(unavailable());
            }
            let Input::Members(members) = mailbox.members() else { unreachable!() };
            let state =
                json!({"resumed": start.resumed > Time(0), "members": members.arrived.len()});
            mailbox.deliver(Output::Send(vec![reply.socket], encode(&state)));
            mailbox.deliver(Output::Answer(reply, Ok(())));
        }
    }
}

#[tokio::test]
async fn an_actor_that_fails_refuses_what_it_owed_and_comes_back_with_its_members_as_from_downtime()
{
    let (network, _) = Network::new(
        None,
        Arc::new(Uptime::new(Time(0), Default::default())),
        Arc::new(Metrics::new()),
    );
    let directory = Directory::new(Flaky(true.into()), network.clone());
    let visitor = lobby::Visitor::new(crate::referee::PlayerId([1; 16]), Default::default());
    directory.enter(Name::Lobby, network.sockets.new_id(), lobby::Member::Visitor(visitor));
    let ask = || directory.ask(Name::Lobby, lobby::Request::Cancel);
    assert_eq!(ask().await, Err(unavailable()));
    // A server that is stopping still serves its own tasks.
    futures::FutureExt::now_or_never(network.sockets.close_all());
    assert_eq!(ask().await.unwrap().unwrap(), r#"{"members":1,"resumed":true}"#);
}
