//! Formulas, held to an evaluator that shares no code with them.

use emberkeep_script::{Error, Formula};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const VARIABLES: [&str; 2] = ["base", "depth"];

fn eval(text: &str) -> Result<f64, Error> {
    Formula::parse(text, &VARIABLES)?.eval(&[60.0, 3.0])
}

#[derive(Clone, Debug)]
pub enum Tree {
    Number(f64),
    Variable(usize),
    Prefix(&'static str, Box<Tree>),
    Infix(&'static str, Box<Tree>, Box<Tree>),
    Call(&'static str, Vec<Tree>),
}

fn binding(operator: &str) -> u8 {
    match operator {
        "or" => 1,
        "and" => 2,
        "+" | "-" => 5,
        "*" | "/" | "%" => 6,
        "^" => 8,
        _ => 4,
    }
}

impl Tree {
    /// With only the brackets that precedence calls for.
    pub fn text(&self, at_least: u8) -> String {
        let (own, text) = match self {
            Self::Number(value) => (9, value.to_string()),
            Self::Variable(index) => (9, VARIABLES[*index].into()),
            Self::Prefix("-", value) => (7, format!("-{}", value.text(7))),
            Self::Prefix(_, value) => (3, format!("not {}", value.text(3))),
            Self::Infix(operator, a, b) => {
                let own = binding(operator);
                let (left, right) = match own {
                    8 => (9, 7),
                    4 => (5, 5),
                    _ => (own, own + 1),
                };
                (own, format!("{} {operator} {}", a.text(left), b.text(right)))
            }
            Self::Call(name, values) => {
                let values: Vec<_> = values.iter().map(|it| it.text(0)).collect();
                (9, format!("{name}({})", values.join(", ")))
            }
        };
        if own < at_least { format!("({text})") } else { text }
    }

    pub fn value(&self, variables: &[f64]) -> Option<f64> {
        let of = |tree: &Self| tree.value(variables);
        let value = match self {
            Self::Number(value) => *value,
            Self::Variable(index) => variables[*index],
            Self::Prefix("-", value) => -of(value)?,
            Self::Prefix(_, value) => (of(value)? == 0.0).into(),
            Self::Infix("and", a, b) => (of(a)? != 0.0 && of(b)? != 0.0).into(),
            Self::Infix("or", a, b) => (of(a)? != 0.0 || of(b)? != 0.0).into(),
            Self::Infix(operator, a, b) => match (*operator, of(a)?, of(b)?) {
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("/", a, b) => a / b,
                ("%", a, b) => (a * b.signum()).rem_euclid(b.abs()) * b.signum(),
                ("^", a, b) => libm::pow(a, b),
                ("<", a, b) => (a < b).into(),
                ("<=", a, b) => (a <= b).into(),
                (">", a, b) => (a > b).into(),
                (">=", a, b) => (a >= b).into(),
                ("==", a, b) => (a == b).into(),
                (_, a, b) => (a != b).into(),
            },
            Self::Call("if", all) => of(&all[if of(&all[0])? != 0.0 { 1 } else { 2 }])?,
            Self::Call(name, all) => {
                let all = all.iter().map(of).collect::<Option<Vec<_>>>()?;
                match *name {
                    "min" => all.into_iter().reduce(f64::min)?,
                    "max" => all.into_iter().reduce(f64::max)?,
                    "clamp" => (all[1] <= all[2]).then(|| all[0].clamp(all[1], all[2]))?,
                    "abs" => all[0].abs(),
                    "sqrt" => all[0].sqrt(),
                    "floor" => all[0].floor(),
                    "ceil" => all[0].ceil(),
                    _ => all[0].round(),
                }
            }
        };
        value.is_finite().then_some(value)
    }
}

pub fn trees() -> impl Strategy<Value = Tree> {
    use proptest::collection::vec;
    use proptest::sample::select;
    const INFIX: &[&str] = &[
        "+", "-", "*", "/", "%", "^", "+", "-", "*", "/", "<", "<=", ">", ">=", "==", "!=", "and",
        "or",
    ];
    let leaf = prop_oneof![
        (0..40).prop_map(|quarters| Tree::Number(f64::from(quarters) / 4.0)),
        (0..VARIABLES.len()).prop_map(Tree::Variable),
    ];
    leaf.prop_recursive(6, 48, 3, |tree| {
        let call = |names: &'static [&'static str], count| {
            (select(names), vec(tree.clone(), count)).prop_map(|(name, all)| Tree::Call(name, all))
        };
        prop_oneof![
            8 => (select(INFIX), tree.clone(), tree.clone())
                .prop_map(|(operator, a, b)| Tree::Infix(operator, a.into(), b.into())),
            2 => (select(&["-", "-", "not"][..]), tree.clone())
                .prop_map(|(operator, it)| Tree::Prefix(operator, it.into())),
            1 => call(&["abs", "sqrt", "floor", "ceil", "round"], 1..2),
            1 => call(&["min", "max"], 2..5),
            1 => call(&["clamp", "if", "if"], 3..4),
        ]
    })
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(6);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_formula_agrees_with_its_tree(tree in trees(), base in -99.0..99.0, depth in 0..9) {
        let (text, values) = (tree.text(0), [base, f64::from(depth)]);
        prop_assume!(text.len() <= 1000);
        let formula = Formula::parse(&text, &VARIABLES).unwrap();
        prop_assert_eq!(formula.eval(&values).ok(), tree.value(&values), "{}", text);
        prop_assert_eq!(formula.uses(1), text.contains("depth"));
    }
}

#[test]
fn operators_bind_as_on_paper() {
    for (text, value) in [
        ("base * 2 + 5 * depth", 135.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ -1 * 4", 2.0),
        ("10 - 4 - 3", 3.0),
        ("-1 % 8", 7.0),
        ("if(depth > 3, 1 / 0, .5e1)", 5.0),
        ("(depth >= 3) * 1_000", 1000.0),
        ("max(1,5)", 5.0),
        ("round(-2.5)", -3.0),
        ("\n base\r\n + +1\n", 61.0),
    ] {
        assert_eq!(eval(text), Ok(value), "{text}");
    }
}

#[test]
fn a_mistake_is_pointed_at_with_advice() {
    for (text, at, said) in [
        ("base * 1,5", "1,5", "write `1.5`"),
        ("(base + 12,25) * 2", "12,25", "write `12.25`"),
        ("sqrt(2,5)", "sqrt", "write `2.5`"),
        ("bsae * 2", "bsae", "did you mean `base`?"),
        ("luck", "luck", "`base` and `depth`"),
        ("flor(base)", "flor", "did you mean `floor`?"),
        ("clamp(base, 1)", "clamp", "clamp(x, low, high)"),
        ("1 + base / (depth - 3)", "base / (depth - 3)", "division by zero"),
        ("base % 0", "base % 0", "division by zero"),
        ("sqrt(-base)", "sqrt(-base)", "square root"),
        ("10 ^ 999", "10 ^ 999", "too large"),
        ("1e999", "1e999", "too large"),
        ("2base", "2base", "multiply with `*`"),
        ("(base + 1", "(", "never closed"),
        ("base + 1)", ")", "brackets"),
        ("1 < depth < 5", "<", "a < b and b < c"),
        ("base × 2", "×", "write `*`"),
        ("base *", "", "expected a value"),
        ("", "", "expected a value"),
    ] {
        let error = eval(text).unwrap_err();
        assert_eq!(&text[error.span.clone()], at, "{text}: {error}");
        assert!(error.to_string().contains(said), "{text}: {error}");
    }
    let formula = Formula::parse("base", &VARIABLES).unwrap();
    assert!(formula.eval(&[f64::NAN, 1.0]).is_err() && formula.eval(&[]).is_err());
}

#[test]
fn length_and_nesting_are_limited() {
    let nested = |depth: usize| format!("{}1{}", "lerp(1,1,".repeat(depth), ")".repeat(depth));
    assert_eq!(eval(&nested(99)), Ok(1.0));
    for text in ["(".repeat(900), "-".repeat(900) + "1", "1+".repeat(400) + "1"] {
        assert!(eval(&text).unwrap_err().message.contains("nested 100 deep"));
    }
    assert!(eval(&" ".repeat(1001)).unwrap_err().message.contains("1000 characters"));
}
