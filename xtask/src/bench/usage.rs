//! What a process has used, by the kernel's count.

use std::{fmt, time::Duration};

use anyhow::Context;
use bowline_testbed::control_plane::ControlPlane;

use super::table::seconds;

/// The unit of the times in `/proc`, which Linux fixes at a hundredth of a second.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// User and system time of all its threads since it started.
    pub cpu: Duration,
    /// The most resident memory that it has had, in bytes.
    pub peak_memory: u64,
}

impl Usage {
    pub fn of(pid: u32) -> anyhow::Result<Self> {
        let read = |file| std::fs::read_to_string(format!("/proc/{pid}/{file}"));
        Self::parse(&read("stat")?, &read("status")?).with_context(|| format!("process {pid} has ended"))
    }

    fn parse(stat: &str, status: &str) -> Option<Self> {
        // The command's name, in brackets, may hold anything.
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(11).map(str::parse::<u32>);
        let ticks = fields.next()?.ok()? + fields.next()?.ok()?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        Some(Self { cpu: TICK * ticks, peak_memory: peak.split_whitespace().next()?.parse::<u64>().ok()? * 1024 })
    }
}

/// The CPU time of the processes that share the machine with an operator.
#[derive(Clone, Copy, Debug)]
pub struct Others {
    pub control_plane: Duration,
    /// This process: the stand-in, and whatever follows or makes the load.
    pub benchmark: Duration,
}

impl Others {
    /// What they have used so far.
    pub fn now(plane: &ControlPlane) -> anyhow::Result<Self> {
        let cpu = |pid| Usage::of(pid).map(|usage| usage.cpu);
        let control_plane = plane.pids().into_iter().map(cpu).sum::<anyhow::Result<_>>()?;
        Ok(Self { control_plane, benchmark: cpu(std::process::id())? })
    }

    pub fn mean(self, other: Self) -> Self {
        Self {
            control_plane: (self.control_plane + other.control_plane) / 2,
            benchmark: (self.benchmark + other.benchmark) / 2,
        }
    }

    /// What they have used since this was taken.
    pub fn elapsed(self, plane: &ControlPlane) -> anyhow::Result<Self> {
        let now = Self::now(plane)?;
        Ok(Self { control_plane: now.control_plane - self.control_plane, benchmark: now.benchmark - self.benchmark })
    }
}

impl fmt::Display for Others {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", seconds(self.control_plane), seconds(self.benchmark))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_user_and_system_time_and_the_peak() {
        let stat = "7 (a) b) S 1 7 7 0 -1 4194304 120 0 0 0 150 25 9 9 20 0 4 0";
        let usage = Usage::parse(stat, "VmPeak:\t 9000 kB\nVmHWM:\t 2000 kB\nVmRSS:\t 1000 kB\n").unwrap();
        assert_eq!((usage.cpu, usage.peak_memory), (Duration::from_millis(1750), 2_048_000));
    }
}
