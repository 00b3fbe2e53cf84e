//! `CustomElementRegistry`. Only the main world has one.

use super::{Reaction, enqueue_and_run};
use crate::dom::Agent;
use crate::dom::native::{node_arg, throw};
use crate::idl::Arg;
use crate::page::Page;
use crate::scope::Scope;
use crate::singleton::singleton;
use crate::surface;
use extsim_dom::{DomError, NodeId, names};
use extsim_package::World;
use extsim_realm::{Call, Interface, Kept, Member, state};
use rquickjs::{Ctx, Function, Object, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

const CALLBACKS: [&str; 4] =
    ["connectedCallback", "disconnectedCallback", "adoptedCallback", "attributeChangedCallback"];

pub static REGISTRY: Interface = Interface::new("CustomElementRegistry")
    .members(&[
        Member::method("define", 2, define),
        Member::method("get", 1, |call| {
            Registry::of(call.ctx())
                .named(&call.string(0)?)
                .map_or_else(|| call.undefined(), |it| it.class.value(call.ctx()))
        }),
        Member::method("getName", 1, |call| {
            Registry::of(call.ctx()).made_by(&call.arg(0)).map_or_else(|| call.null(), |it| call.returns(&*it.name))
        }),
        Member::method("upgrade", 1, |call| upgrade_within(call, node_arg(call, 0)?)),
        Member::method("whenDefined", 1, when_defined).promise(),
    ])
    .finish(surface::complete);

pub struct Definition {
    pub name: String,
    /// Differs from `name` for a class that extends a built-in element.
    pub local_name: String,
    pub class: Kept,
    pub callbacks: BTreeMap<&'static str, Kept>,
    pub observed_attributes: Vec<String>,
    /// The elements that are being upgraded. `super()` takes the last, and leaves `None`.
    pub upgrading: RefCell<Vec<Option<NodeId>>>,
}

/// The state of a main world.
#[derive(Default)]
pub struct Registry {
    definitions: RefCell<BTreeMap<String, Rc<Definition>>>,
    /// For each name that is awaited, the promise and what resolves it.
    awaited: RefCell<BTreeMap<String, (Kept, Kept)>>,
}

impl Registry {
    pub fn of(ctx: &Ctx<'_>) -> Rc<Registry> {
        state(ctx)
    }

    pub fn named(&self, name: &str) -> Option<Rc<Definition>> {
        self.definitions.borrow().get(name).cloned()
    }

    pub fn made_by(&self, class: &Value<'_>) -> Option<Rc<Definition>> {
        self.definitions
            .borrow()
            .values()
            .find(|it| it.class.value(class.ctx()).is_ok_and(|own| own == *class))
            .cloned()
    }
}

/// `window.customElements`.
pub fn global<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    if Scope::of(ctx).world() == World::Main { singleton(ctx, &REGISTRY) } else { Ok(Value::new_null(ctx.clone())) }
}

fn name(call: &Call<'_>) -> Result<String> {
    let name = call.string(0)?;
    if names::is_custom_element(&name) {
        return Ok(name);
    }
    Err(throw(call, DomError::new("SyntaxError", format!("\"{name}\" is not a valid custom element name"))))
}

fn define<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, class) = (call.ctx(), call.callback(1)?);
    if !class.is_constructor() {
        return Err(call.type_error("constructor argument is not a constructor"));
    }
    let (name, registry) = (name(call)?, Registry::of(ctx));
    let taken = registry.named(&name).map(|_| format!("the name \"{name}\""));
    if let Some(what) = taken.or_else(|| registry.made_by(&class).map(|_| "this constructor".into())) {
        return Err(throw(
            call,
            DomError::new("NotSupportedError", format!("{what} has already been used with this registry")),
        ));
    }
    let extended = Arg::of(call, 2).dictionary("ElementDefinitionOptions")?.string("extends")?;
    let (prototype, mut callbacks): (Object, _) = (class.get("prototype")?, BTreeMap::new());
    for callback in CALLBACKS {
        callbacks.extend(
            prototype.get::<_, Option<Function>>(callback)?.map(|function| (callback, Kept::new(ctx, function))),
        );
    }
    let observed: Option<Value> =
        if callbacks.contains_key("attributeChangedCallback") { class.get("observedAttributes")? } else { None };
    let observed = observed.map(|list| Arg::of(call, 1).part(list).sequence()).transpose()?.unwrap_or_default();
    let definition = Definition {
        local_name: extended.unwrap_or_else(|| name.clone()),
        name: name.clone(),
        class: Kept::new(ctx, class.clone()),
        callbacks,
        observed_attributes: observed.iter().map(Arg::string).collect::<Result<_>>()?,
        upgrading: RefCell::default(),
    };
    registry.definitions.borrow_mut().insert(name.clone(), Rc::new(definition));
    Agent::of(ctx).dom_mut().state_mut::<super::Queues>().is_in_use = true;
    let awaited = registry.awaited.borrow_mut().remove(&name);
    awaited.map(|(_, resolve)| resolve.get::<Function>(ctx)?.call::<_, ()>((class,))).transpose()?;
    upgrade_within(call, Page::of(ctx).expect("only a window has a registry").document())
}

fn upgrade_within<'js>(call: &Call<'js>, root: NodeId) -> Result<Value<'js>> {
    let agent = Agent::of(call.ctx());
    let candidates = agent
        .dom()
        .composed_subtree(root)
        .filter(|&it| agent.dom().custom_name(it).is_some())
        .map(|it| (it, Reaction::Upgrade))
        .collect();
    enqueue_and_run(call.ctx(), candidates)?;
    call.undefined()
}

fn when_defined<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, name, registry) = (call.ctx(), name(call)?, Registry::of(call.ctx()));
    if let Some((promise, _)) = registry.awaited.borrow().get(&name) {
        return promise.value(ctx);
    }
    let (promise, resolve, _) = ctx.promise()?;
    match registry.named(&name) {
        Some(definition) => resolve.call((definition.class.value(ctx)?,))?,
        None => {
            drop(registry.awaited.borrow_mut().insert(name, (Kept::new(ctx, promise.clone()), Kept::new(ctx, resolve))))
        }
    }
    Ok(promise.into_value())
}
