//! A visit to a server: the session, and what its notices mean for the screen.

use super::{App, Effect, Link, Overlay, Screen, scene};
use crate::exit::{self, Exit};
use crate::game::Game;
use crate::names::Names;
use crate::phrases;
use crate::session::{self, Goal, Input, Notice, Output, Rejection, Session, Terms};
use ninefold::engine::Mark;
use ninefold::protocol::{Identity, Proposal, printable};
use std::collections::VecDeque;
use std::time::Instant;

/// More than the tallest window shows.
const MAX_CHAT_LINES: usize = 200;

pub struct Visit {
    pub session: Session,
    pub since: Instant,
    pub chat: VecDeque<ChatLine>,
    pub other_seeks: Vec<Terms>,
    pub offers_computer: bool,
    pub is_own_invitation: bool,
    /// The command line asked for it, so if it comes to nothing the program ends.
    is_errand: bool,
    speakers: Names,
}

pub struct ChatLine {
    /// `None` for a spectator, whatever name they have taken.
    pub side: Option<Mark>,
    pub name: String,
    pub text: String,
}

impl Visit {
    pub(super) fn new(goal: Goal, now: Instant) -> Box<Self> {
        Box::new(Self {
            session: Session::attended(goal),
            since: now,
            chat: VecDeque::new(),
            other_seeks: Vec::new(),
            offers_computer: false,
            is_own_invitation: false,
            is_errand: false,
            speakers: Names::default(),
        })
    }

    pub(super) fn first(goal: Goal, now: Instant) -> Box<Self> {
        Box::new(Self { is_errand: true, ..*Self::new(goal, now) })
    }

    pub fn seeks(&self) -> Option<Terms> {
        match self.session.goal() {
            Goal::Seek(terms) => Some(terms),
            _ => None,
        }
    }

    /// Whether something on the screen counts seconds.
    pub(super) fn shows_time(&self, now: Instant) -> bool {
        let Some(game) = self.session.game() else { return self.seeks().is_some() };
        let awaits_claim = |you: Mark| {
            game.is_online(you.other()) == Some(false)
                && game.claim_at[you].is_some_and(|at| at > now)
        };
        game.turn().is_some()
            && (game.clock.is_some()
                || game.abort_in(now).is_some()
                || game.you.is_some_and(awaits_claim))
    }

    fn hear_chat(&mut self, from: &Identity, text: &str) {
        let sits = |game: &Game, mark| game.players[mark].as_ref().is_some_and(|s| s.id == from.id);
        let game = self.session.game();
        let side = Mark::BOTH.into_iter().find(|&mark| game.is_some_and(|game| sits(game, mark)));
        if self.chat.len() == MAX_CHAT_LINES {
            self.chat.pop_front();
        }
        let text = printable(text).chars().take(200).collect();
        self.chat.push_back(ChatLine { side, name: self.speakers.speaker(from, game), text });
    }
}

impl App {
    pub fn is_online(&self) -> bool {
        matches!(self.link, Link::Online)
    }

    /// Nothing is kept for when the connection is back: by then it may no longer be meant.
    pub(super) fn request(&mut self, command: session::Command, now: Instant) {
        match self.is_online() {
            true => self.tell_session(Input::Command(command), now),
            false => self.refuse("There is no connection just now, so nothing was sent."),
        }
    }

    pub(super) fn tell_session(&mut self, input: Input, now: Instant) {
        let Screen::Online(visit) = &mut self.screen else { return };
        let mut ending = None;
        let mut notices = Vec::new();
        for output in visit.session.handle(input, now) {
            match output {
                Output::Send(request, id) => self.effects.push(Effect::Send(request, id)),
                Output::Redial => self.effects.push(Effect::Redial),
                Output::Tell(notice) => notices.push(notice),
                Output::Finish(finish) => {
                    ending = exit::judge(finish, &visit.session, &self.options).err();
                }
            }
        }
        let is_withdrawn = visit.session.game().is_some_and(|game| {
            game.result.is_some() && game.you.is_some_and(|you| game.players[you.other()].is_none())
        });
        // A new position sweeps the last remark away, but not one that came with it.
        if notices.contains(&Notice::Position) && !notices.contains(&Notice::Entered) {
            self.remark = None;
        }
        notices.into_iter().for_each(|notice| self.on_notice(notice));
        if let Some(exit) = ending {
            self.give_up(exit);
        } else if is_withdrawn {
            self.open(Screen::Lobby);
            self.tell("The invitation is withdrawn.");
        }
    }

    pub(super) fn give_up(&mut self, exit: Exit) {
        if matches!(&self.screen, Screen::Online(v) if v.is_errand && v.session.game().is_none()) {
            return self.effects.push(Effect::Exit(Err(exit)));
        }
        let lines: Vec<_> = [exit.stop.to_string()].into_iter().chain(exit.advice).collect();
        self.open(Screen::Lobby);
        self.overlay = Some(Overlay::Message(lines.join("\n")));
    }

    fn on_notice(&mut self, notice: Notice) {
        let Screen::Online(visit) = &mut self.screen else { return };
        match notice {
            Notice::OtherSeeks(seeks) => {
                visit.other_seeks = seeks.iter().map(Terms::from).collect()
            }
            Notice::ComputerOffered => visit.offers_computer = true,
            Notice::OwnInvitation => visit.is_own_invitation = true,
            Notice::Chat { from, text } => visit.hear_chat(&from, &text),
            Notice::AlreadyPaired => self.tell(phrases::ALREADY_PAIRED),
            Notice::WatchingFullRoom => {
                self.overlay = Some(Overlay::Message(phrases::ROOM_FULL.into()))
            }
            Notice::TakenBack => self.tell(phrases::UNDO_AGREED),
            Notice::Offered(_) | Notice::MayClaim => self.remark = None,
            Notice::Declined { what, by } => {
                let who = visit.session.game().map(|game| scene::who(game, by));
                if let Some(who) = who.filter(|_| what != Proposal::Unknown) {
                    self.tell(phrases::declined(&who, what));
                }
            }
            Notice::Retrying(refusal) => self.refuse(phrases::retrying(&refusal)),
            Notice::Rejected(Rejection::Stale) => self.refuse("The game moved on first."),
            Notice::Rejected(rejection) => {
                let why = phrases::rejected(rejection, visit.session.variant());
                self.refuse(why);
            }
            // The screen shows the rest as it stands.
            _ => {}
        }
    }
}
