//! What goes wrong, and when.

use super::journal::Ms;
use super::machine::Machine;
use super::network::{Defect, Network, Way};
use crate::store::stand_in::Lane;
use rand::prelude::*;
use std::collections::VecDeque;
use std::ops::Range;

/// A machine's date is never further off than this.
pub const MOST_SKEW_MS: i64 = 20_000;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Kill,
    PowerCut,
    Stop,
    Freeze,
    Suspend,
    /// Sets the date this far from the true one.
    SetDate(i64),
    Impair(&'static [Way], Defect),
}

#[derive(Clone, Debug)]
pub struct Blow {
    pub at: Ms,
    pub lasts: Ms,
    pub machines: Range<usize>,
    pub fault: Fault,
}

/// Each run has its own choice of these, since one kind of fault often hides what another would show.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Death,
    Freeze,
    Stutter,
    Date,
    Store,
    Bus,
    Partition,
}

const KINDS: [Kind; 7] =
    [Kind::Death, Kind::Freeze, Kind::Stutter, Kind::Date, Kind::Store, Kind::Bus, Kind::Partition];

const STORE_WAYS: [&[Way]; 6] = [
    &[Way::ToStore],
    &[Way::FromStore],
    &[Way::ToStore, Way::FromStore],
    &[Way::OnLane(Lane::Commit)],
    &[Way::OnLane(Lane::Claim)],
    &[Way::OnLane(Lane::Lease)],
];
const BUS_WAYS: [&[Way]; 3] = [&[Way::ToBus], &[Way::FromBus], &[Way::ToBus, Way::FromBus]];
const ALL_WAYS: &[Way] = &[Way::ToBus, Way::FromBus, Way::ToStore, Way::FromStore];

/// In the order of their times, which are all within `span`.
pub fn plan(rng: &mut StdRng, machines: usize, span: Range<Ms>) -> VecDeque<Blow> {
    let possible = KINDS.into_iter().filter(|&kind| machines > 1 || kind != Kind::Bus);
    let count = rng.random_range(1..=KINDS.len());
    let (kinds, longest_gap_ms) = (possible.sample(rng, count), rng.random_range(1_500..7_000));
    let (mut blows, mut at) = (Vec::new(), span.start);
    while at < span.end {
        let (kind, one) = (*kinds.choose(rng).unwrap(), rng.random_range(0..machines));
        let machines = if rng.random_ratio(1, 8) { 0..machines } else { one..one + 1 };
        let (fault, lasts) = (fault(rng, kind), length(rng));
        let blow = Blow { at, lasts, machines, fault };
        if kind == Kind::Stutter {
            let (lasts, between) = (rng.random_range(110..2_400), rng.random_range(20..400));
            let times = (at..span.end).step_by((lasts + between) as usize);
            blows.extend(times.take(rng.random_range(2..8)).map(|at| Blow {
                at,
                lasts,
                ..blow.clone()
            }));
        } else {
            blows.push(blow);
        }
        at += rng.random_range(0..longest_gap_ms);
    }
    blows.sort_by_key(|blow| blow.at);
    blows.into()
}

/// Shorter than a lease, about as long, or longer than every patience.
fn length(rng: &mut StdRng) -> Ms {
    let lengths = [(110..1_000, 5), (1_000..5_000, 5), (5_000..14_000, 1)];
    let range = lengths.choose_weighted(rng, |&(_, weight)| weight).unwrap().0.clone();
    rng.random_range(range)
}

fn fault(rng: &mut StdRng, kind: Kind) -> Fault {
    let defects = [
        Defect::Loses(1.0),
        Defect::Loses(rng.random_range(0.02..0.3)),
        Defect::Delays(rng.random_range(20..2_000)),
        Defect::Holds,
        Defect::Refuses,
    ];
    let defect = *defects.choose(rng).unwrap();
    match kind {
        Kind::Death => {
            *[Fault::Kill, Fault::Kill, Fault::PowerCut, Fault::Stop].choose(rng).unwrap()
        }
        Kind::Freeze if rng.random_ratio(1, 4) => Fault::Suspend,
        Kind::Freeze | Kind::Stutter => Fault::Freeze,
        Kind::Date => Fault::SetDate(rng.random_range(-MOST_SKEW_MS..MOST_SKEW_MS)),
        Kind::Store => Fault::Impair(STORE_WAYS.choose(rng).unwrap(), defect),
        Kind::Bus => Fault::Impair(BUS_WAYS.choose(rng).unwrap(), defect),
        Kind::Partition => Fault::Impair(ALL_WAYS, defect),
    }
}

impl Blow {
    pub fn strike(&self, machines: &mut [Machine], network: &Network) {
        let end = self.at + self.lasts;
        for machine in &mut machines[self.machines.clone()] {
            match self.fault {
                Fault::Kill => machine.kill(end),
                Fault::PowerCut => machine.cut_power(end),
                Fault::Stop => machine.stop(end),
                Fault::Freeze => machine.freeze(end, false),
                Fault::Suspend => machine.freeze(end, true),
                Fault::SetDate(skew_ms) => machine.skew_ms = skew_ms,
                Fault::Impair(ways, defect) => {
                    ways.iter().for_each(|&way| network.impair(machine.number, way, defect, end));
                }
            }
        }
    }
}
