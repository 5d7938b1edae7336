//! Drives a session with a connection, standard input and a timer.

use super::narrator::Narrator;
use super::{Exit, Stop, input, interruptible, phrases, say, words};
use crate::cli::Options;
use crate::connection::{Connection, Update};
use crate::game::GameError;
use crate::session::{Finish, Goal, Input, Output, Session};
use ninefold::protocol::{ErrorCode, Refusal, printable};
use std::time::Instant;

/// Why there is no game to play or watch.
#[derive(Debug, thiserror::Error)]
pub enum TurnedAway {
    #[error("{}", printable(&.0.message))]
    Refused(Refusal),
    #[error("The server no longer has this game. It may have restarted without a store.")]
    Forgotten,
    #[error("Only the two players of a game can ask for its rematch. Is your --name the same?")]
    NotYourRematch,
    #[error("This ninefold cannot follow the game that the server sent: {0}.")]
    BadGame(GameError),
    #[error(
        "You asked for a game from another terminal, and that request has replaced this one.\n\
         Both terminals are the same player, and nobody is paired with themselves."
    )]
    SeekReplaced,
    #[error("Another bot with this one's profile has taken its place. Give each its own --name.")]
    BotReplaced,
    #[error("Another game of yours has started, so the wait for an opponent is over.")]
    PlayingElsewhere,
}

pub async fn play(mut connection: Connection, options: &Options, goal: Goal) -> Result<(), Exit> {
    let mut session = Session::new(goal);
    let mut narrator = Narrator::new(options);
    let finish = interruptible(drive(&mut session, &mut connection, &mut narrator)).await;
    connection.hang_up().await;
    let resume = narrator.resume_advice(&session);
    let (stop, advice) = match finish {
        Ok(Finish::GameOver | Finish::Quit) => return Ok(say(&narrator.farewell(&session))?),
        Ok(Finish::InputEnded) => (Stop::InputEnded, resume),
        Ok(Finish::SeekReplaced) => {
            (TurnedAway::SeekReplaced.into(), narrator.second_player_advice(session.goal()))
        }
        Ok(Finish::PlayingElsewhere) => {
            let advice = format!("To find it: {}", options.command("rooms"));
            (TurnedAway::PlayingElsewhere.into(), Some(advice))
        }
        Ok(Finish::Refused(refusal)) => (explain(refusal, &session).into(), None),
        Ok(Finish::BadGame(error)) => (TurnedAway::BadGame(error).into(), None),
        Err(stop) => (stop, resume),
    };
    Err(Exit { stop, advice })
}

fn explain(refusal: Refusal, session: &Session) -> TurnedAway {
    match (refusal.code, session.goal()) {
        (ErrorCode::NoSuchRoom, _) if session.game().is_some() => TurnedAway::Forgotten,
        (ErrorCode::RoomFull, Goal::Rematch(_)) => TurnedAway::NotYourRematch,
        _ => TurnedAway::Refused(refusal),
    }
}

async fn drive(
    session: &mut Session,
    connection: &mut Connection,
    narrator: &mut Narrator<'_>,
) -> Result<Finish, Stop> {
    let mut lines = input::stdin_lines();
    let mut in_outage = false;
    loop {
        let deadline = session.deadline();
        let input = tokio::select! {
            update = connection.next() => match update? {
                Update::Event(event) => Input::Event(event),
                Update::Connected(welcome) => {
                    narrator.note_public_url(welcome.url.as_deref());
                    if std::mem::take(&mut in_outage) {
                        say("Connected again.")?;
                    }
                    Input::Connected(welcome.rooms)
                }
                Update::Lost(cause) => {
                    in_outage = true;
                    say(&phrases::connection_lost(&cause))?;
                    Input::Disconnected
                }
            },
            line = lines.recv(), if session.wants_input() => {
                match line.as_ref().map(|line| line.as_deref().map(words::parse)) {
                    None => Input::End,
                    Some(Ok(Ok(Some(command)))) => Input::Command(command),
                    Some(Ok(Ok(None))) => continue,
                    Some(Ok(Err(bad_word))) => say(&bad_word.to_string()).map(|()| Input::Tick)?,
                    Some(Err(skipped)) => say(&skipped.to_string()).map(|()| Input::Tick)?,
                }
            }
            () = sleep_until(deadline) => Input::Tick,
        };
        let now = Instant::now();
        for output in session.handle(input, now) {
            match output {
                Output::Send(request, id) => connection.send(&request, id).await,
                Output::Redial => connection.hang_up().await,
                Output::Tell(notice) => {
                    if let Some(text) = narrator.word(notice, session, now) {
                        say(&text)?;
                    }
                }
                Output::Finish(finish) => return Ok(finish),
            }
        }
    }
}

pub async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
