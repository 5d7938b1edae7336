//! Takes this server's sockets into a game that was made for them, by a pairing, a round or a rematch.

use super::Rooms;
use super::request::Request;
use crate::protocol::{ErrorCode, Event, Refusal};
use crate::server::common::{Allowance, Allowances, clock};
use crate::server::transport::{Delivery, Name, Network, Referral, encode};
use futures::{StreamExt, stream};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::sleep;

/// The room may be changing hands, so its players try for longer than that takes.
const TRIES: usize = 10;
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub async fn seat_referrals(
    mut referrals: UnboundedReceiver<Referral>,
    rooms: Arc<Rooms>,
    network: Arc<Network>,
    allowances: Arc<Allowances>,
) {
    let referrals = stream::poll_fn(|context| referrals.poll_recv(context));
    referrals.for_each_concurrent(None, |it| seat(it, &rooms, &network, &allowances)).await;
}

async fn seat(referral: Referral, rooms: &Arc<Rooms>, network: &Network, allowances: &Allowances) {
    let Referral { room, mut clients, payer } = referral;
    if let Some(payer) = clients.iter().find(|client| Some(client.socket) == payer) {
        allowances.charge(Allowance::Rooms, payer.address, clock::now());
    }
    network.turnstile.pass().await;
    clients.retain(|client| network.sockets.outbox(client.socket).is_some());
    let mut tries = 1;
    let outcome = loop {
        let may_retry = tries < TRIES && !network.sockets.is_closing();
        match rooms.ask(Name::Room(room), Request::Admit(clients.clone())).await {
            Err(refusal) if refusal.code == ErrorCode::Unavailable && may_retry => tries += 1,
            outcome => break outcome,
        }
        sleep(TRY_AGAIN_AFTER).await;
    };
    for outbox in clients.iter().filter_map(|client| network.sockets.outbox(client.socket)) {
        if let Err(refusal) = outcome.clone() {
            outbox.send(encode(&Event::Error(Refusal { room: Some(room), ..refusal })));
        }
        outbox.deliver(Delivery::ReferralEnded);
    }
}
