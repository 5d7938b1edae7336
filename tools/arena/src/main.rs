//! Measures the computer player: against itself, against rivals, and for speed.

mod contestant;
mod rivals;
mod speed;
mod tournament;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Random playouts a second, beside the board-game crate's, and search steps a second
    Speed,
    /// Plays each opening twice, with the sides swapped
    #[command(after_help = contestant::HELP)]
    Match(tournament::Match),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Speed => speed::run(),
        Command::Match(games) => games.run()?,
    }
    Ok(())
}
