//! The computer player, through the library's public interface.

mod grid;
mod ultimate;
