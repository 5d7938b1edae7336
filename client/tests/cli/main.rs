//! The real `ninefold` binary, alone and against a scripted server.

mod bot;
mod computer;
mod engine;
mod local;
mod mock;
mod online;
mod process;
