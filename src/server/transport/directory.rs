//! Finding the one task for a name, starting it when there is none, and that task's life.

use super::cluster::StreamEvent;
use super::mailbox::{Body, Mailbox, Message};
use super::message::{Frame, Name, ReplyTo, Request, SocketId, Tag};
use super::network::{Network, Owner};
use super::relay::relay;
use super::sockets::Delivery;
use crate::protocol::{ErrorCode, Refusal};
use crate::referee::Time;
use crate::server::common::{clock, unavailable};
use dashmap::{DashMap, Entry};
use futures::FutureExt;
use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

/// After a failure, unless a message comes first.
const RESTART_AFTER_MS: u64 = 1_000;

/// Only its task knows that an actor was inherited, so it tries this often to start one for nobody.
const TRIES_TO_INHERIT: u8 = 10;

/// Runs every actor of one kind.
pub trait Actor: Send + Sync + 'static {
    type Request: Request;
    /// What a new one is made from.
    type Seed: Send;

    /// Returns `Ok` once it has no members and nothing to do. After an error or a panic, the
    /// requests that it has not answered are refused, and it is started again for its members.
    fn run(
        &self,
        start: Start<Self::Seed>,
        mailbox: &mut Mailbox<Self::Request>,
    ) -> impl Future<Output = Result<(), Refusal>> + Send;
}

pub struct Start<S> {
    pub name: Name,
    /// `None` for an actor that has run before.
    pub seed: Option<S>,
    /// When it last came back from a failure, or was taken over from a server that had gone.
    pub resumed: Time,
}

type Member<A> = <<A as Actor>::Request as Request>::Member;

/// Inboxes are unbounded, but each socket has only a few requests in flight.
pub struct Directory<A: Actor> {
    actor: A,
    network: Arc<Network>,
    inboxes: DashMap<Name, UnboundedSender<Message<A::Request>>, foldhash::fast::RandomState>,
    closed: AtomicBool,
}

impl<A: Actor> Directory<A> {
    pub fn new(actor: A, network: Arc<Network>) -> Arc<Self> {
        Arc::new(Self { actor, network, inboxes: DashMap::default(), closed: false.into() })
    }

    /// `reply` gets exactly one answer.
    pub fn send(self: &Arc<Self>, name: Name, reply: ReplyTo, stamp: Time, request: A::Request) {
        self.post(name, Message::call(reply, stamp, Body::Request(request)));
    }

    /// Sends a request whose answer nobody waits for.
    pub fn tell(self: &Arc<Self>, name: Name, from: SocketId, request: A::Request) {
        self.post(name, Message::silent(from, Body::Request(request)));
    }

    /// Waits for the answer, and gives the last frame that came with it.
    pub async fn ask(
        self: &Arc<Self>,
        name: Name,
        request: A::Request,
    ) -> Result<Option<Frame>, Refusal> {
        let (mut socket, mut frame) = (self.network.sockets.connect(), None);
        self.send(name, ReplyTo::new(socket.id, Tag::default()), clock::now(), request);
        loop {
            match socket.next().await {
                Some(Delivery::Frame(sent)) => frame = Some(sent),
                Some(Delivery::Done) => return Ok(frame),
                Some(Delivery::Answer(answer)) => return answer.1.map(|()| frame),
                // The answer still comes while the server stops.
                Some(_) => {}
                None => return Err(unavailable()),
            }
        }
    }

    /// Makes a new actor, whose first request this is. Fails if the name is in use.
    pub fn create(
        self: &Arc<Self>,
        name: Name,
        seed: A::Seed,
        reply: ReplyTo,
        request: A::Request,
    ) -> Result<(), Refusal> {
        let Entry::Vacant(vacancy) = self.inboxes.entry(name) else { return Err(unavailable()) };
        let first = Message::call(reply, clock::now(), Body::Request(request));
        vacancy.insert(self.spawn(name, Some(seed), first));
        Ok(())
    }

    /// Makes the socket a member, or changes what the actor knows of it.
    pub fn enter(self: &Arc<Self>, name: Name, socket: SocketId, member: Member<A>) {
        self.post(name, Message::silent(socket, Body::Enter(member)));
    }

    pub fn leave(self: &Arc<Self>, name: Name, reply: ReplyTo) {
        self.post(name, Message::call(reply, clock::now(), Body::Leave));
    }

    /// Leaves with no answer.
    pub fn evict(self: &Arc<Self>, name: Name, socket: SocketId) {
        self.post(name, Message::silent(socket, Body::Leave));
    }

    /// For what comes from other servers.
    #[cfg_attr(not(feature = "cluster"), allow(dead_code))]
    pub fn receive(self: &Arc<Self>, name: Name, event: StreamEvent) {
        self.post(name, Message::Stream(Box::new(event)));
    }

    pub fn wake_all(&self) {
        let inboxes = self.names().into_iter().filter_map(|name| self.inboxes.get(&name));
        inboxes.for_each(|inbox| _ = inbox.send(Message::Wake));
    }

    /// In order, so that a simulated run repeats.
    fn names(&self) -> BTreeSet<Name> {
        self.inboxes.iter().map(|inbox| *inbox.key()).collect()
    }

    pub fn contains(&self, name: Name) -> bool {
        self.inboxes.contains_key(&name)
    }

    pub fn len(&self) -> usize {
        self.inboxes.len()
    }

    /// Ends every task, and starts no more.
    pub fn close(&self) {
        self.closed.store(true, SeqCst);
        self.names().iter().for_each(|name| _ = self.inboxes.remove(name));
    }

    /// Sends under the map's lock, and a task removes itself under that lock only if its inbox is
    /// empty. So a message reaches either the old task or a new one.
    fn post(self: &Arc<Self>, name: Name, message: Message<A::Request>) {
        if let Some(inbox) = self.inboxes.get(&name) {
            _ = inbox.send(message);
            return;
        }
        match self.inboxes.entry(name) {
            Entry::Occupied(inbox) => _ = inbox.get().send(message),
            Entry::Vacant(vacancy) => _ = vacancy.insert(self.spawn(name, None, message)),
        }
    }

    fn spawn(
        self: &Arc<Self>,
        name: Name,
        seed: Option<A::Seed>,
        first: Message<A::Request>,
    ) -> UnboundedSender<Message<A::Request>> {
        let (sender, inbox) = unbounded_channel();
        _ = sender.send(first);
        let mailbox = Mailbox::new(name, Arc::clone(&self.network), inbox);
        if !self.closed.load(SeqCst) {
            tokio::spawn(Arc::clone(self).supervise(seed, mailbox));
        }
        sender
    }

    async fn supervise(
        self: Arc<Self>,
        mut seed: Option<A::Seed>,
        mut mailbox: Mailbox<A::Request>,
    ) {
        let name = mailbox.audience.name;
        let (mut resumed, mut interrupted, mut tries_left) = (Time(0), false, 0);
        while !mailbox.inbox.is_closed() {
            if !mailbox.is_needed() && tries_left == 0 {
                mailbox.drain_backlog();
                if self.inboxes.remove_if(&name, |_, _| mailbox.inbox.is_empty()).is_some() {
                    return;
                }
                continue;
            }
            mailbox.has_started = false;
            let outcome = match self.claim(seed.is_some(), &mut mailbox).await {
                Ok(Some(inherited)) => {
                    tries_left = if inherited { TRIES_TO_INHERIT } else { tries_left };
                    resumed = if inherited || interrupted { clock::now() } else { resumed };
                    self.run(Start { name, seed: seed.take(), resumed }, &mut mailbox).await
                }
                other => other.map(drop),
            };
            let failed_to_start = outcome.is_err() && !mailbox.has_started;
            let may_pass = outcome.as_ref().is_err_and(is_passing);
            tries_left = if failed_to_start && may_pass { tries_left.saturating_sub(1) } else { 0 };
            (seed, interrupted) = (None, outcome.is_err());
            let Err(refusal) = outcome else { continue };
            // What waits would fail in the same way. After a later failure it gets a fresh actor.
            if failed_to_start {
                mailbox.drain_backlog();
            }
            mailbox.fail(&refusal);
            if !mailbox.audience.is_empty() || tries_left > 0 {
                let now = clock::now();
                let message = mailbox.next(Some(now + RESTART_AFTER_MS), now).await;
                message.into_iter().for_each(|message| mailbox.backlog.push_front(message));
            }
        }
    }

    /// Relays for as long as the actor is another server's. Gives `None` if nobody needs it by
    /// then, and otherwise whether it was inherited.
    async fn claim(
        &self,
        is_new: bool,
        mailbox: &mut Mailbox<A::Request>,
    ) -> Result<Option<bool>, Refusal> {
        let (name, mut relayed) = (mailbox.audience.name, None);
        let claimed = loop {
            match self.network.claim(name, is_new).await {
                Ok(Owner::Here { lease, inherited }) => {
                    mailbox.lease = lease;
                    break Ok(Some(inherited));
                }
                Ok(Owner::Elsewhere(cluster, owner)) => {
                    Box::pin(relay(mailbox, &cluster, owner)).await;
                    relayed = Some(cluster);
                    if !mailbox.is_needed() || mailbox.inbox.is_closed() {
                        break Ok(None);
                    }
                }
                Err(refusal) => break Err(refusal),
            }
        };
        relayed.inspect(|cluster| cluster.with_streams(|streams| streams.close(name)));
        claimed
    }

    async fn run(
        &self,
        start: Start<A::Seed>,
        mailbox: &mut Mailbox<A::Request>,
    ) -> Result<(), Refusal> {
        let name = start.name;
        let outcome = AssertUnwindSafe(self.actor.run(start, mailbox)).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|_| {
            tracing::error!(?name, "an actor panicked, and will be started again");
            self.network.metrics.panics.inc();
            Err(unavailable())
        });
        // Another server may be able to run what this one cannot, such as a game of a newer version.
        if !outcome.as_ref().is_err_and(is_passing) {
            self.network.release(name);
        }
        outcome
    }
}

fn is_passing(refusal: &Refusal) -> bool {
    refusal.code == ErrorCode::Unavailable
}
