use std::{fmt, str::FromStr};

use base64::{Engine, prelude::BASE64_STANDARD};
use fluent_uri::Uri;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Environment;

/// An npm registry to acquire Core from, in place of npm's own default.
///
/// A mirror that wants a login gets the token in [`TOKEN_VARIABLE`](Self::TOKEN_VARIABLE), or else
/// the user name and password in its URL. Only npm is given either, and never as an argument.
/// `Display`, `Debug` and `Serialize` give the URL without them.
///
/// ```
/// let mirror: career_adapter::Mirror = "https://ann:secret@mirror.example/npm".parse()?;
/// assert_eq!(mirror.to_string(), "https://mirror.example/npm/");
/// # Ok::<(), career_adapter::InvalidMirror>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Mirror {
    url: String,
    /// The host and any port, as npm spells them in the name of a login setting.
    host: String,
    /// The URL's `user:password`, in Base64.
    basic_login: Option<String>,
}

/// Why a text is not a [`Mirror`]. It does not hold the text, which may have a password in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidMirror;

impl Mirror {
    /// The environment variable that holds the mirror's token. Without a mirror it is not used.
    pub const TOKEN_VARIABLE: &str = "CAREER_REGISTRY_TOKEN";

    /// The URL, without any user name or password, and ending in a slash.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether the URL was given with a user name or password, which saving it would leave out.
    pub fn has_login(&self) -> bool {
        self.basic_login.is_some()
    }

    /// The variable that has npm log in to this mirror and no other host, with its value.
    pub(crate) fn npm_login(&self, environment: &Environment) -> Option<(String, String)> {
        let token = environment.get(Self::TOKEN_VARIABLE).map(|token| token.to_string_lossy());
        // A token is often read from a file, with whatever its editor added.
        let token = token.as_deref().map(|token| token.trim_start_matches('\u{feff}').trim());
        let (setting, secret) = match token.filter(|token| !token.is_empty()) {
            Some(token) => ("_authToken", token),
            None => ("_auth", self.basic_login.as_deref()?),
        };
        Some((format!("npm_config_//{}/:{setting}", self.host), secret.to_owned()))
    }
}

impl FromStr for Mirror {
    type Err = InvalidMirror;

    fn from_str(text: &str) -> Result<Self, InvalidMirror> {
        let uri = Uri::parse(text.trim()).map_err(|_| InvalidMirror)?.normalize();
        let authority = uri.authority().filter(|it| !it.host().is_empty()).ok_or(InvalidMirror)?;
        let scheme = uri.scheme().as_str();
        let usual_port = match scheme {
            _ if uri.has_query() || uri.has_fragment() => return Err(InvalidMirror),
            "http" => 80,
            "https" => 443,
            _ => return Err(InvalidMirror),
        };
        let host = match authority.port_to_u16().map_err(|_| InvalidMirror)? {
            Some(port) if port != usual_port => format!("{}:{port}", authority.host()),
            _ => authority.host().to_owned(),
        };
        let basic_login = authority.userinfo().map(|login| {
            let (user, password) = login.as_str().split_once(':').unwrap_or((login.as_str(), ""));
            let login = format!("{user}:{password}");
            BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&login)))
        });
        let url = format!("{scheme}://{host}{}/", uri.path().as_str().trim_end_matches('/'));
        Ok(Self { url, host, basic_login })
    }
}

impl fmt::Display for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url)
    }
}

impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mirror").field(&self.url).finish()
    }
}

impl Serialize for Mirror {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.url)
    }
}

impl<'de> Deserialize<'de> for Mirror {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl InvalidMirror {
    pub(crate) const MESSAGE: &str = "The registry must be an http or https URL with no query. \
        Percent-encode any special character in its password, or use CAREER_REGISTRY_TOKEN.";
}

impl fmt::Display for InvalidMirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::MESSAGE)
    }
}

impl std::error::Error for InvalidMirror {}

/// The `--registry` option, for a command to flatten into its own.
#[cfg(feature = "clap")]
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct MirrorArgs {
    /// Acquire Core from this npm mirror; put its token, if it wants one, in CAREER_REGISTRY_TOKEN
    #[arg(long, global = true, value_name = "URL", value_parser = MirrorParser)]
    pub registry: Option<Mirror>,
}

/// Parses a [`Mirror`]. clap's own parsers would quote a bad URL, password included.
#[cfg(feature = "clap")]
#[derive(Clone)]
struct MirrorParser;

#[cfg(feature = "clap")]
impl clap::builder::TypedValueParser for MirrorParser {
    type Value = Mirror;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Mirror, clap::Error> {
        value.to_string_lossy().parse().map_err(|error| {
            let message = format!("invalid value for '--registry <URL>': {error}");
            command.clone().error(clap::error::ErrorKind::ValueValidation, message)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn login(url: &str, token: &str) -> Option<String> {
        let environment = Environment::default().with(Mirror::TOKEN_VARIABLE, token);
        let login = url.parse::<Mirror>().unwrap().npm_login(&environment);
        login.map(|(name, value)| format!("{name}={value}"))
    }

    #[test]
    fn a_login_is_named_for_the_host_as_npm_spells_it() {
        assert_eq!(
            login("HTTPS://Mirror.Example:443/feed@Local/npm", "\u{feff}t0ken\r\n").unwrap(),
            "npm_config_//mirror.example/:_authToken=t0ken"
        );
        assert_eq!(
            login("http://a:b%40c@[::1]:4873", "").unwrap(),
            "npm_config_//[::1]:4873/:_auth=YTpiQGM="
        );
        assert!(login("http://a:b@mirror.example", "t0ken").unwrap().ends_with("=t0ken"));
        assert_eq!(login("http://mirror.example", " "), None);
    }

    #[test]
    fn no_form_of_it_shows_the_login() {
        for url in ["https://ann:secret@mirror.example/a//", "https://secret@mirror.example/a"] {
            let mirror: Mirror = url.parse().unwrap();
            let shown = format!("{mirror} {mirror:?} {}", serde_json::json!(mirror));
            let url = "https://mirror.example/a/";
            assert_eq!(shown, format!("{url} Mirror({url:?}) {url:?}"));
        }
    }

    #[test]
    fn anything_but_a_plain_web_address_is_refused() {
        let bad = ["", "mirror.example", "file:///x", "http://", "http://a:p/w@b", "http://a/?k=v"];
        for text in bad {
            assert_eq!(text.parse::<Mirror>(), Err(InvalidMirror), "{text}");
        }
    }
}
