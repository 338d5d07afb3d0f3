//! The simulation's side: the only code that opens or calls a mod.

mod loading;
pub mod watchdog;

use crate::marker::Marker;
use crate::protocol::{Advance, Advanced, Bulk, Reply, Request, SharedKeyframe};
use crate::wire::End;
use emberkeep_api::Name;
use emberkeep_sim::frame::Sprite;
use emberkeep_sim::{Levels, LinkError, Sim, Witness};
use loading::{Loaded, Loader, Order, STACK};
use rayon::ThreadPoolBuilder;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

const LONGEST_BATCH: Duration = Duration::from_millis(200);

/// Answers requests until they end. `threads` of zero means one for each core.
pub fn serve(mut front: End<Reply, Request>, marker: Arc<Marker>, folder: &Path, threads: usize) {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK);
    let pool =
        pool.thread_name(|index| format!("tick-{index}")).build().expect("threads to run on");
    pool.install(move || {
        let loader = Loader::start(marker.clone(), folder.join("staging"));
        let mut server = Server {
            marker,
            loader,
            loaded: Loaded::default(),
            sim: None,
            sprites: Arc::default(),
            keyframe: Arc::default(),
        };
        while front.receive().and_then(|request| front.send(&server.answer(request))).is_some() {}
        // A mod can leave a destructor on a thread that called it, which runs when the thread ends.
        std::mem::forget(server);
    });
    std::mem::forget(pool);
}

fn nanos() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

struct Server {
    marker: Arc<Marker>,
    loader: Loader,
    loaded: Loaded,
    sim: Option<Sim>,
    sprites: Arc<Vec<Sprite>>,
    keyframe: Arc<Vec<u8>>,
}

struct Marking {
    marker: Arc<Marker>,
    mods: Vec<Name>,
}

impl Witness for Marking {
    fn running(&self, system: Option<(usize, u32)>) {
        match system {
            Some((index, number)) => {
                self.marker.system.store(number.into(), Relaxed);
                self.marker.ticking.enter(self.mods[index]);
            }
            None => self.marker.ticking.leave(),
        }
    }
}

impl From<LinkError> for Reply {
    fn from(LinkError { mod_id, message }: LinkError) -> Self {
        Self::Refused { mod_id, message }
    }
}

impl Server {
    fn answer(&mut self, request: Request) -> Reply {
        let Loaded { mods, catalog, .. } = &self.loaded;
        match request {
            Request::Load { libraries, catalog } => {
                self.loader.load(Order { libraries, catalog });
                Reply::Done
            }
            Request::End => {
                self.sim = None;
                Reply::Done
            }
            Request::Swap { wait } => match self.loader.take(wait) {
                None => Reply::StillLoading,
                Some(loaded) => loaded.and_then(|it| self.swap(it)).unwrap_or_else(Reply::from),
            },
            Request::Begin(setup) => {
                self.adopt(Sim::new(setup, mods, catalog.clone(), self.witness(&self.loaded)))
            }
            Request::Restore(keyframe) => {
                let witness = self.witness(&self.loaded);
                self.adopt(Sim::restore(&keyframe.into(), mods, catalog.clone(), witness))
            }
            Request::Keyframe => self.ready(),
            Request::Advance(advance) => Reply::Advanced(Box::new(self.advance(&advance))),
            Request::Ask(question) => {
                Reply::Answer(self.sim.as_mut().map(|sim| sim.answer(&question)))
            }
            Request::Status => {
                Reply::Status(self.sim.as_ref().map(Sim::status).unwrap_or_default())
            }
        }
    }

    fn witness(&self, loaded: &Loaded) -> Arc<dyn Witness> {
        let mods = loaded.mods.iter().map(|slot| Name::new(&slot.id)).collect();
        Arc::new(Marking { marker: self.marker.clone(), mods })
    }

    fn swap(&mut self, loaded: Loaded) -> Result<Reply, LinkError> {
        let witness = self.witness(&loaded);
        if let Some(sim) = &mut self.sim {
            sim.reload(&loaded.mods, loaded.catalog.clone(), witness)?;
        }
        let reply = self.ready();
        self.loader.close(std::mem::replace(&mut self.loaded, loaded));
        self.prepare_rooms();
        Ok(reply)
    }

    fn adopt(&mut self, sim: Result<Sim, LinkError>) -> Reply {
        let mut sim = match sim {
            Ok(sim) => sim,
            Err(error) => return error.into(),
        };
        self.sim.take().into_iter().for_each(|mut old| sim.take_local_state(&mut old));
        self.sim = Some(sim);
        self.prepare_rooms();
        self.ready()
    }

    /// Has the large rooms made beside the tick, on one thread so that the game has the others.
    fn prepare_rooms(&mut self) {
        let (Some(sim), levels) = (&mut self.sim, &self.loaded.levels) else { return };
        if !levels.is_ready() && Arc::weak_count(levels) == 0 {
            let (levels, pool) = (Arc::downgrade(levels), ThreadPoolBuilder::new().num_threads(1));
            // Without the thread, each room is made as it is entered.
            let _ = pool.build().map(|pool| pool.spawn(move || Levels::make_all(&levels)));
        }
        sim.use_levels(levels.clone());
    }

    fn ready(&mut self) -> Reply {
        let keyframe = self.sim.as_ref().map(|sim| {
            sim.write_keyframe(Arc::make_mut(&mut self.keyframe));
            SharedKeyframe(sim.ticks(), Bulk(self.keyframe.clone()))
        });
        Reply::Ready {
            keyframe,
            notices: self.sim.as_mut().map(Sim::take_notices).unwrap_or_default(),
        }
    }

    fn advance(&mut self, request: &Advance) -> Advanced {
        let mut done = Advanced::default();
        let Some(sim) = &mut self.sim else { return done };
        sim.set_watched(request.picture.is_some());
        sim.keep_journal(&request.observe.events);
        sim.keep_time(request.observe.timings.then_some(nanos));
        request.viewer.iter().for_each(|it| sim.set_viewer(Some(it.0)));
        let (mut commands, began) = (&request.commands[..], Instant::now());
        for _ in 0..request.ticks {
            if sim.is_over() {
                break;
            }
            let (tick, started) = (sim.ticks(), Instant::now());
            self.marker.tick.store(u64::from(tick) + 1, Relaxed);
            let (now, later) = commands.split_at(commands.partition_point(|(due, _)| *due <= tick));
            commands = later;
            let outcome = sim.tick(now.iter().map(|(_, command)| command));
            self.marker.tick.store(0, Relaxed);
            if let Err(fault) = outcome {
                let notices = sim.take_notices();
                self.sim = None;
                return Advanced { tick, fault: Some(fault), notices, ..done };
            }
            done.nanos.push(started.elapsed().as_nanos() as u64);
            done.digests.extend(request.digests.then(|| sim.digest()));
            if request.may_yield && began.elapsed() > LONGEST_BATCH {
                break;
            }
        }
        if done.nanos.is_empty() && request.picture.is_some() {
            self.marker.tick.store(u64::from(sim.ticks()) + 1, Relaxed);
            let outcome = sim.present();
            self.marker.tick.store(0, Relaxed);
            if let Err(fault) = outcome {
                let (tick, notices) = (sim.ticks(), sim.take_notices());
                self.sim = None;
                return Advanced { tick, fault: Some(fault), notices, ..done };
            }
        }
        let picture = request.picture.map(|with_tree| {
            sim.sprites(Arc::make_mut(&mut self.sprites));
            (sim.scene(with_tree), Bulk(self.sprites.clone()))
        });
        Advanced {
            tick: sim.ticks(),
            over: sim.is_over(),
            notices: sim.take_notices(),
            keepsakes: sim.take_keepsakes(),
            picture,
            journal: sim.take_journal(),
            timings: sim.take_timings(),
            ..done
        }
    }
}
