//! What a position or a move is worth to one side, and what giving some of it up is called.

use super::{Fault, Proven, ReviewedPosition};
use crate::computer::Thought;
use crate::engine::{At, Mark, Status};

/// The least losses of expected result that are a mistake and a blunder. Smaller ones are within
/// the search's noise.
const AGAINST_GUESS: (f32, f32) = (0.15, 0.3);
/// The same when the better move's result is proven, and so has no noise.
const AGAINST_PROOF: (f32, f32) = (0.05, 0.15);
/// Only a proof is certain.
const DOUBT: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worth {
    /// The expected result, from 0 to 1.
    pub score: f32,
    pub is_proven: bool,
}

impl Worth {
    pub const WON: Self = Self { score: 1.0, is_proven: true };
    pub const LOST: Self = Self { score: 0.0, is_proven: true };
    /// Of moves that were not weighed: it adds nothing to a choice, but keeps it from being proven.
    pub const UNKNOWN: Self = Self { score: DOUBT, is_proven: false };

    /// For the mover. `trust` draws a guess towards even.
    pub fn of(thought: &Thought, trust: f32) -> Self {
        match thought.proof {
            Some(_) => Self { score: thought.score, is_proven: true },
            None => Self::guess(0.5 + (thought.score - 0.5) * trust),
        }
    }

    /// For `mark`, if the game is over.
    pub fn of_ending(status: Status, mark: Mark) -> Option<Self> {
        let score = status.winner().map_or(0.5, |winner| f32::from(winner == mark));
        status.is_over().then_some(Self { score, is_proven: true })
    }

    fn guess(score: f32) -> Self {
        Self { score: score.clamp(DOUBT, 1.0 - DOUBT), is_proven: false }
    }

    /// For the other side.
    pub fn flipped(self) -> Self {
        Self { score: 1.0 - self.score, ..self }
    }

    /// The worth of having the choice of the two.
    pub fn or(self, other: Self) -> Self {
        let score = self.score.max(other.score);
        if score == 1.0 || self.is_proven && other.is_proven {
            Self { score, is_proven: true }
        } else {
            Self::guess(score)
        }
    }

    /// What it is to play a move of this worth when there was `better`.
    pub fn fault(self, better: Self) -> Option<Fault> {
        let loss = better.score - self.score;
        let (mistake, blunder) = if better.is_proven { AGAINST_PROOF } else { AGAINST_GUESS };
        (loss >= mistake).then_some(if loss >= blunder { Fault::Blunder } else { Fault::Mistake })
    }

    /// A position of this worth to `mover`.
    pub fn position(self, mover: Mark, best: Option<At>) -> ReviewedPosition {
        let score = if mover == Mark::X { self.score } else { 1.0 - self.score };
        let proven = self.is_proven.then_some(match score {
            1.0 => Proven::X,
            0.0 => Proven::O,
            _ => Proven::Draw,
        });
        ReviewedPosition { chances: (score * 1000.0).round() / 1000.0, proven, best }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAWN: Worth = Worth { score: 0.5, is_proven: true };

    #[test]
    fn a_fault_is_a_loss_beyond_the_noise() {
        let guess = Worth::guess;
        for (played, better, fault) in [
            (guess(0.5), guess(0.6), None),
            (guess(0.4), guess(0.6), Some(Fault::Mistake)),
            (guess(0.2), guess(0.6), Some(Fault::Blunder)),
            (guess(0.98), Worth::WON, None),
            (guess(0.9), Worth::WON, Some(Fault::Mistake)),
            (guess(0.8), Worth::WON, Some(Fault::Blunder)),
            (DRAWN, Worth::WON, Some(Fault::Blunder)),
            (Worth::LOST, DRAWN, Some(Fault::Blunder)),
            (Worth::LOST, guess(0.1), None),
            (Worth::LOST, Worth::LOST, None),
        ] {
            assert_eq!(played.fault(better), fault, "{played:?} for {better:?}");
        }
    }

    #[test]
    fn a_choice_is_proven_by_one_win_or_by_both_sides_of_it() {
        assert_eq!(Worth::guess(0.3).or(Worth::WON), Worth::WON);
        assert_eq!(Worth::LOST.or(DRAWN), DRAWN);
        assert_eq!(DRAWN.or(Worth::guess(0.3)), Worth::guess(0.5));
        assert!(!Worth::LOST.or(Worth::guess(0.0)).is_proven);
    }
}
