//! Asking for games and players that are in the store.

use crate::fault::{Fault, check, parse};
use crate::http::Http;
use crate::meter::Meter;
use crate::peer::{Event, Kind, Peer};
use crate::plan::{Plan, Stored};
use crate::report::Report;
use crate::tally::Tally;
use crate::tasks;
use rand::seq::SliceRandom;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::ops::Range;
use std::path::Path;
use tokio::time::Instant;

pub async fn run(
    plan: &'static Plan,
    what: Stored,
    file: &Path,
    at_once: u32,
) -> Result<Report, Fault> {
    let keys = shuffled_keys(file)?;
    let meter = Meter::new(plan, "look-up");
    let look_ups = async |span: Range<Instant>| {
        // No key comes again before all have, since the server keeps a game in memory for a while.
        let share = |first| keys.iter().copied().cycle().skip(first).step_by(at_once as usize);
        let askers = (0..at_once as usize).map(share);
        tasks::all(askers.map(|keys| ask(plan, what, keys, span.end, meter.tally))).await
    };
    let (mut report, _) = meter.measure(look_ups).await?;
    if let Stored::Pages = what {
        let games = meter.tally.extras() as f64 / meter.tally.count().max(1) as f64;
        report.add(format!("{games:.1} games on a page"), &[("page_games", games)]);
    }
    Ok(report)
}

fn shuffled_keys(file: &Path) -> Result<&'static [&'static str], Fault> {
    let text = std::fs::read_to_string(file).map_err(|error| Fault::Keys(file.into(), error))?;
    let mut keys: Vec<_> = text.leak().trim_start_matches('\u{feff}').split_whitespace().collect();
    if keys.is_empty() {
        return Err(Fault::NoKeys(file.into()));
    }
    keys.shuffle(&mut rand::rng());
    Ok(keys.leak())
}

async fn ask(
    plan: &'static Plan,
    what: Stored,
    keys: impl Iterator<Item = &str>,
    end: Instant,
    tally: &Tally,
) -> Result<(), Fault> {
    #[derive(Deserialize)]
    struct Page {
        id: String,
        games: Vec<IgnoredAny>,
    }

    let mut connection = None;
    let mut get = async |path: String| match &mut connection {
        Some(http) => Http::get(http, &path).await,
        None => connection.insert(Http::connect(plan).await?).get(&path).await,
    };
    for key in keys.take_while(|_| Instant::now() < end) {
        let asked = Instant::now();
        match what {
            Stored::Games => {
                let game: Event = parse("a game", &get(format!("api/games/{key}")).await?)?;
                check((Kind::Room, key.parse().ok()), (game.kind, game.room))?;
            }
            Stored::Players => drop(Peer::connect(plan, Some(key)).await?),
            Stored::Pages => {
                let page: Page = parse("a player", &get(format!("api/players/{key}")).await?)?;
                check(key.to_lowercase(), page.id)?;
                tally.add_extras(page.games.len() as u64);
            }
        }
        tally.add(asked.elapsed());
    }
    Ok(())
}
