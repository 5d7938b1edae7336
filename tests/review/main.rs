//! Reviews and game files, through the library's public interface.

mod transcript;
mod verdicts;
