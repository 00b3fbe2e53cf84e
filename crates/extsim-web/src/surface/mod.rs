//! All that Chromium has and that is not simulated. It exists, so a feature test answers as in Chromium, and using it
//! is [`unsupported`](crate::unsupported).

mod placeholder;
mod table;

use crate::host::host;
use crate::scope::{Kind, Scope};
use extsim_kernel::Event;
use extsim_realm::{Host as Instance, closure, new_fallback, own_value, state, to_string, with_date_prototype};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeSet;
use table::{Holder, Member};

/// The events that are fired at an object whose other events are not.
const SIMULATED_EVENTS: [&str; 8] =
    ["abort", "activate", "error", "install", "load", "readystatechange", "unhandledrejection", "visibilitychange"];

/// At a node or a window, nearly every event is one that a script or the user can cause. These are not.
const NEVER_AT_PAGES: &str = "afterprint appinstalled beforeinstallprompt beforeprint devicemotion deviceorientation \
                              deviceorientationabsolute freeze gamepadconnected gamepaddisconnected languagechange \
                              offline online resume";

/// The interfaces whose every event is fired.
const SIMULATED_TARGETS: &[&str] =
    &["Animation", "BroadcastChannel", "FileReader", "MessagePort", "XMLHttpRequest", "XMLHttpRequestUpload"];

/// What V8's own objects have and QuickJS's may lack.
const MISSING_BUILT_INS: [(&str, &str); 2] = [
    ("Atomics", "waitAsync"),
    ("RegExp", "$1 $2 $3 $4 $5 $6 $7 $8 $9 $_ input lastMatch lastParen leftContext rightContext"),
];

/// The members of one object, as one scope has them.
#[derive(Clone)]
struct Members {
    /// What reports call the object. It is empty for the global.
    label: String,
    holders: Vec<&'static Holder>,
    scope: char,
}

impl Members {
    fn new(ctx: &Ctx<'_>, label: &str, holders: impl IntoIterator<Item = &'static Holder>) -> Members {
        let scope = match Scope::of(ctx) {
            scope if scope.is_service_worker() => 'w',
            scope if scope.is_secure() => 's',
            _ => 'i',
        };
        Members { label: label.into(), holders: holders.into_iter().collect(), scope }
    }

    fn of_global(ctx: &Ctx<'_>) -> Members {
        let inherited = Scope::of(ctx).is_service_worker().then_some("WorkerGlobalScope.prototype");
        Members::new(ctx, "", ["globalThis"].into_iter().chain(inherited).filter_map(Holder::at))
    }

    fn find(&self, name: &str) -> Option<(&'static Holder, &'static str, Member)> {
        self.holders.iter().find_map(|&holder| holder.member(name, self.scope).map(|(name, it)| (holder, name, it)))
    }

    fn label_of(&self, name: &str) -> String {
        if self.label.is_empty() { name.into() } else { [&self.label, ".", name].concat() }
    }

    /// Says whether Chromium has such a member.
    fn define(&self, object: &Object<'_>, name: &str) -> Result<bool> {
        let Some((holder, name, member)) = self.find(name) else { return Ok(false) };
        placeholder::define_member(object, holder, name, member, self.label_of(name)).map(|()| true)
    }

    /// An object that has these members and makes each on first use.
    fn into_object<'js>(self, ctx: &Ctx<'js>, prototype: Option<&Object<'js>>) -> Result<Object<'js>> {
        let resolve = closure(ctx, "", 1, move |call| {
            let key = call.arg(0);
            call.returns(key.is_string() && self.define(&call.this().get()?, &to_string(&key)?)?)
        })?;
        new_fallback(prototype, &resolve)
    }

    /// Gives `object` those of these members that it lacks. One that Chromium declares again is left to the parent.
    fn add_to(self, object: &Object<'_>) -> Result<()> {
        for holder in &self.holders {
            for (name, member) in holder.all_in(self.scope) {
                let is_there =
                    if name == "toString" { own_value(object, name).is_some() } else { object.contains_key(name)? };
                if !is_there {
                    placeholder::define_member(object, holder, name, member, self.label_of(name))?;
                }
            }
        }
        Ok(())
    }
}

/// Gives the global object all of Chromium's globals, through `prototype`, which it inherits from.
pub fn complete_global<'js>(ctx: &Ctx<'js>, prototype: &Object<'js>) -> Result<()> {
    for (path, names) in MISSING_BUILT_INS {
        let object = path.split('.').try_fold(ctx.globals(), |object, name| object.get::<_, Object>(name))?;
        let members = Members::new(ctx, path, Holder::at(path));
        for name in names.split(' ') {
            if !object.contains_key(name)? {
                members.define(&object, name)?;
            }
        }
    }
    with_date_prototype(ctx, |ctx, dates| {
        Members::new(ctx, "Date.prototype", Holder::at("Date.prototype")).define(dates, "toTemporalInstant").map(drop)
    })?;
    prototype.set_prototype(Some(&Members::of_global(ctx).into_object(ctx, prototype.get_prototype().as_ref())?))
}

/// Runs a classic script. `var Notification = self.Notification` must find the global that Chromium has, but a `var`
/// resets any that is not yet an own property, so each that the text may declare is first made one.
pub fn run_script<'js>(ctx: &Ctx<'js>, url: &str, source: &str) -> Result<Value<'js>> {
    if !matches!(Scope::of(ctx).kind, Kind::Bare(_)) {
        let (global, members) = (ctx.globals(), Members::new(ctx, "", Holder::at("globalThis")));
        let declared =
            source.split("var ").skip(1).filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric()).next());
        let declared: BTreeSet<_> =
            declared.filter(|name| members.find(name).is_some_and(|(.., it)| it.is_object())).collect();
        let own = if declared.is_empty() { BTreeSet::new() } else { own_names(&global)? };
        for name in declared.into_iter().filter(|name| !own.contains(*name)) {
            members.define(&global, name)?;
        }
    }
    extsim_realm::run_script(ctx, url, source)
}

fn own_names(object: &Object<'_>) -> Result<BTreeSet<String>> {
    object.own_keys(rquickjs::Filter::new().string()).collect()
}

/// Adds the members and statics that Chromium's interface has and ours lacks: `Interface::new(..).finish(complete)`.
pub fn complete<'js>(ctx: &Ctx<'js>, prototype: &Object<'js>) -> Result<()> {
    let Some(class) = own_value(prototype, "constructor").and_then(|class| class.into_object()) else { return Ok(()) };
    let name: String = class.get("name")?;
    Members::new(ctx, &name, Holder::at(&name)).add_to(&class)?;
    Members::new(ctx, usual_name(&name), Holder::at(&format!("{name}.prototype"))).add_to(prototype)
}

/// As [`complete`], for an object such as `Intl`.
pub fn complete_namespace(namespace: &Object<'_>, name: &str) -> Result<()> {
    Members::new(namespace.ctx(), name, Holder::at(name)).add_to(namespace)
}

/// What scripts call the one instance of an interface.
fn usual_name(interface: &str) -> &str {
    match interface {
        "Clients" => "clients",
        "Crypto" => "crypto",
        "Document" | "Node" => "document",
        "Navigator" | "WorkerNavigator" => "navigator",
        "Performance" => "performance",
        "ServiceWorker" => "serviceWorker",
        "ServiceWorkerRegistration" => "registration",
        "SubtleCrypto" => "crypto.subtle",
        other => other,
    }
}

/// Whether Chromium's `interface` has a member of this name.
pub fn has_member(ctx: &Ctx<'_>, interface: &str, name: &str) -> bool {
    Members::new(ctx, "", Holder::at(&format!("{interface}.prototype"))).find(name).is_some()
}

#[derive(Default)]
struct Warned(RefCell<BTreeSet<String>>);

/// Warns, once, of a listener for an event that Chromium fires at `target` and the simulation never does.
pub fn warn_if_never_fired(target: &Instance<'_>, kind: &str) {
    let ctx = target.object().ctx();
    if SIMULATED_EVENTS.contains(&kind) || matches!(Scope::of(ctx).kind, Kind::Bare(_)) {
        return;
    }
    if target.interface().is_some_and(|interface| interface.name().starts_with("IDB")) {
        return;
    }
    let is_in_page = target.is(&crate::dom::NODE) || target.is(&crate::page::WINDOW);
    if is_in_page && !NEVER_AT_PAGES.split(' ').any(|it| it == kind) {
        return;
    }
    let members = match target.interface() {
        Some(interface) if SIMULATED_TARGETS.contains(&interface.name()) => return,
        Some(interface) if *target.object() != ctx.globals() => {
            Members::new(ctx, "", Holder::with_ancestors(&format!("{}.prototype", interface.name())))
        }
        _ => Members::of_global(ctx),
    };
    if matches!(members.find(&format!("on{kind}")), Some((_, _, Member::Handler))) {
        warn_once(ctx, format!("extsim never fires the \"{kind}\" event"));
    }
}

pub fn warn_once(ctx: &Ctx<'_>, message: String) {
    if state::<Warned>(ctx).0.borrow_mut().insert(message.clone()) {
        host(ctx).log(Event::Warning { message });
    }
}
