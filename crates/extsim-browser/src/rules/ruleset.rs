//! Rules with an index, so that a request meets only the few that it could match.

use super::check::Refusal;
use super::matching::{Pattern, Query, Rule, domains_of};
use super::url_filter::tokens;
use serde_json::value::RawValue;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

/// Tokens that so many URLs have that they hardly narrow a search.
const COMMON_TOKENS: [&str; 8] = ["http", "https", "www", "com", "net", "org", "js", "html"];

/// How many files stay indexed. An extension can have 100.
const SHARED_FILES: usize = 200;

/// The positions of rules, by something that a request must have to match them.
type Shelf = HashMap<Box<str>, Vec<u32>>;

#[derive(Debug, Default)]
pub struct Ruleset {
    rules: Vec<Arc<Rule>>,
    by_host: Shelf,
    by_token: Shelf,
    by_initiator: Shelf,
    by_top: Shelf,
    unindexed: Vec<u32>,
    pub(crate) regex_count: usize,
    pub(crate) tests_headers: bool,
    /// Why rules of its file were left out.
    pub(crate) faults: Vec<String>,
}

impl Ruleset {
    pub(crate) fn new(rules: Vec<Arc<Rule>>) -> Ruleset {
        let tokens_of = |rule: &Arc<Rule>| match &rule.pattern {
            Pattern::Filter(filter) => filter.tokens(),
            Pattern::Regex(regex) => regex.tokens.clone(),
        };
        let all_tokens: Vec<_> = rules.iter().map(tokens_of).collect();
        let mut uses: HashMap<&str, usize> = COMMON_TOKENS.iter().map(|token| (*token, rules.len())).collect();
        all_tokens.iter().flatten().for_each(|token| *uses.entry(token).or_default() += 1);

        let mut set = Ruleset::default();
        for ((rule, tokens), position) in rules.iter().zip(&all_tokens).zip(0..) {
            let shelve = |shelf: &mut Shelf, key: &String| shelf.entry(key.as_str().into()).or_default().push(position);
            let rarest = tokens.iter().min_by_key(|token| (uses[token.as_str()], usize::MAX - token.len()));
            let has_domains = !rule.initiators.included.is_empty() || !rule.tops.included.is_empty();
            match rarest.filter(|token| !has_domains || !COMMON_TOKENS.contains(&token.as_str())) {
                _ if !rule.hosts.included.is_empty() => {
                    rule.hosts.included.iter().for_each(|domain| shelve(&mut set.by_host, domain));
                }
                Some(token) => shelve(&mut set.by_token, token),
                None if !has_domains => set.unindexed.push(position),
                None => {
                    rule.initiators.included.iter().for_each(|domain| shelve(&mut set.by_initiator, domain));
                    rule.tops.included.iter().for_each(|domain| shelve(&mut set.by_top, domain));
                }
            }
        }
        set.regex_count = rules.iter().filter(|rule| rule.is_regex()).count();
        set.tests_headers = rules.iter().any(|rule| rule.tests_headers());
        Ruleset { rules, ..set }
    }

    /// Reads a static ruleset, and leaves out the rules that have a fault.
    pub fn parse(file: &[u8]) -> Ruleset {
        let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        let (mut rules, mut ids, mut faults) = (Vec::new(), BTreeSet::new(), Vec::new());
        let items: Vec<&RawValue> = serde_json::from_slice(file).unwrap_or_else(|error| {
            faults.push(error.to_string());
            Vec::new()
        });
        for (index, item) in items.into_iter().enumerate() {
            let checked = serde_json::from_str(item.get()).map(|written| Rule::check(written, false));
            match checked.map(|rule| rule.and_then(|rule| rule.unique_among(&mut ids))) {
                Ok(Ok(rule)) => rules.push(Arc::new(rule)),
                Ok(Err(Refusal::TooLarge(message))) => faults.push(message),
                Ok(Err(Refusal::Invalid(message))) => {
                    faults.push(format!("{message} Chromium does not load an unpacked extension with such a rule."));
                }
                Err(error) => faults.push(format!("Rule with index {index} couldn't be parsed: {error} of the rule.")),
            }
        }
        Ruleset { faults, ..Ruleset::new(rules) }
    }

    /// As [`Ruleset::parse`], but once in a process for the same contents, whichever thread asks.
    pub fn shared(file: &Arc<[u8]>) -> Arc<Ruleset> {
        type Entry = (Arc<[u8]>, Arc<OnceLock<Arc<Ruleset>>>);
        static RECENT: LazyLock<Mutex<VecDeque<Entry>>> = LazyLock::new(Mutex::default);
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(contents, _)| Arc::ptr_eq(contents, file) || contents == file);
        let slot = known.and_then(|position| recent.remove(position)).map(|(_, slot)| slot).unwrap_or_default();
        recent.push_front((file.clone(), slot.clone()));
        recent.truncate(SHARED_FILES);
        drop(recent);
        slot.get_or_init(|| Arc::new(Ruleset::parse(file))).clone()
    }

    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.rules
    }

    /// The rules that could match, in the order of [`Ruleset::rules`].
    pub fn candidates<'a>(&'a self, query: &Query) -> impl Iterator<Item = &'a Arc<Rule>> + use<'a> {
        let mut positions = self.unindexed.clone();
        let mut look_up = |shelf: &Shelf, keys: &mut dyn Iterator<Item = &str>| {
            positions.extend(keys.filter_map(|key| shelf.get(key)).flatten());
        };
        look_up(&self.by_host, &mut domains_of(query.url.host_str()));
        look_up(&self.by_token, &mut tokens(&query.lowercase_url).collect::<BTreeSet<_>>().into_iter());
        look_up(&self.by_initiator, &mut domains_of(query.initiator));
        look_up(&self.by_top, &mut domains_of(query.top));
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| &self.rules[position as usize])
    }
}
