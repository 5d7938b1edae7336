//! Ordinary players, who time their moves and the computer's replies while something else goes on.

use crate::fault::{Fault, check};
use crate::peer::{Event, Kind, Peer};
use crate::plan::Plan;
use crate::play::{play, seat};
use crate::report::Report;
use crate::tally::Tally;
use crate::tasks;
use ninefold::protocol::{Create, Request, RoomCode, Side};
use std::time::Duration;
use tokio::time::{Instant, sleep};

const USUAL_PACE: Duration = Duration::from_millis(50);

/// This level searches a fixed number of steps in this variant, so replies differ only by waiting.
const COMPUTER: (&str, u8) = ("ultimate4", 5);
const PAUSE_MS: u64 = 150;

pub async fn run(plan: &'static Plan) -> Result<Report, Fault> {
    let (tables, peer) = (seat(plan, 0).await?, Peer::connect(plan, None).await?);
    let (moves, replies, start) = (Tally::leak(), Tally::leak(), Instant::now());
    let (pace, end) = (plan.pace.unwrap_or(USUAL_PACE), start + plan.duration);
    let games = tables.into_iter().zip(0..).map(|(table, index)| {
        play(table, plan, Some(pace), start + pace * index / plan.games..end, moves, None)
    });
    tokio::try_join!(tasks::all(games), face_computer(peer, end, replies))?;

    let (mut report, counts) = (Report::default(), [moves, replies].map(|it| it.count() as f64));
    let line = format!("{} moves, and {} replies of the computer", counts[0], counts[1]);
    report.add(line, &[("count", counts[0]), ("replies", counts[1])]);
    report.add_latencies("a move", "", moves);
    report.add_latencies("the computer's reply", "reply_", replies);
    Ok(report)
}

/// Times the first reply of one game after another.
async fn face_computer(mut peer: Peer, end: Instant, tally: &Tally) -> Result<(), Fault> {
    while Instant::now() < end {
        let room = challenge_computer(&mut peer, COMPUTER).await?;
        let (at, asked) = ((rand::random_range(0..16), rand::random_range(0..16)), Instant::now());
        peer.send(&Request::play(room, at, Some(0))).await?;
        for rev in [1, 2] {
            let event = peer.next().await?;
            check((Kind::Moved, Some(rev)), (event.kind, event.rev))?;
        }
        tally.add(asked.elapsed());
        for (request, kind) in
            [(Request::resign(room), Kind::Ended), (Request::leave(room), Kind::Left)]
        {
            peer.send(&request).await?;
            check(kind, peer.next().await?.kind)?;
        }
        sleep(Duration::from_millis(rand::random_range(PAUSE_MS / 2..PAUSE_MS * 3 / 2))).await;
    }
    Ok(())
}

/// The player is X.
pub async fn challenge_computer(
    peer: &mut Peer,
    (variant, level): (&str, u8),
) -> Result<RoomCode, Fault> {
    let mut create = Create::default();
    (create.variant, create.side) = (Some(variant.into()), Some(Side::X));
    (create.computer, create.unlisted) = (Some(level), Some(true));
    peer.send(&Request::Create(create)).await?;
    let event = peer.next().await?;
    check(Event::start(event.code()?), event)?;
    event.code()
}
