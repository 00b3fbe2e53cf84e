//! What contexts and the browser say about a channel: one message with its answer, or a port.
//!
//! A context opens a channel, and the browser offers it to every context that might listen. Each of those accepts or
//! refuses when the offer reaches it, so a listener counts from the moment it is added.

use crate::protocol::ApiError;
use crate::{ContextId, TabId};
use extsim_kernel::Event;
use serde_json::{Value, json};
use std::sync::Arc;

/// Thrown at a context whose message has no JSON form.
pub const UNSERIALIZABLE: &str = "Could not serialize message.";
/// Thrown at a context that posts on a closed port.
pub const DISCONNECTED_PORT: &str = "Attempting to use a disconnected port object";
/// What the sender is told when a listener throws something other than an `Error`.
pub const THREW_NO_ERROR: &str = "Error message from listener couldn't be parsed or was empty.";
/// What the sender is told when a listener's promise is rejected with something other than an `Error`.
pub const REJECTED_WITH_NO_ERROR: &str = "A runtime.onMessage listener's promise rejected without an Error";
/// What a callback is told when nobody answers. A promise resolves with `undefined`.
pub const UNANSWERED: &str = "The message port closed before a response was received.";

pub(crate) const TOO_LARGE: &str = "Message exceeded maximum allowed size of 64MiB.";
const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// One end of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PortId {
    /// The opener picks the number, so it can use the channel at once.
    Opened(u32),
    Offered(ChannelId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChannelId {
    pub(crate) opener: ContextId,
    pub(crate) number: u32,
}

impl PortId {
    /// The number that the channel's opener picked.
    pub fn number(self) -> u32 {
        match self {
            PortId::Opened(number) | PortId::Offered(ChannelId { number, .. }) => number,
        }
    }

    /// The channel that this is an end of, for the context that holds it.
    pub fn channel(self, holder: ContextId) -> ChannelId {
        match self {
            PortId::Opened(number) => ChannelId { opener: holder, number },
            PortId::Offered(channel) => channel,
        }
    }
}

impl ChannelId {
    pub(crate) fn port(self, holder: ContextId) -> PortId {
        if holder == self.opener { PortId::Opened(self.number) } else { PortId::Offered(self) }
    }
}

/// A message, as JSON text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payload(Arc<str>);

impl Payload {
    /// Fails with Chromium's message if the text is too long.
    pub fn new(json: &str) -> Result<Payload, &'static str> {
        if json.len() > MAX_MESSAGE_BYTES {
            return Err(TOO_LARGE);
        }
        Ok(Payload(json.into()))
    }

    pub fn json(&self) -> &str {
        &self.0
    }

    /// For the timeline. What only JavaScript can read, such as half a surrogate pair, is shown as its text.
    fn to_value(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_else(|_| self.json().into())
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
    /// Reads the ID that `function`, such as `runtime.connect`, was given. A web page has no ID of its own. An error is
    /// for the caller to throw.
    pub fn extension(function: &str, given: Option<&str>, own_id: Option<&str>) -> Result<Target, String> {
        match given.filter(|id| !id.is_empty()).or(own_id) {
            Some(id) if extsim_package::is_extension_id(id) => Ok(Target::Extension(id.into())),
            Some(id) => Err(format!("Invalid extension id: '{id}'")),
            None => Err(format!(
                "chrome.{function}() called from a webpage must specify an Extension ID (string) for its first argument."
            )),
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
    /// The answer to a one-time message, or what its listener threw.
    Answer(Result<Payload, ApiError>),
    /// A message on a port.
    Post(Payload),
    /// Closes a port for both sides.
    Disconnect,
}

/// From the browser to a context.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The context must [`Request::Accept`] if it listens to `event`, and [`Request::Leave`] if not.
    Offer { event: &'static str, sender: Value, purpose: Purpose },
    /// How the call of `function` that sent a one-time message ends. With `None`, nobody answered.
    Answer { function: &'static str, result: Result<Option<Payload>, ApiError> },
    /// A message on a port.
    Message(Payload),
    /// The other side of a port has gone. An error becomes `runtime.lastError`.
    Disconnected { error: Option<&'static str> },
}

impl Purpose {
    fn to_value(&self) -> Value {
        match self {
            Purpose::Message(payload) => payload.to_value(),
            Purpose::Port { name } => json!({ "name": name }),
        }
    }
}

impl Request {
    /// How a detailed timeline shows this, if it is something that a script did.
    pub fn detail(&self) -> Option<Event> {
        let (name, args) = match self {
            Request::Open(target, purpose) => {
                let receiver = match target {
                    Target::Extension(_) => None,
                    Target::Tab { tab, .. } => Some(tab.0.into()),
                    Target::NativeHost(name) => Some(name.as_str().into()),
                };
                (self.operation(), receiver.into_iter().chain([purpose.to_value()]).collect())
            }
            Request::Post(payload) => ("Port.postMessage", vec![payload.to_value()]),
            Request::Answer(Ok(payload)) => ("sendResponse", vec![payload.to_value()]),
            Request::Disconnect => ("Port.disconnect", Vec::new()),
            Request::Accept | Request::WillAnswer | Request::Leave | Request::Answer(Err(_)) => return None,
        };
        Some(Event::Call { name, args })
    }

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
            Request::Answer(_) => "answer",
            Request::Disconnect => "disconnect",
        }
    }
}

impl Notice {
    /// How a detailed timeline shows this.
    pub fn detail(&self) -> Event {
        let name = self.operation();
        match self {
            Notice::Offer { purpose, .. } => Event::Dispatch { name, args: vec![purpose.to_value()] },
            Notice::Answer { result: Ok(answer), .. } => {
                Event::Reply { name, result: answer.as_ref().map(Payload::to_value), error: None }
            }
            Notice::Answer { result: Err(error), .. } => {
                Event::Reply { name, result: None, error: Some(error.to_string()) }
            }
            Notice::Message(payload) => Event::Dispatch { name, args: vec![payload.to_value()] },
            Notice::Disconnected { .. } => Event::Dispatch { name, args: Vec::new() },
        }
    }

    pub(crate) fn operation(&self) -> &'static str {
        match self {
            Notice::Offer { event: name, .. } | Notice::Answer { function: name, .. } => name,
            Notice::Message(_) => "Port.onMessage",
            Notice::Disconnected { .. } => "Port.onDisconnect",
        }
    }
}
