//! Rules that test headers, and rules that change them.

use super::syntax::{HeaderChange, HeaderTest, Operation};
use crate::net::Headers;
use std::collections::BTreeMap;

/// The request headers that can be appended to, and what joins their values.
const LISTS: &[(&str, &[&str])] = &[
    ("; ", &["cookie"]),
    (" ", &["user-agent"]),
    (", ", &["accept", "accept-encoding", "accept-language", "access-control-request-headers", "cache-control"]),
    (", ", &["connection", "content-language", "forwarded", "if-match", "if-none-match", "keep-alive", "range", "te"]),
    (", ", &["trailer", "transfer-encoding", "upgrade", "via", "want-digest", "x-forwarded-for"]),
];

pub(super) fn separator_of(header: &str) -> Option<&'static str> {
    LISTS.iter().find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(header))).map(|list| list.0)
}

/// `*` is any text, `?` one character or none, and `\` makes the next character plain. Case is ignored.
fn glob_matches(glob: &str, value: &str) -> bool {
    let (value, mut signs) = (value.as_bytes(), glob.bytes());
    // Whether the glob so far can end at each place of the value.
    let mut ends: Vec<bool> = (0..=value.len()).map(|at| at == 0).collect();
    while let Some(sign) = signs.next() {
        let plain = if sign == b'\\' { signs.next() } else { Some(sign) };
        let first = ends.iter().position(|end| *end).unwrap_or(ends.len());
        let can_end = |at: usize| match sign {
            b'*' => at >= first,
            b'?' => ends[at] || at > 0 && ends[at - 1],
            _ => at > 0 && ends[at - 1] && plain.is_some_and(|it| it.eq_ignore_ascii_case(&value[at - 1])),
        };
        ends = (0..=value.len()).map(can_end).collect();
    }
    ends[value.len()]
}

pub(super) fn pass(headers: &Headers, test: &HeaderTest) -> bool {
    let has_one_of = |globs: &Vec<String>| {
        headers.values(&test.header).any(|value| globs.iter().any(|glob| glob_matches(glob, value)))
    };
    headers.contains(&test.header)
        && !test.excluded_values.as_ref().is_some_and(has_one_of)
        && test.values.as_ref().filter(|values| !values.is_empty()).is_none_or(has_one_of)
}

/// Applies changes from the highest priority down. The first change to a header limits those that follow.
pub(crate) struct HeaderEditor<'a> {
    headers: &'a mut Headers,
    is_request: bool,
    first_changes: BTreeMap<String, Operation>,
}

impl<'a> HeaderEditor<'a> {
    pub fn of_request(headers: &'a mut Headers) -> Self {
        HeaderEditor { headers, is_request: true, first_changes: BTreeMap::new() }
    }

    pub fn of_response(headers: &'a mut Headers) -> Self {
        HeaderEditor { is_request: false, ..HeaderEditor::of_request(headers) }
    }

    /// Whether the rule changed anything.
    pub fn apply(&mut self, rule: &super::Rule) -> bool {
        let changes = if self.is_request { &rule.action.request_headers } else { &rule.action.response_headers };
        changes.iter().flatten().filter(|change| self.change(change)).count() > 0
    }

    fn change(&mut self, HeaderChange { header, operation, value }: &HeaderChange) -> bool {
        let (name, value) = (header.to_ascii_lowercase(), value.as_deref().unwrap_or_default());
        match (self.first_changes.get(&name), operation) {
            (None, _) => drop(self.first_changes.insert(name.clone(), *operation)),
            (Some(Operation::Append | Operation::Set), Operation::Append) => {}
            (Some(_), _) => return false,
        }
        match (operation, self.headers.get(&name)) {
            (Operation::Remove, None) => return false,
            (Operation::Remove, Some(_)) => self.headers.remove(&name),
            (Operation::Append, Some(old)) if self.is_request => {
                self.headers.set(&name, format!("{old}{}{value}", separator_of(&name).unwrap_or_default()));
            }
            (Operation::Append, _) => self.headers.append(&name, value),
            (Operation::Set, _) => self.headers.set(&name, value),
        }
        true
    }
}
