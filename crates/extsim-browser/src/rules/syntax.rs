//! A rule as it is written.

use serde::de::IntoDeserializer;
use serde::de::value::Error;
use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
pub(super) struct Written {
    pub id: i32,
    pub priority: Option<i32>,
    pub condition: Condition,
    pub action: Action,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Condition {
    pub url_filter: Option<String>,
    pub regex_filter: Option<String>,
    pub is_url_filter_case_sensitive: Option<bool>,
    pub domains: Option<Vec<String>>,
    pub excluded_domains: Option<Vec<String>>,
    pub initiator_domains: Option<Vec<String>>,
    pub excluded_initiator_domains: Option<Vec<String>>,
    pub request_domains: Option<Vec<String>>,
    pub excluded_request_domains: Option<Vec<String>>,
    pub top_domains: Option<Vec<String>>,
    pub excluded_top_domains: Option<Vec<String>>,
    pub resource_types: Option<Vec<ResourceType>>,
    pub excluded_resource_types: Option<Vec<ResourceType>>,
    pub request_methods: Option<Vec<Method>>,
    pub excluded_request_methods: Option<Vec<Method>>,
    pub domain_type: Option<Party>,
    pub tab_ids: Option<Vec<i32>>,
    pub excluded_tab_ids: Option<Vec<i32>>,
    pub response_headers: Option<Vec<HeaderTest>>,
    pub excluded_response_headers: Option<Vec<HeaderTest>>,
}

/// What a request is for. `chrome.webRequest` has the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ResourceType {
    MainFrame,
    SubFrame,
    Stylesheet,
    Script,
    Image,
    Font,
    Object,
    Xmlhttprequest,
    Ping,
    CspReport,
    Media,
    Websocket,
    Webtransport,
    Webbundle,
    Other,
}

impl ResourceType {
    pub(super) const COUNT: u32 = ResourceType::Other as u32 + 1;

    pub(crate) fn is_frame(self) -> bool {
        matches!(self, ResourceType::MainFrame | ResourceType::SubFrame)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    Connect,
    Delete,
    #[default]
    Get,
    Head,
    Options,
    Patch,
    Post,
    Put,
    Other,
}

impl Method {
    pub(crate) fn named(name: &str) -> Method {
        let known: Result<_, Error> = Method::deserialize(name.to_ascii_lowercase().into_deserializer());
        known.unwrap_or(Method::Other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Party {
    FirstParty,
    ThirdParty,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HeaderTest {
    pub header: String,
    pub values: Option<Vec<String>>,
    pub excluded_values: Option<Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Action {
    #[serde(rename = "type")]
    pub kind: ActionType,
    pub redirect: Option<Box<Redirect>>,
    pub request_headers: Option<Vec<HeaderChange>>,
    pub response_headers: Option<Vec<HeaderChange>>,
}

/// Among rules of one priority, the later one here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ActionType {
    ModifyHeaders,
    Redirect,
    UpgradeScheme,
    Block,
    AllowAllRequests,
    Allow,
}

impl ActionType {
    pub fn allows(self) -> bool {
        matches!(self, ActionType::Allow | ActionType::AllowAllRequests)
    }

    /// Whether the rule counts as unsafe, and acts only where the extension has host access.
    pub fn needs_host_access(self) -> bool {
        matches!(self, ActionType::ModifyHeaders | ActionType::Redirect)
    }
}

/// The first field that is present decides.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Redirect {
    pub url: Option<String>,
    pub extension_path: Option<String>,
    pub transform: Option<Transform>,
    pub regex_substitution: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Transform {
    pub scheme: Option<String>,
    pub username: Option<String>,
    pub password: Option<String>,
    pub host: Option<String>,
    pub port: Option<String>,
    pub path: Option<String>,
    pub query: Option<String>,
    pub query_transform: Option<QueryTransform>,
    pub fragment: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct QueryTransform {
    pub remove_params: Option<Vec<String>>,
    pub add_or_replace_params: Option<Vec<Parameter>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Parameter {
    pub key: String,
    pub value: String,
    pub replace_only: Option<bool>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct HeaderChange {
    pub header: String,
    pub operation: Operation,
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Operation {
    Append,
    Set,
    Remove,
}
