//! Which mutation observers hear of a change, and which slots have changed what they show.

use crate::{Change, Dom, NodeId, QualName, ns};
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// What an observer wants to hear of.
#[derive(Clone, Debug, Default)]
pub struct Interest {
    pub child_list: bool,
    pub attributes: bool,
    pub character_data: bool,
    pub subtree: bool,
    pub attribute_old_value: bool,
    pub character_data_old_value: bool,
    pub attribute_filter: Option<Vec<String>>,
}

/// A change, and whether the observer may see the old value in it.
pub type Record = (Change, bool);

pub struct Observer {
    /// Observers are told in the order they were made.
    pub number: u32,
    /// Whatever the bindings need in order to tell it.
    pub handle: OnceCell<Box<dyn Any>>,
    records: RefCell<Vec<Record>>,
    /// Raising one of these ends all of its registrations, or the transient ones, without a search for them.
    connection: Cell<u32>,
    delivery: Cell<u32>,
}

#[derive(Clone)]
struct Registration {
    observer: Rc<Observer>,
    interest: Rc<Interest>,
    connection: u32,
    /// A node that has left an observed subtree is still watched until this delivery.
    delivery: Option<u32>,
}

#[derive(Default)]
struct Registrations(Vec<Registration>);

#[derive(Default)]
struct Observers {
    count: u32,
    waiting: BTreeMap<u32, Rc<Observer>>,
    changed_shadow_roots: BTreeSet<NodeId>,
    is_delivery_due: bool,
}

/// What a slot showed when that was last looked at.
#[derive(Default)]
struct Shown(Vec<NodeId>);

impl Observer {
    pub fn take_records(&self) -> Vec<Record> {
        self.records.take()
    }

    pub fn disconnect(&self) {
        self.connection.update(|count| count + 1);
        self.records.take();
    }

    /// Takes the records for its callback, which ends the watch on removed nodes.
    pub fn begin_delivery(&self) -> Vec<Record> {
        self.delivery.update(|count| count + 1);
        self.records.take()
    }
}

impl Registration {
    fn is_current(&self) -> bool {
        self.connection == self.observer.connection.get()
            && self.delivery.is_none_or(|it| it == self.observer.delivery.get())
    }
}

impl Interest {
    /// `None` if the change is of no interest, and otherwise whether its old value is.
    fn in_change(&self, change: &Change) -> Option<bool> {
        let is_listed = |name: &QualName| {
            self.attribute_filter
                .as_ref()
                .is_none_or(|all| name.ns == ns!() && all.iter().any(|it| **it == *name.local))
        };
        match change {
            Change::Attribute { name, .. } => (self.attributes && is_listed(name)).then_some(self.attribute_old_value),
            Change::Text { .. } => self.character_data.then_some(self.character_data_old_value),
            _ => self.child_list.then_some(false),
        }
    }
}

impl Dom {
    pub fn create_observer(&mut self) -> Rc<Observer> {
        let count = &mut self.state_mut::<Observers>().count;
        *count += 1;
        let (handle, records, connection, delivery) = Default::default();
        Rc::new(Observer { number: *count, handle, records, connection, delivery })
    }

    pub fn observe(&mut self, observer: &Rc<Observer>, node: NodeId, interest: Interest) {
        let registrations = &mut self.node_state_mut::<Registrations>(node).0;
        registrations.retain(|it| it.is_current() && !(Rc::ptr_eq(&it.observer, observer) && it.delivery.is_none()));
        let connection = observer.connection.get();
        registrations.push(Registration {
            observer: observer.clone(),
            interest: interest.into(),
            connection,
            delivery: None,
        });
    }

    /// Whether there is something to deliver and no delivery has been asked for. From now on, one has.
    pub fn request_delivery(&mut self) -> bool {
        let observers = self.state_mut::<Observers>();
        let has_news = !observers.waiting.is_empty() || !observers.changed_shadow_roots.is_empty();
        has_news && !std::mem::replace(&mut observers.is_delivery_due, true)
    }

    /// The observers that have records, and the slots that show something else than before.
    pub fn take_delivery(&mut self) -> (Vec<Rc<Observer>>, Vec<NodeId>) {
        let observers = self.state_mut::<Observers>();
        observers.is_delivery_due = false;
        let (waiting, roots) =
            (std::mem::take(&mut observers.waiting), std::mem::take(&mut observers.changed_shadow_roots));
        let nodes = roots.into_iter().flat_map(|root| self.descendants(root));
        let mut slots: Vec<_> = nodes.filter(|&node| self.html_name(node) == "slot").collect();
        slots.retain(|&slot| {
            let assigned = self.assigned_nodes(slot);
            std::mem::replace(&mut self.node_state_mut::<Shown>(slot).0, assigned.clone()) != assigned
        });
        (waiting.into_values().collect(), slots)
    }

    /// The registrations on a node, and those on its ancestors that cover their subtrees.
    fn registrations_over(&self, node: NodeId) -> impl Iterator<Item = &Registration> {
        let observed = self.state::<Observers>().is_some_and(|it| it.count > 0).then(|| self.lineage(node));
        observed.into_iter().flatten().flat_map(move |above| {
            let all = self.node_state::<Registrations>(above).into_iter().flat_map(|it| &it.0);
            all.filter(move |it| it.is_current() && (above == node || it.interest.subtree))
        })
    }
}

pub(crate) fn queue_records(dom: &mut Dom, change: &Change) {
    let target = match *change {
        Change::Children { parent: target, .. }
        | Change::Attribute { element: target, .. }
        | Change::Text { node: target, .. } => target,
        Change::Removed { node, parent, .. } => return keep_watching(dom, node, parent),
        _ => return,
    };
    let mut interested = BTreeMap::new();
    for Registration { observer, interest, .. } in dom.registrations_over(target) {
        if let Some(wants_old_value) = interest.in_change(change) {
            interested.entry(observer.number).or_insert((observer.clone(), false)).1 |= wants_old_value;
        }
    }
    for (number, (observer, wants_old_value)) in interested {
        observer.records.borrow_mut().push((change.clone(), wants_old_value));
        dom.state_mut::<Observers>().waiting.insert(number, observer);
    }
}

fn keep_watching(dom: &mut Dom, node: NodeId, parent: NodeId) {
    let inherited: Vec<_> = dom.registrations_over(parent).filter(|it| it.interest.subtree).cloned().collect();
    for registration in inherited {
        let observer = registration.observer.clone();
        let registrations = &mut dom.node_state_mut::<Registrations>(node).0;
        registrations.retain(Registration::is_current);
        registrations.push(Registration { delivery: Some(observer.delivery.get()), ..registration });
        dom.state_mut::<Observers>().waiting.insert(observer.number, observer);
    }
}

pub(crate) fn note_slots(dom: &mut Dom, change: &Change) {
    let root_of_slots = |node| dom.subtree(node).any(|it| dom.html_name(it) == "slot").then(|| dom.root(node));
    let root = match change {
        _ if !dom.has_shadow_roots => None,
        Change::Children { parent, .. } => dom.shadow_root(*parent),
        Change::Inserted { node, .. } => root_of_slots(*node),
        Change::Removed { node, parent, .. } => root_of_slots(*node).map(|_| dom.root(*parent)),
        Change::Attribute { element, name, .. } if &*name.local == "slot" => {
            dom.parent(*element).and_then(|it| dom.shadow_root(it))
        }
        Change::Attribute { element, name, .. } if &*name.local == "name" => root_of_slots(*element),
        _ => None,
    };
    if let Some(root) = root.filter(|&root| dom.host(root).is_some()) {
        dom.state_mut::<Observers>().changed_shadow_roots.insert(root);
    }
}
