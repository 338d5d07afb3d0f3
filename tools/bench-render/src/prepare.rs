//! All that the CPU does to 100,000 moving sprites before they are uploaded, beside a plain copy.

use crate::scenes::{self, SHEET};
use anyhow::{Result, ensure};
use emberkeep_render::Preparer;
use emberkeep_report::{Measurement, Report, percentile, timed};
use std::hint::black_box;

const SPRITES: usize = 100_000;

pub fn run(report: &Report) -> Result<()> {
    let mut preparer = Preparer::new(8192);
    preparer.set_image(SHEET, scenes::sheet())?;
    let lists = [0, 1].map(|frame| scenes::swarm(SPRITES, frame));
    // A quad is the same size as the instance that is made from it.
    let mut copy = lists[0].world.clone();
    let (mut ours, mut plain) = (Vec::new(), Vec::new());
    for _ in 0..20 {
        // In runs, so that each side has the caches to itself.
        for list in lists.iter().cycle().take(10) {
            let (shown, ms) = timed(|| preparer.prepare(list));
            ensure!(shown? == SPRITES, "some sprites were out of view");
            ours.push(ms);
        }
        for list in lists.iter().cycle().take(10) {
            plain.push(timed(|| black_box(&mut copy).copy_from_slice(&list.world)).1);
        }
    }
    let [ours_ms, copy_ms] = [ours, plain].map(|times| percentile(&times, 0.5));
    report.print(&Measurement {
        name: format!("render/prepare/{SPRITES}"),
        ours_ms,
        peers_ms: vec![("copy", copy_ms)],
        details: vec![("times_copy", ours_ms / copy_ms)],
    });
    Ok(())
}
