//! A screen with a few definitions, a clock that the test winds, and a painter.

use emberkeep_api::{Figure, FigureKind, Id, Input, Kind, Name, Outcome, Vec2, vec2};
use emberkeep_content::{Clip, Content, Pose, Sheet};
use emberkeep_draw::{Backdrop, DrawList, Image, ImageId, Quad};
use emberkeep_maps::{Map, MemoryFiles};
use emberkeep_screen::{Button, Moment, Request, Screen, ScreenOptions, Touch};
use emberkeep_sim::Packed;
use emberkeep_sim::catalog::{Catalog, Def, id_of};
use emberkeep_sim::frame::{Scene, Shown, Sprite};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
/// An 8×8 sheet whose `idle` clip is a red frame, then a blue one, ten a second.
pub const BLOCK: Id = id_of("test:sprites/block.png");
pub const CARDS: [Id; 3] = [id_of("test:sharp"), id_of("test:swift"), id_of("test:long")];
/// Where the 32×19 room of [`scene`] begins in the view.
pub const ORIGIN: Vec2 = vec2(64.0, 28.0);

pub fn content() -> Content {
    let def = |name: &str, kind, title: &str, description: &str| {
        let (name, title, description) = (name.into(), title.into(), description.into());
        Def { name, kind, title, description, ..Def::default() }
    };
    let quest = def("test:quest", Kind::Rules, "Quest", "Three floors, three bosses, one life.");
    let definitions = vec![
        def("test:flood", Kind::Rules, "Flood", "They never stop coming."),
        Def { tags: vec![Name::new("default")], ..quest },
        Def {
            sprite: Some(BLOCK),
            ..def("test:sharp", Kind::Upgrade, "Sharp", "Shots hurt more.")
        },
        def("test:swift", Kind::Upgrade, "Swift", "Move 15% faster."),
        def("test:long", Kind::Upgrade, &"Long name ".repeat(9), &"Long words ".repeat(99)),
    ];
    let rgba = (0..16 * 8).flat_map(|index| if index % 16 < 8 { RED } else { BLUE }).collect();
    let poses = [0, 8].map(|left| Pose::of([left, 0], [8, 8]));
    let clips = [(Name::new("idle"), Clip::new(poses.map(|it| (it, 0.1)), true))].into();
    let sheet = Sheet::new(Image { width: 16, height: 8, rgba }, [8, 8], poses[0], clips);
    let catalog = Arc::new(Catalog { definitions, ..Catalog::default() });
    let mut content = Content::default();
    (content.catalog, content.sheets) = (catalog, [(BLOCK, Arc::new(sheet))].into());
    content
}

/// A generated room, with the hero in the middle of the view.
pub fn scene() -> Scene {
    let mut scene = Scene { focus: Some([vec2(16.0, 9.5); 2]), ..Scene::default() };
    scene.room.0.size = vec2(32.0, 19.0);
    scene
}

pub fn sprite(position: Vec2) -> Sprite {
    let (previous, heading, tint) = (position, Vec2::ZERO, [255; 4]);
    Sprite {
        sheet: BLOCK.0,
        clip: 0,
        position,
        previous,
        heading,
        radius: 0.25,
        scale: 1.0,
        age: 0,
        tint,
        flags: 0,
        lift: 0,
        outline: [0; 4],
    }
}

pub fn shown(figure: Figure, text: &str) -> Shown {
    Shown { figure: Packed(figure), text: text.to_owned() }
}

/// A figure of a kind that has no constructor.
pub fn figure_of(kind: FigureKind, size: f32) -> Figure {
    let mut figure = Figure::default();
    (figure.kind, figure.size) = (kind, size);
    figure
}

pub fn load_map(text: &str) -> Map {
    let mut files = MemoryFiles::default();
    files.insert("room.tmx", text);
    emberkeep_maps::load("room.tmx".as_ref(), &files).unwrap()
}

pub struct Rig {
    pub screen: Screen,
    pub now: Instant,
    /// Of the frames that it shows.
    pub rules: Id,
    tick: u32,
    images: BTreeMap<u16, Arc<Image>>,
    _home: Option<TempDir>,
}

impl Rig {
    pub fn set_mods(&mut self, cards: emberkeep_screen::ModCards) {
        self.screen.set_mods(cards, self.now);
    }

    /// Saved runs with the ids from 0 on.
    pub fn set_saves(&mut self, count: u32) {
        let (rules, date) = (self.rules, "2026-01-02 03:04");
        let save = |it: u32| emberkeep_screen::SaveCard {
            id: it.into(),
            rules,
            depth: it + 1,
            ticks: 4000 * it,
            date: date.into(),
        };
        self.screen.set_saves((0..count).map(save).collect());
    }

    pub fn at_home(home: &Path, options: ScreenOptions) -> Self {
        let now = Instant::now();
        let mut screen = Screen::new(home, options, now);
        screen.set_content(Arc::new(content()), [("test".into(), "1.2.0".into())].into());
        Self {
            screen,
            now,
            rules: id_of("test:quest"),
            tick: 0,
            images: BTreeMap::new(),
            _home: None,
        }
    }

    pub fn with(options: ScreenOptions) -> Self {
        let home = TempDir::new().unwrap();
        let rig = Self::at_home(home.path(), options);
        Self { _home: Some(home), ..rig }
    }

    pub fn on_title() -> Self {
        Self::with(ScreenOptions::default())
    }

    pub fn playing() -> Self {
        let mut rig = Self::with(ScreenOptions { skip_title: true, ..ScreenOptions::default() });
        rig.show(scene(), &[]);

        rig
    }

    pub fn wait(&mut self, millis: u64) {
        self.now += Duration::from_millis(millis);
    }

    /// Gives the screen the next tick.
    pub fn show(&mut self, scene: Scene, sprites: &[Sprite]) {
        self.tick += 1;
        let (scene, sprites) = (Scene { tick: self.tick, ..scene }, sprites.to_vec());
        let moment = Moment { scene, sprites, rules: self.rules, seed: u64::MAX - 1, at: self.now };
        self.screen.show(moment, self.now);
    }

    pub fn offer(&mut self) {
        let mut scene = Scene { offer_title: "Choose an upgrade".into(), ..scene() };
        scene.offer.0.options = CARDS.into_iter().collect();
        self.show(scene, &[]);
    }

    /// Ends the run, and waits for its page to arrive.
    pub fn end(&mut self, outcome: Outcome, score: u64) {
        let lines = ["Enemies slain\t212", "Gems\t340"];
        let cues = lines.map(|line| shown(figure_of(FigureKind::Report, 0.0), line)).into();
        let mut scene = Scene { cues, ..scene() };
        (scene.run.0.outcome, scene.run.0.score, scene.run.0.depth) = (outcome, score, 7);
        self.show(scene, &[]);
        self.wait(600);
    }

    pub fn touch(&mut self, touch: Touch) {
        self.screen.touch(touch, self.now);
    }

    pub fn hold(&mut self, key: &str) {
        self.touch(Touch::Pressed(Button::key(key)));
    }

    pub fn release(&mut self, key: &str) {
        self.touch(Touch::Released(Button::key(key)));
    }

    /// Presses and releases each of some keys, named with spaces between.
    pub fn tap(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.hold(key);
            self.release(key);
        }
    }

    pub fn point(&mut self, x: f32, y: f32) {
        self.touch(Touch::Pointed(vec2(x + 1.0, y)));
        self.touch(Touch::Pointed(vec2(x, y)));
    }

    pub fn click(&mut self, x: f32, y: f32) {
        self.point(x, y);
        self.tap("MouseLeft");
    }

    /// All but sounds and actions.
    pub fn requests(&mut self) -> Vec<Request> {
        let requests = self.screen.take_requests().into_iter();
        requests.filter(|it| !matches!(it, Request::Sound(_) | Request::Actions(_))).collect()
    }

    /// The last thing that has been asked for, which must be input.
    #[track_caller]
    pub fn input(&mut self) -> Input {
        match self.requests()[..] {
            [.., Request::Input(input)] => input,
            ref other => panic!("expected input, not {other:?}"),
        }
    }

    pub fn list(&mut self) -> DrawList {
        let mut list = DrawList::default();
        self.screen.draw(self.now, &mut list);
        list
    }

    /// Paints the screen with the map painter, which follows the renderer's rules but for flashes.
    pub fn picture(&mut self) -> Picture {
        let list = self.list();
        for (id, image) in self.screen.take_images() {
            self.images.remove(&id.0);
            self.images.extend(image.map(|image| (id.0, image)));
        }
        let mut all = Backdrop::default();
        let white = Arc::new(Image { width: 1, height: 1, rgba: vec![255; 4] });
        let mut add = |quad: &Quad, camera: [i32; 2], image: Option<&Arc<Image>>| {
            let image = if quad.image == ImageId::WHITE { &white } else { image.unwrap() };
            let center = [0, 1].map(|axis| quad.center[axis] - camera[axis] as f32);
            all.quads.push(Quad { center, image: ImageId(all.images.len() as u16), ..*quad });
            all.images.push(image.clone());
        };
        if let Some(backdrop) = &list.backdrop {
            let image = |quad: &Quad| backdrop.images.get(usize::from(quad.image.0));
            backdrop.quads.iter().for_each(|quad| add(quad, list.camera, image(quad)));
        }
        for (quads, camera) in [(&list.world, list.camera), (&list.screen, [0; 2])] {
            quads.iter().for_each(|quad| add(quad, camera, self.images.get(&quad.image.0)));
        }
        let view = load_map(
            r#"<map orientation="orthogonal" width="80" height="45" tilewidth="8" tileheight="8"/>"#,
        );
        Picture(emberkeep_maps::paint(&Map { backdrop: Arc::new(all), ..view }))
    }
}

#[derive(PartialEq)]
pub struct Picture(Image);

impl Picture {
    pub fn at(&self, point: Vec2) -> [u8; 4] {
        self.0.rgba.as_chunks().0[point.y as usize * 640 + point.x as usize]
    }

    /// The middle of each pixel, row by row.
    pub fn points() -> impl Iterator<Item = Vec2> {
        (0..640 * 360).map(|index| vec2((index % 640) as f32, (index / 640) as f32) + 0.5)
    }

    pub fn find(&self, color: [u8; 4]) -> Vec<Vec2> {
        Self::points().filter(|&point| self.at(point) == color).collect()
    }

    /// The corners of the box round the pixels of this colour.
    #[track_caller]
    pub fn bounds(&self, color: [u8; 4]) -> [Vec2; 2] {
        let found = self.find(color).into_iter();
        [found.clone().reduce(Vec2::min).unwrap() - 0.5, found.reduce(Vec2::max).unwrap() + 0.5]
    }

    /// Leaves it under `target/tmp/screens` for a person to look at.
    pub fn save(&self, name: &str) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screens");
        let path = folder.join(format!("{name}.png"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        image::save_buffer(path, &self.0.rgba, 640, 360, image::ColorType::Rgba8).unwrap();
    }
}
