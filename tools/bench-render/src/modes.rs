//! `changed` and `merged` beside `full`.

use crate::scenes::{self, SHEET};
use anyhow::Result;
use cpu_time::ProcessTime;
use emberkeep_draw::DrawList;
use emberkeep_render::{Redraw, Renderer};
use emberkeep_report::{Measurement, Report, timed};

const REPEATS: usize = 9;

pub fn run(report: &Report) -> Result<()> {
    let mut renderer = Renderer::offscreen()?;
    eprintln!("drawing with {}", renderer.adapter_name());
    let room = scenes::room();
    let fight: Vec<_> = (0..60).map(|frame| scenes::fight(&room, frame)).collect();
    report.print(&measure("render/room", &mut renderer, &fight)?);
    report.print(&measure("render/paused", &mut renderer, &vec![fight[0].clone(); 60])?);
    let swarm = |frame| scenes::in_room(&room, scenes::swarm(10_000, frame), frame);
    let swarm: Vec<_> = (0..10).map(swarm).collect();
    report.print(&measure("render/10000-moving", &mut renderer, &swarm)?);
    Ok(())
}

/// Plays the frames in each mode by turns. A mode's time is the mean over the frames of each one's
/// quickest showing, which leaves out other programs' noise but no kind of frame.
pub fn measure(name: &str, renderer: &mut Renderer, frames: &[DrawList]) -> Result<Measurement> {
    renderer.set_image(SHEET, scenes::sheet())?;
    let mut quickest = Redraw::ALL.map(|_| vec![[f64::INFINITY; 2]; frames.len()]);
    for _ in 0..REPEATS {
        for (mode, quickest) in Redraw::ALL.into_iter().zip(&mut quickest) {
            renderer.set_redraw(mode);
            // So that the first timed frame follows one like it, drawn in the same mode.
            for list in frames[..2].iter().rev() {
                renderer.draw(list)?;
            }
            renderer.finish()?;
            for (list, quickest) in frames.iter().zip(quickest).skip(1) {
                let cpu = ProcessTime::now();
                let (drawn, ms) = timed(|| renderer.draw(list).and_then(|_| renderer.finish()));
                drawn?;
                let cpu_ms = cpu.elapsed().as_secs_f64() * 1e3;
                *quickest = [quickest[0].min(ms), quickest[1].min(cpu_ms)];
            }
        }
    }
    let mean = |times: &[[f64; 2]], clock: usize| {
        times.iter().map(|time| time[clock]).sum::<f64>() / times.len() as f64
    };
    let [[full, full_cpu], [changed, changed_cpu], [merged, merged_cpu]] =
        quickest.map(|times| [0, 1].map(|clock| mean(&times[1..], clock)));
    Ok(Measurement {
        name: name.into(),
        ours_ms: changed,
        peers_ms: vec![("full", full)],
        details: vec![
            ("times_full", changed / full),
            ("merged_ms", merged),
            ("cpu_ms", changed_cpu),
            ("full_cpu_ms", full_cpu),
            ("merged_cpu_ms", merged_cpu),
        ],
    })
}
