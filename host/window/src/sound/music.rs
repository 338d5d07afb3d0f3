//! One track at a time, from the pool that is asked for.

use super::{Device, file, has_room, loudness};
use emberkeep_api::{Kind, Name};
use emberkeep_content::{Content, Sound};
use emberkeep_sim::catalog::id_of;
use kira::sound::streaming::StreamingSoundHandle;
use kira::{AudioManager, Easing, Tween};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

const CROSS_FADE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Music {
    pub pool: Option<Name>,
    /// In percent.
    pub volume: u8,
    playing: Option<(Arc<Sound>, StreamingSoundHandle<Infallible>)>,
}

/// kira fades in decibels, so two even fades would leave a hole between them.
fn fade(easing: Easing) -> Tween {
    Tween { duration: CROSS_FADE, easing, ..Tween::default() }
}

impl Music {
    /// Plays on, if the track is in the pool, and otherwise goes over to one that is.
    pub fn follow(&mut self, device: &mut AudioManager<Device>, content: &Content) {
        let tracks = content.of_kind(Kind::Music).filter(|_| self.volume > 0).filter_map(|def| {
            let (_, weight) = *def.pools.iter().find(|it| Some(it.0) == self.pool && it.1 > 0.0)?;
            Some((content.sounds.get(&id_of(content.texts(def, "file").pop()?))?, weight))
        });
        let tracks = Vec::from_iter(tracks);
        let has_left = |(playing, _): &mut (Arc<Sound>, _)| tracks.iter().all(|it| it.0 != playing);
        if let Some((_, mut handle)) = self.playing.take_if(has_left) {
            handle.stop(if self.volume > 0 { fade(Easing::InPowi(4)) } else { Tween::default() });
        }
        if let Some((_, handle)) = &mut self.playing {
            return handle.set_volume(loudness(self.volume), Tween::default());
        }
        let mut roll = fastrand::f32() * tracks.iter().map(|it| it.1).sum::<f32>();
        let drawn = tracks.iter().find(|it| {
            roll -= it.1;
            roll <= 0.0
        });
        if let Some(&(track, _)) = drawn.or(tracks.last()).filter(|_| has_room(device)) {
            let data = file::looped(track)
                .volume(loudness(self.volume))
                .fade_in_tween(fade(Easing::OutPowi(4)));
            self.playing = device.play(data).ok().map(|handle| (track.clone(), handle));
        }
    }
}
