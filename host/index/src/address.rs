//! Where an index is.

use emberkeep_files::{Problem, excerpt, folders};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::IpAddr;
use std::path::Path;
use ureq::http::Uri;

const EXAMPLES: &str = "examples";
const LONGEST: usize = 2000;

/// The address of an index: a URL that is safe to fetch from, or a folder's absolute path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

impl Address {
    /// The index that comes with the game.
    pub fn examples() -> Self {
        Self(EXAMPLES.into())
    }

    /// As a user types or pastes it, which may be with a file of the index on the end.
    pub fn typed(text: &str) -> Result<Self, Problem> {
        let text = text.trim().trim_matches('"');
        let is_page = |(_, file): &(&str, &str)| ["index.json", "index.html"].contains(file);
        let text = text.rsplit_once(['/', '\\']).filter(is_page).map_or(text, |it| it.0);
        let text = text.strip_prefix("file://").unwrap_or(text);
        if text.contains("://") {
            return Self::try_from(text.trim_end_matches('/').to_owned());
        }
        let folder = Path::new(text).canonicalize().or_else(|_| std::path::absolute(text));
        Self::try_from(folders::plain(&folder.unwrap_or_default()).to_string_lossy().into_owned())
    }

    pub(crate) fn is_url(&self) -> bool {
        self.0.contains("://")
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Address {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        let refused = |why| Problem::new(format!("`{}` cannot be an index: {why}", excerpt(&text)));
        let uri = text.parse::<Uri>().ok().filter(|it| it.host().is_some());
        match uri.filter(|_| text.contains("://")) {
            _ if text.len() > LONGEST || text.contains(char::is_control) => {
                Err(refused("it is not an address"))
            }
            None if text == EXAMPLES || (!text.contains("://") && Path::new(&text).has_root()) => {
                Ok(Self(text))
            }
            None => Err(refused("it is neither a URL nor a folder")),
            Some(uri)
                if text.contains(['?', '#'])
                    || uri.authority().is_some_and(|it| it.as_str().contains('@')) =>
            {
                Err(refused("it has a `?`, a `#` or a user's name")
                    .advise("give the address of its folder alone"))
            }
            Some(uri) if !is_safe(&uri) => Err(refused("it is not HTTPS")
                .advise("only this machine's own addresses can be http://")),
            Some(_) => Ok(Self(text)),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Whether it is this machine's own.
pub fn is_local(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|it: IpAddr| it.to_canonical().is_loopback())
}

fn is_safe(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https") || (uri.scheme_str() == Some("http") && is_local(uri))
}

/// Where a redirect from `from` leads, if it may be followed: the web cannot lead into this machine.
pub fn redirected(from: &Uri, location: &str) -> Option<Uri> {
    let (scheme, authority) = (from.scheme_str()?, from.authority()?);
    let to = match location {
        _ if location.starts_with("//") => format!("{scheme}:{location}"),
        _ if location.starts_with('/') => format!("{scheme}://{authority}{location}"),
        _ if location.split(['/', '?']).next()?.ends_with(':') => location.into(),
        _ => format!("{scheme}://{authority}{}/{location}", from.path().rsplit_once('/')?.0),
    };
    to.parse().ok().filter(|to| is_safe(to) && (is_local(from) || !is_local(to)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_goes_without_https() {
        for typed in
            ["https://a.example/m", " https://a.example/m/ ", "https://a.example/m/index.json"]
        {
            assert_eq!(Address::typed(typed).unwrap().as_str(), "https://a.example/m");
        }
        for own in ["http://localhost:80", "http://127.0.0.9/x", "http://[::1]:8000"] {
            assert!(Address::typed(own).is_ok(), "{own}");
        }
        let others = [
            "http://a.example",
            "http://localhost.example",
            "http://127.0.0.1@a.example",
            "https://u:p@a.example",
            "ftp://localhost",
            "https://a.example/?x",
            "https://",
        ];
        for other in others {
            assert!(Address::typed(other).is_err(), "{other}");
        }
    }

    #[test]
    fn a_redirect_stays_safe_and_out_of_this_machine() {
        let to = |location| {
            redirected(&"https://a.example/m/index.json".parse().unwrap(), location)
                .map(|it| it.to_string())
        };
        assert_eq!(to("b.json").unwrap(), "https://a.example/m/b.json");
        assert_eq!(to("/b?from=http://c").unwrap(), "https://a.example/b?from=http://c");
        assert_eq!(to("//b.example/c").unwrap(), "https://b.example/c");
        for location in
            ["http://b.example/", "http://127.0.0.1/", "https://localhost/", "file:///etc/passwd"]
        {
            assert_eq!(to(location), None, "{location}");
        }
    }
}
