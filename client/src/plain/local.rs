//! Two people at one keyboard.

use super::{Exit, Stop, input, interruptible, phrases, say, words};
use crate::session::Command;
use ninefold::engine::{Engine, Variant};
use ninefold::protocol::{Outcome, Proposal, Reason};
use std::ops::ControlFlow::{self, Break, Continue};

pub async fn play(variant: Variant) -> Result<(), Exit> {
    let mut table = Table { engine: Engine::new(variant), draw_offered: false };
    let game = async {
        let mut lines = input::stdin_lines();
        say(&format!("Playing {variant} at one keyboard. Type a square such as b2, or help."))?;
        say(&table.position())?;
        loop {
            let line = lines.recv().await.ok_or(Stop::InputEnded)?;
            match line.as_deref().map(words::parse) {
                Ok(Ok(None)) => {}
                Ok(Ok(Some(command))) => match table.obey(command) {
                    Continue(text) => say(&text)?,
                    Break(text) => return say(&text),
                },
                Ok(Err(_)) => say(ONLINE_ONLY)?,
                Err(skipped) => say(&skipped.to_string())?,
            }
        }
    };
    interruptible(game).await.map_err(|stop| {
        let advice = (!matches!(stop, Stop::Output(_))).then(|| table.resume_advice()).flatten();
        Exit { stop, advice }
    })
}

const ONLINE_ONLY: &str = "That word is for online games. Type help for those that work here.";

struct Table {
    engine: Engine,
    /// By the side to move.
    draw_offered: bool,
}

impl Table {
    /// Gives the reply, as `Break` if it is the last.
    fn obey(&mut self, command: Command) -> ControlFlow<String, String> {
        let (variant, turn) = (self.engine.variant(), self.engine.turn());
        Continue(match command {
            Command::Move(text) => return self.play(&text),
            Command::Help => format!("{}\n{}", phrases::how_to_play(variant), words::LOCAL_HELP),
            Command::Board => self.position(),
            Command::Quit => return Break("Left the game unfinished.".to_owned()),
            Command::Resign => {
                let both_moved = self.engine.moves().len() >= 2;
                let outcome =
                    if both_moved { Outcome::won_by(turn.other()) } else { Outcome::Aborted };
                return Break(phrases::result(&self.engine, outcome, Reason::Resignation));
            }
            Command::Offer(Proposal::Undo) => match self.engine.undo() {
                Some(at) => {
                    self.draw_offered = false;
                    format!("Took back {}.\n{}", phrases::square(variant, at), self.position())
                }
                None => "There is no move to take back.".to_owned(),
            },
            Command::Offer(Proposal::Draw) | Command::Accept(None | Some(Proposal::Draw))
                if self.draw_offered =>
            {
                return Break(phrases::result(&self.engine, Outcome::Draw, Reason::Agreement));
            }
            Command::Offer(Proposal::Draw) => {
                self.draw_offered = true;
                format!("{turn} offers a draw. {}: type accept or decline.", turn.other())
            }
            Command::Decline(None | Some(Proposal::Draw)) if self.draw_offered => {
                self.draw_offered = false;
                format!("{} declined the draw.", turn.other())
            }
            Command::Accept(_) | Command::Decline(_) => {
                "There is no such offer to answer.".to_owned()
            }
            Command::Offer(_) | Command::Claim | Command::Say(_) => ONLINE_ONLY.to_owned(),
        })
    }

    fn play(&mut self, text: &str) -> ControlFlow<String, String> {
        let variant = self.engine.variant();
        let at = match variant.parse_move(text) {
            Ok(at) => at,
            Err(why) => return Continue(phrases::bad_notation(variant, text, why)),
        };
        if let Err(why) = self.engine.play(at.0, at.1) {
            return Continue(phrases::illegal(variant, at, why));
        }
        self.draw_offered = false;
        let Some(ending) = self.engine.ending() else { return Continue(self.position()) };
        let outcome = self.engine.status().winner().map_or(Outcome::Draw, Outcome::won_by);
        let result = phrases::result(&self.engine, outcome, ending.into());
        Break(format!("{}\n{result}", self.position()))
    }

    fn position(&self) -> String {
        let position = phrases::position(&self.engine, |mark| mark.to_string());
        if self.engine.status().is_over() {
            return position;
        }
        format!("{position}\n{} to move{}.", self.engine.turn(), phrases::whereabouts(&self.engine))
    }

    /// A local game is stored nowhere, so the command carries its moves.
    fn resume_advice(&self) -> Option<String> {
        let variant = self.engine.variant();
        let moves: Vec<_> =
            self.engine.moves().iter().map(|&at| phrases::square(variant, at)).collect();
        let replay =
            format!("(printf '%s\\n' {}; cat) | ninefold local {variant}", moves.join(" "));
        (!moves.is_empty()).then(|| format!("To resume: {replay}"))
    }
}
