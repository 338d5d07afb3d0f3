//! What to write instead of the types that people reach for, but that the host cannot keep.
//!
//! This goes by spelling, only to give a better message. The `State` trait is what decides.

use syn::{Error, GenericArgument, PathArguments, Type};

const STORE: &str = "or keep it with `cx.store` and `cx.load`";

/// An error for the first part of a field's type that cannot be state.
pub fn on_type(ty: &Type) -> Option<Error> {
    let refuse = |what: &str, instead: &str| {
        Some(Error::new_spanned(ty, format!("the host cannot keep {what}: {instead}")))
    };
    let segment = match ty {
        Type::Path(path) => path.path.segments.last()?,
        Type::Array(array) => return on_type(&array.elem),
        Type::Group(group) => return on_type(&group.elem),
        Type::Reference(_) | Type::Ptr(_) => {
            return refuse(
                "a reference",
                "use `Entity`, `Id`, `Name` for text, or the value itself",
            );
        }
        Type::Tuple(tuple) if !tuple.elems.is_empty() => {
            return refuse(
                "a tuple",
                "use `Vec2`, an array, or a `#[derive(State, Default)]` struct",
            );
        }
        Type::FnPtr(_) => return refuse("a function", "use an enum, and `match` on it"),
        _ => return None,
    };
    let name = segment.ident.to_string();
    let what = format!("a `{name}`");
    // A mod's own state is never generic, so its own `Cell` or `Box` is not mistaken for std's.
    let PathArguments::AngleBracketed(generics) = &segment.arguments else {
        return match &*name {
            "String" => refuse(&what, &format!("use `Name` with `cx.name` and `cx.text`, {STORE}")),
            "usize" => refuse(&what, "its size differs between platforms, so use `u32`"),
            "isize" => refuse("an `isize`", "its size differs between platforms, so use `i32`"),
            "char" => refuse(&what, "use `Name`, or `u32`"),
            _ => None,
        };
    };
    match &*name {
        "Vec" | "VecDeque" => {
            refuse(&what, &format!("use `List<T, N>` for up to N items, {STORE}"))
        }
        "HashMap" | "HashSet" => refuse(
            &what,
            "use a `List<T, N>`, or keep a `BTreeMap` or `BTreeSet` with `cx.store` and `cx.load`",
        ),
        "BTreeMap" | "BTreeSet" => refuse(&what, &format!("use a `List<T, N>`, {STORE}")),
        "Box" | "Rc" | "Arc" | "Cell" | "RefCell" | "Mutex" | "RwLock" => {
            refuse(&format!("`{name}`"), "use the value itself, or the `Entity` that has it")
        }
        _ => generics.args.iter().find_map(|argument| match argument {
            GenericArgument::Type(inner) => on_type(inner),
            _ => None,
        }),
    }
}
