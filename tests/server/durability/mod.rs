//! Crashes, outages and stops lose no move and charge no clock.

mod computer;
mod crashes;
#[cfg(target_os = "linux")]
mod machine;
mod packing;
mod ratings;
mod restarts;
