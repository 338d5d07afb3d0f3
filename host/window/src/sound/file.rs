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
    StreamingSoundData::from_decoder(Stream { samples: sound.samples(), length, next: None })
}

/// Its first sample follows its last, for longer than anybody plays.
pub fn looped(sound: &Sound) -> StreamingSoundData<Infallible> {
    let stream = Stream { samples: sound.samples(), length: 1 << 40, next: Some(sound.clone()) };
    StreamingSoundData::from_decoder(stream)
}

struct Stream {
    samples: Samples,
    /// In frames.
    length: usize,
    /// What follows its end.
    next: Option<Sound>,
}

impl Decoder for Stream {
    type Error = Infallible;

    fn sample_rate(&self) -> u32 {
        self.samples.rate
    }

    fn num_frames(&self) -> usize {
        self.length
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Infallible> {
        let packet = self.samples.next().or_else(|| {
            self.samples = self.next.as_ref()?.samples();
            self.samples.next()
        });
        Ok(packet.map_or_else(|| SILENCE.into(), |it| it.into_iter().map(frame).collect()))
    }

    /// Sounds are only ever played from their start, where a new stream is already.
    fn seek(&mut self, _: usize) -> Result<usize, Infallible> {
        Ok(0)
    }
}
