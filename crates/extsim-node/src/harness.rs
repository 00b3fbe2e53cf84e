//! `extsim/harness`. The other end is `js/src/harness/driver.ts`.

use crate::harness_values::{HostValue, Reader, Threw};
use crate::wire::{Failure, parse, reply};
use extsim_harness::{ChannelRequest, WindowSeed, refusal_to_store, surface};
use extsim_harness::{ContextSeed, DocumentSeed, Harness, Injection, Permissions, TabSeed, UncheckedTarget};
use extsim_kernel::{Length, Time};
use extsim_schema::{GuestValue, Refusal};
use napi_derive::napi;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::time::Duration;

#[napi(catch_unwind)]
pub fn harness_members(path: String) -> String {
    reply(|| Ok(surface::members(&path)))
}

#[napi(catch_unwind)]
pub fn harness_simulated_functions() -> String {
    reply(|| Ok(surface::simulated_functions()))
}

/// What a test asks of a harness, other than an API call.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Command {
    Ask(String, Vec<Value>),
    SetScheme(String),
    SetTabs(Vec<TabSeed>),
    SetWindows(Vec<WindowSeed>),
    SetPermissions(Permissions),
    Grant(Permissions),
    Revoke(Permissions),
    ResetContentScripts(()),
    CreateDocument(DocumentSeed),
    Document(String),
    Documents(()),
    RemoveDocument(String),
    CreateContext(ContextSeed),
    Contexts(Value),
    RemoveContext(String),
    ClearRegistry(()),
    RestoreRegistry(()),
    Channel(String, u32, ChannelRequest),
    PendingChannels(()),
    CloseChannels(Option<String>),
    FinishOffscreenChange(bool),
    /// Takes the default epoch.
    Date(f64),
    /// Answers with the deadline for `Step`.
    TimeIn(Value),
    Step(f64),
}

impl Command {
    fn run(self, harness: &mut Harness) -> Result<Value, Failure> {
        match self {
            Command::Ask(name, args) => return Ok(harness.ask(&name, &args)?),
            Command::CreateDocument(seed) => return Ok(json!(harness.create_document(seed)?)),
            Command::Document(name) => return Ok(json!(harness.document(&name))),
            Command::Documents(()) => return Ok(json!(harness.documents())),
            Command::CreateContext(seed) => return Ok(harness.create_context(&seed)?),
            Command::Contexts(filter) => return Ok(harness.contexts(&filter).into()),
            Command::PendingChannels(()) => return Ok(json!(harness.pending_channels())),
            Command::Date(epoch) => return Ok(harness.date(epoch).into()),
            Command::TimeIn(length) => return Ok(harness.time_in(duration(length)?).as_millis_f64().into()),
            Command::Step(deadline) => return Ok(harness.step(Time::from_millis_f64(deadline))?.into()),
            Command::SetScheme(scheme) => harness.set_scheme(&scheme)?,
            Command::SetTabs(tabs) => harness.set_tabs(tabs)?,
            Command::SetWindows(windows) => harness.set_windows(windows)?,
            Command::SetPermissions(permissions) => harness.set_permissions(&permissions)?,
            Command::Grant(permissions) => harness.grant(&permissions)?,
            Command::Revoke(permissions) => harness.revoke(&permissions)?,
            Command::ResetContentScripts(()) => harness.reset_content_scripts()?,
            Command::RemoveDocument(name) => harness.remove_document(&name),
            Command::RemoveContext(name) => harness.remove_context(&name),
            Command::Channel(context, number, request) => harness.request_on_channel(&context, number, request)?,
            Command::CloseChannels(context) => harness.close_channels(context.as_deref()),
            Command::FinishOffscreenChange(applies) => harness.finish_offscreen_change(applies)?,
            Command::ClearRegistry(()) => harness.clear_registry(),
            Command::RestoreRegistry(()) => harness.restore_registry()?,
        }
        Ok(Value::Null)
    }
}

fn duration(length: Value) -> Result<Duration, Failure> {
    let duration = match length {
        Value::String(text) => text.parse().map(|Length(duration)| duration),
        other => other
            .as_f64()
            .and_then(|millis| Duration::try_from_secs_f64(millis / 1000.0 + 5e-7).ok().filter(|_| millis >= 0.0))
            .ok_or_else(|| "the number must be finite and not negative".into()),
    };
    duration
        .map_err(|why| Failure::new("RangeError", format!("clock advance must be milliseconds or a duration: {why}")))
}

fn function(name: &str) -> Result<&'static extsim_schema::Function, Failure> {
    Ok(extsim_schema::function(name).ok_or_else(|| format!("chrome.{name} is no function"))?)
}

/// `class` is that of the error for an invalid argument.
fn refused(class: &'static str) -> impl Fn(Refusal<Threw>) -> Failure {
    move |refusal| match refusal {
        Refusal::Invalid(message) => Failure::new(class, message),
        Refusal::Threw(Threw) => Failure::new("Threw", "reading an argument threw"),
        too_large => Failure::new("RangeError", too_large),
    }
}

fn arguments<'a>(reader: &'a Reader<'a>, count: u32) -> Result<Vec<HostValue<'a>>, Failure> {
    HostValue::arguments(reader, count).map_err(|threw| refused("Error")(threw.into()))
}

/// A method reads the test's values before it borrows the harness, because a getter may call in again.
#[napi]
#[derive(Default)]
pub struct NativeHarness {
    harness: RefCell<Option<Harness>>,
}

#[napi]
impl NativeHarness {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts, or starts again, from these options.
    #[napi(catch_unwind)]
    pub fn start(&self, options: String) -> String {
        reply(|| {
            self.harness.replace(Some(Harness::new(parse(&options)?)?));
            Ok(())
        })
    }

    #[napi(catch_unwind)]
    pub fn run(&self, command: String) -> String {
        reply(|| self.with_news(|harness| parse::<Command>(&command)?.run(harness)))
    }

    #[napi(catch_unwind)]
    pub fn call(&self, name: String, from: Option<String>, count: u32, reader: Reader) -> String {
        reply(|| {
            let function = function(&name)?;
            if self.with(|harness| Ok(harness.needs_tests_date(&name)))? {
                let date = HostValue::date(&reader).map_err(|_| "Date.now() gave no number")?;
                self.with(|harness| {
                    harness.set_tests_date(date);
                    Ok(())
                })?;
            }
            let args = arguments(&reader, count)?;
            if let Some(why) = refusal_to_store(&name, &args).map_err(refused("TypeError"))? {
                return self.with_news(|harness| Ok(json!(harness.refuse(why))));
            }
            let call = function.parse(&args).map_err(refused("TypeError"))?;
            self.with_news(|harness| Ok(json!(harness.call(from.as_deref(), function, call)?)))
        })
    }

    /// Checks the arguments of a `sendMessage` or a `connect`. Answers with the receiver, the options, and which of the
    /// arguments is the message.
    #[napi(catch_unwind)]
    pub fn check_channel(&self, name: String, count: u32, reader: Reader) -> String {
        reply(|| {
            let given = arguments(&reader, count)?;
            let call = function(&name)?.parse(&given).map_err(refused("TypeError"))?;
            let message = call.originals.get(1).and_then(Option::as_ref);
            let position = message.and_then(|message| given.iter().position(|it| it.is_same(message)));
            Ok(json!([call.args.first(), call.args.last(), position]))
        })
    }

    /// The one argument is a `scripting.InjectionTarget`.
    #[napi(catch_unwind)]
    pub fn select_targets(&self, reader: Reader) -> String {
        reply(|| {
            let target = UncheckedTarget::read(&arguments(&reader, 1)?[0]).map_err(refused("Error"))?;
            self.with(|harness| Ok(harness.select_targets(&target)?))
        })
    }

    /// The one argument is a `scripting.ScriptInjection`. Answers with it as checked, and with its targets.
    #[napi(catch_unwind)]
    pub fn prepare_injection(&self, reader: Reader) -> String {
        reply(|| {
            let injection = Injection::read(&arguments(&reader, 1)?[0]).map_err(refused("Error"))?;
            let targets = self.with(|harness| Ok(harness.select_targets(&injection.target)?))?;
            Ok((injection, targets))
        })
    }
}

impl NativeHarness {
    fn with<T>(&self, work: impl FnOnce(&mut Harness) -> Result<T, Failure>) -> Result<T, Failure> {
        work(self.harness.borrow_mut().as_mut().ok_or("the harness has not started")?)
    }

    fn with_news(&self, work: impl FnOnce(&mut Harness) -> Result<Value, Failure>) -> Result<Value, Failure> {
        self.with(|harness| {
            let result = work(harness);
            // A refusal changes nothing, so its news is only of undoing.
            let news = harness.take_news();
            Ok(json!([result?, news]))
        })
    }
}
