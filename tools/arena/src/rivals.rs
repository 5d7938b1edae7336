//! Other people's players, with every limit but the time lifted.

use crate::contestant::Contestant;
use ai_ultimate_tictactoe::{MctsOptions, MctsSearcher, Move, Position, SearchOptions, Searcher};
use anyhow::{Context, Result, anyhow};
use ninefold::engine::{At, Engine};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

pub fn alpha_beta() -> Contestant {
    let mut searcher = Searcher::new();
    Box::new(move |game, time| {
        let soft_time_ms = time.as_millis().try_into()?;
        let options = SearchOptions { max_depth: 81, node_limit: u64::MAX, soft_time_ms };
        at(searcher.search(position(game)?, options).best_move)
    })
}

pub fn puct(seed: u64) -> Contestant {
    let mut searcher = MctsSearcher::new();
    Box::new(move |game, time| {
        let soft_time_ms = time.as_millis().try_into()?;
        let options =
            MctsOptions { max_simulations: u32::MAX, soft_time_ms, seed, ..MctsOptions::default() };
        at(searcher.search(position(game)?, options).best_move)
    })
}

fn position(game: &Engine) -> Result<Position> {
    let moves = game.moves().iter().map(|&(board, cell)| Move::new(board as u8, cell as u8));
    Position::from_moves(&moves.collect::<Vec<_>>()).map_err(|error| anyhow!("{error:?}"))
}

fn at(best: Option<Move>) -> Result<At> {
    best.map(|best| (best.board().into(), best.cell().into())).context("the rival found no move")
}

/// Ends when its input does, which `wait` closes.
struct Python(Child);

impl Python {
    fn input(&mut self) -> Result<impl Write> {
        self.0.stdin.as_mut().context("no pipe")
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

pub fn open_spiel(seed: u64) -> Result<Contestant> {
    let mut command = Command::new("python3");
    command.args(["-c", include_str!("../open_spiel_bot.py"), &seed.to_string()]);
    let mut python = Python(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
    let mut lines = BufReader::new(python.0.stdout.take().context("no pipe")?).lines();
    let mut read = move || lines.next().context("OpenSpiel stopped; try pip install open_spiel");
    // Its first line says that it has loaded, which is not thinking time.
    read()??;
    Ok(Box::new(move |game, time| {
        let moves: String = game.moves().iter().map(|at| format!(" {}", 9 * at.0 + at.1)).collect();
        writeln!(python.input()?, "{}{moves}", time.as_secs_f64())?;
        let mv: usize = read()??.parse()?;
        Ok((mv / 9, mv % 9))
    }))
}
