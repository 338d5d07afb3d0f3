//! Offering the mods that a save or a replay was made with.

use super::{consent, remote};
use crate::flags::Agreed;
use crate::given::{open_indexes, open_library};
use crate::output::Output;
use emberkeep_files::Problem;
use emberkeep_index::Order;
use emberkeep_mods::{ModInfo, Selection, Switch};
use emberkeep_session::Options;

/// If the profile has other mods, offers the recorded ones for this session alone. If there was
/// nobody to ask, the mods are handed back for a window to offer.
pub fn offer_switch(
    options: &mut Options,
    made_with: Vec<ModInfo>,
    Agreed { switch_mods, fetch_mods }: Agreed,
    output: &Output,
) -> Result<Option<Vec<ModInfo>>, Problem> {
    if options.selection == Selection::SafeMode {
        return Ok(None);
    }
    let mut library = open_library(options)?;
    let has_indexes = open_indexes(&library)?.sizes().next().is_some();
    let mut can_fetch =
        has_indexes && library.lacks_packages(&made_with) && options.mods.is_empty();
    let question = "This was made with mods that you lack. Fetch them from your indexes?";
    if can_fetch
        && let Some(agrees) = if fetch_mods { Some(true) } else { consent::ask(question, output) }
    {
        if agrees
            && let Err(problems) =
                remote::fulfil(&Order::Recorded(made_with.clone()), false, &mut library, output)
        {
            output.report(problems);
        }
        can_fetch = false;
    }
    let Switch { changes, missing } = library.compare(&made_with);
    // What is missing may be among those, and the session will say if it is not.
    if !missing.is_empty() && options.mods.is_empty() {
        let missing = missing.join(", ");
        output.note(format!("this was made with mods that are not installed: {missing}"));
    }
    if can_fetch {
        output.note("to look for them in your indexes, add --fetch-mods");
    }
    if changes.is_empty() {
        return Ok(can_fetch.then_some(made_with));
    }
    let changes = emberkeep_text::Phrase::list(changes);
    let question = format!("This was made with other mods. For this once, {changes}?");
    match if switch_mods || fetch_mods { Some(true) } else { consent::ask(&question, output) } {
        Some(true) => {
            output.note(format!("switching to the mods that this was made with: {changes}"));
            options.selection = Selection::Recorded(made_with);
        }
        Some(false) => {}
        None => {
            output.note(format!(
                "this was made with other mods; to switch to them, add --switch-mods, which will {changes}"
            ));
            return Ok(Some(made_with));
        }
    }
    Ok(None)
}
