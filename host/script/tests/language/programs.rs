//! What scripts compute, and how they are stopped.

use crate::formulas::{Tree, seeded, trees};
use crate::rig::run;
use emberkeep_script::OUT_OF_STEPS;
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Clone, Debug)]
enum Line {
    Set(usize, Tree),
    /// The same, through a function that takes both variables.
    Call(usize, Tree),
    If(Tree, Vec<Line>, Vec<Line>),
    Times(u8, Vec<Line>),
    /// Within a loop: `break` or `continue`.
    Leave(bool),
}

fn lines() -> impl Strategy<Value = Vec<Line>> {
    let simple = prop_oneof![
        3 => (0..2_usize, trees()).prop_map(|(to, value)| Line::Set(to, value)),
        1 => (0..2_usize, trees()).prop_map(|(to, value)| Line::Call(to, value)),
        1 => any::<bool>().prop_map(Line::Leave),
    ];
    let line = simple.prop_recursive(3, 8, 2, |line| {
        let body = || vec(line.clone(), 0..3);
        prop_oneof![
            (trees(), body(), body()).prop_map(|(test, yes, no)| Line::If(test, yes, no)),
            (0..4_u8, body()).prop_map(|(count, body)| Line::Times(count, body)),
        ]
    });
    vec(line, 1..4)
}

fn text(lines: &[Line], functions: &mut Vec<String>) -> String {
    let each = |line: &Line| match line {
        Line::Set(to, value) => {
            format!("{0} = {1}; keep({0})\n", ["base", "depth"][*to], value.text(0))
        }
        Line::Call(to, value) => {
            let (to, name) = (["base", "depth"][*to], format!("f{}", functions.len()));
            functions
                .push(format!("fn {name}(depth, base) -> number {{ return {} }}\n", value.text(0)));
            format!("{to} = 1 + {name}(depth, base); keep({to})\n")
        }
        Line::If(test, yes, no) => {
            format!(
                "if {} {{\n{}}} else {{\n{}}}\n",
                test.text(0),
                text(yes, functions),
                text(no, functions)
            )
        }
        Line::Times(count, body) => {
            format!("for i in 1 to {count} {{\n{}}}\n", text(body, functions))
        }
        Line::Leave(for_good) => if *for_good { "break\n" } else { "continue\n" }.into(),
    };
    lines.iter().map(each).collect()
}

/// `None` for a value that is undefined; otherwise how the loop is left, if it is.
fn walk(lines: &[Line], variables: &mut [f64; 2], kept: &mut Vec<f64>) -> Option<Option<bool>> {
    for line in lines {
        match line {
            Line::Set(to, value) | Line::Call(to, value) => {
                variables[*to] =
                    value.value(variables)? + f64::from(matches!(line, Line::Call(..)));
                kept.push(variables[*to]);
            }
            Line::If(test, yes, no) => {
                let left =
                    walk(if test.value(variables)? != 0.0 { yes } else { no }, variables, kept)?;
                if left.is_some() {
                    return Some(left);
                }
            }
            Line::Times(count, body) => {
                for _ in 0..*count {
                    if walk(body, variables, kept)? == Some(true) {
                        break;
                    }
                }
            }
            Line::Leave(for_good) => return Some(Some(*for_good)),
        }
    }
    Some(None)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_program_does_as_a_walk_of_its_tree(lines in lines(), base in -9.0..9.0_f64) {
        let (lines, mut functions) = ([Line::Times(2, lines)], Vec::new());
        let body = text(&lines, &mut functions);
        let source = format!("on think {{\nlet base = {base}\nlet depth = 3\n{body}}}\n{}", functions.concat());
        let (rig, mut kept) = (run(&source).unwrap(), Vec::new());
        let finished = walk(&lines, &mut [base, 3.0], &mut kept).is_some();
        prop_assert_eq!((rig.kept, rig.stop.is_none()), (kept, finished), "{}", source);
    }
}

pub const TOUR: &str = r##"
const WORD = "sum"
const HALF = 1 / 2

fn fib(n) -> number {
    if n < 2 { return n }
    return fib(n - 1) + fib(n - 2)
}

fn mood(of: one of "calm", "cross") -> bool { return of == "cross" }

event Ping { amount = 1, at: vector }

enemy cave-bat {
    state seen: list of 3 number = [1, 2] was known  # What it saw.
    tuning reach: whole = 2 from 0 to 9

    on think {
        let all = [3, 1,
            2]
        all[2] += 10
        all = append(without(all, 3), fib(10))
        for item in all { total += item }
        log(WORD, " ", all, " ", total, " ", count(all), " ", contains(all, 55))

        let way = vec(3, 4)
        way.x *= -1
        me.position = way / 2 + [0, HALF]
        log(-way * 2, way.length, normalize(way), me.position, distance(me, [-1.5, 0]))
        log(ring(vec(1, 0), 4), fan(heading(0), 3, degrees(90)), way == vec(-3, 4))

        let n = 0
        while true {
            n += 1
            if n % 2 == 0 { continue }
            else if n > 6 { break }
            emit Hit(amount = n)
        }
        log(mood("cross"), if(n > 9, none, me) == me, fade("#ff0000", 0.5), 1 / 3, not me)
    }

    modify Hit(hit) {
        hit.amount = max(1, 7, hit.amount / 100, 3) ^ 2
        log(total)
    }
}
"##;

#[test]
fn lists_vectors_functions_and_text() {
    let rig = run(TOUR).unwrap();
    assert_eq!((rig.stop, rig.kept), (None, vec![1.0, 3.0, 5.0]));
    let lines = [
        "sum [11, 2, 55] 68 3 true",
        "(6, -8)5(-0.6, 0.8)(-1.5, 2.5)2.5",
        "[(1, 0), (0, 1), (-1, 0), (0, -1)][(0, -1), (1, 0), (0, 1)]true",
        "truetrue#ff00007f0.333false",
        "49",
    ];
    assert_eq!(rig.log, lines);
}

#[test]
fn each_part_of_a_target_is_worked_out_once() {
    let rig = run("
        fn found() -> entity { keep(1); return me }
        fn next() -> number { total += 1; return total }
        on think {
            found().position += [1, 2]
            found().position.y *= 3
            let all = [vec(1, 1), vec(2, 2), vec(3, 3)]
            all[next()].x += 10
            all[next()] *= 2
            log(me.position, all, total)
        }")
    .unwrap();
    assert_eq!(rig.kept, [1.0, 1.0]);
    assert_eq!(rig.log, ["(1, 6)[(11, 1), (4, 4), (3, 3)]2"]);
}

#[test]
fn a_list_is_searched_as_equality_would() {
    let source = "on think {
        log(contains([0], round(-0.2)), contains([1], -1), without([vec(0, 1), vec(0, -1)], -vec(0, 1)))
        log(contains(['a', 'b'], 'b'), contains([true], false))
    }";
    assert_eq!(run(source).unwrap().log, ["truefalse[(0, 1)]", "truefalse"]);
}

/// So no function or value that a later game adds can break a script.
#[test]
fn a_scripts_own_names_hide_the_games() {
    let source = "
        const pi = 3
        fn vec(x, y) -> number { return x + y }
        fn min(world) -> number { return world }
        fn alive(of: entity) -> bool { return false }
        fn keep(count) { log(count) }
        on think {
            let tau = pi * 2
            if me { keep(vec(min(tau), 1)) }
            me.position.x = 4
            log(me.position)
        }";
    assert_eq!(run(source).unwrap().log, ["7", "(4, 0)"]);
}

#[test]
fn a_runaway_is_stopped_with_its_stack() {
    let source =
        "fn spin() {\n  while true {}\n}\nfn outer() { spin() }\non think {\n\n  outer()\n}";
    let (stop, stack) = run(source).unwrap().stop.unwrap();
    let lines =
        [("fn spin", 2), ("fn outer", 4), ("on think", 7)].map(|(name, line)| (name.into(), line));
    assert_eq!((stop, stack), (OUT_OF_STEPS, lines.into()));
}

#[test]
fn each_limit_and_each_undefined_value_stops_a_call() {
    for (body, said) in [
        ("dive()", "64 deep"),
        ("let l = [1]; while true { l = append(l, 1) }", "steps"),
        ("for i in 1 to 1e300 {}", "steps"),
        ("let x = 10; while true { x *= x }", "too large"),
        ("let v = vec(1e38, 0) * 10", "too large"),
        ("let v = vec(1, 1) / total", "division by zero"),
        ("keep([1, 2][0])", "count from 1"),
        ("keep([1, 2][1.5])", "count from 1"),
        ("keep(forgetful())", "without a `return`"),
        ("log(ring(vec(1, 0), 1e9))", "1,000 directions"),
    ] {
        let source =
            format!("fn dive() {{ dive() }}\nfn forgetful() -> number {{}}\non think {{ {body} }}");
        let (stop, _) = run(&source).unwrap().stop.expect(body);
        assert!(stop.contains(said), "{body}: {stop}");
    }
    assert_eq!(run("on think { log(ring(vec(1, 0), 200)) }").unwrap().log[0].len(), 400);
}
