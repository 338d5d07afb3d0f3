//! The samples that reach ALSA, caught by its `file` device.

#![cfg(target_os = "linux")]

use emberkeep_content::{Content, Sound};
use emberkeep_sim::catalog::id_of;
use emberkeep_window::{RunState, Speaker};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

const RATE: usize = 48_000;
const TONE: &str = "test:sounds/tone";
const PATIENCE: Duration = Duration::from_secs(120);
const CAPTURE: &str = "EMBERKEEP_TEST_CAPTURE";
const TO_FILE: &str = r#"pcm.default { type file slave.pcm { type null } file "PATH" format raw }"#;

/// Runs `test` in a process of its own, since ALSA takes its configuration from the environment.
fn with_alsa(name: &str, configuration: &str, test: fn()) {
    if std::env::var_os(CAPTURE).is_some() {
        return test();
    }
    let folder = tempfile::tempdir().unwrap();
    let (path, capture) = (folder.path().join("alsa.conf"), folder.path().join("capture.raw"));
    std::fs::write(&path, configuration.replace("PATH", capture.to_str().unwrap())).unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([name, "--exact"]).env("ALSA_CONFIG_PATH", path).env(CAPTURE, capture);
    let output = command.output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success() && out.contains("1 passed"), "{out}{errors}");
    assert_eq!(errors, "");
}

/// Half a second of a sine at a quarter of full scale, in mono at 22,050 samples a second.
fn wav(hertz: f32) -> Vec<u8> {
    let sample =
        |at| (8192.0 * (at as f32 * hertz * std::f32::consts::TAU / 22_050.0).sin()) as i16;
    let data: Vec<u8> = (0..11_025).flat_map(|at| sample(at).to_le_bytes()).collect();
    let format = [16, 0x0001_0001, 22_050, 44_100, 0x0010_0002].map(u32::to_le_bytes);
    let [whole, length] = [data.len() as u32 + 36, data.len() as u32].map(u32::to_le_bytes);
    [b"RIFF", &whole[..], b"WAVEfmt ", format.as_flattened(), b"data", &length, &data].concat()
}

fn content(file: &[u8]) -> Arc<Content> {
    let mut content = Content::default();
    content.sounds = [(id_of(TONE), Arc::new(Sound::new(file.into()).unwrap()))].into();
    Arc::new(content)
}

/// Returns once the device is open, and has begun to take samples.
fn speaker() -> Speaker {
    let (speaker, deadline) = (Speaker::open(), Instant::now() + PATIENCE);
    while captured().is_empty() {
        assert!(Instant::now() < deadline, "the device was never opened");
        std::thread::sleep(Duration::from_millis(20));
    }
    speaker
}

/// The left channel so far.
fn captured() -> Vec<i16> {
    let bytes =
        std::fs::read(PathBuf::from(std::env::var_os(CAPTURE).unwrap())).unwrap_or_default();
    bytes.as_chunks().0.iter().map(|&[low, high, _, _]| i16::from_le_bytes([low, high])).collect()
}

/// Plays the tone, and gives its pitch and peak once a second has been captured after it began.
fn listen(speaker: &Speaker, volume: u8) -> (usize, i16) {
    let (start, deadline) = (captured().len(), Instant::now() + PATIENCE);
    speaker.play(id_of(TONE), volume);
    loop {
        let samples: Vec<_> =
            captured().into_iter().skip(start).skip_while(|&it| it == 0).collect();
        if samples.len() > RATE {
            let middle = &samples[RATE / 8..RATE * 3 / 8];
            let rises = middle.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
            assert_eq!(samples[RATE], 0, "the sound has ended");
            return (4 * rises, *middle.iter().max().unwrap());
        }
        assert!(Instant::now() < deadline, "nothing was heard");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn wav_and_ogg_are_heard_at_their_pitch_and_at_the_chosen_volume() {
    with_alsa("wav_and_ogg_are_heard_at_their_pitch_and_at_the_chosen_volume", TO_FILE, || {
        let speaker = speaker();
        // The Ogg file is the same tone at 880 Hz. Each file reloads the one sound.
        let ogg = include_bytes!("tone.ogg").to_vec();
        for (file, volume, pitch, peak) in
            [(wav(440.0), 100, 440, 8192), (wav(660.0), 50, 660, 2048), (ogg, 100, 880, 8192)]
        {
            speaker.load(content(&file));
            speaker.play(id_of(TONE), 0);
            let heard = listen(&speaker, volume);
            assert!(
                heard.0.abs_diff(pitch) <= 4 && heard.1.abs_diff(peak) < peak as u16 / 16,
                "{heard:?}"
            );
        }
    });
}

#[test]
fn with_no_device_nothing_is_printed_and_sounds_are_let_go() {
    with_alsa("with_no_device_nothing_is_printed_and_sounds_are_let_go", "", || {
        let (speaker, first) = (Speaker::open(), content(&wav(440.0)));
        speaker.load(first.clone());
        speaker.play(id_of(TONE), 100);
        speaker.load(content(&wav(660.0)));
        let deadline = Instant::now() + PATIENCE;
        while Arc::strong_count(&first) > 1 {
            assert!(Instant::now() < deadline, "the speaker has stopped");
            std::thread::sleep(Duration::from_millis(20));
        }
    });
}

/// The tone for a minute, which is too long to be held decoded, in a file that promises an hour.
fn drone() -> Vec<u8> {
    let mut file = wav(440.0);
    file.extend(file[44..].repeat(119));
    let length = 3600 * 44_100_u32;
    file[4..8].copy_from_slice(&(length + 36).to_le_bytes());
    file[40..44].copy_from_slice(&length.to_le_bytes());
    file
}

fn wait_until_heard(is_heard: bool) {
    let (start, deadline) = (captured().len(), Instant::now() + PATIENCE);
    loop {
        let samples = captured().split_off(start);
        let last = samples.last_chunk::<{ RATE / 4 }>();
        if last.is_some_and(|it| it.iter().any(|&it| it != 0) == is_heard) {
            return;
        }
        assert!(samples.len() < 20 * RATE && Instant::now() < deadline, "heard: {}", !is_heard);
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_long_sound_streams_and_follows_the_run_through_a_pause_to_its_end() {
    with_alsa(
        "a_long_sound_streams_and_follows_the_run_through_a_pause_to_its_end",
        TO_FILE,
        || {
            let mut speaker = speaker();
            speaker.load(content(&drone()));
            speaker.play(id_of(TONE), 100);
            wait_until_heard(true);
            for state in [RunState::Paused, RunState::Playing, RunState::Over] {
                speaker.follow(state);
                wait_until_heard(state == RunState::Playing);
            }
        },
    );
}

fn base_music() -> Arc<Content> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../mods/base/music");
    content_of(&folder)
}

fn content_of(folder: &std::path::Path) -> Arc<Content> {
    use emberkeep_content::{ModData, ModInput, assemble};
    let folder = emberkeep_mods::ModFolder::open(folder).unwrap();
    let data = ModData::read(&folder, &mut Default::default()).unwrap();
    assemble(&[ModInput { folder: Some(&folder), data: &data, code: None }], &[]).unwrap().into()
}

/// The next so many seconds that are captured.
fn capture(seconds: usize) -> Vec<f32> {
    let (start, deadline) = (captured().len(), Instant::now() + PATIENCE);
    while captured().len() < start + seconds * RATE {
        assert!(Instant::now() < deadline, "the device has stopped");
        std::thread::sleep(Duration::from_millis(50));
    }
    captured()[start..][..seconds * RATE].iter().map(|&it| f32::from(it) / 32768.0).collect()
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32).sqrt()
}

#[test]
fn music_loops_without_a_gap_and_fades_across_without_a_hole() {
    with_alsa("music_loops_without_a_gap_and_fades_across_without_a_hole", TO_FILE, || {
        let folder = tempfile::tempdir().unwrap();
        let data = "[music.a]\nfile = 'music/a.wav'\npools.one = 1\n[music.b]\nfile = 'music/b.wav'\npools.two = 1";
        let manifest = "[mod]\nid = 'pack'\nversion = '1.0.0'";
        for (name, bytes) in [
            ("mod.toml", manifest.into()),
            ("data/a.toml", data.into()),
            ("music/a.wav", wav(440.0)),
            ("music/b.wav", wav(660.0)),
        ] {
            emberkeep_files::write_atomically(&folder.path().join(name), &bytes).unwrap();
        }
        let mut speaker = speaker();
        speaker.load(content_of(folder.path()));
        speaker.want_music(Some("one".into()), 100);
        wait_until_heard(true);
        capture(2);
        // Four times round. A sine has no step larger than its slope.
        let steady = capture(2);
        assert!(steady.array_windows().all(|[a, b]| (a - b).abs() < 0.016));
        assert!(steady.chunks(RATE / 100).all(|it| loudness(it) > 0.16));
        speaker.want_music(Some("two".into()), 100);
        assert!(capture(3).chunks(RATE / 20).all(|it| loudness(it) > 0.12));
        speaker.want_music(None, 100);
        wait_until_heard(false);
    });
}

#[test]
fn each_base_track_meets_its_own_start_and_lies_under_the_effects() {
    let decoded = |sound: &Sound| Vec::from_iter(sound.samples().flatten().map(|it| it[0]));
    let hurt = decoded(
        &Sound::new(include_bytes!("../../../../mods/base/hero/sounds/hurt.wav").into()).unwrap(),
    );
    let content = base_music();
    assert_eq!(content.sounds.len(), 5);
    for track in content.sounds.values().map(|it| decoded(it)) {
        assert!(track.iter().all(|it| it.abs() < 0.5), "it would reach the limiter");
        assert!(
            (0.3..0.8).contains(&(loudness(&track) / loudness(&hurt))),
            "{} {}",
            loudness(&track),
            loudness(&hurt)
        );
        assert!((track[0] - track[track.len() - 1]).abs() < 0.03, "it clicks");
        assert!(
            [&track[..160], &track[track.len() - 160..]].iter().all(|it| loudness(it) > 0.002),
            "it has a gap"
        );
    }
}
