//! An actor's members, and the delivery of its outputs: to a socket's queue on this server, or down
//! a stream to the socket's own, which does the same with them.

use super::cluster::{Down, SOCKETS_AT_ONCE};
use super::gallery::{Gallery, ONLOOKERS_AT_ONCE};
use super::message::{Frame, Name, Output, Referral, ReplyTo, SocketId};
use super::network::Network;
use super::sockets::{Delivery, Outbox};
use crate::protocol::Refusal;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Audience<M> {
    pub name: Name,
    pub network: Arc<Network>,
    /// Those who are not in the gallery, in order of server. Only this server's open sockets have an outbox.
    members: BTreeMap<SocketId, (M, Option<Arc<Outbox>>)>,
    pub gallery: Gallery<M>,
    is_onlooker: fn(&M) -> bool,
}

impl<M: Clone + Serialize> Audience<M> {
    pub fn new(name: Name, network: Arc<Network>, is_onlooker: fn(&M) -> bool) -> Self {
        Self { name, network, members: BTreeMap::new(), gallery: Gallery::new(), is_onlooker }
    }

    pub fn is_empty(&self) -> bool {
        self.notes().next().is_none()
    }

    /// In order.
    pub fn members(&self) -> Vec<(SocketId, M)> {
        let mut members = Vec::from_iter(self.notes().map(|(socket, note)| (socket, note.clone())));
        members.sort_by_key(|&(socket, _)| socket);
        members
    }

    /// Unlike `Output::Admit`, this tells the socket nothing.
    pub fn insert(&mut self, socket: SocketId, member: M) {
        self.remove(socket);
        let can_wait = self.members.len() >= ONLOOKERS_AT_ONCE && (self.is_onlooker)(&member);
        match self.network.sockets.outbox(socket) {
            Some(outbox) if can_wait => self.gallery.insert(socket, member, outbox),
            outbox => _ = self.members.insert(socket, (member, outbox)),
        }
    }

    /// Removes those that are chosen, without a word to them.
    pub fn forget(&mut self, chosen: impl Fn(SocketId) -> bool) -> Vec<SocketId> {
        let sockets: Vec<_> = self.notes().map(|(id, _)| id).filter(|&id| chosen(id)).collect();
        sockets.iter().for_each(|&socket| _ = self.remove(socket));
        sockets
    }

    /// If the output admits a socket that has closed, gives that socket, so that it can be removed.
    pub fn deliver(&mut self, output: Output<M>) -> Option<SocketId> {
        match output {
            Output::Broadcast(frame) => self.broadcast(&frame),
            Output::Send(sockets, frame) => self.send(sockets, &frame),
            Output::Answer(reply, outcome) => self.answer(reply, outcome),
            Output::Admit(socket, member) => {
                let is_there =
                    self.contains(socket) || self.signal(socket, Delivery::Entered(self.name));
                let is_remote = self.pass_down(socket, || Output::Admit(socket, member.clone()));
                self.insert(socket, member);
                return (!is_there && !is_remote).then_some(socket);
            }
            Output::Update(socket, member) => {
                self.pass_down(socket, || Output::Update(socket, member.clone()));
                self.contains(socket).then(|| self.insert(socket, member));
            }
            Output::Dismiss(socket) => {
                self.remove(socket).then_some(())?;
                self.signal(socket, Delivery::Exited(self.name));
                self.pass_down(socket, || Output::Dismiss(socket));
            }
            Output::Refer(referral) => self.refer(referral),
        }
        None
    }

    fn notes(&self) -> impl Iterator<Item = (SocketId, &M)> {
        self.members.iter().map(|(&socket, (note, _))| (socket, note)).chain(self.gallery.notes())
    }

    fn contains(&self, socket: SocketId) -> bool {
        self.members.contains_key(&socket) || self.gallery.contains(socket)
    }

    fn remove(&mut self, socket: SocketId) -> bool {
        self.members.remove(&socket).is_some() || self.gallery.remove(socket)
    }

    fn answer(&mut self, reply: ReplyTo, outcome: Result<(), Refusal>) {
        if let Some((_, Some(outbox))) = self.members.get(&reply.socket) {
            return outbox.answer(reply.tag, outcome);
        }
        self.gallery.catch_up(reply.socket);
        match self.network.sockets.outbox(reply.socket) {
            Some(outbox) => outbox.answer(reply.tag, outcome),
            None => _ = self.pass_down(reply.socket, || Output::Answer(reply, outcome)),
        }
    }

    /// The frame crosses to each other server once.
    fn broadcast(&mut self, frame: &Frame) {
        self.gallery.announce(frame, None);
        let mut last_node = None;
        for (&socket, (_, outbox)) in &self.members {
            if let Some(outbox) = outbox {
                outbox.send(frame.clone());
            } else if last_node.replace(socket.node()) != Some(socket.node()) {
                self.pass_down(socket, || Output::Broadcast(frame.clone()));
            }
        }
    }

    fn send(&mut self, mut sockets: Vec<SocketId>, frame: &Frame) {
        sockets.sort_unstable();
        if sockets.len() > ONLOOKERS_AT_ONCE {
            self.gallery.announce(frame, Some(&sockets));
            sockets.retain(|&socket| !self.gallery.contains(socket));
        } else {
            sockets.iter().for_each(|&socket| self.gallery.catch_up(socket));
        }
        let by_node = sockets.chunk_by(|a, b| a.node() == b.node());
        for group in by_node.flat_map(|group| group.chunks(SOCKETS_AT_ONCE)) {
            if !self.pass_down(group[0], || Output::Send(group.to_vec(), frame.clone())) {
                let outboxes = group.iter().filter_map(|&id| self.network.sockets.outbox(id));
                outboxes.for_each(|outbox| outbox.send(frame.clone()));
            }
        }
    }

    fn refer(&self, Referral { room, mut clients, payer }: Referral) {
        if clients.is_empty() {
            _ = self.network.referrals.send(Referral { room, clients, payer });
            return;
        }
        clients.sort_by_key(|client| client.socket);
        for group in clients.chunk_by(|a, b| a.socket.node() == b.socket.node()) {
            let referral = || Referral { room, clients: group.to_vec(), payer };
            if !self.pass_down(group[0].socket, || Output::Refer(referral())) {
                group.iter().for_each(|client| _ = self.signal(client.socket, Delivery::Referred));
                _ = self.network.referrals.send(referral());
            }
        }
    }

    /// False unless the socket is this server's, and open.
    fn signal(&self, socket: SocketId, delivery: Delivery) -> bool {
        self.network.sockets.outbox(socket).is_some_and(|outbox| outbox.deliver(delivery))
    }

    /// False unless the socket is another server's.
    fn pass_down(&self, socket: SocketId, output: impl FnOnce() -> Output<M>) -> bool {
        let Some(cluster) = self.network.remote(socket) else { return false };
        cluster.send_down(self.name, socket.node(), &Down::Output(output()));
        true
    }
}
