//! One call to a `chrome.*` function, from its arrival to its reply.

use super::{HANDLERS, Handler};
use crate::protocol::{ApiError, Downstream};
use crate::worker::KeepAlive;
use crate::{Browser, CallId, ContextId};
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone)]
pub(crate) struct Call {
    pub name: &'static str,
    pub from: ContextId,
    id: CallId,
    args: Vec<Value>,
}

impl Call {
    /// An argument by its position in the schema. An omitted one is null, and so is any property of it.
    pub fn arg(&self, position: usize) -> &Value {
        self.args.get(position).unwrap_or(&Value::Null)
    }

    /// An argument as a Rust type. Use an `Option` for an optional one.
    pub fn parse<'a, T: Deserialize<'a>>(&'a self, position: usize) -> Result<T, ApiError> {
        T::deserialize(self.arg(position)).map_err(|error| format!("Invalid argument to {}: {error}", self.name).into())
    }

    /// The error for a use of this function that is not simulated, such as one of its options.
    pub fn unsupported(&self, what: &str) -> ApiError {
        ApiError::Unsupported(format!("chrome.{}({what})", self.name))
    }
}

pub(crate) type Reply = Result<Answer, ApiError>;

pub(crate) enum Answer {
    /// The arguments for the callback. A promise resolves with the only one.
    Now(Vec<Value>),
    /// The handler has taken a [`PendingReply`].
    Later,
}

impl Answer {
    pub const NOTHING: Answer = Answer::Now(Vec::new());
}

impl From<Value> for Answer {
    fn from(value: Value) -> Answer {
        Answer::Now(vec![value])
    }
}

/// A call that is yet to be answered. While it waits, a worker that made it stays alive.
#[must_use]
pub(crate) struct PendingReply {
    to: ContextId,
    id: CallId,
    name: &'static str,
    keep_alive: Option<KeepAlive>,
}

impl Browser {
    /// Answers a function that is synchronous in Chromium. `None` is `undefined`.
    pub fn call_now(&self, from: ContextId, name: &'static str, args: Vec<Value>) -> Result<Option<Value>, ApiError> {
        match HANDLERS.get(name) {
            Some(Handler::Sync(handler)) => handler(self, &Call { name, from, id: CallId(0), args }),
            _ => Err(ApiError::Unsupported(format!("chrome.{name}"))),
        }
    }

    pub(crate) fn call(&mut self, from: ContextId, id: CallId, name: &'static str, args: Vec<Value>) {
        if from.is_worker() {
            self.note_worker_activity();
        }
        let reply = match HANDLERS.get(name) {
            Some(Handler::Async(handler)) => handler(self, &Call { name, from, id, args }),
            _ => Err(ApiError::Unsupported(format!("chrome.{name}"))),
        };
        self.reply(PendingReply { to: from, id, name, keep_alive: None }, reply);
    }

    /// Takes over the reply to a call, for a handler that then returns [`Answer::Later`].
    pub(crate) fn defer(&mut self, call: &Call) -> PendingReply {
        let keep_alive = call.from.is_worker().then(|| self.keep_worker_alive());
        PendingReply { to: call.from, id: call.id, name: call.name, keep_alive }
    }

    pub(crate) fn reply(&mut self, PendingReply { to, id, name, keep_alive }: PendingReply, reply: Reply) {
        if let Some(keep_alive) = keep_alive {
            self.release_worker(keep_alive);
        }
        let result = match reply {
            Ok(Answer::Later) => return,
            Ok(Answer::Now(values)) => Ok(values),
            Err(error) => Err(error),
        };
        if self.is_open(to.owner) {
            self.send(to, Downstream::Reply { id, name, result });
        }
    }
}
