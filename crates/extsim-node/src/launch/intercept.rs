//! Faults, holds, stubs and routes. The other end is `js/src/launch/intercepts.ts`.

use crate::wire::Failure;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use extsim::driver::Span;
use extsim::{Fault, Gate, Headers, NetError, RequestKind, Route, RouteId, Simulation, StubCall, Url};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

/// Gates and routes go by numbers that the JavaScript side picks.
#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Command {
    EnqueueFault {
        fault: FaultOptions,
    },
    QueuedFaults,
    ClearFaults,
    Hold {
        id: u32,
        operation: String,
        replies_only: bool,
    },
    Parked {
        id: u32,
    },
    Release {
        id: u32,
    },
    Stub {
        name: String,
    },
    Unstub {
        name: String,
    },
    Route {
        id: u32,
        pattern: String,
    },
    Unroute {
        id: u32,
    },
    /// What the simulation is waiting for.
    Question,
    Answer {
        value: Vec<Value>,
    },
    Fail {
        message: String,
    },
    Decide {
        decision: Decision,
        delay: Option<Span>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FaultOptions {
    operation: String,
    kind: String,
    delay_ms: Option<Span>,
    #[serde(default, deserialize_with = "even_null")]
    value: Option<Value>,
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// Bodies are in base64.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Decision {
    /// `name` is a file name that implies the content type.
    Fulfill {
        status: u16,
        headers: Vec<(String, String)>,
        body: String,
        content_type: Option<String>,
        name: Option<String>,
    },
    Abort(String),
    Continue(Changes),
    Fallback(Changes),
}

#[derive(Deserialize)]
pub struct Changes {
    url: Option<Url>,
    method: Option<String>,
    headers: Option<Vec<(String, String)>>,
    body: Option<String>,
}

enum Question {
    Stub(String, StubCall),
    Route(u32, Box<Route>),
}

#[derive(Default)]
pub struct Intercepts {
    gates: BTreeMap<u32, Gate>,
    routes: BTreeMap<u32, RouteId>,
    question: Rc<RefCell<Option<Question>>>,
}

impl Intercepts {
    pub fn run(&mut self, simulation: &mut Simulation, command: Command) -> Result<Value, Failure> {
        let question = self.question.clone();
        match command {
            Command::EnqueueFault { fault: FaultOptions { operation, kind, delay_ms, value } } => {
                simulation.enqueue_fault(&operation, fault(&kind, delay_ms, value)?).map_err(type_error)?;
            }
            Command::QueuedFaults => return Ok(simulation.queued_faults().into()),
            Command::ClearFaults => simulation.clear_faults(),
            Command::Hold { id, operation, replies_only } => {
                let hold = if replies_only { Simulation::hold_replies } else { Simulation::hold };
                self.gates.insert(id, hold(simulation, &operation).map_err(type_error)?);
            }
            Command::Parked { id } => return Ok(self.gates.get(&id).map_or(0, |it| simulation.parked(*it)).into()),
            Command::Release { id } => self.gates.remove(&id).into_iter().for_each(|gate| simulation.release(gate)),
            Command::Stub { name } => {
                let given = name.clone();
                let keep = move |call| drop(question.replace(Some(Question::Stub(given.clone(), call))));
                simulation.stub(&name, keep).map_err(type_error)?;
            }
            Command::Unstub { name } => simulation.unstub(&name).map_err(type_error)?,
            Command::Route { id, pattern } => {
                let keep = move |route| drop(question.replace(Some(Question::Route(id, Box::new(route)))));
                self.routes.insert(id, simulation.route(&pattern, keep).map_err(type_error)?);
            }
            Command::Unroute { id } => self.routes.remove(&id).into_iter().for_each(|it| simulation.unroute(it)),
            Command::Question => return Ok(question.borrow().as_ref().map(describe).unwrap_or_default()),
            answer => match (question.take(), answer) {
                (Some(Question::Stub(_, call)), Command::Answer { mut value }) => match value.pop() {
                    Some(value) => call.answer(value),
                    None => drop(call),
                },
                (Some(Question::Stub(_, call)), Command::Fail { message }) => call.fail(message),
                (Some(Question::Route(_, route)), Command::Decide { decision, delay }) => {
                    decide(route.delay(delay.map(|it| it.0).unwrap_or_default()), decision)?;
                }
                _ => {}
            },
        }
        Ok(Value::Null)
    }
}

fn fault(kind: &str, delay: Option<Span>, value: Option<Value>) -> Result<Fault<Value>, Failure> {
    Ok(match (kind, delay, value) {
        ("delay", Some(delay), None) => Fault::Delay(delay.0),
        ("corrupt", None, Some(value)) => Fault::Corrupt(value),
        ("deny", None, None) => Fault::Deny,
        ("disconnect", None, None) => Fault::Disconnect,
        ("drop", None, None) => Fault::Drop,
        ("exhaust", None, None) => Fault::Exhaust,
        ("delay" | "corrupt" | "deny" | "disconnect" | "drop" | "exhaust", ..) => {
            return Err(type_error(
                "a delay fault needs `delayMs`, a corrupt one needs `value`, and no other takes either",
            ));
        }
        _ => {
            return Err(type_error(format!(
                "{kind:?} is not one of delay, deny, disconnect, drop, corrupt and exhaust"
            )));
        }
    })
}

fn describe(question: &Question) -> Value {
    match question {
        Question::Stub(name, call) => json!({ "stub": name, "args": call.args() }),
        Question::Route(id, route) => {
            let request = route.request();
            let body = request.body.as_ref().map(|body| BASE64_STANDARD.encode(body));
            let headers: BTreeMap<_, _> = request.headers.iter().map(|(it, _)| (it, request.headers.get(it))).collect();
            let (url, resource_type) = (request.url.as_str().split('#').next(), resource_type(request.kind));
            let request = json!({ "url": url, "method": request.method, "headers": headers, "body": body, "type": resource_type });
            json!({ "route": id, "request": request })
        }
    }
}

fn resource_type(kind: RequestKind) -> &'static str {
    match kind {
        RequestKind::Navigation => "document",
        RequestKind::Fetch => "fetch",
        RequestKind::StyleSheet => "stylesheet",
        RequestKind::Image => "image",
        RequestKind::Script => "script",
        _ => "other",
    }
}

/// Playwright's codes are Chromium's names without their underscores.
fn net_error(code: &str) -> Option<NetError> {
    const NAMES: &str = "ABORTED ACCESS_DENIED ADDRESS_UNREACHABLE BLOCKED_BY_CLIENT BLOCKED_BY_RESPONSE \
        CONNECTION_ABORTED CONNECTION_CLOSED CONNECTION_FAILED CONNECTION_REFUSED CONNECTION_RESET FAILED \
        INTERNET_DISCONNECTED NAME_NOT_RESOLVED TIMED_OUT";
    let name = NAMES.split(' ').find(|name| name.replace('_', "").eq_ignore_ascii_case(code));
    NetError::named(&name.map_or(code.into(), |name| format!("ERR_{name}")))
}

fn decide(route: Route, decision: Decision) -> Result<(), Failure> {
    match decision {
        Decision::Fulfill { status: status @ 200..=599, headers, body, content_type, name } => {
            let mut headers = Headers::from_iter(headers);
            let implied = name.filter(|_| !headers.contains("content-type")).map(|it| extsim::type_of_file(&it).into());
            content_type.or(implied).into_iter().for_each(|it| headers.set("content-type", it));
            route.fulfill(status, headers, BASE64_STANDARD.decode(body)?);
        }
        Decision::Fulfill { status, .. } => {
            return Err(type_error(format!("{status} is not a status from 200 to 599")));
        }
        Decision::Abort(code) => {
            let unknown = || type_error(format!("{code:?} is not an error such as \"timedout\" or \"ERR_TIMED_OUT\""));
            route.abort(net_error(&code).ok_or_else(unknown)?);
        }
        Decision::Continue(changes) => changed(route, changes)?.proceed(),
        Decision::Fallback(changes) => changed(route, changes)?.fallback(),
    }
    Ok(())
}

fn changed(mut route: Route, Changes { url, method, headers, body }: Changes) -> Result<Route, Failure> {
    let request = route.request_mut();
    url.into_iter().for_each(|url| request.url = url);
    method.into_iter().for_each(|method| request.method = method);
    headers.into_iter().for_each(|headers| request.headers = Headers::from_iter(headers));
    if let Some(body) = body {
        request.body = Some(BASE64_STANDARD.decode(body)?.into());
    }
    Ok(route)
}

fn type_error(message: impl Display) -> Failure {
    Failure::new("TypeError", message)
}
