//! What outlives an actor on this server: the messages for it, its members, and the answers that it
//! owes. While the actor runs here, this is all that it sees of the outside.

use super::audience::Audience;
use super::cluster::{Down, StreamEvent, StreamId, Up};
use super::message::{Input, Kind, Membership, Name, Output, ReplyTo, Request, SocketId, Tag};
use super::network::Network;
use crate::protocol::{ErrorCode, Refusal};
use crate::referee::Time;
use crate::server::common::clock::{self, Alarm};
use crate::server::common::unavailable;
use crate::store::{Lease, Node};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, VecDeque};
use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::yield_now;

/// Boxed, since an inbox sets aside room for 32 messages.
pub enum Message<R: Request> {
    Call(Box<Call<R>>),
    Stream(Box<StreamEvent>),
    Wake,
    Timeout,
}

pub struct Call<R: Request> {
    pub reply: ReplyTo,
    pub stamp: Time,
    pub body: Body<R, R::Member>,
}

/// Entering and leaving are for the socket that calls, and work even while no actor runs.
#[derive(Serialize, Deserialize)]
pub enum Body<R, M> {
    Request(R),
    Enter(M),
    Leave,
}

impl<R: Request> Message<R> {
    pub fn call(reply: ReplyTo, stamp: Time, body: Body<R, R::Member>) -> Self {
        Self::Call(Box::new(Call { reply, stamp, body }))
    }

    /// A call whose answer nobody waits for.
    pub fn silent(socket: SocketId, body: Body<R, R::Member>) -> Self {
        let tag = Tag { kind: Kind::Silent, ..Tag::default() };
        Self::call(ReplyTo::new(socket, tag), clock::now(), body)
    }
}

/// The members that another server has named so far, on a new stream.
type Greeting<M> = (StreamId, Vec<(SocketId, M)>);

pub struct Mailbox<R: Request> {
    pub(super) audience: Audience<R::Member>,
    pub(super) inbox: UnboundedReceiver<Message<R>>,
    /// Taken from the inbox, and not yet served.
    pub(super) backlog: VecDeque<Message<R>>,
    /// Under which the actor was claimed.
    pub(super) lease: Option<Lease>,
    /// Whether the actor got as far as asking for input.
    pub(super) has_started: bool,
    unanswered: Vec<ReplyTo>,
    greetings: HashMap<Node, Greeting<R::Member>>,
    alarm: Alarm,
}

impl<R: Request> Mailbox<R> {
    pub(super) fn new(
        name: Name,
        network: Arc<Network>,
        inbox: UnboundedReceiver<Message<R>>,
    ) -> Self {
        let (backlog, lease, has_started, unanswered, greetings) = Default::default();
        let audience = Audience::new(name, network, R::is_onlooker);
        let alarm = Alarm::new(None, clock::now());
        Self { audience, inbox, backlog, lease, has_started, unanswered, greetings, alarm }
    }

    /// The first input of an actor that has just started: the members that it already has.
    pub fn members(&self) -> Input<R> {
        let arrived = self.audience.members();
        Input::Members(Membership { arrived, left: Vec::new(), cut_off: false })
    }

    /// Whether the actor may have run on another server.
    pub fn is_shared(&self) -> bool {
        self.audience.network.is_shared()
    }

    pub fn is_empty(&self) -> bool {
        self.backlog.is_empty() && self.inbox.is_empty()
    }

    /// Fails once the actor may be another server's, and it must then stop. Cancel safe.
    pub async fn recv(&mut self, deadline: Option<Time>, now: Time) -> Result<Input<R>, Refusal> {
        self.has_started = true;
        loop {
            let message = self.next(deadline, now).await.ok_or_else(unavailable)?;
            if !self.audience.network.holds(self.lease) {
                self.backlog.push_front(message);
                return Err(unavailable());
            }
            if let Some(input) = self.accept(message) {
                return Ok(input);
            }
        }
    }

    pub fn deliver(&mut self, output: Output<R::Member>) {
        if let Output::Answer(reply, _) = &output
            && let Some(index) = self.unanswered.iter().position(|owed| owed == reply)
        {
            self.unanswered.remove(index);
        }
        if let Some(gone) = self.audience.deliver(output) {
            self.backlog.push_front(Message::silent(gone, Body::Leave));
        }
    }

    /// `None` once the directory has closed. A message goes before the timeout, so a move that was
    /// read in time goes before the flag.
    pub(super) async fn next(&mut self, deadline: Option<Time>, now: Time) -> Option<Message<R>> {
        if let Some(message) = self.backlog.pop_front() {
            return Some(message);
        }
        let is_idle = || self.inbox.is_empty() && deadline.is_none_or(|due| due > clock::now());
        while self.audience.gallery.wants_turn(is_idle) {
            self.audience.gallery.serve_some();
            yield_now().await;
        }
        self.alarm.ring_by(deadline, now);
        poll_fn(|context| match self.inbox.poll_recv(context) {
            Poll::Pending => self.alarm.poll(context).map(|()| Some(Message::Timeout)),
            message => message,
        })
        .await
    }

    /// Whether the actor has members, or is asked for anything.
    pub(super) fn is_needed(&mut self) -> bool {
        self.backlog.extend(std::iter::from_fn(|| self.inbox.try_recv().ok()));
        let asks = |message: &Message<R>| match message {
            Message::Call(call) => !matches!(call.body, Body::Leave),
            Message::Stream(event) => matches!(**event, StreamEvent::Up(..)),
            Message::Wake | Message::Timeout => false,
        };
        !self.audience.is_empty() || self.backlog.iter().any(asks)
    }

    /// With no actor: members come and go, and requests are left for [`Mailbox::fail`].
    pub(super) fn drain_backlog(&mut self) {
        while let Some(message) = self.backlog.pop_front() {
            self.accept(message);
        }
    }

    /// Answers all that is owed. An actor that will not come back loses its members too.
    pub(super) fn fail(&mut self, refusal: &Refusal) {
        if refusal.code != ErrorCode::Unavailable {
            let members = self.audience.members().into_iter();
            members.for_each(|(socket, _)| self.deliver(Output::Dismiss(socket)));
        }
        for reply in std::mem::take(&mut self.unanswered) {
            self.deliver(Output::Answer(reply, Err(refusal.clone())));
        }
    }

    fn accept(&mut self, message: Message<R>) -> Option<Input<R>> {
        match message {
            Message::Call(call) => Some(self.accept_call(*call)),
            Message::Stream(event) => match *event {
                StreamEvent::Up(node, payload) => self.accept_remote(node, payload.read()?),
                StreamEvent::Closed(node) => {
                    self.greetings.remove(&node);
                    let left = self.audience.forget(|socket| socket.node() == node);
                    Some(Input::Members(Membership { arrived: Vec::new(), left, cut_off: true }))
                }
                // Left over from a time as a relay.
                StreamEvent::Down(_) | StreamEvent::Lost(_) => None,
            },
            Message::Wake => Some(Input::Wake),
            Message::Timeout => Some(Input::Timeout),
        }
    }

    fn accept_call(&mut self, Call { reply, stamp, body }: Call<R>) -> Input<R> {
        let mut change = Membership { arrived: Vec::new(), left: Vec::new(), cut_off: false };
        match body {
            Body::Request(request) => {
                self.unanswered.push(reply);
                return Input::Request(reply, stamp, request);
            }
            Body::Enter(member) => {
                self.audience.insert(reply.socket, member.clone());
                change.arrived.push((reply.socket, member));
            }
            Body::Leave => {
                self.deliver(Output::Dismiss(reply.socket));
                self.deliver(Output::Answer(reply, Ok(())));
                change.left.push(reply.socket);
            }
        }
        Input::Members(change)
    }

    /// What a newer server sends, and this one cannot read, costs only itself.
    fn accept_remote(&mut self, node: Node, up: Up) -> Option<Input<R>> {
        let (stream, members, last) = match up {
            Up::Call(reply, body) => {
                let Some(body) = body.read() else {
                    self.deliver(Output::Answer(reply, Err(unavailable())));
                    return None;
                };
                // The two servers' clocks may differ, so the owner's alone counts.
                return Some(self.accept_call(Call { reply, stamp: clock::now(), body }));
            }
            Up::Greeting { stream, members, last } => (stream, members, last),
        };
        let earlier = self.greetings.remove(&node).filter(|&(of, _)| of == stream);
        let mut arrived = earlier.map_or_else(Vec::new, |(_, members)| members);
        arrived.extend(members.iter().filter_map(|(id, member)| Some((*id, member.read()?))));
        if !last {
            self.greetings.insert(node, (stream, arrived));
            return None;
        }
        // A greeting names its members in order, and takes the place of all that its server had.
        let is_named = |socket| arrived.binary_search_by_key(&socket, |&(id, _)| id).is_ok();
        let left = self.audience.forget(|socket| socket.node() == node && !is_named(socket));
        arrived.iter().for_each(|(id, member)| self.audience.insert(*id, member.clone()));
        let Audience { name, network, .. } = &self.audience;
        network
            .cluster
            .iter()
            .for_each(|it| it.send_down(*name, node, &Down::<()>::Greeted(stream)));
        Some(Input::Members(Membership { arrived, left, cut_off: false }))
    }
}
