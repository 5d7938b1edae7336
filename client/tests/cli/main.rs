//! The real `ninefold` binary, alone and against a scripted server.

mod local;
mod mock;
mod online;
mod process;
