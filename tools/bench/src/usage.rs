//! What a process holds, as Linux tells it.

use anyhow::{Context, Result};

pub struct Usage {
    pub resident_mb: f64,
    pub peak_mb: f64,
    pub threads: f64,
    pub descriptors: f64,
}

impl Usage {
    pub fn of(process: u32) -> Result<Self> {
        let status = std::fs::read_to_string(format!("/proc/{process}/status"))
            .context("this benchmark reads memory use from Linux's /proc")?;
        let field = |name: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(name));
            value
                .and_then(|it| it.split_whitespace().next()?.parse::<f64>().ok())
                .context("a figure")
        };
        Ok(Self {
            resident_mb: field("VmRSS:")? / 1024.0,
            peak_mb: field("VmHWM:")? / 1024.0,
            threads: field("Threads:")?,
            descriptors: std::fs::read_dir(format!("/proc/{process}/fd"))?.count() as f64,
        })
    }
}
