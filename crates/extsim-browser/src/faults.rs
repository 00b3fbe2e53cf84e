//! What an injected fault or a stub's answer looks like to the code that made the call. The wording is Chromium's.

use crate::channel::{Notice, Payload, PortId, Purpose, Request, Target};
use crate::net::{self, Headers, NetError, Response};
use crate::protocol::{ApiError, Downstream, Upstream};
use crate::{Browser, ContextId, Due};
use extsim_kernel::Fault;
use serde_json::Value;
use std::time::Duration;

/// The operations on a channel that are no `chrome.*` function.
pub const POST_MESSAGE: &str = "Port.postMessage";
pub const SEND_RESPONSE: &str = "sendResponse";

impl Upstream {
    /// The name by which a fault or a stub picks this message, if one can.
    pub fn interceptable_as(&self) -> Option<&'static str> {
        match self {
            Upstream::Call { .. } | Upstream::Channel(_, Request::Open(..)) => Some(self.operation()),
            Upstream::Channel(_, Request::Post(_)) => Some(POST_MESSAGE),
            Upstream::Channel(_, Request::Answer(_)) => Some(SEND_RESPONSE),
            _ => None,
        }
    }

    /// The arguments of the call that sent this message, without its callback.
    pub fn arguments(&self) -> Vec<Value> {
        match self {
            Upstream::Call { args, .. } => args.clone(),
            Upstream::Channel(_, request) => match request.detail() {
                Some(extsim_kernel::Event::Call { args, .. }) => args,
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

/// The message with which an operation fails, for the faults that make it fail.
pub fn error_of<V>(operation: &str, fault: &Fault<V>) -> Option<String> {
    match fault {
        Fault::Deny => Some(denial(operation).into()),
        Fault::Disconnect => Some(disconnection(operation).into()),
        Fault::Exhaust => Some(exhaustion(operation)),
        Fault::Delay(_) | Fault::Drop | Fault::Corrupt(_) => None,
    }
}

fn denial(operation: &str) -> &'static str {
    match operation {
        "runtime.sendMessage" | "tabs.sendMessage" | "runtime.connect" | "tabs.connect" => crate::api::NO_RECEIVER,
        "runtime.sendNativeMessage" | "runtime.connectNative" => {
            "Access to the specified native messaging host is forbidden."
        }
        SEND_RESPONSE => crate::api::BROKEN_PROMISE,
        _ if operation.starts_with("storage.") => "Access to storage is not allowed from this context.",
        _ => "Access to extension API denied.",
    }
}

fn disconnection(operation: &str) -> &'static str {
    match operation {
        "runtime.sendMessage" | "tabs.sendMessage" | SEND_RESPONSE => crate::api::BROKEN_PROMISE,
        "runtime.sendNativeMessage" | "runtime.connectNative" => "Native host has exited.",
        _ => "The browser is shutting down.",
    }
}

fn exhaustion(operation: &str) -> String {
    let quota = match operation {
        "storage.local.set" | "storage.sync.set" => return "Resource::kQuotaBytes quota exceeded".into(),
        "storage.session.set" => return "Session storage quota bytes exceeded. Values were not stored.".into(),
        "alarms.create" => return crate::api::too_many_alarms(),
        "declarativeNetRequest.updateDynamicRules" => return "Dynamic rule count exceeded.".into(),
        "declarativeNetRequest.updateSessionRules" => return "Session rule count exceeded.".into(),
        "runtime.sendMessage" | "tabs.sendMessage" | "runtime.sendNativeMessage" | SEND_RESPONSE => {
            return crate::channel::TOO_LARGE.into();
        }
        "storage.sync.remove" | "storage.sync.clear" => "MAX_WRITE_OPERATIONS_PER_MINUTE",
        "tabs.captureVisibleTab" => "MAX_CAPTURE_VISIBLE_TAB_CALLS_PER_SECOND",
        "declarativeNetRequest.getMatchedRules" => "MAX_GETMATCHEDRULES_CALLS_PER_INTERVAL",
        // Chromium has no quota for the rest, so its sentence names the operation.
        other => other,
    };
    format!("This request exceeds the {quota} quota.")
}

/// How a request ends that a fault strikes. `None` for a delay, and for one that is never answered.
pub fn end_of_request(request: &net::Request, fault: &Fault<Value>) -> Option<Result<Response, NetError>> {
    let (content_type, body) = match fault {
        Fault::Delay(_) | Fault::Drop => return None,
        Fault::Deny => return Some(Err(NetError::BLOCKED_BY_CLIENT)),
        Fault::Disconnect => return Some(Err(NetError::INTERNET_DISCONNECTED)),
        Fault::Exhaust => return Some(Err(NetError::INSUFFICIENT_RESOURCES)),
        Fault::Corrupt(Value::String(text)) => ("text/plain", text.clone()),
        Fault::Corrupt(value) => ("application/json", value.to_string()),
    };
    let headers = Headers::from_iter([("content-type", content_type)]);
    Some(Ok(Response::new(request.url.clone(), 200, headers, body.into_bytes().into())))
}

impl Browser {
    /// Keeps a worker alive while its call is on a slow way here, as a call that waits for its reply does.
    pub fn expect_late_call(&mut self, from: ContextId, delay: Duration) {
        if from.is_worker() {
            let keep_alive = self.keep_worker_alive();
            let release = move |browser: &mut Browser| browser.release_worker(keep_alive);
            self.later(Due::At(self.now + delay), "late calls", "late call", release);
        }
    }

    /// Receives a message that a fault has struck. Waiting out a delay is up to the driver.
    pub fn receive_struck(&mut self, from: ContextId, message: Upstream, fault: Fault<Value>) {
        let error = message.interceptable_as().and_then(|operation| error_of(operation, &fault));
        match (message, fault) {
            (message, Fault::Delay(_)) => self.receive(from, message),
            (Upstream::Channel(_, Request::Post(_)), Fault::Drop) => {}
            (Upstream::Channel(port, Request::Post(_)), Fault::Corrupt(value)) => match payload(&value) {
                Ok(payload) => self.receive(from, Upstream::Channel(port, Request::Post(payload))),
                Err(_) => self.break_port(from, port),
            },
            (Upstream::Channel(port, Request::Post(_)), _) => self.break_port(from, port),
            (Upstream::Channel(port, Request::Open(target, purpose @ Purpose::Port { .. })), fault) => {
                self.strike_new_port(from, port, target, purpose, fault);
            }
            // The sender waits for as long as the receiver lives.
            (Upstream::Channel(_, Request::Answer(_)), Fault::Drop) => {}
            // As any call that hangs, it keeps the worker alive until Chromium gives up on it.
            (_, Fault::Drop) if from.is_worker() => drop(self.keep_worker_alive()),
            (_, Fault::Drop) => {}
            (message, Fault::Corrupt(value)) => self.answer_instead(from, message, Ok(Some(value))),
            (message, _) => self.answer_instead(from, message, Err(error.unwrap_or_default())),
        }
    }

    /// Ends a call or a one-time message with this result, and does not carry it out. `None` is `undefined`.
    pub fn answer_instead(&mut self, from: ContextId, message: Upstream, result: Result<Option<Value>, String>) {
        let (function, result) = (message.operation(), result.map_err(ApiError::Failed));
        if from.is_worker() {
            self.note_worker_activity();
        }
        let reply = match message {
            Upstream::Call { id, name, .. } => Downstream::Reply { id, name, result: result.map(Vec::from_iter) },
            Upstream::Channel(port, Request::Answer(_)) => {
                let answer = result.and_then(|value| payload(&value.unwrap_or_default()));
                return self.receive(from, Upstream::Channel(port, Request::Answer(answer)));
            }
            Upstream::Channel(port, _) => {
                let result = result.and_then(|value| value.as_ref().map(payload).transpose());
                Downstream::Channel(port, Notice::Answer { function, result })
            }
            _ => return,
        };
        self.send_if_open(from, reply);
    }

    fn strike_new_port(&mut self, from: ContextId, port: PortId, target: Target, to: Purpose, fault: Fault<Value>) {
        let is_native = matches!(target, Target::NativeHost(_));
        let open = Request::Open(target, to);
        let notice = match fault {
            Fault::Drop => return,
            Fault::Corrupt(value) => payload(&value).map_or(Notice::Disconnected { error: None }, Notice::Message),
            Fault::Deny => Notice::Disconnected { error: Some(denial(open.operation())) },
            _ => Notice::Disconnected { error: is_native.then(|| disconnection(open.operation())) },
        };
        self.send_if_open(from, Downstream::Channel(port, notice));
    }

    /// Both sides hear that the other has gone.
    fn break_port(&mut self, from: ContextId, port: PortId) {
        self.receive(from, Upstream::Channel(port, Request::Disconnect));
        self.send_if_open(from, Downstream::Channel(port, Notice::Disconnected { error: None }));
    }

    fn send_if_open(&mut self, to: ContextId, message: Downstream) {
        if self.is_open(to.owner) {
            self.send(to, message);
        }
    }
}

fn payload(value: &Value) -> Result<Payload, ApiError> {
    Ok(Payload::new(&value.to_string())?)
}
