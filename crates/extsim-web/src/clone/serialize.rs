use super::{Item, Node, Serialized, Shape};
use crate::exception::{DomException, dom_exception};
use crate::fetch::Blob;
use crate::idl::charge_bytes;
use extsim_realm::{Call, ErrorKind, Host, Snapshot, class_name, closure_with, original, own_value, throw, to_string};
use rquickjs::function::This;
use rquickjs::{Array, ArrayBuffer, Atom, Error, Filter, Function, IntoJs, Object, Result, Type, Value};
use std::collections::{HashMap, HashSet};

/// About where Chromium runs out of stack.
const MAX_DEPTH: usize = 2500;
const ERROR_CLASSES: [&str; 6] = ["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

impl Serialized {
    /// Copies `value`, then detaches the buffers in `transfer`. Errors are worded as those of `call`.
    pub fn new<'js>(call: &Call<'js>, value: &Value<'js>, transfer: &[Object<'js>]) -> Result<Serialized> {
        let mut writer = Writer { call, objects: Vec::new(), seen: HashMap::new() };
        writer.check_transferable(transfer)?;
        let root = writer.item(value, 0)?;
        let buffers = transfer.iter().enumerate().map(|(index, buffer)| {
            attached(buffer).ok_or_else(|| writer.refuse(&format!("ArrayBuffer at index {index} is already detached.")))
        });
        let buffers = buffers.collect::<Result<Vec<_>>>()?;
        buffers.into_iter().for_each(|mut buffer| buffer.detach());
        Ok(Serialized { root, objects: writer.objects })
    }
}

struct Writer<'a, 'js> {
    call: &'a Call<'js>,
    objects: Vec<Node>,
    seen: HashMap<Object<'js>, usize>,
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
            if class_name(object)? != "ArrayBuffer" {
                return Err(self.refuse(&format!("Value at index {index} does not have a transferable type.")));
            }
            if !seen.insert(object) {
                return Err(self.refuse(&format!("ArrayBuffer at index {index} is a duplicate of an earlier ArrayBuffer.")));
            }
        }
        Ok(())
    }

    fn item(&mut self, value: &Value<'js>, depth: usize) -> Result<Item> {
        charge_bytes(value.ctx(), size_of::<Item>())?;
        if let Some(object) = value.as_object() {
            return self.object(object, depth).map(Item::Object);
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
                if text.contains(char::REPLACEMENT_CHARACTER) { Item::Exact(snapshot(value)?) } else { Item::String(text) }
            }
            _ => Item::Exact(snapshot(value)?),
        })
    }

    fn object(&mut self, object: &Object<'js>, depth: usize) -> Result<usize> {
        if let Some(index) = self.seen.get(object) {
            return Ok(*index);
        }
        if depth > MAX_DEPTH {
            return Err(throw(object.ctx(), ErrorKind::Range, &self.call.failed("Maximum call stack size exceeded")));
        }
        let shape = self.shape(object, depth)?;
        let index = self.objects.len();
        self.seen.insert(object.clone(), index);
        self.objects.push(Node { shape, entries: Vec::new() });
        let known = match self.objects[index].shape {
            Shape::Object | Shape::Array { .. } => None,
            Shape::Map => Some(collection_entries(object, "Map.prototype.forEach")?),
            Shape::Set => Some(collection_entries(object, "Set.prototype.forEach")?),
            Shape::Error { .. } => Some(error_entries(object)?),
            _ => return Ok(index),
        };
        match known {
            Some(entries) => entries.iter().try_for_each(|(key, value)| self.entry(index, key, value, depth))?,
            None => self.properties(object, index, depth)?,
        }
        Ok(index)
    }

    fn properties(&mut self, object: &Object<'js>, index: usize, depth: usize) -> Result<()> {
        for key in object.own_keys::<Atom>(Filter::new().string().enum_only()) {
            let key = key?;
            // An earlier getter may have deleted it.
            if object.contains_key(key.clone())? {
                self.entry(index, key.to_js_string()?.as_value(), &object.get(key)?, depth)?;
            }
        }
        Ok(())
    }

    fn entry(&mut self, index: usize, key: &Value<'js>, value: &Value<'js>, depth: usize) -> Result<()> {
        let entry = (self.item(key, depth + 1)?, self.item(value, depth + 1)?);
        self.objects[index].entries.push(entry);
        Ok(())
    }

    fn shape(&mut self, object: &Object<'js>, depth: usize) -> Result<Shape> {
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
            "ArrayBuffer" | "BigInt" | "Boolean" | "Date" | "Number" | "RegExp" | "String" => Shape::Leaf(snapshot(object)?),
            "Error" => {
                let name = to_string(&object.get("name")?)?;
                Shape::Error { class: ERROR_CLASSES.into_iter().find(|class| *class == name).unwrap_or("Error") }
            }
            view if view == "DataView" || view.ends_with("Array") => Shape::View {
                buffer: self.item(&object.get("buffer")?, depth + 1)?,
                offset: object.get("byteOffset")?,
                length: object.get(if view == "DataView" { "byteLength" } else { "length" })?,
                class,
            },
            "Generator" | "Symbol" => return Err(self.uncloneable(&format!("[object {class}]"))),
            _ if class.ends_with(" Iterator") => return Err(self.uncloneable(&format!("[object {class}]"))),
            _ => return Err(self.uncloneable(&format!("#<{class}>"))),
        })
    }

    fn platform_shape(&self, host: &Host<'js>) -> Result<Shape> {
        let (object, name) = (host.object(), host.interface().map_or("Object", |interface| interface.name()));
        if let Some(blob) = host.payload::<Blob>() {
            Ok(Shape::Blob(Blob::clone(&blob)))
        } else if let Some(exception) = host.payload::<DomException>() {
Ok(Shape::DomException { name: exception.name.clone(), message: exception.message.clone() })
        } else if *object == object.ctx().globals() {
            Err(self.uncloneable(&format!("#<{name}>")))
        } else {
            Err(self.uncloneable(&format!("{name} object")))
        }
    }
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

type Entries<'js> = Vec<(Value<'js>, Value<'js>)>;

/// The entries of a map, or each value of a set twice.
fn collection_entries<'js>(collection: &Object<'js>, for_each: &str) -> Result<Entries<'js>> {
    let ctx = collection.ctx();
    let list = Array::new(ctx.clone())?;
    let collect = closure_with(ctx, "", 2, &[list.clone().into_value()], |call| {
        let list: Array = call.captured()[0].get()?;
        list.set(list.len(), call.arg(1))?;
        list.set(list.len(), call.arg(0))?;
        call.undefined()
    })?;
    original::<Function>(ctx, for_each)?.call::<_, ()>((This(collection.clone()), collect))?;
    (0..list.len()).step_by(2).map(|index| Ok((list.get(index)?, list.get(index + 1)?))).collect()
}

fn error_entries<'js>(error: &Object<'js>) -> Result<Entries<'js>> {
    let stack = Some(error.get("stack")?).filter(Value::is_string);
    let parts = [("stack", stack), ("message", own_value(error, "message")), ("cause", own_value(error, "cause"))];
    let present = parts.into_iter().filter_map(|(name, value)| Some((name, value?)));
    present.map(|(name, value)| Ok((name.into_js(error.ctx())?, value))).collect()
}
