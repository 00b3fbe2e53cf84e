//! Any value as one readable line, without running a getter or a proxy's trap.

use extsim_realm::{Host as Instance, charge, class_name, closure_with, describe, original, own_value, to_string};
use rquickjs::function::This;
use rquickjs::promise::PromiseState;
use rquickjs::{Array, Function, Object, Promise, Result, Value};

const MAX_DEPTH: usize = 5;
/// Of one array, object or collection.
const MAX_ITEMS: usize = 100;
/// Of the whole value.
const MAX_VALUES: usize = 2000;
/// Of a string within a value.
const MAX_LETTERS: usize = 1000;

pub fn inspect(value: &Value<'_>) -> Result<String> {
    Inspector { ancestors: Vec::new(), values_left: MAX_VALUES }.value(value)
}

struct Inspector<'js> {
    ancestors: Vec<Object<'js>>,
    values_left: usize,
}

impl<'js> Inspector<'js> {
    fn value(&mut self, value: &Value<'js>) -> Result<String> {
        self.values_left = self.values_left.saturating_sub(1);
        let Some(object) = value.as_object() else { return primitive(value) };
        if self.ancestors.contains(object) {
            return Ok("[Circular]".into());
        }
        if self.ancestors.len() == MAX_DEPTH {
            return Ok(if value.is_array() { "[…]" } else { "{…}" }.into());
        }
        self.ancestors.push(object.clone());
        let text = self.object(object);
        self.ancestors.pop();
        text
    }

    fn object(&mut self, object: &Object<'js>) -> Result<String> {
        if let Some(proxy) = object.as_proxy() {
            return match proxy.target().map_err(|_| object.ctx().catch()) {
                Ok(target) => Ok(format!("Proxy({})", self.value(&target)?)),
                Err(_) => Ok("Proxy(revoked)".into()),
            };
        }
        if object.is_function() {
            return Ok(function_name(object).map_or("[Function]".into(), |name| format!("[Function {name}]")));
        }
        let interface = Instance::of(object).and_then(|instance| instance.interface());
        if object.is_error() || interface.is_some_and(|it| it.name() == "DOMException") {
            return Ok(describe(object).message);
        }
        if let Some(interface) = interface.filter(|it| matches!(it.name(), "URL" | "Location" | "WorkerLocation")) {
            let text = ask(&interface.prototype(object.ctx())?, "toString", object);
            return Ok(format!("{}({})", interface.name(), text.as_ref().map_or(Ok(String::new()), primitive)?));
        }
        let class = class_name(object)?;
        match class.as_str() {
            "Array" => {
                self.list(object, own_value(object, "length").and_then(|it| it.as_number()).unwrap_or(0.0) as usize)
            }
            "Map" | "Set" => self.collection(object, &class),
            "Promise" => self.promise(&object.as_value().get()?),
            "Date" => {
                Ok(ask_class(&class, "toISOString", object).map_or(Ok("Invalid Date".into()), |it| to_string(&it))?)
            }
            "RegExp" => ask_class(&class, "toString", object).map_or(Ok(class), |it| to_string(&it)),
            "BigInt" | "Boolean" | "Number" | "String" | "Symbol" => {
                let inner = ask_class(&class, "valueOf", object).as_ref().map_or(Ok(String::new()), primitive)?;
                Ok(format!("{class}({inner})"))
            }
            _ if class.ends_with("Array") => Ok(format!("{class} {}", self.list(object, typed_length(object))?)),
            _ => self.properties(object),
        }
    }

    /// Shows the first of `count` items, and says how many more there are.
    fn items(&mut self, count: usize, item: &mut dyn FnMut(&mut Self, usize) -> Result<String>) -> Result<String> {
        let mut shown = Vec::new();
        while shown.len() < count.min(MAX_ITEMS) && self.values_left > 0 {
            shown.push(item(self, shown.len())?);
        }
        if shown.len() < count {
            shown.push(format!("… {} more", count - shown.len()));
        }
        Ok(shown.join(", "))
    }

    fn list(&mut self, list: &Object<'js>, length: usize) -> Result<String> {
        let items = self.items(length, &mut |this, index| {
            own_value(list, &index.to_string()).map_or(Ok("empty".into()), |item| this.value(&item))
        })?;
        Ok(format!("[{items}]"))
    }

    fn properties(&mut self, object: &Object<'js>) -> Result<String> {
        let keys = object.keys::<rquickjs::String>().collect::<Result<Vec<_>>>()?;
        charge(object.ctx(), keys.len() as u64)?;
        let items = self.items(keys.len(), &mut |this, index| {
            let key = to_string(&keys[index])?;
            let value = own_value(object, &key).map_or(Ok("[Getter]".into()), |value| this.value(&value))?;
            let is_plain = !key.is_empty() && key.chars().all(|it| it.is_alphanumeric() || "_$".contains(it));
            Ok(format!("{}: {value}", if is_plain { key } else { quoted(&key) }))
        })?;
        let class = object.get_prototype().and_then(|it| own_value(&it, "constructor")?.into_object());
        Ok(match class.as_ref().and_then(function_name).filter(|name| name != "Object") {
            Some(name) => format!("{name} {{{items}}}"),
            None => format!("{{{items}}}"),
        })
    }

    fn collection(&mut self, collection: &Object<'js>, class: &str) -> Result<String> {
        let ctx = collection.ctx();
        let flat = Array::new(ctx.clone())?;
        let gather = closure_with(ctx, "", 2, &[flat.clone().into_value()], |call| {
            let flat: Array = call.captured()[0].get()?;
            flat.set(flat.len(), call.arg(1))?;
            flat.set(flat.len(), call.arg(0))?;
            call.undefined()
        })?;
        original::<Function>(ctx, &format!("{class}.prototype.forEach"))?
            .call::<_, ()>((This(collection.clone()), gather))?;
        let items = self.items(flat.len() / 2, &mut |this, index| {
            let key = this.value(&flat.get(index * 2)?)?;
            if class == "Set" { Ok(key) } else { Ok(format!("{key} => {}", this.value(&flat.get(index * 2 + 1)?)?)) }
        })?;
        Ok(format!("{class}({}) {{{items}}}", flat.len() / 2))
    }

    fn promise(&mut self, promise: &Promise<'js>) -> Result<String> {
        let Some(result) = promise.result::<Value>() else { return Ok("Promise {<pending>}".into()) };
        let state = if promise.state() == PromiseState::Rejected { "<rejected> " } else { "" };
        Ok(format!("Promise {{{state}{}}}", self.value(&result.unwrap_or_else(|_| promise.ctx().catch()))?))
    }
}

fn primitive(value: &Value<'_>) -> Result<String> {
    Ok(match value.as_number() {
        Some(zero) if zero == 0.0 && zero.is_sign_negative() => "-0".into(),
        _ if value.is_string() => quoted(&to_string(value)?),
        _ if value.is_big_int() => format!("{}n", to_string(value)?),
        _ => describe(value).message,
    })
}

fn quoted(text: &str) -> String {
    let end = text.char_indices().nth(MAX_LETTERS).map_or(text.len(), |(end, _)| end);
    format!("{}{}", serde_json::Value::from(&text[..end]), if end < text.len() { "…" } else { "" })
}

fn function_name(function: &Object<'_>) -> Option<String> {
    to_string(&own_value(function, "name").filter(Value::is_string)?).ok().filter(|name| !name.is_empty())
}

/// Finds the end by halving, since a subclass may have replaced the `length` getter.
fn typed_length(array: &Object<'_>) -> usize {
    let has = |index: usize| own_value(array, &index.to_string()).is_some();
    (0..31).rev().fold(0, |length, bit| if has(length + (1 << bit) - 1) { length + (1 << bit) } else { length })
}

/// Calls a method of `prototype`, whatever `this` has under that name. `None` if it throws.
fn ask<'js>(prototype: &Object<'js>, method: &str, this: &Object<'js>) -> Option<Value<'js>> {
    let result = own_value(prototype, method)?.into_function()?.call((This(this.clone()),));
    result.map_err(|_| this.ctx().catch()).ok()
}

fn ask_class<'js>(class: &str, method: &str, this: &Object<'js>) -> Option<Value<'js>> {
    let class = own_value(&this.ctx().globals(), class)?.into_object()?;
    ask(own_value(&class, "prototype")?.as_object()?, method, this)
}
