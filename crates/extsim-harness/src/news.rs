//! What the test's side must hear of.

use crate::ChannelNotice;
use extsim_browser::protocol::ApiError;
use serde::Serialize;
use serde_json::Value;

/// What has happened since the last news. The removals come before the deliveries.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct News {
    pub removed_documents: Vec<String>,
    pub removed_contexts: Vec<String>,
    pub deliveries: Vec<Delivery>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Delivery {
    Reply { call: u32, outcome: Outcome },
    Event { name: &'static str, args: Vec<Value> },
    Channel { context: String, channel: u32, notice: ChannelNotice },
}

/// How a call ended.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Outcome {
    /// The arguments for the callback. A promise resolves with the first.
    Values(Vec<Value>),
    /// Chromium's message.
    Failed(String),
    /// Says which use is not simulated.
    Unsupported(String),
}

impl Outcome {
    pub(crate) fn new(name: &str, result: Result<Vec<Value>, ApiError>, has_callback: bool) -> Outcome {
        match result {
            // Its callback gets the status apart from the other details.
            Ok(mut values) if has_callback && name == "runtime.requestUpdateCheck" => {
                let status = values.first_mut().and_then(|details| details.as_object_mut()?.shift_remove("status"));
                Outcome::Values(status.into_iter().chain(values).collect())
            }
            Ok(values) => Outcome::Values(values),
            Err(ApiError::Beside { answer, .. }) if !has_callback => Outcome::Values(answer),
            Err(error @ ApiError::Unsupported(_)) => Outcome::Unsupported(error.to_string()),
            // Only here does Chromium's message lack the words that tests look for.
            Err(error) if name == "storage.session.set" && error.to_string().contains("quota bytes exceeded") => {
                Outcome::Failed(format!("{error} (quota exceeded)"))
            }
            Err(error) => Outcome::Failed(error.to_string()),
        }
    }
}
