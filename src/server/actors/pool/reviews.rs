//! The games that wait for a review. They are worked on one position at a time: the addresses in
//! turn, and each one's oldest first.

use super::job::Site;
use crate::engine::Engine;
use crate::protocol::{ReviewProgress, RoomCode};
use crate::review::{Review, Reviewer};
use std::collections::VecDeque;

const MOST_WAITING: usize = 1_000;
const MOST_FROM_A_SITE: usize = 100;

#[derive(Default)]
pub struct Reviews {
    waiting: VecDeque<Waiting>,
    /// Someone who found no review in the store may ask just after it got there.
    lately_done: VecDeque<(RoomCode, ReviewProgress)>,
    steps: u64,
}

struct Waiting {
    room: RoomCode,
    site: Site,
    /// The latest step that its site had.
    served: u64,
    progress: ReviewProgress,
    /// `None` while a thread has it.
    reviewer: Option<Box<Reviewer>>,
}

impl Reviews {
    /// Adds the game if it is new. `None` if too many wait.
    pub fn ask(
        &mut self,
        room: RoomCode,
        site: Site,
        game: &Engine,
        effort: u8,
    ) -> Option<ReviewProgress> {
        if let Some(&(_, progress)) = self.lately_done.iter().find(|(done, _)| *done == room) {
            return Some(progress);
        }
        let of = |site| self.waiting.iter().filter(move |waiting| waiting.site == site);
        let (own, served) = (of(site).count(), of(site).next().map_or(0, |it| it.served));
        if let Some(index) = self.waiting.iter().position(|waiting| waiting.room == room) {
            // Or anyone could put a game at the back of a long line, by asking for it first.
            if own + 1 < of(self.waiting[index].site).count() {
                (self.waiting[index].site, self.waiting[index].served) = (site, served);
            }
            return Some(self.waiting[index].progress);
        }
        (self.waiting.len() < MOST_WAITING && own < MOST_FROM_A_SITE).then(|| {
            let reviewer = Box::new(Reviewer::new(game).with_effort(effort));
            let (progress, reviewer) = (reviewer.progress(), Some(reviewer));
            self.waiting.push_back(Waiting { room, site, served, progress, reviewer });
            progress
        })
    }

    pub fn lend(&mut self) -> Option<(RoomCode, Box<Reviewer>)> {
        let idle = self.waiting.iter_mut().filter(|waiting| waiting.reviewer.is_some());
        let next = idle.min_by_key(|waiting| waiting.served)?;
        let (room, site, reviewer) = (next.room, next.site, next.reviewer.take()?);
        self.steps += 1;
        self.waiting.iter_mut().filter(|it| it.site == site).for_each(|it| it.served = self.steps);
        Some((room, reviewer))
    }

    /// Gives the review once it is whole.
    pub fn take_back(&mut self, room: RoomCode, reviewer: Box<Reviewer>) -> Option<Review> {
        let progress = reviewer.progress();
        if !reviewer.is_done() {
            let waiting = self.waiting.iter_mut().find(|waiting| waiting.room == room)?;
            (waiting.progress, waiting.reviewer) = (progress, Some(reviewer));
            return None;
        }
        self.forget(room);
        self.lately_done.truncate(MOST_FROM_A_SITE);
        self.lately_done.push_front((room, progress));
        reviewer.finish()
    }

    /// The next to ask starts it again.
    pub fn forget(&mut self, room: RoomCode) {
        self.waiting.retain(|waiting| waiting.room != room);
        self.lately_done.retain(|&(other, _)| other != room);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::computer::{Computer, Level};

    fn game() -> Engine {
        let mut game = Engine::new("2x2".parse().unwrap());
        game.play(0, 0).unwrap();
        game
    }

    #[test]
    fn a_game_is_reviewed_once_however_often_it_is_asked_for() {
        let (mut reviews, room) = (Reviews::default(), RoomCode::random());
        let (mut computer, mut finished) = (Computer::new(Level::MAX), 0);
        reviews.ask(room, None, &game(), 1);
        while let Some((room, mut reviewer)) = reviews.lend() {
            assert_eq!(reviews.ask(room, None, &game(), 1), Some(reviewer.progress()));
            assert!(reviews.lend().is_none());
            reviewer.step(&mut computer);
            finished += reviews.take_back(room, reviewer).iter().count();
            reviews.ask(room, None, &game(), 1);
            assert!(finished <= 1);
        }
        assert_eq!(finished, 1);
    }

    fn site(number: u8) -> Site {
        Some(std::net::IpAddr::from([192, 0, 2, number]).into())
    }

    /// Gives the games that were taken.
    fn ask_for(reviews: &mut Reviews, site: Site, count: usize) -> Vec<RoomCode> {
        let rooms = (0..count).map(|_| RoomCode::random());
        rooms.filter(|&room| reviews.ask(room, site, &game(), 1).is_some()).collect()
    }

    #[test]
    fn the_queue_is_bounded_and_no_address_can_fill_it() {
        let mut reviews = Reviews::default();
        let taken = (0..11).map(|number| ask_for(&mut reviews, site(number), 101).len());
        assert_eq!(taken.collect::<Vec<_>>(), [[100; 10].as_slice(), &[0]].concat());
    }

    #[test]
    fn addresses_take_turns_and_a_game_goes_to_the_shorter_line() {
        let mut reviews = Reviews::default();
        let (many, one) = (ask_for(&mut reviews, site(1), 50), ask_for(&mut reviews, site(2), 1));
        reviews.ask(many[49], site(3), &game(), 1);
        for expected in [many[0], many[49], one[0]].repeat(2) {
            let (room, reviewer) = reviews.lend().unwrap();
            assert_eq!(room, expected);
            reviews.take_back(room, reviewer);
        }
    }
}
