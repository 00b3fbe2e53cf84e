//! A plugin's whole life under a host that runs in a second realm. `js/src/plugin/isolate/drive.js` tells the story.

use crate::layer::{Layer, add_method};
use crate::{BadInput, Isolate, Program};
use extsim_kernel::{Choices, Entry, Event, Random, Scheduler, Time, TimerId};
use extsim_realm::rquickjs::{self, Ctx, Function, Object, TypedArray};
use extsim_realm::{Engine, ErrorKind, Limits, throw};
use extsim_web::{GuestTask, Host, Policy, ScriptPurpose, TaskSource};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

/// Where a test clock starts too.
const EPOCH: f64 = 1_700_000_000_000.0;

/// The calls that a verbose run shows.
#[rustfmt::skip]
const CALLS: &[&str] = &[
    "registerCommand", "registerDiagnosticsProvider", "registerLanguageProvider", "workspace.readFile",
    "workspace.listFiles", "workspace.writeFile", "backends.invoke", "settings.read", "settings.subscribe",
    "secrets.withSecret", "job.reportProgress", "job.log", "job.invokeBackend", "job.addArtifact",
    "job.addBinaryArtifact", "command", "diagnostics", "activation",
];

/// What to do with a plugin. A run changes neither the plan nor any file, so a plan can be run again and again.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    pub grants: Vec<String>,
    /// The workspace, by path. Without one, the host has no workspace port.
    #[serde(skip)]
    pub files: Option<BTreeMap<String, Vec<u8>>>,
    /// Each backend's fixed answer.
    pub backends: BTreeMap<String, Value>,
    /// IDs with their input, to run in order.
    pub commands: Vec<(String, Option<Value>)>,
    /// `{uri, languageId, text}`, for which to ask for diagnostics after the commands.
    pub document: Option<Value>,
    /// Faults to queue before activation, as a fault controller's `enqueue` takes them.
    pub faults: Vec<Value>,
    /// How long the plugin stays active at the end.
    pub linger_ms: u64,
    #[serde(skip)]
    pub seed: u64,
    #[serde(skip)]
    pub limits: Limits,
    /// Also report the plugin's calls and the host's replies.
    pub verbose: bool,
}

/// How far a run has come.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum News {
    /// `title` is the plugin's name and version.
    Loaded { title: String },
    /// The first activation of a story has succeeded. The commands are as `listCommands` gives them.
    Activated { commands: Vec<Value>, permissions: Vec<String> },
    /// The story's next step has begun.
    Began,
    /// The story's next step does not apply.
    Skipped { reason: String },
    /// The story is over, and the plugin is about to be deactivated.
    Closing,
}

/// What `drive.js` reports.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Said {
    Ended {
        refusal: Option<String>,
    },
    // In an `Event` these two have static names.
    Call {
        name: String,
        args: Vec<Value>,
    },
    Reply {
        name: String,
        result: Option<Value>,
        error: Option<String>,
    },
    #[serde(untagged)]
    News(News),
    #[serde(untagged)]
    Event(Event),
}

type Listener<T> = RefCell<Box<dyn FnMut(T)>>;

struct Stage {
    scheduler: RefCell<Scheduler<GuestTask>>,
    random: RefCell<Random>,
    news: Listener<(Time, News)>,
    sink: Listener<Entry>,
    outcome: RefCell<Option<Result<(), BadInput>>>,
}

impl Plan {
    /// Gives the time at which the run ended. `loaded` is told the plugin's name and version, if it loads.
    pub fn run(
        &self,
        program: &Program,
        mut loaded: impl FnMut(String) + 'static,
        sink: impl FnMut(Entry) + 'static,
    ) -> Result<Time, BadInput> {
        let news = move |(_, news)| {
            if let News::Loaded { title } = news {
                loaded(title);
            }
        };
        self.perform(program, None, news, sink)
    }

    /// As [`Plan::run`]. With a `story`, its steps take the place of the commands and the diagnostics, and only a crash,
    /// a hang or a leak is an error. `js/src/plugin/isolate/drive-story.js` reads the steps.
    pub fn perform(
        &self,
        program: &Program,
        story: Option<&Value>,
        news: impl FnMut((Time, News)) + 'static,
        sink: impl FnMut(Entry) + 'static,
    ) -> Result<Time, BadInput> {
        let stage = Rc::new(Stage {
            scheduler: RefCell::new(Scheduler::new(Choices::calm())),
            random: RefCell::new(Random::new(self.seed, "host")),
            news: RefCell::new(Box::new(news)),
            sink: RefCell::new(Box::new(sink)),
            outcome: RefCell::default(),
        });
        // The host only works when the plugin does, which has limits of its own. Its timers must not be clamped.
        let engine = Engine::new(Limits { steps: u64::MAX, memory: usize::MAX / 2, real_time: None });
        let Layer { guest, main } =
            Layer::new(&engine, stage.clone(), Policy::Harness, program.loader(), "isolate/drive.js")
                .expect("the host has no limits");
        guest.run(|ctx| {
            let natives = self.natives(ctx, program, &stage)?;
            natives.set("story", story.map(|steps| ctx.json_parse(steps.to_string())).transpose()?)?;
            main.get::<Function>(ctx)?.call::<_, ()>((natives,))
        });
        while stage.outcome.borrow().is_none()
            && let Some(task) = stage.next_task()
        {
            guest.run(task);
        }
        stage.scheduler.borrow_mut().withdraw_if(|_| true);
        stage.outcome.take().expect("each wait of the story has a deadline").map(|()| stage.now())
    }

    /// The `Stage` of `drive.js`.
    fn natives<'js>(&self, ctx: &Ctx<'js>, program: &Program, stage: &Rc<Stage>) -> rquickjs::Result<Object<'js>> {
        let natives = Object::new(ctx.clone())?;
        natives.set("plan", ctx.json_parse(serde_json::to_string(self).expect("a plan has only string keys"))?)?;
        if let Some(files) = &self.files {
            let object = Object::new_proto(ctx.clone(), None)?;
            for (path, bytes) in files {
                object.set(path, TypedArray::<u8>::new_copy(ctx.clone(), bytes)?)?;
            }
            natives.set("files", object)?;
        }
        let stage = stage.clone();
        add_method(&natives, "say", move |call| {
            let said = serde_json::from_str(&call.string(0)?);
            stage.hear(said.map_err(|error| throw(call.ctx(), ErrorKind::Type, &error.to_string()))?);
            call.undefined()
        })?;
        let (program, seed, limits) = (program.clone(), self.seed, self.limits);
        add_method(&natives, "start", move |call| {
            let isolate = Rc::new(RefCell::new(Some(Isolate::new(&program, seed, limits, call.number(0)?))));
            let (object, closing) = (Object::new(call.ctx().clone())?, isolate.clone());
            add_method(&object, "exchange", move |call| {
                let (message, now, renew) = (call.string(0)?, call.number(1)?, call.boolean(2));
                call.returns(isolate.borrow_mut().as_mut().map(|isolate| isolate.exchange(message, now, renew)))
            })?;
            add_method(&object, "close", move |call| {
                drop(closing.take());
                call.undefined()
            })?;
            Ok(object.into_value())
        })?;
        Ok(natives)
    }
}

impl Stage {
    fn next_task(&self) -> Option<GuestTask> {
        self.scheduler.borrow_mut().next(Time::MAX)
    }

    fn hear(&self, said: Said) {
        let known = |name: String| CALLS.iter().copied().find(|known| *known == name).unwrap_or("call");
        self.log(match said {
            Said::News(news) => return self.news.borrow_mut()((self.now(), news)),
            Said::Ended { refusal } => {
                return drop(self.outcome.replace(Some(refusal.map(BadInput).map_or(Ok(()), Err))));
            }
            Said::Call { name, args } => Event::Call { name: known(name), args },
            Said::Reply { name, result, error } => Event::Reply { name: known(name), result, error },
            Said::Event(event) => event,
        });
    }
}

impl Host for Stage {
    fn now(&self) -> Time {
        self.scheduler.borrow().now()
    }

    fn epoch(&self) -> f64 {
        EPOCH
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.random.borrow_mut().fill(bytes);
    }

    fn log(&self, event: Event) {
        self.sink.borrow_mut()(Entry { event, time: self.now(), context: "plugin".into(), channel: None });
    }

    fn queue(&self, source: TaskSource, delay: Duration, task: GuestTask) -> TimerId {
        let mut scheduler = self.scheduler.borrow_mut();
        let (due, lane) = (scheduler.now() + delay, scheduler.lane(source.name(), Duration::ZERO));
        scheduler.post_at(due, lane, "timer", task)
    }

    fn cancel(&self, task: TimerId) {
        self.scheduler.borrow_mut().withdraw(task);
    }

    fn read_script(&self, _: &Url, _: ScriptPurpose) -> Result<Arc<str>, String> {
        Err("the host's modules are built in".into())
    }
}
