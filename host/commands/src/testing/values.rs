//! Comparing and combining values.

use emberkeep_api::{Entity, Name, Vec2};
use emberkeep_script::{Binary, is_same_word};
use emberkeep_sim::observe::Value;

/// Numbers this close, as a share of their size, are equal. Most of the game's are `f32`.
const TOLERANCE: f64 = 1e-6;

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0)
}

/// Whether `typed` is `full`, or is that without its `mod:`, or is the text that it is the hash of.
pub fn means(typed: &str, full: &str) -> bool {
    typed == full
        || full.split_once(':').is_some_and(|(_, name)| name == typed)
        || (full.starts_with('#') && full == format!("#{:016x}", Name::new(typed).0))
}

pub fn as_vector(value: &Value) -> Option<Vec2> {
    match value {
        Value::Vec2(vector) => Some(*vector),
        Value::List(pair) if pair.len() == 2 => {
            Some(Vec2::new(pair[0].as_number()? as f32, pair[1].as_number()? as f32))
        }
        _ => None,
    }
}

/// `None` if they are of sorts that can never be equal, which is a mistake in the scenario.
pub fn equal(a: &Value, b: &Value) -> Option<bool> {
    let is_none = |it: &Value| matches!(it, Value::None | Value::Entity(Entity::NONE));
    if let Some((a, b)) = a.as_number().zip(b.as_number()) {
        return Some(is_close(a, b));
    }
    if let Some((a, b)) = as_vector(a).zip(as_vector(b)) {
        return Some(is_close(a.x.into(), b.x.into()) && is_close(a.y.into(), b.y.into()));
    }
    match (a, b) {
        (Value::None, other) | (other, Value::None) => Some(is_none(other)),
        (Value::Text(a), Value::Text(b)) => Some(means(a, b) || means(b, a) || is_same_word(a, b)),
        (color @ Value::Color(_), Value::Text(text))
        | (Value::Text(text), color @ Value::Color(_)) => {
            let color = color.to_string();
            let opaque = format!("{text}ff");
            Some(text.eq_ignore_ascii_case(&color) || opaque.eq_ignore_ascii_case(&color))
        }
        (Value::List(a), Value::List(b)) => {
            a.iter().zip(b).try_fold(a.len() == b.len(), |all, (a, b)| Some(all & equal(a, b)?))
        }
        _ => (std::mem::discriminant(a) == std::mem::discriminant(b)).then(|| a == b),
    }
}

/// Applies any operator but `and` and `or`. `None` if it does not apply to these.
pub fn combine(operator: Binary, a: &Value, b: &Value) -> Option<Value> {
    use Binary::*;
    if let Equal | Unequal = operator {
        return Some(Value::Bool(equal(a, b)? == (operator == Equal)));
    }
    if let Some((a, b)) = a.as_number().zip(b.as_number()) {
        return Some(match operator {
            Less | Greater | AtMost | AtLeast => {
                Value::Bool(operator.apply(a, if is_close(a, b) { a } else { b }).ok()? != 0.0)
            }
            _ => Value::Number(operator.apply(a, b).ok()?),
        });
    }
    let number = |it: &Value| it.as_number().map(|number| number as f32);
    let vector = match operator {
        Add => as_vector(a)? + as_vector(b)?,
        Subtract => as_vector(a)? - as_vector(b)?,
        Multiply => as_vector(a).or(as_vector(b))? * number(a).or(number(b))?,
        Divide => as_vector(a)? / number(b)?,
        _ => return None,
    };
    vector.is_finite().then_some(Value::Vec2(vector))
}

/// A value as it would be written in an expression.
pub fn written(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("'{text}'"),
        other => other.to_string(),
    }
}
