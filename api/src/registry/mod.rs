//! What a mod adds to the game.

mod behaviour;
mod migration;
mod system;
mod types;

pub use behaviour::{Behaviour, Rules};
pub use system::{ParallelSystem, System};

use crate::glue::Batch;
use crate::state::Named;
use crate::{Component, Cx, Event, Kind, Phase, Tuning};
use emberkeep_abi::declare::{
    BehaviourDeclaration, Declarations, Role, Subject, SystemDeclaration, Trigger, TypeDeclaration,
};
use std::any::type_name_of_val;
use types::{Facts, Types};

pub(crate) type Callback = Box<dyn Fn(&Batch<'_>) + Send + Sync>;

/// A function that the host can keep and call. Any plain `fn` is one.
pub trait Shareable: Send + Sync + 'static {}
impl<F: Send + Sync + 'static> Shareable for F {}

/// Given to the mod's entry point at each load, to register all that it adds.
///
/// Within a phase or an event, mods run after those that they depend on and otherwise by name. One
/// mod's functions run in the order of registration.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn register(game: &mut Registry) {
///     // One definition's code.
///     game.enemy::<(), ()>("moth").think(|_, me, _, _| me.wander());
///     // Every event of a type, whoever it happens to.
///     game.on(|cx, death: &Died| cx.draw(Figure::burst(death.position, 8, 4.0)));
///     // Once a tick.
///     game.each_tick(Phase::Resolve, |cx| cx.add_score(1));
/// }
/// ```
pub struct Registry {
    /// All but the types.
    declarations: Declarations,
    types: Types,
    callbacks: Vec<Callback>,
}

macro_rules! behaviours {
    ($($(#[$doc:meta])* $method:ident => $kind:ident,)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $method<S: Component, T: Tuning>(&mut self, name: &str) -> Behaviour<'_, S, T> {
            let index = self.behaviour::<S, T>(Kind::$kind, name);
            Behaviour::new(self, index)
        }
    )*};
}

impl Registry {
    pub(crate) fn new() -> Self {
        let mut game = Self {
            declarations: Declarations::default(),
            types: Types::default(),
            callbacks: Vec::new(),
        };
        crate::vocabulary::register(&mut game);
        game
    }

    pub(crate) fn finish(self) -> (Declarations, Vec<Callback>) {
        (
            Declarations { types: self.types.into_declarations(), ..self.declarations },
            self.callbacks,
        )
    }

    behaviours! {
        /// Gives code to `[enemy.NAME]`. Each one keeps an `S`, and reads a `T` from its `tuning`
        /// table. Either may be `()`.
        enemy => Enemy,
        /// Gives code to `[hero.NAME]`, as [`enemy`](Self::enemy) does.
        hero => Hero,
        /// Gives code to `[shot.NAME]`, as [`enemy`](Self::enemy) does.
        shot => Shot,
        /// Gives code to `[prop.NAME]`, as [`enemy`](Self::enemy) does.
        prop => Prop,
        /// Gives code to `[upgrade.NAME]`. It acts as its holder, and hears its holder's events.
        upgrade => Upgrade,
        /// Gives code to `[status.NAME]`, as [`upgrade`](Self::upgrade) does.
        status => Status,
    }

    /// Gives code to `[rules.NAME]`, a way to play. It runs only in runs under those rules.
    #[track_caller]
    pub fn rules<S: Component, T: Tuning>(&mut self, name: &str) -> Rules<'_, S, T> {
        let index = self.behaviour::<S, T>(Kind::Rules, name);
        Rules::new(self, index)
    }

    /// Gives code to another mod's definition, and to its variants, under the same id. Each function
    /// runs in place of that definition's for the same phase or event, and an empty one switches
    /// those off. The state `S` is kept beside the original's.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// fn register(game: &mut Registry) {
    ///     game.overriding::<()>(Kind::Enemy, "ogre:ogre").wrapping().think(|cx, me, _, _| {
    ///         match cx.nearest_foe(me, 2.0) {
    ///             Some(foe) => me.flee(foe),
    ///             None => cx.original(),
    ///         }
    ///     });
    /// }
    /// ```
    #[track_caller]
    pub fn overriding<S: Component>(&mut self, kind: Kind, id: &str) -> Behaviour<'_, S, ()> {
        assert!(id.contains(':'), "name the mod too, as in `ogre:ogre`");
        let index = self.behaviour::<S, ()>(kind, id);
        Behaviour::new(self, index)
    }

    /// Reads `[config.NAME.tuning]` as a `T`, for numbers that belong to no one definition.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// #[derive(Tuning)]
    /// struct Bounty { points: u64 }
    ///
    /// fn register(game: &mut Registry) {
    ///     game.config::<Bounty>("bounty");
    ///     game.on(|cx, _: &Died| {
    ///         let Some(Bounty { points }) = cx.tuning("bounty") else { return };
    ///         cx.add_score(points);
    ///     });
    /// }
    /// ```
    #[track_caller]
    pub fn config<T: Tuning>(&mut self, name: &str) {
        self.behaviour::<(), T>(Kind::Config, name);
    }

    /// Runs a function for each entity that has the components that it takes, whichever mod made it.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// fn register(game: &mut Registry) {
    ///     game.system(Phase::React, regenerate);
    /// }
    ///
    /// fn regenerate(_: &mut Cx, _: &mut Actor, health: &mut Health) {
    ///     health.current = health.max.min(health.current + Seconds::TICK.0);
    /// }
    /// ```
    #[track_caller]
    pub fn system<Components>(&mut self, phase: Phase, system: impl System<Components>) {
        self.name_next(type_name_of_val(&system));
        system.register(self, phase);
    }

    /// As [`system`](Self::system), with thousands of entities shared among the threads. See
    /// [`ParallelCx`](crate::ParallelCx).
    #[track_caller]
    pub fn system_in_parallel<Components>(
        &mut self,
        phase: Phase,
        system: impl ParallelSystem<Components>,
    ) {
        self.name_next(type_name_of_val(&system));
        self.split_next();
        system.register(self, phase);
    }

    /// Runs a function once a tick.
    pub fn each_tick(&mut self, phase: Phase, run: impl Fn(&mut Cx) + Shareable) {
        self.name_next(type_name_of_val(&run));
        let run = move |batch: &Batch<'_>| run(&mut Cx::new(batch, &batch.only_row()));
        self.add(Trigger::Phase(phase), Subject::World, Box::new(run));
    }

    /// Hears every event of a type, after it has taken effect.
    #[track_caller]
    pub fn on<E: Event>(&mut self, observe: impl Fn(&mut Cx, &E) + Shareable) {
        self.event::<E>();
        self.name_next(type_name_of_val(&observe));
        let run = move |batch: &Batch<'_>| {
            observe(&mut Cx::new(batch, &batch.only_row()), &batch.event());
        };
        self.add(Trigger::Observe(E::KEY), Subject::World, Box::new(run));
    }

    /// Sees every event of a type before it takes effect, to change it or [`Cx::cancel`] it.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// # fn example(game: &mut Registry) {
    /// game.modify(|cx, hit: &mut Damage| {
    ///     if hit.sort == "ailment" && cx.has_tag(hit.entity, "undead") {
    ///         cx.cancel();
    ///     }
    /// });
    /// # }
    /// ```
    #[track_caller]
    pub fn modify<E: Event>(&mut self, modify: impl Fn(&mut Cx, &mut E) + Shareable) {
        self.event::<E>();
        self.name_next(type_name_of_val(&modify));
        let run = move |batch: &Batch<'_>| {
            let mut event = batch.event();
            modify(&mut Cx::new(batch, &batch.only_row()), &mut event);
            batch.set_event(&event);
        };
        self.add(Trigger::Modify(E::KEY), Subject::World, Box::new(run));
    }

    /// Registers a component that the mod uses only through [`Cx`].
    #[track_caller]
    pub fn component<T: Component>(&mut self) {
        self.declare::<T>(Role::Component);
    }

    /// Registers an event that the mod sends but does not handle.
    #[track_caller]
    pub fn event<E: Event>(&mut self) {
        self.declare::<E>(Role::Event);
    }

    /// Logs a message when this build is loaded.
    pub fn log(&mut self, message: impl std::fmt::Display) {
        self.declarations.logs.push(message.to_string());
    }

    #[track_caller]
    fn declare<T: Named>(&mut self, role: Role) {
        self.types.add(Facts::of::<T>(), role);
    }

    #[track_caller]
    fn behaviour<S: Component, T: Tuning>(&mut self, kind: Kind, name: &str) -> u32 {
        const { system::assert_own_copy::<S>() };
        self.component::<S>();
        self.declare::<T>(Role::Tuning);
        self.add_behaviour(kind, name, S::KEY, T::KEY)
    }

    #[track_caller]
    fn add_behaviour(&mut self, kind: Kind, name: &str, state: u64, tuning: u64) -> u32 {
        let behaviours = &mut self.declarations.behaviours;
        assert!(behaviours.iter().all(|known| known.name != name), "`{name}` is registered twice");
        let [state, tuning] = [state, tuning].map(|key| (key != <()>::KEY).then_some(key));
        let (kind, name) = (kind.table().into(), name.into());
        behaviours.push(BehaviourDeclaration { kind, name, state, tuning });
        behaviours.len() as u32 - 1
    }

    /// Names the system that is about to be added. The first name stands: a later one is a wrapper's.
    fn name_next(&mut self, function: &str) {
        let Declarations { systems, functions, .. } = &mut self.declarations;
        functions.entry(systems.len() as u32).or_insert_with(|| function.into());
    }

    fn split_next(&mut self) {
        self.declarations.parallel.insert(self.declarations.systems.len() as u32);
    }

    fn add(&mut self, trigger: Trigger, subject: Subject, callback: Callback) {
        self.declarations.systems.push(SystemDeclaration { trigger, subject });
        self.callbacks.push(callback);
    }
}

/// The API's own components and events, as a mod built with this version declares them.
pub fn declare_vocabulary() -> Vec<TypeDeclaration> {
    Registry::new().types.into_declarations()
}

/// Notes which of the types so far are from other crates than that of the entry point's `module`.
pub fn note_foreign_types(game: &mut Registry, module: &str) {
    game.declarations.foreign_types = game.types.foreign_to(module);
}
