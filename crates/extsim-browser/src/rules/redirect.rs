//! Where a rule sends a request.

use super::matching::{Pattern, Rule};
use super::syntax::{ActionType, QueryTransform, Redirect, Transform};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'(')
    .remove(b')');

impl Rule {
    /// `None` if the rule does not redirect, or would lead nowhere or to `url` itself. `root` is the extension's.
    pub(crate) fn destination(&self, url: &Url, root: &Url) -> Option<Url> {
        let next = match (self.action.kind, self.action.redirect.as_deref(), &self.pattern) {
            (ActionType::UpgradeScheme, ..) if matches!(url.scheme(), "http" | "ftp") => {
                Url::parse(&format!("https{}", &url[url::Position::AfterScheme..])).ok()
            }
            (ActionType::Redirect, Some(redirect), pattern) => match (redirect, pattern) {
                (Redirect { url: Some(url), .. }, _) => Url::parse(url).ok(),
                (Redirect { extension_path: Some(path), .. }, _) => root.join(path).ok(),
                (Redirect { transform: Some(transform), .. }, _) => transform.apply(url),
                (Redirect { regex_substitution: Some(text), .. }, Pattern::Regex(regex)) => {
                    Url::parse(&regex.substitute(url.as_str(), text)?).ok()
                }
                _ => None,
            },
            _ => None,
        };
        next.filter(|next| next != url && next.scheme() != "javascript")
    }
}

impl Transform {
    fn apply(&self, url: &Url) -> Option<Url> {
        let own_port = url.port().map(|port| port.to_string());
        let scheme = self.scheme.as_deref().unwrap_or(url.scheme());
        let mut next = Url::parse(&format!("{scheme}://{}/", self.host.as_deref().or(url.host_str())?)).ok()?;
        next.set_port(self.port.as_ref().or(own_port.as_ref()).and_then(|port| port.parse().ok())).ok()?;
        next.set_username(self.username.as_deref().unwrap_or(url.username())).ok()?;
        next.set_password(self.password.as_deref().or(url.password())).ok()?;
        next.set_path(self.path.as_deref().unwrap_or(url.path()));
        let edited = self.query_transform.as_ref().and_then(|it| it.apply(url.query().unwrap_or_default()));
        // Both begin with their mark, unless they are empty to clear the part.
        next.set_query(match (&self.query, &edited) {
            (Some(query), _) => query.get(1..),
            (None, Some(query)) => Some(query.as_str()).filter(|query| !query.is_empty()),
            (None, None) => url.query(),
        });
        next.set_fragment(self.fragment.as_ref().map_or(url.fragment(), |fragment| fragment.get(1..)));
        Some(next)
    }
}

impl QueryTransform {
    /// `None` if nothing changes.
    fn apply(&self, query: &str) -> Option<String> {
        let escape = |text: &str| utf8_percent_encode(text, ESCAPED).to_string().replace("%20", "+");
        let removed: Vec<_> = self.remove_params.iter().flatten().map(|key| escape(key)).collect();
        let given = self.add_or_replace_params.iter().flatten();
        let mut given: Vec<_> = given.map(|it| (escape(&it.key), escape(&it.value), it.replace_only)).collect();
        let (mut parts, mut is_changed) = (Vec::new(), false);
        for part in query.split('&').filter(|part| !part.is_empty()) {
            let key = part.split_once('=').map_or(part, |(key, _)| key);
            if removed.iter().any(|it| it == key) {
                is_changed = true;
            } else if let Some(position) = given.iter().position(|it| it.0 == key) {
                parts.push(format!("{key}={}", given.remove(position).1));
                is_changed = true;
            } else {
                parts.push(part.to_owned());
            }
        }
        given.retain(|(_, _, replace_only)| *replace_only != Some(true));
        parts.extend(given.iter().map(|(key, value, _)| format!("{key}={value}")));
        (is_changed || !given.is_empty()).then(|| parts.join("&"))
    }
}
