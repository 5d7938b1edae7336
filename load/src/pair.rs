//! Pairing in the lobby, beside people who only wait or look on.

use crate::fault::{Fault, check};
use crate::meter::Meter;
use crate::peer::{Event, Kind, Peer, ask_all, leave_all};
use crate::plan::Plan;
use crate::report::Report;
use crate::tally::Tally;
use crate::tasks;
use ninefold::protocol::{Clock, Outcome, Request, Seek};
use std::ops::Range;
use std::pin::pin;
use tokio::time::Instant;

pub async fn run(plan: &'static Plan, seeks: u32, followers: u32) -> Result<Report, Fault> {
    eprintln!("opening {} sockets", plan.sockets() + u64::from(seeks) + u64::from(followers));
    let connect = || Peer::connect(plan, None);
    let stand_by = async |request, answer| {
        let mut peer = connect().await?;
        peer.send(&request).await?;
        peer.expect(Event::of(answer)).await?;
        Ok(peer)
    };
    let pairs = tasks::open(plan.games, async |_| Ok([connect().await?, connect().await?])).await?;
    let unmatched = |index| stand_by(seek(plan, plan.games + index), Kind::Seeking);
    let seekers = tasks::open(seeks, unmatched).await?;
    let followers = tasks::open(followers, |_| stand_by(Request::list(true), Kind::Lobby)).await?;

    let meter = Meter::new(plan, "pairing");
    let tally = meter.tally;
    let seekers = seekers.into_iter().map(|peer| look_on(peer, None));
    let followers = followers.into_iter().map(|peer| look_on(peer, Some(tally)));
    let bystanders = pin!(tasks::all(seekers.chain(followers)));
    let pairings = async |span: Range<Instant>| {
        let pairs = pairs.into_iter().zip(0..);
        let pairs = pairs.map(|(pair, index)| meet(pair, seek(plan, index), span.end, tally));
        tokio::select! {
            pairs = tasks::all(pairs) => pairs,
            Err(fault) = bystanders => Err(fault),
        }
    };
    let (mut report, _) = meter.measure(pairings).await?;
    let updates = tally.extras() as f64;
    report.add(format!("{updates} lobby updates received"), &[("lobby_updates", updates)]);
    Ok(report)
}

/// Each `index` has a clock of its own, so it meets only itself.
fn seek(plan: &Plan, index: u32) -> Request {
    let mut seek = Seek::default();
    seek.variant = Some(plan.variant.to_string());
    seek.clock = Some(Clock::new(600_000 + u64::from(index), 1).expect("the counts are bounded"));
    Request::Seek(seek)
}

async fn meet(
    mut pair: [Peer; 2],
    seek: Request,
    end: Instant,
    tally: &Tally,
) -> Result<[Peer; 2], Fault> {
    while Instant::now() < end {
        let asked = Instant::now();
        ask_all(&mut pair, &seek, Event::of(Kind::Seeking)).await?;
        let first = pair[0].next().await?;
        let room = first.code()?;
        check(Event::start(room), first)?;
        pair[1].expect(Event::start(room)).await?;
        tally.add(asked.elapsed());

        pair[0].send(&Request::resign(room)).await?;
        let result = Some(Outcome::Aborted);
        let ended = Event { kind: Kind::Ended, turn: None, result, ..Event::start(room) };
        for peer in &mut pair {
            peer.expect(ended).await?;
        }
        leave_all(&mut pair, room).await?;
    }
    Ok(pair)
}

/// Ends only in a fault. A follower, who has `updates`, may be sent the lobby; a seeker, nothing.
async fn look_on(mut peer: Peer, updates: Option<&Tally>) -> Result<(), Fault> {
    loop {
        let event = peer.next().await?;
        let Some(tally) = updates else {
            return Err(Fault::Wrong { wanted: "nothing".into(), got: format!("{event:?}") });
        };
        check(Event::of(Kind::Lobby), event)?;
        tally.add_extras(1);
    }
}
