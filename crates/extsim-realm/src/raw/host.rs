//! Objects that carry Rust data.

use super::{borrow, exotic, give, own, property, ptr, runtime_of};
use crate::Properties;
use crate::engine::Core;
use crate::interface::Interface;
use crate::realm::RealmData;
use rquickjs::{Ctx, Error, IntoJs, Object, Result, Value, qjs};
use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

/// Past the classes of QuickJS and rquickjs.
pub(super) const CLASS: qjs::JSClassID = 90;

struct Record {
    interface: Option<&'static Interface>,
    payload: Rc<dyn Any>,
    /// Never borrowed across a call that could collect garbage.
    slots: RefCell<Vec<qjs::JSValue>>,
    /// The function that answers for its interface's [`Properties`], or `undefined`.
    trap: qjs::JSValue,
    /// Tells a [`WeakHost`] that the object is still there.
    life: OnceCell<Rc<()>>,
}

/// Refers to a [`Host`] without keeping it alive. It may be dropped at any time.
pub struct WeakHost {
    life: Weak<()>,
    object: qjs::JSValue,
    runtime: *mut qjs::JSRuntime,
}

impl WeakHost {
    /// `None` once the object has been freed, or in another engine.
    pub fn upgrade<'js>(&self, ctx: &Ctx<'js>) -> Option<Host<'js>> {
        let is_alive = self.life.strong_count() > 0 && runtime_of(ctx) == self.runtime;
        is_alive.then(|| Host::of(&unsafe { borrow(ctx, self.object) }))?
    }
}

/// An object with a Rust payload and numbered slots for JavaScript values. Scripts see neither. The collector traces
/// the slots, so a cycle through them is freed, and it drops the payload with the object. A payload's
/// `Drop` must not enter a realm.
#[derive(Clone, Debug)]
pub struct Host<'js> {
    object: Object<'js>,
    /// Owned by `object`, directly or through a private property that is never removed.
    record: *const Record,
}

impl<'js> Host<'js> {
    pub(crate) fn new(
        ctx: &Ctx<'js>,
        prototype: Option<&Object<'js>>,
        interface: Option<&'static Interface>,
        payload: Rc<dyn Any>,
    ) -> Result<Host<'js>> {
        let prototype = prototype.map_or(qjs::JS_NULL, |prototype| prototype.as_raw());
        let trap = interface.map(|interface| interface.trap(ctx)).transpose()?.flatten();
        let class = if trap.is_some() { exotic::CLASS } else { CLASS };
        let object: Object = unsafe { own(ctx, qjs::JS_NewObjectProtoClass(ptr(ctx), prototype, class)) }?.get()?;
        let (trap, slots, life) = (trap.map_or(qjs::JS_UNDEFINED, |it| give(&it)), RefCell::default(), OnceCell::new());
        let record = Box::into_raw(Box::new(Record { interface, payload, slots, trap, life }));
        unsafe { qjs::JS_SetOpaque(object.as_raw(), record.cast()) };
        Ok(Host { object, record })
    }

    pub(crate) fn attach(
        object: &Object<'js>,
        interface: &'static Interface,
        payload: Rc<dyn Any>,
    ) -> Result<Host<'js>> {
        let ctx = object.ctx();
        if object.is_proxy() || Host::of(object).is_some() {
            return Err(crate::throw(ctx, crate::ErrorKind::Type, "This object cannot become a host object"));
        }
        let key = Core::of(ctx).runtime.host_key(ctx, true).ok_or(Error::Exception)?;
        let hidden = Host::new(ctx, None, Some(interface), payload)?;
        property::define_by_symbol(object, &key, hidden.object.into_value())?;
        Ok(Host { object: object.clone(), record: hidden.record })
    }

    /// `value` as a host object, if it is one.
    pub fn of(value: &Value<'js>) -> Option<Host<'js>> {
        let (ctx, object) = (value.ctx(), value.as_object()?);
        let record = record_of(value.as_raw()).or_else(|| {
            let key = Core::of(ctx).runtime.host_key(ctx, false)?;
            record_of(property::own_by_symbol(object, &key)?.as_raw())
        })?;
        Some(Host { object: object.clone(), record })
    }

    fn record(&self) -> &Record {
        unsafe { &*self.record }
    }

    /// The most derived interface that it has.
    pub fn interface(&self) -> Option<&'static Interface> {
        self.record().interface
    }

    /// Whether it is an instance of `interface` or of a descendant, whatever its prototype is now.
    pub fn is(&self, interface: &Interface) -> bool {
        self.interface().is_some_and(|own| own.inherits(interface))
    }

    pub fn payload<T: 'static>(&self) -> Option<Rc<T>> {
        self.record().payload.clone().downcast().ok()
    }

    /// Its payload, for another object that is to share it.
    pub fn any_payload(&self) -> Rc<dyn Any> {
        self.record().payload.clone()
    }

    /// `undefined` until it is set.
    pub fn slot(&self, index: usize) -> Value<'js> {
        let value = self.record().slots.borrow().get(index).copied().unwrap_or(qjs::JS_UNDEFINED);
        unsafe { borrow(self.object.ctx(), value) }
    }

    pub fn set_slot(&self, index: usize, value: impl Into<Value<'js>>) {
        let old = self.record().replace_slot(index, give(&value.into()));
        unsafe { qjs::JS_FreeValue(ptr(self.object.ctx()), old) };
    }

    pub fn downgrade(&self) -> WeakHost {
        let life = Rc::downgrade(self.record().life.get_or_init(Rc::default));
        WeakHost { life, object: self.object.as_raw(), runtime: runtime_of(self.object.ctx()) }
    }

    pub fn object(&self) -> &Object<'js> {
        &self.object
    }

    pub fn into_value(self) -> Value<'js> {
        self.object.into_value()
    }
}

impl Record {
    fn replace_slot(&self, index: usize, value: qjs::JSValue) -> qjs::JSValue {
        let mut slots = self.slots.borrow_mut();
        if slots.len() <= index {
            slots.resize(index + 1, qjs::JS_UNDEFINED);
        }
        std::mem::replace(&mut slots[index], value)
    }
}

impl<'js> From<Host<'js>> for Value<'js> {
    fn from(host: Host<'js>) -> Value<'js> {
        host.into_value()
    }
}

impl<'js> IntoJs<'js> for Host<'js> {
    fn into_js(self, _: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(self.into_value())
    }
}

fn record_of(value: qjs::JSValue) -> Option<*const Record> {
    let record = |class| unsafe { qjs::JS_GetOpaque(value, class) }.cast_const().cast::<Record>();
    [CLASS, exotic::CLASS].into_iter().map(record).find(|record| !record.is_null())
}

/// The trap of an object of the exotic class, and what it stands for.
pub(super) fn trap_of<'js>(object: &Value<'js>) -> (Value<'js>, &'static Properties) {
    let record = unsafe { &*record_of(object.as_raw()).expect("an exotic object is a host") };
    let properties = record.interface.and_then(Interface::own_or_inherited_properties).expect("it has a trap");
    (unsafe { borrow(object.ctx(), record.trap) }, properties)
}

/// Every native call asks this several times, so it makes no `Value`. `None` for the probe.
pub(crate) fn realm_data(ctx: &Ctx<'_>) -> Option<Rc<RealmData>> {
    let record = unsafe {
        let anchor = qjs::JS_GetClassProto(ptr(ctx), CLASS);
        // The context keeps its own reference.
        qjs::JS_FreeValue(ptr(ctx), anchor);
        qjs::JS_GetOpaque(anchor, CLASS).cast::<Record>().as_ref()
    };
    record?.payload.clone().downcast().ok()
}

/// A realm's data is held by a host object in the context's place for this class's prototype, which is otherwise
/// unused, out of any script's reach, and freed with the context.
pub(super) fn set_anchor(ctx: &Ctx<'_>, data: Rc<RealmData>) {
    let anchor = Host::new(ctx, None, None, data).expect("there is memory for a realm");
    unsafe { qjs::JS_SetClassProto(ptr(ctx), CLASS, give(&anchor.object)) };
}

/// # Safety
/// `runtime` is alive.
pub(super) unsafe fn register(runtime: *mut qjs::JSRuntime) {
    for (id, exotic) in [(CLASS, std::ptr::null_mut()), (exotic::CLASS, (&raw const exotic::METHODS).cast_mut())] {
        let (class_name, call) = (c"Object".as_ptr(), None);
        let class = qjs::JSClassDef { class_name, finalizer: Some(finalize), gc_mark: Some(mark), call, exotic };
        assert_eq!(unsafe { qjs::JS_NewClass(runtime, id, &raw const class) }, 0, "the class ID is free");
    }
}

unsafe extern "C" fn finalize(runtime: *mut qjs::JSRuntime, object: qjs::JSValue) {
    let Some(record) = record_of(object) else { return };
    unsafe {
        let Record { slots, trap, .. } = *Box::from_raw(record.cast_mut());
        slots.take().into_iter().chain([trap]).for_each(|slot| qjs::JS_FreeValueRT(runtime, slot))
    }
}

unsafe extern "C" fn mark(runtime: *mut qjs::JSRuntime, object: qjs::JSValue, mark: qjs::JS_MarkFunc) {
    let Some(record) = record_of(object) else { return };
    unsafe {
        (*record)
            .slots
            .borrow()
            .iter()
            .chain([&(*record).trap])
            .for_each(|slot| qjs::JS_MarkValue(runtime, *slot, mark))
    }
}
