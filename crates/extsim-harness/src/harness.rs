//! The driver: it hands calls to the model, and turns the model's effects into news.

use crate::clock::Clock;
use crate::offscreen::OffscreenChange;
use crate::registry::Counters;
use crate::{Delivery, Error, News, Options, Outcome};
use extsim_browser::protocol::{Downstream, Upstream};
use extsim_browser::{Browser, CallId, ContextId, ContextKind, Due, Effect, Input, Owner, api};
use extsim_package::{Extension, World};
use extsim_schema::{Call, Function};
use serde::Serialize;
use serde_json::Value;
use std::cell::Cell;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

/// One browser with one extension, whose code is the test.
pub struct Harness {
    pub(crate) browser: Browser,
    pub(crate) options: Options,
    pub(crate) clock: Clock,
    pub(crate) counters: Counters,
    pub(crate) news: News,
    pub(crate) offscreen_change: Option<OffscreenChange>,
    calls_made: u32,
    /// The unanswered calls that passed a callback.
    with_callback: BTreeSet<CallId>,
    menu_items: Cell<u32>,
}

/// A call that the browser has taken.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Started {
    /// Names the call in its [`Delivery::Reply`].
    pub call: u32,
    /// What a function returns at once although its reply is a callback's, as `contextMenus.create` does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returned: Option<Value>,
}

fn extension(options: &Options, scheme: &str) -> Result<Arc<Extension>, Error> {
    let id = options.extension_id();
    Extension::from_manifest_at(options.manifest.clone().into(), scheme, id)
        .map_err(|error| Error(format!("extensionId \"{id}\" cannot be the host of a {scheme}: URL: {error}")))
}

impl Harness {
    pub fn new(options: Options) -> Result<Harness, Error> {
        let mut harness = Harness {
            browser: Browser::embedded(extension(&options, "chrome-extension")?, options.settings()),
            options,
            clock: Clock::default(),
            counters: Counters::default(),
            news: News::default(),
            offscreen_change: None,
            calls_made: 0,
            with_callback: BTreeSet::new(),
            menu_items: Cell::new(0),
        };
        let Options { permissions, windows, tabs, .. } = &harness.options;
        harness.browser.set_grants(permissions.grants()?);
        harness.browser.seed_windows(windows.clone(), tabs.clone())?;
        harness.seed_registry(|_| true)?;
        harness.reset_content_scripts()?;
        harness.take_news();
        Ok(harness)
    }

    /// Gives the extension's URLs another browser's scheme, such as `moz-extension`.
    pub fn set_scheme(&mut self, scheme: &str) -> Result<(), Error> {
        self.browser.replace_extension(extension(&self.options, scheme)?);
        Ok(())
    }

    /// Makes a checked call, as the context with the ID `from` or else as the background. The reply is in the news,
    /// unless the function waits for the clock.
    pub fn call<V>(&mut self, from: Option<&str>, function: &Function, call: Call<V>) -> Result<Started, Error> {
        let (from, name, mut args) = (self.caller(from)?, function.path(), call.args);
        let id = self.next_call();
        if call.callback.is_some() {
            self.with_callback.insert(id);
        }
        let returned = (name == "contextMenus.create").then(|| api::identify_menu_item(&mut args[0], &self.menu_items));
        if let Some(result) = self.admit_offscreen_change(name, &args) {
            self.receive(from, Downstream::Reply { id, name, result });
        } else if api::is_synchronous(name) {
            let result = self.browser.call_now(from, name, args).map(Vec::from_iter);
            self.receive(from, Downstream::Reply { id, name, result });
        } else {
            self.tell(Input::Message { from, message: Upstream::Call { id, name, args } });
        }
        Ok(Started { call: id.0, returned })
    }

    /// Takes a call only to fail it.
    pub fn refuse(&mut self, why: String) -> Started {
        let call = self.next_call().0;
        self.news.deliveries.push(Delivery::Reply { call, outcome: Outcome::Failed(why) });
        Started { call, returned: None }
    }

    fn next_call(&mut self) -> CallId {
        self.calls_made = self.calls_made.wrapping_add(1);
        CallId(self.calls_made)
    }

    pub fn take_news(&mut self) -> News {
        self.settle();
        std::mem::take(&mut self.news)
    }

    /// Calls a function that answers at once, for the harness's own use. Its events stay in the news.
    pub fn ask(&mut self, name: &str, args: &[Value]) -> Result<Value, Error> {
        let function = extsim_schema::function(name).ok_or_else(|| Error(format!("chrome.{name} is no function")))?;
        let checked = function.parse(&Vec::from_iter(args)).map_err(|refusal| Error(refusal.to_string()))?;
        let id = self.call(None, function, checked)?.call;
        let is_reply = |it: &mut Delivery| matches!(it, Delivery::Reply { call, .. } if *call == id);
        match self.news.deliveries.extract_if(.., is_reply).next() {
            Some(Delivery::Reply { outcome: Outcome::Values(values), .. }) => {
                Ok(values.into_iter().next().unwrap_or_default())
            }
            Some(Delivery::Reply { outcome: Outcome::Failed(why) | Outcome::Unsupported(why), .. }) => Err(Error(why)),
            _ => Err(Error(format!("chrome.{name} does not answer at once"))),
        }
    }

    pub(crate) fn tell(&mut self, input: Input) {
        self.run([input].into(), Vec::new());
    }

    /// Applies the effects of changes that were made to the model directly.
    pub(crate) fn settle(&mut self) {
        let effects = self.browser.take_effects();
        self.run(VecDeque::new(), effects);
    }

    fn run(&mut self, mut inputs: VecDeque<Input>, mut effects: Vec<Effect>) {
        loop {
            for effect in effects {
                match effect {
                    Effect::Send { to, message } => inputs.extend(self.receive(to, message)),
                    // A hop takes no time here.
                    Effect::Schedule { id, due: Due::Within(_), .. } => inputs.push_back(Input::Wake(id)),
                    Effect::Schedule { id, due: Due::At(time), lane, operation } => {
                        self.clock.schedule(id, time, &lane, operation);
                    }
                    Effect::Cancel(id) => self.clock.cancel(id),
                    Effect::Connect { .. } | Effect::AskRoute { .. } | Effect::Log { .. } => {}
                }
            }
            let Some(input) = inputs.pop_front() else { return };
            effects = self.browser.handle(self.clock.now(), input);
        }
    }

    /// Takes a message in the name of a context, and returns that context's answer.
    fn receive(&mut self, to: ContextId, message: Downstream) -> Option<Input> {
        match message {
            Downstream::Reply { id, name, result } => {
                let outcome = Outcome::new(name, result, self.with_callback.remove(&id));
                self.news.deliveries.push(Delivery::Reply { call: id.0, outcome });
            }
            Downstream::Event { name, args, .. } => self.news.deliveries.push(Delivery::Event { name, args }),
            Downstream::Channel(port, notice) => self.hear_on_channel(to, port, notice),
            Downstream::Close => {
                let document = self.browser.document_info(to.document()?)?;
                self.news.removed_contexts.extend(self.browser.contexts_in(document.id).map(|it| it.name.clone()));
                self.news.removed_documents.push(document.document_id);
                return Some(Input::Message { from: to, message: Upstream::Closed });
            }
            _ => {}
        }
        None
    }

    fn caller(&self, name: Option<&str>) -> Result<ContextId, Error> {
        let Some(name) = name else { return Ok(Browser::EMBEDDER) };
        let context = self.browser.context_named(name);
        let context = context.ok_or_else(|| Error(format!("Browser test context \"{name}\" was disposed")))?;
        let world = if context.kind == ContextKind::ContentScript { World::Isolated } else { World::Main };
        Ok(context.document.map_or(Browser::EMBEDDER, |id| ContextId { owner: Owner::Document(id), world }))
    }
}
