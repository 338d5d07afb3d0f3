//! What the sandbox refuses, from a module that the API did not make.

use crate::forged::{DATA, Forged, slot, span};
use emberkeep_abi::declare::{BehaviourDeclaration, Subject};
use emberkeep_abi::sandbox::{Slot, Window};
use emberkeep_api::__private::Named;
use emberkeep_api::{Body, Identity, Run, State};
use emberkeep_sandbox::SandboxedCode;
use emberkeep_sim::{Fault, Halt, ModCode, Notice, check_links};
use std::mem::offset_of;

fn world() -> String {
    format!("(i64.load (i32.const {}))", offset_of!(Window, world))
}

#[track_caller]
fn assert_refused(forged: Forged, expected: &str) {
    let message = forged.open().err().expect("it is refused");
    assert!(message.contains(expected), "{message}");
}

#[test]
fn it_can_import_the_hosts_table_and_nothing_else() {
    for imports in [
        r#"(import "wasi_snapshot_preview1" "fd_write" (func))"#,
        r#"(import "env" "getenv" (func))"#,
        r#"(import "emberkeep" "open_file" (func))"#,
        r#"(import "env" "clock" (global i64))"#,
    ] {
        assert_refused(
            Forged { imports, ..Forged::running("") },
            "which the sandbox does not offer",
        );
    }
}

#[test]
fn a_bad_entry_point_or_too_large_a_module_is_refused() {
    for (open, expected) in [
        ("(loop (br 0))", "ran out of fuel"),
        ("(drop (memory.grow (i32.const 2000)))", "ran out of memory"),
        ("(call $cancel)", "while registering"),
        ("(return (i32.const -8))", "outside its memory"),
        ("(return (i32.const 0))", "registered nothing"),
        ("(call $declare (i32.const 99) (i64.const 0)) (return (i32.const 0))", "later Emberkeep"),
        ("(call $declare (i32.const 1) (i64.const 0)) (return (i32.const 0))", "cannot be read"),
    ] {
        assert_refused(Forged { open: open.into(), ..Forged::running("") }, expected);
    }
    let vast = wat::parse_str("(module (memory 60000))").unwrap();
    let starts = wat::parse_str("(module (func $f) (start $f))").unwrap();
    for module in [vec![0; 9 << 20], b"\0asm".into(), vast, starts] {
        assert!(SandboxedCode::open(module).is_err());
    }
}

#[test]
fn declarations_that_do_not_add_up_are_refused() {
    let mut lost = Forged::running("");
    lost.declarations.systems[0].subject = Subject::Behaviour(7);
    let mut hijack = Forged::running("");
    let (kind, name) = ("enemy".into(), "ogre:ogre".into());
    hijack.declarations.behaviours.push(BehaviourDeclaration {
        kind,
        name,
        state: None,
        tuning: Some(1),
    });
    let mut reshaped = Forged::running("");
    reshaped.declarations.types.iter_mut().for_each(|it| it.schema = u8::schema());
    for forged in [lost, hijack, reshaped] {
        let code = forged.open().unwrap();
        assert_eq!(check_links(&[("forged", code.declarations())]).unwrap_err().mod_id, "forged");
    }
}

#[test]
fn each_trap_and_misuse_is_a_fault_of_its_own_at_its_tick() {
    let written = |slot: Slot| offset_of!(Window, written) + 4 * slot as usize;
    let mark =
        |slot, length| format!("(i32.store (i32.const {}) (i32.const {length}))", written(slot));
    for (code, expected) in [
        ("(loop (br 0))".into(), "one call took over"),
        (format!("(loop (call $log {}) (br 0))", span(DATA, 2000)), "in one tick"),
        (
            "(loop (memory.fill (i32.const 70000) (i32.const 0) (i32.const 99999)) (br 0))".into(),
            "fuel",
        ),
        ("(call $run (i32.const 0))".into(), "overflowed its stack"),
        ("(drop (memory.grow (i32.const 1024)))".into(), "ran out of memory"),
        ("(unreachable)".into(), "aborted"),
        ("(drop (i32.div_u (i32.const 1) (i32.const 0)))".into(), "divide by zero"),
        (format!("(call $log {})", span(4 << 16, 1)), "outside its memory"),
        ("(call $log (i64.const -1))".into(), "outside its memory"),
        (format!("(call $log {})", span(64 << 10, 99)), "not UTF-8"),
        (format!("(call $load (i32.const 256) {0} {0})", span(0, 0)), "over 255"),
        ("(call $next_row)".into(), "after the last"),
        (mark(Slot::Body, 5000), "past a slot's end"),
        (mark(Slot::Own, 1), "does not have"),
        (mark(Slot::Event, 1), "does not have"),
    ] {
        let tick = format!("(i32.load (i32.const {}))", offset_of!(Window, tick));
        let mut game =
            Forged::running(format!("(if (i32.eq {tick} (i32.const 3)) (then {code}))")).play();
        game.run(3);
        let Fault { mod_id, halt: Halt::Hang(why) | Halt::Crash(why), tick } =
            game.sim.tick([]).unwrap_err()
        else {
            panic!("{code} did not panic");
        };
        assert!(mod_id == "forged" && tick == 3 && why.contains(expected), "{code}: {why}");
    }
}

#[test]
fn a_write_that_the_api_would_refuse_changes_nothing() {
    let write = |key: u64, length| {
        format!("(drop (call $write (i64.const {key}) {} {}))", world(), span(DATA, length))
    };
    let in_slot = format!(
        "(memory.fill (i32.const {}) (i32.const 255) (i32.const 8)) (i32.store (i32.const {}) (i32.const 8))",
        slot(Slot::Body as usize),
        offset_of!(Window, written),
    );
    let digest = |code: String| {
        let mut game = Forged { data: vec![0xff; 999], ..Forged::running(code) }.play();
        (game.tick_for_problems().len(), game.sim.digest())
    };
    let (_, untouched) = digest(String::new());
    for code in
        [write(Identity::KEY, Identity::SIZE), write(Body::KEY, 8), write(Run::KEY, 999), in_slot]
    {
        assert_eq!(digest(code.clone()), (1, untouched.clone()), "{code}");
    }
}

#[test]
fn a_flood_of_prints_is_cut_short() {
    let flood = format!("(call $print {})", span(DATA, 30_000)).repeat(20);
    let mut game = Forged { data: b"spam\n".repeat(6000), ..Forged::running(flood) }.play();
    game.sim.tick([]).unwrap();
    let spam = Notice::Log { mod_id: "forged".into(), message: "spam".into() };
    assert_eq!(game.sim.take_notices(), vec![spam; 1000]);
}
