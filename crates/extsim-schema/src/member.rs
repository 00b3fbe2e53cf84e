//! The tree of everything under `chrome`.

use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use serde_json::Value;

use crate::convert::Converter;
use crate::signature::Parameter;
use crate::spec::Spec;
use crate::{ContextKind, Exposure, Function, GuestValue, Refusal, Shape, table};

/// `chrome` itself, or anything under it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub struct Member {
    #[serde(skip)]
    path: &'static str,
    contexts: Option<Vec<ContextKind>>,
    #[serde(default)]
    needs: Vec<&'static str>,
    #[serde(default)]
    chrome_only: bool,
    kind: Kind,
    #[serde(skip)]
    children: OnceLock<Vec<Member>>,
}

/// What a [`Member`] is.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'static"))]
#[non_exhaustive]
pub enum Kind {
    /// Holds more members, by these names: a namespace, a storage area, a setting, a declarative event.
    Object(Vec<&'static str>),
    /// An API function.
    Function(Function),
    /// An event.
    Event(Event),
    /// A class of declarative conditions or actions.
    Constructor(Constructor),
    /// A constant, or an enum as an object.
    Constant(Value),
    /// A value that depends on the extension, such as `runtime.id`.
    Variable,
    /// A function that has no schema, such as `loadTimes`.
    Opaque,
}

/// The `chrome` object.
pub fn root() -> &'static Member {
    static ROOT: LazyLock<Member> = LazyLock::new(|| table::row("#root").1);
    &ROOT
}

/// The member with a dotted name such as `storage.local.get`, whoever may see it.
pub fn find(path: &str) -> Option<&'static Member> {
    path.split('.').try_fold(root(), Member::child)
}

/// The function with a dotted name such as `tabs.query`.
pub fn function(path: &str) -> Option<&'static Function> {
    if let Kind::Function(function) = find(path)?.kind() { Some(function) } else { None }
}

/// The event with a dotted name such as `tabs.onCreated`.
pub fn event(path: &str) -> Option<&'static Event> {
    if let Kind::Event(event) = find(path)?.kind() { Some(event) } else { None }
}

impl Member {
    fn load(path: &str) -> Self {
        let (path, mut member) = table::row::<Self>(path);
        member.path = path;
        if let Kind::Function(function) = &mut member.kind {
            function.path = path;
        }
        member
    }

    /// The dotted name, without `chrome.`.
    pub fn path(&self) -> &'static str {
        self.path
    }

    /// The last part of the dotted name.
    pub fn name(&self) -> &'static str {
        self.path.rsplit_once('.').map_or(self.path, |(_, name)| name)
    }

    /// What it is.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Whether it is on `chrome` but not on `browser`.
    pub fn is_chrome_only(&self) -> bool {
        self.chrome_only
    }

    /// Its members, in Chromium's order.
    pub fn children(&self) -> &[Member] {
        let Kind::Object(names) = &self.kind else { return &[] };
        let dot = if self.path.is_empty() { "" } else { "." };
        self.children.get_or_init(|| names.iter().map(|name| Self::load(&[self.path, dot, name].concat())).collect())
    }

    /// Its member called `name`.
    pub fn child(&self, name: &str) -> Option<&Member> {
        self.children().iter().find(|child| child.name() == name)
    }

    /// Whether a script that sees the parent of this member sees the member too.
    pub fn is_visible(&self, exposure: &Exposure) -> bool {
        self.contexts.as_ref().is_none_or(|contexts| contexts.contains(&exposure.context()))
            && (self.needs.is_empty() || self.needs.iter().any(|grant| exposure.holds(grant)))
    }
}

/// How an event takes listeners. The default takes any number, and no filter.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub struct Event {
    filters: bool,
    extra_parameters: Vec<Parameter>,
    max_listeners: Option<usize>,
}

impl Event {
    /// Whether `addListener` takes more than a filter, as in `webRequest`. One function can then be added many times.
    pub fn has_extra_parameters(&self) -> bool {
        !self.extra_parameters.is_empty()
    }

    /// Checks what follows the listener in a call of `addListener`, when there are `listeners` already.
    /// Returns the filter, then any further parameters.
    pub fn parse_listener_options<V: GuestValue>(
        &self,
        options: &[V],
        listeners: usize,
    ) -> Result<Vec<Value>, Refusal<V::Error>> {
        let refuse = |message: &str| Err(Refusal::Invalid(message.into()));
        if !self.extra_parameters.is_empty() {
            return crate::signature::parse_unnamed(&self.extra_parameters, options);
        }
        let filter = match options.first() {
            None => None,
            Some(_) if !self.filters => return refuse("This event does not support filters"),
            Some(filter) if filter.shape() == Shape::Object => Converter::new().any(filter, false)?,
            Some(filter) if filter.shape().is_object() => return refuse("could not convert filter."),
            Some(_) => return refuse("Invalid invocation"),
        };
        if self.max_listeners.is_some_and(|most| listeners >= most) {
            return refuse("Too many listeners.");
        }
        match filter {
            Some(filter) if !crate::special::is_event_filter(&filter) => refuse("Could not add listener"),
            filter => Ok(filter.into_iter().collect()),
        }
    }
}

/// A class such as `declarativeContent.PageStateMatcher`.
#[derive(Debug, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Constructor(Spec);

impl Constructor {
    /// Checks a new instance, which holds the properties of the constructor's argument and `instanceType`.
    pub fn check<V: GuestValue>(&self, args: &[V], instance: &V) -> Result<(), Refusal<V::Error>> {
        if args.len() > 1 || args.iter().any(|arg| arg.shape() != Shape::Undefined && !arg.shape().is_object()) {
            return Err(Refusal::Invalid("Invalid invocation.".into()));
        }
        let checked = self.0.parse(instance, &mut Converter::new());
        checked.map(drop).map_err(|refusal| refusal.within(format_args!("Invalid invocation")))
    }
}
