//! A run of the real mods in the test's own process.

use emberkeep_api::__private::{Entry, root};
use emberkeep_api::{Body, Entity, Health, Id, Input, Kind, Player, Run, State, Vec2};
use emberkeep_content::{Content, FileCache, ModData, ModInput, Override};
use emberkeep_files::Problem;
use emberkeep_mods::{CodeSource, ModFolder};
use emberkeep_native::NativeCode;
use emberkeep_sandbox::SandboxedCode;
use emberkeep_scripted::enlist;
use emberkeep_sim::{Command, Keyframe, LinkError, ModCode, ModSlot, Notice, Packed, Setup, Sim};
use emberkeep_workshop::{Binary, Builder, Flavour, Rust, Sdk};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

struct Loaded {
    folder: ModFolder,
    data: ModData,
    code: Option<Arc<dyn ModCode>>,
}

fn expect<T>(result: Result<T, Vec<Problem>>) -> T {
    result.unwrap_or_else(|all| {
        panic!("{}", all.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    })
}

fn open(library: &Binary) -> Arc<dyn ModCode> {
    if library.bytes.starts_with(b"\0asm") {
        return Arc::new(expect(
            SandboxedCode::open(library.bytes.clone()).map_err(|it| vec![it.into()]),
        ));
    }
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, &library.bytes).unwrap();
    Arc::new(expect(emberkeep_native::open(&file).map_err(Vec::from)))
}

/// The optimised library of the mod in a folder.
pub fn library_of(folder: &Path) -> Binary {
    let (builder, folder) = (Builder::new(Sdk::locate().unwrap()), expect(ModFolder::open(folder)));
    expect(builder.build(&[&folder], Flavour::Optimised, &|_| {}).remove(0))
}

/// The same, built for the sandbox.
pub fn module_of(folder: &Path) -> Binary {
    let folder = ModFolder { code: CodeSource::SandboxedCrate, ..expect(ModFolder::open(folder)) };
    expect(wasm_builder().build(&[&folder], Flavour::Optimised, &|_| {}).remove(0))
}

/// The folder of a Rust that can build for the sandbox.
pub fn wasm_rust() -> PathBuf {
    std::env::var_os("EMBERKEEP_OTHER_RUST").expect("run this through `cargo xtask`").into()
}

fn wasm_builder() -> Builder {
    Builder::with(Sdk::locate().unwrap(), Rust { triple: None, bin: Some(wasm_rust()) })
}

/// The same base and example mods, each loaded anew.
pub fn fresh_copies(mods: &[ModSlot]) -> Vec<ModSlot> {
    let sdk = Sdk::locate().unwrap();
    let copy = |ModSlot { id, .. }: &ModSlot| {
        let mut folders = [sdk.base_mods(), sdk.example_mods()].into_iter().map(|it| it.join(id));
        ModSlot {
            id: id.clone(),
            code: open(&library_of(&folders.find(|it| it.exists()).unwrap())),
        }
    };
    mods.iter().map(copy).collect()
}

/// Builds and loads each folder once for the whole test program, natively or for the sandbox.
fn load(paths: &[PathBuf], is_sandboxed: bool) -> Vec<Arc<Loaded>> {
    type ByFolder = HashMap<PathBuf, Arc<Loaded>>;
    static LOADED: LazyLock<[Mutex<ByFolder>; 2]> = LazyLock::new(Default::default);
    let mut loaded =
        LOADED[usize::from(is_sandboxed)].lock().unwrap_or_else(PoisonError::into_inner);
    let new = paths.iter().filter(|path| !loaded.contains_key(*path));
    let mut new: Vec<_> = new.map(|path| (path, expect(ModFolder::open(path)))).collect();
    for (_, folder) in new.iter_mut().filter(|it| is_sandboxed && it.1.code == CodeSource::Crate) {
        folder.code = CodeSource::SandboxedCrate;
    }
    let has_code = |folder: &ModFolder| folder.code != CodeSource::None;
    let coded: Vec<_> = new.iter().map(|(_, it)| it).filter(|it| has_code(it)).collect();
    let is_for_wasm = is_sandboxed && !coded.is_empty();
    let builder = if is_for_wasm { wasm_builder() } else { Builder::new(Sdk::locate().unwrap()) };
    let mut libraries = builder.build(&coded, Flavour::Optimised, &|_| {}).into_iter();
    for (path, folder) in new {
        let code = has_code(&folder).then(|| open(&expect(libraries.next().unwrap())));
        let data = expect(ModData::read(&folder, &mut FileCache::default()));
        loaded.insert(path.clone(), Arc::new(Loaded { folder, data, code }));
    }
    paths.iter().map(|path| loaded[path].clone()).collect()
}

/// What a [`Game`] starts with: by default every base mod, seed 1, and a player who does nothing.
#[derive(Clone)]
pub struct Plan {
    rules: String,
    mods: Vec<PathBuf>,
    sandboxed: Vec<PathBuf>,
    linked: Vec<Arc<Loaded>>,
    overrides: Vec<Override>,
    map: Option<PathBuf>,
    seed: u64,
    depth: u32,
    player: Player,
}

impl Plan {
    /// A run under these rules.
    pub fn new(rules: &str) -> Self {
        let base = std::fs::read_dir(Sdk::locate().unwrap().base_mods()).unwrap();
        let mods = base.map(|entry| entry.unwrap().path()).collect();
        let (rules, overrides, player) = (rules.into(), Vec::new(), Player::Human);
        Self {
            rules,
            mods,
            sandboxed: Vec::new(),
            linked: Vec::new(),
            overrides,
            map: None,
            seed: 1,
            depth: 1,
            player,
        }
    }

    /// With this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// From this depth.
    pub fn depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// Played by this player.
    pub fn player(self, player: Player) -> Self {
        Self { player, ..self }
    }

    /// With this map as its first room.
    pub fn map(self, map: impl Into<PathBuf>) -> Self {
        Self { map: Some(map.into()), ..self }
    }

    /// With `kind.id.field=value`, as `--set` gives it.
    pub fn set(mut self, setting: &str) -> Self {
        self.overrides.push(setting.parse().unwrap());
        self
    }

    /// With one more mod.
    pub fn with_mod(mut self, folder: impl AsRef<Path>) -> Self {
        self.mods.push(folder.as_ref().to_owned());
        self
    }

    /// With every example mod.
    pub fn with_examples(mut self) -> Self {
        let entries = std::fs::read_dir(Sdk::locate().unwrap().example_mods()).unwrap();
        self.mods.extend(entries.map(|entry| entry.unwrap().path()).filter(|it| it.is_dir()));
        self
    }

    /// With one more mod, whose code is the test's own function `E::register`.
    pub fn with_linked<E: Entry>(self, id: &str, data: &str) -> Self {
        self.with_code(id, data, NativeCode::open(root::<E>(), ()).unwrap())
    }

    /// With one more mod, whose code is open already.
    pub fn with_code(mut self, id: &str, data: &str, code: impl ModCode + 'static) -> Self {
        let scratch = crate::Scratch::default();
        let folder = expect(ModFolder::open(&scratch.data_mod(id, data)));
        let data = expect(ModData::read(&folder, &mut FileCache::default()));
        self.linked.push(Arc::new(Loaded { folder, data, code: Some(Arc::new(code)) }));
        self
    }

    /// With those of its mods so far in the sandbox whose folders are `wanted`.
    pub fn sandboxed(mut self, wanted: impl Fn(&Path) -> bool) -> Self {
        self.sandboxed.extend(self.mods.extract_if(.., |it| wanted(it)));
        self
    }

    /// With its mods found in the opposite order.
    pub fn reversed(mut self) -> Self {
        self.mods.reverse();
        self
    }

    /// Without this base mod, or any that needs it.
    pub fn without(mut self, mod_id: &str) -> Self {
        let before = self.mods.len();
        self.mods.retain(|path| !path.ends_with(mod_id));
        assert_eq!(self.mods.len(), before - 1, "there is no mod {mod_id}");
        self
    }

    /// The run before its first tick.
    pub fn prepare(&self) -> Game {
        let loaded =
            [load(&self.mods, false), load(&self.sandboxed, true), self.linked.clone()].concat();
        let (order, _) = emberkeep_mods::load_order(loaded.iter().map(|it| &it.folder));
        let find = |folder: &ModFolder| loaded.iter().find(|it| it.folder.id == folder.id).unwrap();
        let loaded: Vec<_> = order.into_iter().map(find).collect();
        let room =
            self.map.as_ref().map(|it| expect(ModData::of_map(it, &mut FileCache::default())));
        let inputs = loaded.iter().map(|it| {
            let code = it.code.as_ref().map(|code| code.declarations());
            ModInput { folder: Some(&it.folder), data: &it.data, code }
        });
        let room_input = room.iter().map(|data| ModInput { folder: None, data, code: None });
        let inputs: Vec<_> = inputs.chain(room_input).collect();
        let content = expect(emberkeep_content::assemble(&inputs, &self.overrides));
        let slot =
            |it: &&Arc<Loaded>| Some(ModSlot { id: it.folder.id.clone(), code: it.code.clone()? });
        let mods: Vec<_> = loaded.iter().filter_map(slot).collect();
        let rules = content.find(&self.rules, &[Kind::Rules]).unwrap().id();
        let room = room.map(|_| emberkeep_sim::catalog::id_of(ModData::LOOSE_ROOM));
        let setup = Setup {
            seed: self.seed,
            rules,
            player: self.player,
            depth: self.depth,
            room,
            hero: None,
        };
        let sim = Sim::new(
            setup,
            &enlist(&mods, &content.catalog),
            content.catalog.clone(),
            Arc::new(()),
        )
        .unwrap();
        Game { sim, content, mods, logs: Vec::new(), commands: Vec::new() }
    }

    /// The run after its first tick, with the hero in a room.
    pub fn start(&self) -> Game {
        let mut game = self.prepare();
        game.run(1);
        game
    }
}

/// A run. A panic or a problem in any mod fails the test.
pub struct Game {
    /// The simulation.
    pub sim: Sim,
    /// Its data.
    pub content: Content,
    /// Its libraries.
    pub mods: Vec<ModSlot>,
    /// What the mods have logged.
    pub logs: Vec<String>,
    commands: Vec<Command>,
}

impl Game {
    /// The id of any definition, with or without `mod:`.
    pub fn id(&self, name: &str) -> Id {
        self.content.find(name, Kind::ALL).unwrap().id()
    }

    /// Queues a command for the next tick.
    pub fn command(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Runs some ticks.
    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.sim.tick(&self.commands).unwrap();
            self.commands.clear();
            for notice in self.sim.take_notices() {
                match notice {
                    Notice::Log { message, .. } => self.logs.push(message),
                    Notice::Slow { .. } => {}
                    problem => panic!("{problem:?}"),
                }
            }
        }
    }

    /// Runs one tick, and returns the problems that it reported, as `mod: message`.
    pub fn tick_for_problems(&mut self) -> Vec<String> {
        self.sim.tick(&std::mem::take(&mut self.commands)).unwrap();
        let problem = |notice| match notice {
            Notice::Problem { mod_id, message, .. } => {
                Some(format!("{}: {message}", mod_id.unwrap_or_default()))
            }
            Notice::Log { .. } => None,
            other => Some(format!("{other:?}")),
        };
        self.sim.take_notices().into_iter().filter_map(problem).collect()
    }

    /// Swaps in the code and data of another plan.
    pub fn reload(&mut self, plan: &Plan) -> Result<(), LinkError> {
        let Self { content, mods, .. } = plan.prepare();
        self.sim.reload(&enlist(&mods, &content.catalog), content.catalog.clone(), Arc::new(()))?;
        (self.content, self.mods) = (content, mods);
        Ok(())
    }

    /// Replaces the world with a keyframe's.
    pub fn restore(&mut self, keyframe: &Keyframe) {
        let catalog = self.content.catalog.clone();
        self.sim =
            Sim::restore(keyframe, &enlist(&self.mods, &catalog), catalog, Arc::new(())).unwrap();
    }

    /// Runs until `done`, for `limit` ticks at most, and returns whether it came to be.
    #[must_use]
    pub fn run_until(&mut self, limit: u32, mut done: impl FnMut(&mut Self) -> bool) -> bool {
        (0..limit).any(|_| {
            self.run(1);
            done(self)
        })
    }

    /// Spawns something, which takes a tick.
    pub fn spawn(&mut self, name: &str, place: Vec2) -> Entity {
        let before = self.bodies(name);
        self.command(Command::SpawnAt(self.id(name), place));
        self.run(1);
        let mut entities = self.bodies(name).into_iter().map(|(entity, _)| entity);
        entities.find(|it| before.iter().all(|(old, _)| old != it)).expect("it outlives a tick")
    }

    /// Gives the hero an upgrade, which takes a tick.
    pub fn give(&mut self, upgrade: &str) {
        self.command(Command::Give(self.content.find(upgrade, &[Kind::Upgrade]).unwrap().id()));
        self.run(1);
    }

    /// Holds this input from the next tick on.
    pub fn input(&mut self, press: impl FnOnce(&mut Input)) {
        let mut input = Input::default();
        press(&mut input);
        self.command(Command::Input(Packed(input)));
    }

    /// Changes the component `mod:Type` of an entity at the start of the next tick.
    pub fn edit<T: State>(&mut self, entity: Entity, component: &str, change: impl FnOnce(&mut T)) {
        let mut value = self.sim.inspect(entity, component).expect("it has that component");
        change(&mut value);
        let mut bytes = vec![0; T::SIZE];
        value.write(&mut bytes);
        self.command(Command::Edit { entity, component: component.into(), offset: 0, bytes });
    }

    /// Moves an entity at the start of the next tick.
    pub fn place(&mut self, entity: Entity, place: Vec2) {
        self.edit(entity, "emberkeep:Body", |body: &mut Body| body.position = place);
    }

    /// The run so far.
    pub fn progress(&self) -> Run {
        self.sim.inspect(self.sim.root(), "emberkeep:Run").unwrap()
    }

    /// The hero.
    pub fn hero(&self) -> Entity {
        self.progress().hero
    }

    /// Every entity of a definition.
    pub fn bodies(&self, name: &str) -> Vec<(Entity, Body)> {
        self.sim.bodies(self.id(name))
    }

    /// An entity's body, while it exists.
    pub fn body(&self, entity: Entity) -> Option<Body> {
        self.sim.inspect(entity, "emberkeep:Body")
    }

    /// An entity's health, while it exists.
    pub fn health(&self, entity: Entity) -> Option<Health> {
        self.sim.inspect(entity, "emberkeep:Health")
    }
}
