//! What a designer is told.

use crate::rig::run;

/// For each mistake: its line, the text that is pointed at, and what is said.
fn mistakes(source: &str) -> Vec<(usize, &str, String)> {
    let errors = run(source).err().unwrap_or_else(|| panic!("no mistake in {source}"));
    let line = |at: usize| 1 + source[..at].matches('\n').count();
    errors
        .iter()
        .map(|it| (line(it.span.start), &source[it.span.clone()], it.to_string()))
        .collect()
}

fn assert_one(source: &str, at: &str, said: &str) {
    let found = mistakes(source);
    assert!(
        matches!(&found[..], [(_, text, all)] if *text == at && all.contains(said)),
        "{source}\n{found:#?}"
    );
}

#[test]
fn a_mistake_in_a_handler_is_pointed_at_once_with_advice() {
    for (body, at, said) in [
        ("let x = 1,5", "1,5", "write `1.5`"),
        ("keep(2,5)", "keep", "write `2.5`"),
        ("keep(totl)", "totl", "did you mean `total`?"),
        ("kep(1)", "kep", "did you mean `keep`?"),
        ("speed = 1", "speed", "`let speed = …`"),
        ("log(position)", "position", "`me.position`"),
        ("log(me.postion)", "postion", "did you mean `position`?"),
        ("if total = 1 { keep(1) }", "=", "write `==`"),
        ("total == 1", "total == 1", "does nothing"),
        ("if total && total {}", "&&", "write `and`"),
        ("var x = 1", "var", "write `let`"),
        ("let total = 1", "total", "leave out `let`"),
        ("let x = nope; keep(x); keep(x + 1)", "nope", "no variable"),
        ("keep(me)", "me", "expected a number, but this is an entity"),
        ("let v = me + vec(1, 1)", "me + vec(1, 1)", "`.position`"),
        ("let l = [1]; append(l, 2)", "append", "keep it with"),
        ("let l = []", "[]", "needs a type"),
        ("for i in 5 {}", "5", "1 to 5"),
        ("keep(value = 1)", "=", "write `==`"),
        ("heading(1).x = 1", "heading(1)", "cannot be changed"),
        ("break", "break", "not inside a loop"),
        ("return 1", "1", "-> number"),
        ("log(\"hello)", "\"hello)", "no end"),
        ("keep((1 + 2)", "(", "never closed"),
        ("hit.amount = 1", "hit.amount", "write `modify`"),
        ("log(hit.amout)", "amout", "did you mean `amount`?"),
        ("let c: color = \"red\"", "\"red\"", "#ffc23c"),
    ] {
        assert_one(&format!("on Hit(hit) {{\n    {body}\n    keep(1)\n}}\n"), at, said);
    }
}

#[test]
fn so_is_one_in_a_declaration() {
    for (source, at, said) in [
        ("enemy bat {\n  tuning sight = 7,5\n}", "7,5", "write `7.5`"),
        ("enemy bat {\n  tuning sight = 70 from 0 to 9\n}", "70", "outside its own range"),
        ("enemy bat {\n  state n: whole = 0.5\n}", "0.5", "whole number"),
        ("enemy bat {\n  state mood: one of 'a', 'bee' = 'be'\n}", "'be'", "did you mean `bee`?"),
        ("enemy bat {\n  state t: timr\n}", "timr", "did you mean `timer`?"),
        ("enemy bat {\n  state l: list of number\n}", "number", "list of 8"),
        ("enemy bat {\n  stat x = 1\n}", "stat", "did you mean `state`?"),
        ("enemi bat {\n  on think {}\n}", "enemi", "did you mean `enemy`?"),
        ("on think {\n  keep(1)\n\non draw {}\n", "{", "never closed"),
        ("on think {}\n}\n", "}", "closes nothing"),
        ("on hero:Dashed {}", ":", "use \"mod:Event\""),
        ("fn f() {}\nfn f() {}", "f", "declared twice"),
        ("fn f(a, a) {}", "a", "declared twice"),
        ("state none = 1", "none", "is taken"),
        ("const me = 1", "me", "is taken"),
        ("const K = 1 / 0", "1 / 0", "division by zero"),
    ] {
        assert_one(source, at, said);
    }
}

#[test]
fn all_are_reported_at_once() {
    let lines = |source| Vec::from_iter(mistakes(source).into_iter().map(|it| it.0));
    let syntax =
        "on think {\n let = 1\n if 1 + {\n  let y 2\n }\n}\nstate 3\nfn f( {}\non draw { 1 2 }";
    assert_eq!(lines(syntax), [2, 3, 4, 7, 8, 9]);
    let names = "on think {\n keep(a)\n if b {\n  keep(me)\n }\n}\nfn f() { c() }";
    assert_eq!(lines(names), [2, 3, 4, 7]);
}

#[test]
fn size_and_nesting_are_limited() {
    let handler = |body: String| format!("on think {{\n{body}\n}}");
    for (source, said) in [
        (handler("if true {".repeat(5000) + &"}".repeat(5000)), "nested 32 deep"),
        (handler(format!("keep({}1)", "-".repeat(50_000))), "nested 100 deep"),
        (handler("let x = 1\n".repeat(300)), "255 variables"),
        (handler(format!("log([{}])", "1, ".repeat(300))), "255 variables"),
        (handler("?\n".repeat(100_000)), "means nothing"),
        ("#".repeat(300_000), "256 KiB"),
    ] {
        let found = mistakes(&source);
        assert!(found.len() <= 50 && found[0].2.contains(said), "{said}: {:?}", found[0].2);
    }
}
