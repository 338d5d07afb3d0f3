//! A sound as kira takes it: whole if it is short, and otherwise decoded as it plays.

use emberkeep_content::{Samples, Sound};
use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::{Decoder, StreamingSoundData};
use std::convert::Infallible;
use std::time::Duration;

/// A sound of more frames than this, some five seconds, is never held decoded.
const LONGEST_HELD: usize = 1 << 18;
/// What stands in for the frames of damaged packets.
const SILENCE: [Frame; 1024] = [Frame::ZERO; _];

/// A sound that is ready to play.
pub enum Playable {
    Held(Box<StaticSoundData>),
    /// With its length in frames, and in time.
    Streamed(Sound, usize, Duration),
}

fn frame([left, right]: [f32; 2]) -> Frame {
    Frame { left, right }
}

impl Playable {
    /// It holds no more than `room` frames.
    pub fn open(sound: &Sound, room: usize) -> Self {
        let (samples, room) = (sound.samples(), room.min(LONGEST_HELD));
        let sample_rate = samples.rate;
        let frames = Vec::from_iter(samples.flatten().take(room + 1).map(frame));
        if frames.len() > room {
            let length = sound.samples().length().min(u32::MAX.into());
            let time = Duration::from_secs(length) / sample_rate;
            return Self::Streamed(sound.clone(), length as usize, time);
        }
        let (frames, (settings, slice)) = (frames.into(), Default::default());
        Self::Held(StaticSoundData { sample_rate, frames, settings, slice }.into())
    }

    pub fn duration(&self) -> Duration {
        match self {
            Self::Held(data) => data.duration(),
            Self::Streamed(.., duration) => *duration,
        }
    }

    /// How many frames it holds.
    pub fn held(&self) -> usize {
        if let Self::Held(data) = self { data.frames.len() } else { 0 }
    }
}

pub fn stream(sound: &Sound, length: usize) -> StreamingSoundData<Infallible> {
    StreamingSoundData::from_decoder(Stream(sound.samples(), length, None))
}

/// Its first sample follows its last, for longer than anybody plays.
pub fn looped(sound: &Sound) -> StreamingSoundData<Infallible> {
    StreamingSoundData::from_decoder(Stream(sound.samples(), 1 << 40, Some(sound.clone())))
}

/// With its length, and what follows its end.
struct Stream(Samples, usize, Option<Sound>);

impl Decoder for Stream {
    type Error = Infallible;

    fn sample_rate(&self) -> u32 {
        self.0.rate
    }

    fn num_frames(&self) -> usize {
        self.1
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Infallible> {
        let packet = self.0.next().or_else(|| {
            self.0 = self.2.as_ref()?.samples();
            self.0.next()
        });
        Ok(packet.map_or_else(|| SILENCE.into(), |it| it.into_iter().map(frame).collect()))
    }

    /// Sounds are only ever played from their start, where a new stream is already.
    fn seek(&mut self, _: usize) -> Result<usize, Infallible> {
        Ok(0)
    }
}
