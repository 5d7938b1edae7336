//! A crowd that watches a game which others play.

use crate::fault::{Fault, check};
use crate::meter::Meter;
use crate::peer::{Event, Kind, Peer};
use crate::plan::Plan;
use crate::report::Report;
use crate::tasks;
use ninefold::protocol::{Request, RoomCode};
use serde::Deserialize;
use std::ops::Range;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

#[derive(Deserialize)]
struct Lobby {
    rooms: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    room: RoomCode,
}

pub async fn run(plan: &'static Plan, spectators: u32) -> Result<Report, Fault> {
    let mut scout = Peer::connect(plan, None).await?;
    scout.send(&Request::list(true)).await?;
    let room = loop {
        let lobby: Lobby = scout.expect_more(Event::of(Kind::Lobby)).await?;
        if let Some(listed) = lobby.rooms.first() {
            break listed.room;
        }
    };
    let enter = async |_| {
        let mut peer = Peer::connect(plan, None).await?;
        peer.send(&Request::watch(room)).await?;
        let rev = peer.next().await?.rev;
        Ok((peer, rev.unwrap_or(0)))
    };
    let (crowd, meter) = (tasks::open(spectators, enter).await?, Meter::new(plan, "frame"));
    eprintln!("seated: {spectators} spectators are in {room}");
    let tally = meter.tally;
    let watch = async |span: Range<Instant>| {
        let follow = move |(mut peer, mut rev): (Peer, usize)| async move {
            while let Ok(event) = timeout_at(span.end, peer.next()).await {
                rev += 1;
                check((Kind::Moved, Some(rev)), event.map(|event| (event.kind, event.rev))?)?;
                tally.add(Duration::ZERO);
            }
            Ok(peer)
        };
        tasks::all(crowd.into_iter().map(follow)).await
    };
    meter.measure(watch).await?;
    let (mut report, frames) = (Report::default(), tally.count() as f64);
    report.add(format!("{frames} moves were seen, each in its place"), &[("count", frames)]);
    Ok(report)
}
