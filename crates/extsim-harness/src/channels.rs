//! Messages and ports between registered contexts. The browser model routes them; the test's side runs the listeners.

use crate::{Delivery, Error, Harness};
use extsim_browser::ContextId;
use extsim_browser::api::PendingMessage;
use extsim_browser::channel::{Notice, Payload, PortId, Purpose, Request, Target};
use extsim_browser::channel::{REJECTED_WITH_NO_ERROR, THREW_NO_ERROR, UNANSWERED, UNSERIALIZABLE};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a context does with a channel. A payload is JSON text, or `None` for a value that has no JSON form.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum ChannelRequest {
    /// `receiver` and `options` are the checked arguments of `function`, such as `tabs.connect`.
    Open {
        function: String,
        receiver: Value,
        options: Value,
        json: Option<String>,
    },
    Accept,
    WillAnswer,
    Leave,
    Answer {
        json: Option<String>,
    },
    /// There is a message if what was thrown is an `Error`.
    Threw {
        message: Option<String>,
    },
    Rejected {
        message: Option<String>,
    },
    Post {
        json: Option<String>,
    },
    Disconnect,
}

/// What a context hears about a channel.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum ChannelNotice {
    /// A one-time message, which the context must accept or leave.
    Message {
        sender: Value,
        json: String,
    },
    /// A port, which the context must accept or leave.
    Connect {
        sender: Value,
        name: String,
    },
    Answered {
        json: String,
    },
    /// Only a callback is told the message. A promise resolves with nothing.
    Unanswered {
        message: &'static str,
    },
    Failed {
        message: String,
    },
    Posted {
        json: String,
    },
    Disconnected {
        error: Option<&'static str>,
    },
}

/// A message that waits for its answer.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PendingChannel {
    pub id: u32,
    pub api: &'static str,
    pub source_context_id: String,
    pub recipient_context_ids: Vec<String>,
}

fn payload(json: Option<String>) -> Result<Payload, Error> {
    json.ok_or(UNSERIALIZABLE).and_then(|json| Payload::new(&json)).map_err(|problem| Error(problem.into()))
}

impl From<Notice> for ChannelNotice {
    fn from(notice: Notice) -> ChannelNotice {
        match notice {
            Notice::Offer { sender, purpose: Purpose::Message(it), .. } => {
                Self::Message { sender, json: it.json().into() }
            }
            Notice::Offer { sender, purpose: Purpose::Port { name }, .. } => Self::Connect { sender, name },
            Notice::Answer { result: Ok(Some(it)), .. } => Self::Answered { json: it.json().into() },
            Notice::Answer { result: Ok(None), .. } => Self::Unanswered { message: UNANSWERED },
            Notice::Answer { result: Err(error), .. } => Self::Failed { message: error.to_string() },
            Notice::Message(it) => Self::Posted { json: it.json().into() },
            Notice::Disconnected { error } => Self::Disconnected { error },
        }
    }
}

impl Harness {
    /// Acts for a context on the channel with this number. What a context that is gone says is dropped.
    pub fn request_on_channel(&mut self, context: &str, number: u32, request: ChannelRequest) -> Result<(), Error> {
        let failure = |message: Option<String>, otherwise: &str| {
            Request::Answer(Err(message.unwrap_or_else(|| otherwise.into()).into()))
        };
        let request = match request {
            ChannelRequest::Open { function, receiver, options, json } => {
                self.open_request(&function, &receiver, &options, json)?
            }
            ChannelRequest::Accept => Request::Accept,
            ChannelRequest::WillAnswer => Request::WillAnswer,
            ChannelRequest::Leave => Request::Leave,
            ChannelRequest::Answer { json } => Request::Answer(Ok(payload(json)?)),
            ChannelRequest::Threw { message } => failure(message, THREW_NO_ERROR),
            ChannelRequest::Rejected { message } => failure(message, REJECTED_WITH_NO_ERROR),
            ChannelRequest::Post { json } => Request::Post(payload(json)?),
            ChannelRequest::Disconnect => Request::Disconnect,
        };
        if let Some(from) = self.browser.context_named(context).map(|context| context.id) {
            self.browser.request_on_channel(from, number, request);
        }
        Ok(())
    }

    /// Oldest first.
    pub fn pending_channels(&self) -> Vec<PendingChannel> {
        let describe = |message: PendingMessage| {
            Some(PendingChannel {
                id: message.number,
                api: message.function,
                source_context_id: self.name_of(message.sender)?,
                recipient_context_ids: message.receivers.into_iter().filter_map(|it| self.name_of(it)).collect(),
            })
        };
        self.browser.pending_messages().into_iter().filter_map(describe).collect()
    }

    /// Fails the pending messages that a context has sent or may answer, or all of them.
    pub fn close_channels(&mut self, context: Option<&str>) {
        for message in self.browser.pending_messages() {
            let mut parties = message.receivers.iter().chain([&message.sender]);
            if context.is_none() || parties.any(|it| self.name_of(*it).as_deref() == context) {
                self.browser.cut_message(&message);
            }
        }
    }

    pub(crate) fn hear_on_channel(&mut self, to: ContextId, port: PortId, notice: Notice) {
        if let Some(context) = self.name_of(to) {
            self.news.deliveries.push(Delivery::Channel { context, channel: port.number(), notice: notice.into() });
        }
    }

    fn name_of(&self, id: ContextId) -> Option<String> {
        self.browser.context_with_id(id).map(|context| context.name.clone())
    }

    fn open_request(
        &self,
        name: &str,
        receiver: &Value,
        options: &Value,
        json: Option<String>,
    ) -> Result<Request, Error> {
        let function = extsim_schema::function(name).ok_or_else(|| Error(format!("chrome.{name} is no function")))?;
        let refuse = |problem: String| Error(function.invocation_error(&problem));
        let own_id = self.browser.extension().id();
        let target = match receiver.as_str().filter(|id| !id.is_empty() && *id != own_id) {
            _ if name.starts_with("tabs.") => Target::tab(receiver, options),
            // A test's own ID need not be one that Chromium would make.
            None => Target::Extension(own_id.into()),
            other => Target::extension(name, other, None).map_err(refuse)?,
        };
        let purpose = match name.ends_with(".connect") {
            true => Purpose::Port { name: options["name"].as_str().unwrap_or_default().into() },
            false => Purpose::Message(payload(json).map_err(|Error(problem)| refuse(problem))?),
        };
        Ok(Request::Open(target, purpose))
    }
}
