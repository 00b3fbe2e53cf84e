//! Chromium's checks of a rule, in its order and its words.

use super::headers::separator_of;
use super::matching::{Domains, Pattern, Rule};
use super::regex::{Regex, RegexError};
use super::syntax::*;
use super::url_filter::UrlFilter;
use http::HeaderName;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;
use url::Url;

const TRANSFORM_SCHEMES: [&str; 4] = ["http", "https", "ftp", "chrome-extension"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{0}")]
    Invalid(String),
    /// A static ruleset only skips such a rule.
    #[error("{0}")]
    TooLarge(String),
}

/// What follows "Rule with id 1" in a message.
type Checked<T = ()> = Result<T, String>;

const TOO_LARGE: &str = "was skipped as the \"regexFilter\" value exceeded the 2KB memory limit when compiled. Learn \
    more: https://developer.chrome.com/docs/extensions/reference/api/declarativeNetRequest#regex-rules";

fn refuse_if(is_faulty: bool, message: impl FnOnce() -> String) -> Checked {
    if is_faulty { Err(message()) } else { Ok(()) }
}

fn incorrect(key: &str) -> String {
    format!("specifies an incorrect value for the \"{key}\" key.")
}

fn non_ascii(key: &str) -> String {
    format!("cannot have non-ascii characters as part of \"{key}\" key.")
}

fn not_empty<T>(list: &Option<Vec<T>>, key: &str) -> Checked {
    refuse_if(list.as_ref().is_some_and(Vec::is_empty), || {
        format!("cannot have an empty list as the value for {key} key.")
    })
}

pub(crate) fn is_header_name(name: &str) -> bool {
    HeaderName::try_from(name).is_ok()
}

fn is_header_value(value: &str) -> bool {
    !value.contains(['\0', '\r', '\n'])
}

impl Rule {
    /// Checks a rule that the extension adds while it runs.
    pub(crate) fn from_value(value: &Value, is_for_session: bool) -> Result<Rule, Refusal> {
        Rule::check(Written::deserialize(value).map_err(|error| Refusal::Invalid(error.to_string()))?, is_for_session)
    }

    pub(super) fn check(written: Written, is_for_session: bool) -> Result<Rule, Refusal> {
        let id = written.id;
        compile(written, is_for_session).map_err(|fault| {
            let refusal = if fault == TOO_LARGE { Refusal::TooLarge } else { Refusal::Invalid };
            refusal(format!("Rule with id {id} {fault}"))
        })
    }

    pub(crate) fn unique_among(self, ids: &mut BTreeSet<i32>) -> Result<Rule, Refusal> {
        match ids.insert(self.id) {
            true => Ok(self),
            false => Err(Refusal::Invalid(format!("Rule with id {} does not have a unique ID.", self.id))),
        }
    }
}

fn compile(Written { id, priority, condition: it, action }: Written, is_for_session: bool) -> Checked<Rule> {
    let priority = priority.unwrap_or(1);
    for (key, value) in [("id", id), ("priority", priority)] {
        refuse_if(value < 1, || {
            format!("has an invalid value for {key} key. This should be greater than or equal to 1.")
        })?;
    }
    let substitution =
        if action.kind == ActionType::Redirect { check_redirect(action.redirect.as_deref())? } else { None };
    check_lists(&it, is_for_session)?;
    let is_case_sensitive = it.is_url_filter_case_sensitive == Some(true);
    let pattern = pattern(&it, is_case_sensitive, substitution)?;
    let (methods, types) = (methods(&it)?, types(&it, action.kind)?);
    let initiators = Domains {
        included: either(it.domains, "domains", it.initiator_domains, "initiatorDomains")?,
        excluded: either(
            it.excluded_domains,
            "excludedDomains",
            it.excluded_initiator_domains,
            "excludedInitiatorDomains",
        )?,
    };
    let hosts = Domains {
        included: domains(it.request_domains, "requestDomains")?,
        excluded: domains(it.excluded_request_domains, "excludedRequestDomains")?,
    };
    let tops = Domains {
        included: domains(it.top_domains, "topDomains")?,
        excluded: domains(it.excluded_top_domains, "excludedTopDomains")?,
    };
    let (tabs, excluded_tabs) = (it.tab_ids.unwrap_or_default(), it.excluded_tab_ids.unwrap_or_default());
    refuse_if(tabs.iter().any(|tab| excluded_tabs.contains(tab)), || "includes and excludes the same tab ID.".into())?;
    let headers = header_tests(it.response_headers, "condition.responseHeaders")?;
    let excluded_headers = header_tests(it.excluded_response_headers, "condition.excludedResponseHeaders")?;
    let is_bare = |test: &&HeaderTest| test.values.is_none() && test.excluded_values.is_none();
    let mut ruled_out = excluded_headers.iter().filter(is_bare);
    refuse_if(ruled_out.any(|test| headers.iter().any(|it| it.header == test.header)), || {
        "includes and excludes the same response header.".into()
    })?;
    if action.kind == ActionType::ModifyHeaders {
        check_header_changes(&action, !headers.is_empty() || !excluded_headers.is_empty())?;
    }
    Ok(Rule {
        id,
        priority,
        action,
        pattern,
        is_case_sensitive,
        initiators,
        hosts,
        tops,
        types,
        methods,
        party: it.domain_type,
        tabs,
        excluded_tabs,
        headers,
        excluded_headers,
    })
}

/// Gives the `regexSubstitution`, if that is what counts.
fn check_redirect(redirect: Option<&Redirect>) -> Checked<Option<&str>> {
    match redirect {
        Some(Redirect { url: Some(url), .. }) => {
            let url = Url::parse(url).map_err(|_| "does not provide a valid URL for action.redirect.url key.")?;
            refuse_if(url.scheme() == "javascript", || {
                incorrect("action.redirect.url") + " Redirects to javascript urls are not supported."
            })?;
        }
        Some(Redirect { extension_path: Some(path), .. }) => {
            refuse_if(!path.starts_with('/'), || incorrect("action.redirect.extensionPath"))?;
        }
        Some(Redirect { transform: Some(transform), .. }) => check_transform(transform)?,
        Some(Redirect { regex_substitution: Some(text), .. }) => {
            return if text.is_empty() { Err(incorrect("action.redirect.regexSubstitution")) } else { Ok(Some(text)) };
        }
        _ => return Err(incorrect("action.redirect")),
    }
    Ok(None)
}

fn check_transform(it: &Transform) -> Checked {
    const KEY: &str = "action.redirect.transform";
    refuse_if(it.scheme.as_deref().is_some_and(|scheme| !TRANSFORM_SCHEMES.contains(&scheme)), || {
        format!("{} Allowed values are: [{}].", incorrect(&format!("{KEY}.scheme")), TRANSFORM_SCHEMES.join(", "))
    })?;
    let check = |part: &Option<String>, name: &str, is_valid: fn(&str) -> bool| {
        refuse_if(part.as_deref().is_some_and(|it| !it.is_empty() && !is_valid(it)), || {
            incorrect(&format!("{KEY}.{name}"))
        })
    };
    check(&it.port, "port", |port| port.parse::<u16>().is_ok())?;
    check(&it.query, "query", |query| query.starts_with('?'))?;
    check(&it.fragment, "fragment", |fragment| fragment.starts_with('#'))?;
    refuse_if(it.query.is_some() && it.query_transform.is_some(), || {
        format!("cannot specify both \"{KEY}.query\" and \"{KEY}.queryTransform\" keys.")
    })
}

fn check_lists(it: &Condition, is_for_session: bool) -> Checked {
    not_empty(&it.domains, "domains")?;
    not_empty(&it.initiator_domains, "initiatorDomains")?;
    not_empty(&it.request_domains, "requestDomains")?;
    not_empty(&it.top_domains, "topDomains")?;
    not_empty(&it.resource_types, "resourceTypes")?;
    not_empty(&it.request_methods, "requestMethods")?;
    not_empty(&it.tab_ids, "tabIds")?;
    refuse_if(!is_for_session && (it.tab_ids.is_some() || it.excluded_tab_ids.is_some()), || {
        "specifies a value for \"tabIds\" or \"excludedTabIds\" key. These are only supported for session-scoped rules."
            .into()
    })
}

fn pattern(it: &Condition, is_case_sensitive: bool, substitution: Option<&str>) -> Checked<Pattern> {
    let check_text = |text: &str, key: &str| {
        refuse_if(text.is_empty(), || format!("cannot have an empty value for {key} key."))?;
        refuse_if(!text.is_ascii(), || non_ascii(key))
    };
    match (it.url_filter.as_deref(), it.regex_filter.as_deref()) {
        (Some(_), Some(_)) => Err("can only specify one of \"urlFilter\" or \"regexFilter\" keys.".into()),
        (_, None) if substitution.is_some() => {
            Err("can't specify the \"regexSubstitution\" key without specifying the \"regexFilter\" key.".into())
        }
        (None, Some(text)) => {
            check_text(text, "regexFilter")?;
            let regex = Regex::new(text, is_case_sensitive, substitution.is_some()).map_err(|error| match error {
                RegexError::Syntax => incorrect("regexFilter"),
                RegexError::TooLarge => TOO_LARGE.into(),
            })?;
            refuse_if(substitution.is_some_and(|it| !regex.accepts(it)), || {
                incorrect("action.redirect.regexSubstitution")
            })?;
            Ok(Pattern::Regex(Box::new(regex)))
        }
        (Some(text), None) => {
            check_text(text, "urlFilter")?;
            refuse_if(text.starts_with("||*"), || incorrect("urlFilter"))?;
            Ok(Pattern::Filter(UrlFilter::parse(&if is_case_sensitive {
                text.into()
            } else {
                text.to_ascii_lowercase()
            })))
        }
        (None, None) => Ok(Pattern::Filter(UrlFilter::parse(""))),
    }
}

fn bits<T: Copy>(list: &Option<Vec<T>>, position: fn(T) -> u16) -> u16 {
    list.iter().flatten().fold(0, |bits, item| bits | 1 << position(*item))
}

fn methods(it: &Condition) -> Checked<u16> {
    let [included, excluded] =
        [&it.request_methods, &it.excluded_request_methods].map(|list| bits(list, |it| it as u16));
    refuse_if(included & excluded != 0, || "includes and excludes the same request method.".into())?;
    Ok(if included == 0 { !excluded } else { included })
}

fn types(it: &Condition, action: ActionType) -> Checked<u16> {
    let [included, excluded] = [&it.resource_types, &it.excluded_resource_types].map(|list| bits(list, |it| it as u16));
    refuse_if(excluded.count_ones() == ResourceType::COUNT, || "is not applicable to any resource type.".into())?;
    refuse_if(included & excluded != 0, || "includes and excludes the same resource.".into())?;
    let is_for_frames = it.resource_types.as_ref().is_some_and(|types| types.iter().all(|kind| kind.is_frame()));
    refuse_if(action == ActionType::AllowAllRequests && !is_for_frames, || {
        "is an \"allowAllRequests\" rule and must specify the \"resourceTypes\" key. It may only include the \
         \"main_frame\" and \"sub_frame\" resource types."
            .into()
    })?;
    Ok(match (included, excluded) {
        (0, 0) => !(1 << ResourceType::MainFrame as u16),
        (0, _) => !excluded,
        _ => included,
    })
}

fn domains(list: Option<Vec<String>>, key: &str) -> Checked<BTreeSet<String>> {
    let mut list = list.unwrap_or_default();
    refuse_if(list.iter().any(|domain| !domain.is_ascii()), || non_ascii(key))?;
    list.iter_mut().for_each(|domain| domain.make_ascii_lowercase());
    Ok(list.into_iter().collect())
}

fn either(old: Option<Vec<String>>, old_key: &str, new: Option<Vec<String>>, key: &str) -> Checked<BTreeSet<String>> {
    match (old, new) {
        (Some(_), Some(_)) => Err(format!("cannot use deprecated field \"{old_key}\". Use \"{key}\" instead.")),
        (old, None) => domains(old, old_key),
        (None, new) => domains(new, key),
    }
}

fn header_tests(tests: Option<Vec<HeaderTest>>, key: &str) -> Checked<Vec<HeaderTest>> {
    not_empty(&tests, key)?;
    for HeaderTest { header, values, excluded_values } in tests.iter().flatten() {
        refuse_if(!is_header_name(header), || format!("must specify a valid header name for \"{key}\" key"))?;
        // Chromium names this key for both lists.
        refuse_if(!values.iter().chain(excluded_values).flatten().all(|value| is_header_value(value)), || {
            "must specify a valid header value for \"condition.responseHeaders\" key".into()
        })?;
    }
    Ok(tests.unwrap_or_default())
}

fn check_header_changes(action: &Action, tests_headers: bool) -> Checked {
    refuse_if(action.request_headers.is_none() && action.response_headers.is_none(), || {
        "does not specify a value for \"action.requestHeaders\" or \"action.responseHeaders\" key. At least one of these \
         keys must be specified with a non-empty list."
            .into()
    })?;
    refuse_if(tests_headers && action.request_headers.is_some(), || {
        "which matches on response headers cannot modify request headers.".into()
    })?;
    not_empty(&action.request_headers, "action.requestHeaders")?;
    action.request_headers.iter().flatten().try_for_each(|change| check_header_change(change, true))?;
    not_empty(&action.response_headers, "action.responseHeaders")?;
    action.response_headers.iter().flatten().try_for_each(|change| check_header_change(change, false))
}

fn check_header_change(HeaderChange { header, operation, value }: &HeaderChange, is_request: bool) -> Checked {
    let fault = match (operation, value) {
        _ if !is_header_name(header) => "must specify a valid header name to be modified.",
        (Operation::Append, _) if is_request && separator_of(header).is_none() => {
            "specifies an invalid request header to be appended. Only standard HTTP request headers that can specify \
             multiple values for a single entry are supported."
        }
        (_, Some(value)) if !is_header_value(value) => "must provide a valid header value to be appended/set.",
        (Operation::Remove, Some(_)) => "must not provide a header value for a header to be removed.",
        (Operation::Append | Operation::Set, None) => "must provide a value for a header to be appended/set.",
        _ => return Ok(()),
    };
    Err(fault.into())
}
