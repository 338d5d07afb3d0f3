//! Timing, and printing results for people or as `bench` events.

use serde_json::{Map, Value, json};
use std::io::{self, Write};
use std::time::Instant;

/// One workload, measured beside its peers in the same run.
pub struct Measurement {
    /// The benchmark and its workload, such as `broad-phase/10000/uniform`.
    pub name: String,
    /// Our time.
    pub ours_ms: f64,
    /// Each peer's name and time; never empty.
    pub peers_ms: Vec<(&'static str, f64)>,
    /// Further figures, each named with its unit, such as `build_ms`.
    pub details: Vec<(&'static str, f64)>,
}

impl Measurement {
    /// The geometric means of our times and of the fastest peer's, over several workloads.
    pub fn mean_of(name: &str, peer: &'static str, all: &[Self]) -> Self {
        let mean = |figure: fn(&Self) -> f64| {
            (all.iter().map(|it| figure(it).ln()).sum::<f64>() / all.len() as f64).exp()
        };
        let (ours_ms, peer_ms) = (mean(|it| it.ours_ms), mean(|it| it.fastest_peer().1));
        Self { name: name.into(), ours_ms, peers_ms: vec![(peer, peer_ms)], details: Vec::new() }
    }

    fn fastest_peer(&self) -> (&'static str, f64) {
        let fastest = self.peers_ms.iter().min_by(|a, b| a.1.total_cmp(&b.1));
        *fastest.expect("every benchmark has a peer")
    }
}

/// Where results go.
pub struct Report {
    /// Whether to print `bench` events rather than text.
    pub json: bool,
}

impl Report {
    /// Prints one result, beside its fastest peer.
    pub fn print(&self, result: &Measurement) {
        let Err(error) = self.write(&mut io::stdout().lock(), result) else { return };
        // Whoever was reading has gone, as `head` does.
        if error.kind() == io::ErrorKind::BrokenPipe {
            std::process::exit(0);
        }
        eprintln!("error: cannot write the output: {error}");
        std::process::exit(1);
    }

    fn write(&self, out: &mut impl Write, result: &Measurement) -> io::Result<()> {
        let (peer, peer_ms) = result.fastest_peer();
        let Measurement { name, ours_ms, .. } = result;
        if self.json {
            let peers: Map<_, _> =
                result.peers_ms.iter().map(|&(peer, ms)| (peer.into(), ms.into())).collect();
            let mut event = json!({
                "event": "bench", "name": name, "ours_ms": ours_ms,
                "peer": peer, "peer_ms": peer_ms, "peers_ms": peers,
            });
            for &(key, value) in &result.details {
                event[key] = Value::from(value);
            }
            return writeln!(out, "{event}");
        }
        let speedup = peer_ms / ours_ms;
        writeln!(out, "{name}: {ours_ms:.4} ms, {peer} {peer_ms:.4} ms ({speedup:.2}× as fast)")?;
        for (other, ms) in result.peers_ms.iter().filter(|(other, _)| *other != peer) {
            writeln!(out, "    {other} {ms:.4} ms")?;
        }
        for (key, value) in &result.details {
            writeln!(out, "    {key} {value:.3}")?;
        }
        Ok(())
    }
}

/// Runs `work` once, and returns its result and how many milliseconds it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e3)
}

/// The sample that `fraction` of the samples do not exceed; 0.5 is the median.
pub fn percentile(samples: &[f64], fraction: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * fraction).round() as usize]
}
