//! What contexts and the browser say about a channel: one message with its answer, or a port.
//!
//! A context opens a channel, and the browser offers it to every context that might listen. Each of those accepts or
//! refuses when the offer reaches it, so a listener counts from the moment it is added.

use crate::protocol::Role;
use crate::{ContextId, TabId};
use serde_json::Value;
use std::sync::Arc;

/// Thrown at a context whose message has no JSON form.
pub const UNSERIALIZABLE: &str = "Could not serialize message.";
/// Thrown at a context that posts on a closed port.
pub const DISCONNECTED_PORT: &str = "Attempting to use a disconnected port object";
/// What a callback is told when nobody answers. A promise resolves with `undefined`.
pub const UNANSWERED: &str = "The message port closed before a response was received.";

const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// The opener picks the number, so it can use the channel at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChannelId {
    pub opener: ContextId,
    pub number: u32,
}

/// A message, as JSON text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payload(Arc<str>);

impl Payload {
    /// Fails with Chromium's message if the text is too long.
    pub fn new(json: &str) -> Result<Payload, &'static str> {
        if json.len() > MAX_MESSAGE_BYTES {
            return Err("Message exceeded maximum allowed size of 64MiB.");
        }
        Ok(Payload(json.into()))
    }

    pub fn json(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The worker and the pages of the extension with this ID.
    Extension(String),
    /// The content scripts and extension pages in a tab, or in one of its frames.
    Tab {
        tab: TabId,
        frame: Option<i64>,
        document: Option<String>,
    },
    NativeHost(String),
}

impl Target {
    /// Reads the ID that `function`, such as `runtime.connect`, was given. An error is for the caller to throw.
    pub fn extension(function: &str, given: Option<&str>, role: Role, own_id: &str) -> Result<Target, String> {
        match given.filter(|id| !id.is_empty()) {
            Some(id) if extsim_package::is_extension_id(id) => Ok(Target::Extension(id.into())),
            Some(id) => Err(format!("Invalid extension id: '{id}'")),
            None if role == Role::WebPage => Err(format!(
                "chrome.{function}() called from a webpage must specify an Extension ID (string) for its first argument."
            )),
            None => Ok(Target::Extension(own_id.into())),
        }
    }

    /// Reads the tab ID and the options of `tabs.sendMessage` or `tabs.connect`, which the schema has checked.
    pub fn tab(id: &Value, options: &Value) -> Target {
        Target::Tab {
            tab: TabId(id.as_i64().and_then(|id| id.try_into().ok()).unwrap_or(-1)),
            frame: options["frameId"].as_i64(),
            document: options["documentId"].as_str().map(String::from),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// One message. The first answer closes the channel.
    Message(Payload),
    Port {
        name: String,
    },
}

/// From a context to the browser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Open(Target, Purpose),
    /// The receiver has a listener. This comes before anything that the listener does.
    Accept,
    /// A listener will answer the message later.
    WillAnswer,
    /// The receiver takes no further part: it has no listener, or none that will answer. Others still may.
    Leave,
    /// A message on a port, or the answer to a one-time message.
    Post(Payload),
    /// Ends the channel for everyone. An error is what a listener threw.
    Close {
        error: Option<String>,
    },
}

/// From the browser to a context.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The context must [`Request::Accept`] if it listens to `event`, and [`Request::Leave`] if not.
    Offer { event: &'static str, sender: Value, purpose: Purpose },
    /// A message on a port, or the answer that ends a one-time message.
    Message(Payload),
    /// An error becomes `runtime.lastError` or a rejection.
    Closed { error: Option<String> },
}

impl Request {
    pub(crate) fn operation(&self) -> &'static str {
        match self {
            Request::Open(target, purpose) => match (target, purpose) {
                (Target::Extension(_), Purpose::Message(_)) => "runtime.sendMessage",
                (Target::Extension(_), Purpose::Port { .. }) => "runtime.connect",
                (Target::Tab { .. }, Purpose::Message(_)) => "tabs.sendMessage",
                (Target::Tab { .. }, Purpose::Port { .. }) => "tabs.connect",
                (Target::NativeHost(_), Purpose::Message(_)) => "runtime.sendNativeMessage",
                (Target::NativeHost(_), Purpose::Port { .. }) => "runtime.connectNative",
            },
            Request::Accept => "accept channel",
            Request::WillAnswer => "promise answer",
            Request::Leave => "leave channel",
            Request::Post(_) => "post message",
            Request::Close { .. } => "close channel",
        }
    }
}

impl Notice {
    pub(crate) fn operation(&self) -> &'static str {
        match self {
            Notice::Offer { event, .. } => event,
            Notice::Message(_) => "message",
            Notice::Closed { .. } => "channel closed",
        }
    }
}
