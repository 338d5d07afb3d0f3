//! Flattens custom properties into bools, numbers and strings.
//!
//! An object can then override one member of a class and inherit the others from its template.

use crate::classes::CLASS_MARK;
use crate::document::{Element, parse_whole};
use crate::map::parse_bool;
use emberkeep_files::{Problem, excerpt};

const LONGEST_NAME: usize = 256;

/// The flattened `properties` child for `owner`.
pub fn flatten(owner: &Element) -> Result<Element, Problem> {
    let mut flat = Element::new("properties", owner.line);
    add_members(owner, "", &mut flat.children)?;
    Ok(flat)
}

fn add_members(owner: &Element, prefix: &str, flat: &mut Vec<Element>) -> Result<(), Problem> {
    for property in owner.properties() {
        let name = property.get_verbatim("name").unwrap_or_default();
        add(property, &format!("{prefix}{name}"), flat)?;
    }
    Ok(())
}

fn add(property: &Element, name: &str, flat: &mut Vec<Element>) -> Result<(), Problem> {
    if name.len() > LONGEST_NAME {
        let message = format!("a property's name is too long: the limit is {LONGEST_NAME} bytes");
        return Err(property.error(message));
    }
    // Text of several lines is written as the element's contents.
    let text = property.get_verbatim("value").unwrap_or(&property.text);
    let stated = property.get("type").unwrap_or("string");
    let (kind, value) = match stated {
        "class" => {
            let mark =
                Element::new("property", property.line).with("name", format!("{name}{CLASS_MARK}"));
            flat.extend(property.get("propertytype").map(|class| mark.with("value", class)));
            return add_members(property, &format!("{name}."), flat);
        }
        "list" => {
            let mut items = property.children_named("item").enumerate();
            return items.try_for_each(|(index, item)| add(item, &format!("{name}.{index}"), flat));
        }
        "bool" | "int" | "float" | "object" | "color" if text.trim().is_empty() => return Ok(()),
        "bool" => ("bool", parse_bool(text).map(|flag| flag.to_string())),
        "int" | "float" | "object" => match parse_whole(text).map(i32::try_from) {
            Some(Ok(whole)) => ("int", Some(whole.to_string())),
            _ => {
                let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
                ("float", number.map(|number| number.to_string()))
            }
        },
        _ => ("string", Some(text.replace("\r\n", "\n"))),
    };
    let value = value.ok_or_else(|| {
        property.error(format!("the {stated} property `{name}` cannot be `{}`", excerpt(text)))
    })?;
    let property = Element::new("property", property.line).with("name", name);
    flat.push(property.with("type", kind).with("value", value));
    Ok(())
}
