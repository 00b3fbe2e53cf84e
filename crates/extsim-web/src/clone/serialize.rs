use super::{Item, Node, Serialized, Shape};
use crate::channels::{Port, PortHandle};
use crate::exception::{DomException, dom_exception};
use crate::fetch::Blob;
use crate::idl::charge_bytes;
use extsim_realm::{Call, ErrorKind, Host, Snapshot, class_name, closure_with, original, own_value, throw, to_string};
use rquickjs::function::This;
use rquickjs::{Array, ArrayBuffer, Atom, Error, Filter, Function, Object, Result, Type, Value};
use std::collections::{HashMap, HashSet};

/// Chromium has a limit too, which is where its stack runs out.
const MAX_DEPTH: usize = 2500;
const ERROR_CLASSES: [&str; 6] = ["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

impl Serialized {
    /// Copies `value`, then detaches the buffers and ports in `transfer`. Errors are worded as those of `call`.
    pub fn new<'js>(call: &Call<'js>, value: &Value<'js>, transfer: &[Object<'js>]) -> Result<Serialized> {
        let mut writer = Writer { call, transfer, objects: Vec::new(), seen: HashMap::new(), open: Vec::new() };
        writer.check_transferable(transfer)?;
        let root = writer.item(value)?;
        writer.fill_open_objects()?;
        let (mut buffers, mut ports) = (Vec::new(), Vec::new());
        for (index, object) in transfer.iter().enumerate() {
            let gone = |kind, how| writer.refuse(&format!("{kind} at index {index} is already {how}."));
            match port_handle(object) {
                Some(handle) => ports.push(handle.port().cloned().ok_or_else(|| gone("Port", "neutered"))?),
                None => buffers.push(attached(object).ok_or_else(|| gone("ArrayBuffer", "detached"))?),
            }
        }
        ports.iter().for_each(Port::detach);
        buffers.into_iter().for_each(|mut buffer| buffer.detach());
        Ok(Serialized { root, objects: writer.objects, ports })
    }
}

struct Writer<'a, 'js> {
    call: &'a Call<'js>,
    transfer: &'a [Object<'js>],
    objects: Vec<Node>,
    seen: HashMap<Object<'js>, usize>,
    /// The path from the root to the object that is being filled. Recursion could run out of stack.
    open: Vec<Open<'js>>,
}

struct Open<'js> {
    object: Object<'js>,
    index: usize,
    remaining: std::vec::IntoIter<Content<'js>>,
}

enum Content<'js> {
    /// A key and its value, which is read only when its turn comes.
    Property(Atom<'js>),
    /// A key or a value.
    Known(Value<'js>),
}

impl<'js> Writer<'_, 'js> {
    fn refuse(&self, detail: &str) -> Error {
        dom_exception(self.call.ctx(), "DataCloneError", &self.call.failed(detail))
    }

    fn uncloneable(&self, what: &str) -> Error {
        self.refuse(&format!("{what} could not be cloned."))
    }

    fn check_transferable(&self, transfer: &[Object<'js>]) -> Result<()> {
        let mut seen = HashSet::new();
        for (index, object) in transfer.iter().enumerate() {
            let is_port = port_handle(object).is_some();
            let interface = Host::of(object).and_then(|host| host.interface());
            if let Some(name) = interface.map(|it| it.name()).filter(|name| name.ends_with("Stream")) {
                return Err(crate::unsupported(object.ctx(), &format!("transferring a {name}")));
            }
            if !is_port && class_name(object)? != "ArrayBuffer" {
                return Err(self.refuse(&format!("Value at index {index} does not have a transferable type.")));
            }
            if !seen.insert(object) {
                let (kind, earlier) = if is_port { ("Message port", "port") } else { ("ArrayBuffer", "ArrayBuffer") };
                return Err(self.refuse(&format!("{kind} at index {index} is a duplicate of an earlier {earlier}.")));
            }
        }
        Ok(())
    }

    fn item(&mut self, value: &Value<'js>) -> Result<Item> {
        charge_bytes(value.ctx(), size_of::<Item>())?;
        if let Some(object) = value.as_object() {
            return self.object(object).map(Item::Object);
        }
        if let Some(symbol) = value.as_symbol() {
            let description = Some(symbol.description()?).filter(Value::is_string);
            let description = description.as_ref().map_or(Ok(String::new()), to_string)?;
            return Err(self.uncloneable(&format!("Symbol({description})")));
        }
        Ok(match value.type_of() {
            Type::Undefined => Item::Undefined,
            Type::Null => Item::Null,
            Type::Bool => Item::Boolean(value.get()?),
            Type::Int | Type::Float => Item::Number(value.get()?),
            Type::String => {
                let text = to_string(value)?;
                charge_bytes(value.ctx(), text.len())?;
                if text.contains(char::REPLACEMENT_CHARACTER) {
                    Item::Units(crate::units::to_units(value)?)
                } else {
                    Item::String(text)
                }
            }
            _ => Item::Exact(snapshot(value)?),
        })
    }

    fn object(&mut self, object: &Object<'js>) -> Result<usize> {
        if let Some(index) = self.seen.get(object) {
            return Ok(*index);
        }
        if self.open.len() > MAX_DEPTH {
            return Err(throw(object.ctx(), ErrorKind::Range, &self.call.failed("Maximum call stack size exceeded")));
        }
        let shape = self.shape(object)?;
        let (index, remaining) = (self.objects.len(), contents(object, &shape)?.into_iter());
        self.seen.insert(object.clone(), index);
        self.objects.push(Node { shape, entries: Vec::new() });
        self.open.push(Open { object: object.clone(), index, remaining });
        Ok(index)
    }

    fn fill_open_objects(&mut self) -> Result<()> {
        while let Some(Open { object, index, remaining }) = self.open.last_mut() {
            let index = *index;
            match remaining.next() {
                None => drop(self.open.pop()),
                Some(Content::Known(value)) => self.append(index, &value)?,
                // An earlier getter has deleted it.
                Some(Content::Property(key)) if !object.contains_key(key.clone())? => {}
                Some(Content::Property(key)) => {
                    let (name, value) = (key.to_js_string()?, object.get(key)?);
                    self.append(index, &name)?;
                    self.append(index, &value)?;
                }
            }
        }
        Ok(())
    }

    fn append(&mut self, index: usize, value: &Value<'js>) -> Result<()> {
        let item = self.item(value)?;
        self.objects[index].entries.push(item);
        Ok(())
    }

    fn view(&mut self, view: &Object<'js>, class: String) -> Result<Shape> {
        let buffer = view.get::<_, Value>("buffer")?.into_object();
        let buffer = match buffer {
            Some(buffer) if class_name(&buffer)? == "ArrayBuffer" => self.object(&buffer)?,
            _ => return Err(self.uncloneable(&format!("#<{class}>"))),
        };
        let length = view.get(if class == "DataView" { "byteLength" } else { "length" })?;
        Ok(Shape::View { class, buffer, offset: view.get("byteOffset")?, byte_length: view.get("byteLength")?, length })
    }

    fn shape(&mut self, object: &Object<'js>) -> Result<Shape> {
        if let Some(host) = Host::of(object) {
            return self.platform_shape(&host);
        }
        if object.is_proxy() {
            return Err(self.uncloneable("#<Object>"));
        }
        if object.is_function() {
            return Err(self.uncloneable(&to_string(object)?));
        }
        let class = class_name(object)?;
        Ok(match class.as_str() {
            "Object" => Shape::Object,
            "Array" => Shape::Array { length: object.get("length")? },
            "Map" => Shape::Map,
            "Set" => Shape::Set,
            "ArrayBuffer" if attached(object).is_none() => {
                return Err(self.uncloneable("An ArrayBuffer is detached and"));
            }
            "ArrayBuffer" if !object.get::<_, Value>("resizable")?.as_bool().unwrap_or(false) => {
                let bytes = extsim_realm::buffer_bytes(object).unwrap_or_default();
                charge_bytes(object.ctx(), bytes.len())?;
                Shape::Buffer(bytes.into())
            }
            "Date" => {
                let time = original::<Function>(object.ctx(), "Date.prototype.getTime")?;
                Shape::Date(time.call((This(object.clone()),))?)
            }
            "ArrayBuffer" | "BigInt" | "Boolean" | "Number" | "RegExp" | "String" => Shape::Leaf(snapshot(object)?),
            "Error" => {
                let name = to_string(&object.get("name")?)?;
                Shape::Error { class: ERROR_CLASSES.into_iter().find(|class| *class == name).unwrap_or("Error") }
            }
            view if view == "DataView" || view.ends_with("Array") => self.view(object, class)?,
            "Generator" | "Symbol" => return Err(self.uncloneable(&format!("[object {class}]"))),
            _ if class.ends_with(" Iterator") => return Err(self.uncloneable(&format!("[object {class}]"))),
            _ => return Err(self.uncloneable(&format!("#<{class}>"))),
        })
    }

    fn platform_shape(&self, host: &Host<'js>) -> Result<Shape> {
        let (object, name) = (host.object(), host.interface().map_or("Object", |interface| interface.name()));
        if let Some(blob) = host.payload::<Blob>() {
            Ok(Shape::Blob(Blob::clone(&blob)))
        } else if let Some(handle) = port_handle(object) {
            let port = handle.port().filter(|_| self.transfer.contains(object)).cloned();
            port.map(Shape::Port)
                .ok_or_else(|| self.refuse("A MessagePort could not be cloned because it was not transferred."))
        } else if let Some(key) = host.payload::<crate::subtle::Key>() {
            Ok(Shape::Key(Box::new(key.as_ref().clone())))
        } else if let Some(exception) = host.payload::<DomException>() {
            Ok(Shape::DomException { name: exception.name.clone(), message: exception.message.clone() })
        } else if *object == object.ctx().globals() {
            Err(self.uncloneable(&format!("#<{name}>")))
        } else {
            Err(self.uncloneable(&format!("{name} object")))
        }
    }
}

fn port_handle(object: &Object<'_>) -> Option<std::rc::Rc<PortHandle>> {
    Host::of(object)?.payload()
}

fn snapshot(value: &Value<'_>) -> Result<Snapshot> {
    let snapshot = Snapshot::of(value)?;
    charge_bytes(value.ctx(), snapshot.size())?;
    Ok(snapshot)
}

/// `None` if the buffer is detached.
fn attached<'js>(buffer: &Object<'js>) -> Option<ArrayBuffer<'js>> {
    // The failed conversion leaves an exception pending.
    ArrayBuffer::from_object(buffer.clone()).ok_or_else(|| buffer.ctx().catch()).ok()
}

fn contents<'js>(object: &Object<'js>, shape: &Shape) -> Result<Vec<Content<'js>>> {
    match shape {
        Shape::Object | Shape::Array { .. } => {
            object.own_keys(Filter::new().string().enum_only()).map(|key| key.map(Content::Property)).collect()
        }
        Shape::Map => collection_contents(object, "Map.prototype.forEach"),
        Shape::Set => collection_contents(object, "Set.prototype.forEach"),
        Shape::Error { .. } => {
            let is_kept = |name: &&str| *name == "stack" || own_value(object, name).is_some();
            let names = ["stack", "message", "cause"].into_iter().filter(is_kept);
            names.map(|name| Atom::from_str(object.ctx().clone(), name).map(Content::Property)).collect()
        }
        _ => Ok(Vec::new()),
    }
}

/// The keys and values of a map, or each value of a set twice.
fn collection_contents<'js>(collection: &Object<'js>, for_each: &str) -> Result<Vec<Content<'js>>> {
    let ctx = collection.ctx();
    let list = Array::new(ctx.clone())?;
    let collect = closure_with(ctx, "", 2, &[list.clone().into_value()], |call| {
        let list: Array = call.captured()[0].get()?;
        list.set(list.len(), call.arg(1))?;
        list.set(list.len(), call.arg(0))?;
        call.undefined()
    })?;
    original::<Function>(ctx, for_each)?.call::<_, ()>((This(collection.clone()), collect))?;
    list.iter().map(|value| value.map(Content::Known)).collect()
}
