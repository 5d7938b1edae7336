//! Puts a session's notices into words. A line never starts with a stranger's text, so a name or a
//! chat line cannot pass for a result or a code.

use super::{lobby, phrases, words};
use crate::address::Address;
use crate::cli::Options;
use crate::game::Game;
use crate::session::{Goal, Notice, Rejection, Session, Terms};
use ninefold::computer::Level;
use ninefold::engine::{Mark, Variant};
use ninefold::protocol::{Offer, Phase, Proposal, printable};
use std::io::{self, IsTerminal};
use std::time::Instant;

pub struct Narrator<'a> {
    options: &'a Options,
    /// What links are built from.
    public_address: Address,
    /// A script types everything early, and need not hear so each time.
    hears_of_queueing: bool,
}

impl<'a> Narrator<'a> {
    pub fn new(options: &'a Options) -> Self {
        let hears_of_queueing = io::stdin().is_terminal();
        Self { options, public_address: options.address(), hears_of_queueing }
    }

    pub fn note_public_url(&mut self, url: Option<&str>) {
        let public = url.and_then(|url| url.parse().ok());
        self.public_address = public.unwrap_or_else(|| self.options.address());
    }

    pub fn word(&self, notice: Notice, session: &Session, now: Instant) -> Option<String> {
        Some(match notice {
            Notice::Seeking(terms) => format!(
                "Waiting for an opponent ({}). Type quit to stop.\n{}",
                phrases::terms(terms),
                self.second_player_advice(session.goal())?,
            ),
            Notice::OtherSeeks(seeks) if seeks.is_empty() => {
                "Nobody else is waiting now.".to_owned()
            }
            Notice::OtherSeeks(seeks) => {
                let rows: Vec<_> = seeks.iter().map(|s| lobby::seek_row(s, self.options)).collect();
                format!("Others are waiting for different games:\n{}", rows.join("\n"))
            }
            Notice::ComputerOffered => format!(
                "No opponent yet. Keep waiting, or type computer to play the computer at level {}.\n\
                 Levels run from computer 1, for beginners, to computer {}.",
                Level::default().get(),
                Level::MAX.get(),
            ),
            Notice::NothingToWatch => "No game is in play. Waiting for one to start.".to_owned(),
            Notice::AlreadyPaired => "You are already paired. Going to that game.".to_owned(),
            Notice::WatchingFullRoom => "Both seats are taken, so you are watching. \
                 If one is yours, join with the --name that you played under."
                .to_owned(),
            Notice::Chat { from, text } => {
                format!("[chat] {}: {}", printable(&from.name), printable(&text))
            }
            Notice::Help => help(session),
            Notice::Queued if !self.hears_of_queueing => return None,
            Notice::Queued => "Queued until its turn comes. Ctrl-C leaves at once.".to_owned(),
            Notice::Rejected(rejection) => rejected(rejection, variant(session)),
            Notice::Retrying(refusal) => {
                format!("Trying again each second: {}", printable(&refusal.message))
            }
            notice => self.word_in_game(&notice, session.game()?, now)?,
        })
    }

    fn word_in_game(&self, notice: &Notice, game: &Game, now: Instant) -> Option<String> {
        Some(match *notice {
            Notice::Invited => self.invitation(game)?,
            Notice::OwnInvitation => format!(
                "This is your own invitation, so you are back in your own seat.\n{}",
                self.second_player_advice(Goal::Join(game.code))?,
            ),
            Notice::Entered => introduction(game),
            Notice::Position => position(game, now),
            Notice::TakenBack => "The undo was agreed.".to_owned(),
            Notice::Offered(offer) => offered(game, offer)?,
            Notice::Declined { what, by } => format!("{} declined the {what}.", who(game, by)),
            Notice::Presence(mark) => presence(game, mark, now),
            Notice::Spectators => format!("Spectators: {}.", game.spectators),
            Notice::MayClaim => {
                "Your opponent has been away too long. Type claim to win.".to_owned()
            }
            Notice::RematchPlanned => "A rematch will be offered when this game ends.".to_owned(),
            Notice::AwaitingRematch => {
                let (outcome, reason) = game.result?;
                phrases::result(&game.engine, outcome, reason)
            }
            _ => return None,
        })
    }

    fn invitation(&self, game: &Game) -> Option<String> {
        let link = self.public_address.link(game.code);
        let mut lines = vec![format!("Code: {}", game.code), format!("Link: {link}")];
        if self.public_address.is_loopback() {
            lines.push(format!(
                "This link works on this machine only. To let others in, start the server with\n\
                 `ninefold-server --listen 0.0.0.0:{}` and put this machine's address in the link.",
                self.public_address.port(),
            ));
        }
        lines.push(format!("Your friend joins with: ninefold join {link}"));
        lines.push(format!("You are {} ({}). Waiting for your opponent.", game.you?, terms(game)));
        Some(lines.join("\n"))
    }

    /// How one person gets to play both sides.
    pub fn second_player_advice(&self, goal: Goal) -> Option<String> {
        let arguments = match goal {
            Goal::Seek(terms) => phrases::play_arguments(terms),
            Goal::Join(code) => format!("join {code}"),
            _ => return None,
        };
        let command = self.options.as_someone_else().command(&arguments);
        Some(format!("To play the other side yourself, use another name: {command}"))
    }

    pub fn resume_advice(&self, session: &Session) -> Option<String> {
        let game = session.game()?;
        let verb = match (game.you, game.result) {
            (None, _) => "watch",
            (Some(_), None) => "join",
            (Some(_), Some(_)) => "rematch",
        };
        Some(format!("To resume: {}", self.options.command(&format!("{verb} {}", game.code))))
    }

    /// The last words after a game or after `quit`. A result always comes last.
    pub fn farewell(&self, session: &Session) -> String {
        let Some((game, (outcome, reason))) = session.game().and_then(|g| Some(g).zip(g.result))
        else {
            return self.resume_advice(session).unwrap_or_else(|| "Stopped waiting.".to_owned());
        };
        let result = phrases::result(&game.engine, outcome, reason);
        if game.you.is_none_or(|you| game.players[you.other()].is_none()) {
            return result;
        }
        let rematch = self.options.command(&format!("rematch {}", game.code));
        format!("For a rematch: {rematch}\n{result}")
    }
}

fn variant(session: &Session) -> Variant {
    match (session.game(), session.goal()) {
        (Some(game), _) => game.engine.variant(),
        (None, Goal::Seek(terms) | Goal::Invite { terms, .. } | Goal::Computer(terms, _)) => {
            terms.variant
        }
        (None, _) => Variant::default(),
    }
}

fn help(session: &Session) -> String {
    let playing = format!("{}\n{}", phrases::how_to_play(variant(session)), words::ONLINE_HELP);
    match session.goal() {
        Goal::Watch(_) | Goal::WatchAny => words::WATCHING_HELP.to_owned(),
        Goal::Seek(_) => format!("{playing}\n{}", words::SEEKING_HELP),
        _ => playing,
    }
}

fn terms(game: &Game) -> String {
    phrases::terms(Terms { variant: game.engine.variant(), clock: game.clock })
}

fn who(game: &Game, mark: Mark) -> String {
    match &game.players[mark] {
        _ if game.you == Some(mark) => "You".to_owned(),
        Some(seat) => format!("{mark} ({})", phrases::occupant(seat)),
        None => format!("{mark} (nobody yet)"),
    }
}

fn introduction(game: &Game) -> String {
    let sides = match game.you {
        Some(you) => format!("You are {you}, against {}.", who(game, you.other())),
        None => format!("Watching {} against {}.", who(game, Mark::X), who(game, Mark::O)),
    };
    let mut lines = vec![format!("Game {} ({}). {sides}", game.code, terms(game))];
    if game.result.is_none() {
        lines.extend(game.you.map(|_| "Type a square such as b2, or help.".to_owned()));
        let away = Mark::BOTH.into_iter().filter(|&mark| game.is_online(mark) == Some(false));
        // In a game that has only just been made, the other side may still be on its way in.
        let away = away.filter(|&mark| game.you != Some(mark) && game.rev > 0);
        lines.extend(away.map(|mark| format!("{} is offline.", who(game, mark))));
    }
    lines.join("\n")
}

fn position(game: &Game, now: Instant) -> String {
    let mut lines = vec![phrases::position(&game.engine, |mark| who(game, mark))];
    if let Some(left) = game.time_left(now) {
        lines.push(format!(
            "Clocks: X {}, O {}.",
            phrases::minutes(left.x),
            phrases::minutes(left.o)
        ));
    }
    if let Some(turn) = game.turn() {
        let mover = match game.is_your_turn() {
            true => format!("Your move as {turn}"),
            false => format!("{} to move", who(game, turn)),
        };
        let limit = game.abort_in(now).map(|left| format!(", within {}", phrases::minutes(left)));
        let place = phrases::whereabouts(&game.engine);
        lines.push(format!("{mover}{place}{}.", limit.unwrap_or_default()));
    } else if game.phase == Phase::Waiting {
        lines.push("The game starts when the second player joins.".to_owned());
    }
    lines.join("\n")
}

fn offered(game: &Game, offer: Offer) -> Option<String> {
    let deed = match (offer.what, offer.plies) {
        (Proposal::Undo, Some(2)) => "asked to take back the last two moves",
        (Proposal::Undo, _) => "asked to take back the last move",
        (Proposal::Draw, _) => "offered a draw",
        (Proposal::Rematch, _) => "offered a rematch",
        _ => return None,
    };
    let next = match (game.you.map(|you| you == offer.by), offer.what) {
        (Some(true), Proposal::Rematch) => &format!(
            "\nYour opponent agrees with `ninefold rematch {}`. Type quit to stop waiting.",
            game.code
        ),
        (Some(false), Proposal::Undo | Proposal::Draw) => " Type accept or decline.",
        _ => "",
    };
    Some(format!("{} {deed}.{next}", who(game, offer.by)))
}

fn presence(game: &Game, mark: Mark, now: Instant) -> String {
    let who = who(game, mark);
    match game.you.and_then(|you| game.claim_at[you]) {
        _ if game.is_online(mark) == Some(true) => format!("{who} is online."),
        Some(at) => {
            format!("{who} went offline. You may claim the game in {}.", phrases::minutes(at - now))
        }
        None => format!("{who} went offline."),
    }
}

fn rejected(rejection: Rejection, variant: Variant) -> String {
    match rejection {
        Rejection::Notation(typed, why) => phrases::bad_notation(variant, &typed, why),
        Rejection::Illegal(at, why) => phrases::illegal(variant, at, why),
        Rejection::MoveOvertaken(at) => format!(
            "The position changed, and your move {} is not on the board.",
            phrases::square(variant, at),
        ),
        Rejection::Stale => {
            "The position changed first. Type that again if you still mean it.".into()
        }
        Rejection::NoGameYet => "There is no game yet. Type quit to stop waiting.".into(),
        Rejection::OnlyWatching => "You are watching, and only the players can do that.".into(),
        Rejection::NoHints => "There are no hints in online games.".into(),
        Rejection::NotSeeking => "That word is for when you are waiting to be paired.".into(),
        Rejection::PairedFirst => "An opponent came first, so the computer is not needed.".into(),
        Rejection::NoOffer => "There is no such offer to answer.".into(),
        Rejection::SeveralOffers => {
            "Two offers are open. Name one, as in: accept undo, or decline draw.".into()
        }
        Rejection::ChatMayBeLost => "Your last chat line may not have arrived.".into(),
        Rejection::ByServer(refusal) => format!("Refused: {}", printable(&refusal.message)),
    }
}
