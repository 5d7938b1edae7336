//! What a process has used, from Linux's `/proc`.

use std::time::Duration;
use std::{fs, io};

/// `/proc` counts in these on every architecture that Rust targets.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub struct Usage {
    /// In the process and in the kernel for it, on all threads.
    pub cpu: Duration,
    /// Resident. The kernel's socket buffers are not in it.
    pub kib: u64,
}

impl Usage {
    pub fn of(pid: u32) -> io::Result<Self> {
        let read = |file| fs::read_to_string(format!("/proc/{pid}/{file}"));
        Self::parse(&read("stat")?, &read("status")?).ok_or(io::ErrorKind::InvalidData.into())
    }

    fn parse(stat: &str, status: &str) -> Option<Self> {
        // The name before the bracket may hold spaces. User and system time are fields 14 and 15.
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        let ticks: u32 = times.map(|ticks| ticks.parse::<u32>().ok()).sum::<Option<_>>()?;
        let kib = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(Self { cpu: TICK * ticks, kib })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_user_and_system_time() {
        let usage =
            Usage::parse("7 (a) b) S 1 7 7 0 -1 0 9 9 9 9 120 30 5 5", "VmRSS:\t 2048 kB\n");
        assert_eq!(usage.map(|usage| (usage.cpu.as_millis(), usage.kib)), Some((1_500, 2_048)));
    }
}
