//! Looking into a run through its session: entities, the journal, geometry and timings.

use crate::sessions::{fight, open, play_to};
use emberkeep_api::{Entity, Kind, Player, Vec2};
use emberkeep_session::{Options, RunRequest, Session};
use emberkeep_sim::Command;
use emberkeep_sim::observe::{Entry, Outline, Survey, Value};
use emberkeep_tests::{Scratch, fixture};

const DAMAGE: &str = "emberkeep:Damage";

fn first(session: &mut Session, id: &str) -> Entity {
    session.inspector().entities().iter().find(|it| it.id == id).unwrap().entity
}

fn everything() -> Survey {
    Survey {
        area: [Vec2::ZERO, Vec2::splat(100.0)],
        creature: Entity::NONE,
        colliders: true,
        tree: true,
        mesh: true,
        impedance: true,
        paths: true,
        velocities: true,
    }
}

fn with_gifts(gifts: &[&str]) -> RunRequest {
    let gifts = gifts.iter().map(ToString::to_string).collect();
    RunRequest { player: Player::Bot, gifts, ..fight() }
}

/// Sets a field at the start of the next tick, as the overlay does.
fn edit(session: &mut Session, entity: Entity, path: &str, value: &Value) -> Result<(), String> {
    let inspection = session.inspector().inspect(entity).unwrap();
    session.command(inspection.edit(path, value).map_err(|it| it.to_string())?);
    Ok(())
}

#[test]
fn observing_everything_changes_no_hash() {
    let scratch = Scratch::default();
    let (mut session, _) = open(&scratch, Options::default());
    session.begin(&with_gifts(&["crit", "shield"])).unwrap();
    session.advance(400);
    let unobserved = session.summary().unwrap().hash;
    assert!(
        session.inspector().take_journal().is_empty()
            && session.inspector().take_timings().parts.is_empty()
    );

    session.inspector().keep_journal(&["*"]);
    session.inspector().keep_timings(true);
    session.begin(&with_gifts(&["crit", "shield"])).unwrap();
    for _ in 0..20 {
        session.advance(20);
        for listing in session.inspector().entities() {
            assert_eq!(session.inspector().inspect(listing.entity).unwrap().id, listing.id);
            session.inspector().survey(Survey { creature: listing.entity, ..everything() });
        }
    }
    assert_eq!(session.summary().unwrap().hash, unobserved);
    let journal = session.inspector().take_journal();
    assert!(journal.iter().any(|it| it.event == "hero:Fired"), "a mod's event that nobody hears");
    assert!(session.inspector().event_names().iter().any(|it| it == "hero:Fired"));

    let timings = session.inspector().take_timings();
    let parts: u64 = timings.parts.iter().map(|it| it.nanos).sum();
    assert!(timings.ticks == 400 && 0 < parts && parts <= timings.nanos);
    let has = |mod_id: Option<&str>, name: &str| {
        timings.parts.iter().any(|it| it.mod_id.as_deref() == mod_id && it.name.contains(name))
    };
    assert!(has(None, "collisions") && has(Some("hero"), "attack (hero: Think)"), "{timings:#?}");
}

#[test]
fn an_entity_is_read_and_edited_field_by_field() {
    let scratch = Scratch::default();
    let (mut session, _) = open(&scratch, Options::default());
    session.begin(&RunRequest { gifts: vec!["crit".into(); 2], ..fight() }).unwrap();
    session.advance(5);
    let globals = session.inspector().globals().unwrap();
    assert_eq!((globals.kind, globals.get("Run.depth")), (Kind::Rules, Some(Value::Integer(1))));
    let Some(Value::Entity(hero)) = globals.get("Run.hero") else { panic!("{globals:?}") };
    let crit = session
        .inspector()
        .inspect(hero)
        .unwrap()
        .held
        .into_iter()
        .find(|it| it.kind == Kind::Upgrade)
        .unwrap();
    assert_eq!((&*crit.id, crit.get("Effect.stacks")), ("upgrades:crit", Some(Value::Integer(2))));

    let ogre = first(&mut session, "ogre:ogre");
    let before = session.inspector().inspect(ogre).unwrap();
    assert_eq!(before.get("emberkeep:Body.team"), Some(Value::Text("Monsters".into())));
    assert_eq!(
        before.get("Health.max"),
        Some(Value::Number(before.stat("health").unwrap().value.into()))
    );
    let Some(Value::Vec2(place)) = before.get("Body.position") else { panic!("{before:?}") };
    assert_eq!(session.inspector().inspect_at(place).unwrap().entity, ogre);

    // An edit made from an old inspection leaves the other fields as they have since become.
    edit(&mut session, ogre, "Health.current", &Value::Integer(7)).unwrap();
    session.command(before.edit("Health.safe_until", &Value::Number(900.0)).unwrap());
    edit(&mut session, ogre, "Look.sprite", &Value::Text("wolf:sprites/wolf.png".into())).unwrap();
    session.advance(1);
    let after = session.inspector().inspect(ogre).unwrap();
    let read = ["Health.current", "Health.safe_until", "Look.sprite"];
    assert_eq!(
        read.map(|it| after.get(it).unwrap().to_string()),
        ["7", "900", "wolf:sprites/wolf.png"]
    );

    for (path, value, complaint) in [
        ("Health.curent", Value::Integer(1), "only current, max"),
        ("Health.current", Value::Number(f64::NAN), "a finite number"),
        ("Health.current", Value::Number(1e300), "a finite number"),
        ("Health.safe_until", Value::Integer(-1), "from 0 to 4294967295"),
        ("Body.radius", Value::Number(-1.0), "not negative"),
        ("Body.team", Value::Text("pirates".into()), "one of Neutral, Heroes"),
        ("Identity.born", Value::Integer(0), "only the game"),
        ("Shot.damage", Value::Integer(1), "ogre:ogre has only"),
    ] {
        let error = edit(&mut session, ogre, path, &value).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn the_journal_accounts_for_every_point_of_damage_and_names_who_changed_it() {
    let scratch = Scratch::default();
    let data =
        "[enemy.post]\nhealth = 100000\n\n[upgrade.edge]\nadd.damage = 2\nmultiply.damage = 1.5";
    let mods = vec![scratch.data_mod("yard", data)];
    let (mut session, _) = open(&scratch, Options { mods, ..Options::default() });
    session.inspector().keep_journal(&[DAMAGE]);
    let gifts = with_gifts(&["crit", "crit", "crit", "edge", "edge"]);
    session.begin(&RunRequest { spawns: vec![("post".into(), 1)], ..gifts }).unwrap();
    session.advance(900);

    let hits = session.inspector().take_journal();
    let post = first(&mut session, "yard:post");
    let left = session
        .inspector()
        .inspect(post)
        .unwrap()
        .get("Health.current")
        .unwrap()
        .as_number()
        .unwrap();
    let dealt: f64 = hits.iter().map(|it| it.number("amount").unwrap()).sum();
    assert!(dealt > 0.0 && (100_000.0 - left - dealt).abs() < 0.5, "{left} {dealt}");
    assert!(hits.iter().any(|it| it.modifiers.is_empty()));

    let hit = hits.iter().find(|it| !it.modifiers.is_empty()).unwrap();
    let parties = ["entity", "by", "source"].map(|field| hit.party(field).unwrap());
    assert_eq!(parties, ["yard:post", "hero:hero", "hero:bolt"]);
    assert_eq!(hit.fields.get("sort"), Some(Value::Text("shot".into())));
    let (stat, modifier) = (hit.stat.as_ref().unwrap(), &hit.modifiers[0]);
    let share = &stat.shares[0];
    assert_eq!((&*share.id, share.stacks, share.add, share.multiply), ("yard:edge", 2, 4.0, 2.25));
    assert_eq!(stat.value, (stat.base + 4.0) * 2.25);
    assert_eq!(hit.original("amount"), Some(Value::Number(stat.value.into())));
    assert_eq!(
        (&*modifier.mod_id, modifier.definition.as_deref()),
        ("upgrades", Some("upgrades:crit"))
    );
    assert_eq!(modifier.changes[0].after, Value::Number((stat.value * 3.0).into()));
}

#[test]
fn a_cancelled_event_says_who_cancelled_it() {
    let scratch = Scratch::default();
    let (mut session, _) = open(&scratch, Options::default());
    session.inspector().keep_journal(&[DAMAGE]);
    session.begin(&RunRequest { gifts: vec!["shield".into()], ..fight() }).unwrap();
    session.advance(900);
    let hits = session.inspector().take_journal();
    assert!(hits[0].cancelled && hits[0].modifiers[0].cancelled && !hits[1].cancelled);
    assert_eq!(hits[0].modifiers[0].definition.as_deref(), Some("upgrades:shield"));
}

#[test]
fn neither_a_fault_nor_a_rewind_doubles_or_loses_an_entry() {
    let scratch = Scratch::default();
    let journal_of = |fault: &str, rewinds: bool| -> Vec<Entry> {
        let overrides = vec![format!("enemy.faulty.fault={fault}").parse().unwrap()];
        let options = Options { mods: vec![fixture("faulty")], overrides, ..Options::default() };
        let (mut session, _) = open(&scratch, options);
        session.inspector().keep_journal(&["emberkeep:Spawned", DAMAGE]);
        let mut request = with_gifts(&[]);
        request.spawns.push(("faulty".into(), 1));
        session.begin(&request).unwrap();
        session.advance(330);
        let mut journal = session.inspector().take_journal();
        session.advance(150);
        if rewinds {
            session.rewind(100);
            session.rewind(350);
            session.advance(130);
        }
        assert_eq!((session.tick(), session.has_faulted()), (480, fault != "none"));
        journal.extend(session.inspector().take_journal());
        journal
    };
    let whole = journal_of("none", false);
    assert_eq!(journal_of("none", true), whole);
    // The mod fails at tick 400, and the run differs from there on.
    let early =
        |journal: Vec<Entry>| Vec::from_iter(journal.into_iter().filter(|it| it.tick < 400));
    let whole = early(whole);
    assert!(whole.iter().any(|it| it.tick >= 330));
    for fault in ["panic", "abort"] {
        assert_eq!(early(journal_of(fault, false)), whole, "{fault}");
    }
}

#[test]
fn a_survey_has_what_is_asked_for_within_its_area() {
    let scratch = Scratch::default();
    let (mut session, _) = open(&scratch, Options::default());
    session.begin(&fight()).unwrap();
    play_to(&mut session, 25);
    let bodies = Vec::from_iter(
        session.inspector().entities().into_iter().filter(|it| it.kind.is_physical()),
    );
    let all = session.inspector().survey(everything());
    let is_at = |place: Vec2| move |it: &(Outline, _)| matches!(it.0, Outline::Circle { center, .. } if center == place);
    assert_eq!(all.colliders.len(), bodies.len());
    assert!(bodies.iter().all(|body| all.colliders.iter().any(is_at(body.position))));
    assert!(!all.tree.is_empty() && !all.mesh.is_empty() && !all.velocities.is_empty());

    let nowhere = [Vec2::splat(-9.0), Vec2::splat(-8.0)];
    assert_eq!(
        session.inspector().survey(Survey { area: nowhere, ..everything() }),
        Default::default()
    );
    let nothing = Survey { area: everything().area, ..Survey::default() };
    assert_eq!(session.inspector().survey(nothing), Default::default());
}

#[test]
fn an_edit_past_the_end_of_a_record_does_nothing() {
    let mut game = emberkeep_tests::Plan::new("arena").start();
    let (entity, health) = (game.hero(), game.health(game.hero()));
    for offset in [10, u32::MAX] {
        let component = "emberkeep:Health".into();
        game.command(Command::Edit { entity, component, offset, bytes: vec![9; 4] });
    }
    game.run(1);
    assert_eq!(game.health(entity), health);
}
