//! Joins the schemas to the survey. `extsim-schema/data/README.md` describes the rows.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::Schemas;
use super::survey::Survey;

/// The keys of a schema that decide whether a value is accepted, other than those that hold more schemas.
const PLAIN_KEYS: &str = "type $ref optional minimum maximum minLength maxLength minItems maxItems preserveNull \
    serializableFunction isInstanceOf";

pub fn build(schemas: &Schemas, survey: &Survey) -> Result<String> {
    let mut members = Map::new();
    for (path, found) in survey.contexts.iter().flat_map(|(_, found)| found) {
        members.entry(path).or_insert_with(|| found.clone());
    }
    let mut table = Table { schemas, survey, members: &members, rows: BTreeMap::new() };
    table.rows.insert("#permissions".into(), json!(survey.known_permissions));
    table.rows.insert("#grantable".into(), json!(survey.grantable_permissions));
    table.rows.insert("#root".into(), json!({ "kind": { "object": table.children("") } }));
    for (path, found) in &members {
        let row = table.row(path, found).with_context(|| format!("in chrome.{path}"))?;
        table.rows.insert(path.clone(), row);
    }
    Ok(table.rows.iter().map(|(key, row)| format!("{key}\t{row}\n")).collect())
}

struct Table<'a> {
    schemas: &'a Schemas,
    survey: &'a Survey,
    members: &'a Map<String, Value>,
    rows: BTreeMap<String, Value>,
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn named<'a>(list: &'a Value, key: &str, name: &str) -> Option<&'a Value> {
    items(list).find(|item| item[key] == name)
}

/// An object without the fields that are null, false or an empty list.
fn without_defaults(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != false && *value != json!([]));
    }
    object
}

impl<'a> Table<'a> {
    fn row(&mut self, path: &str, found: &Value) -> Result<Value> {
        let (parent, _) = split(path);
        let (contexts, needs) = (self.contexts(path), self.needs(path)?);
        Ok(without_defaults(json!({
            "contexts": (contexts != self.contexts(parent)).then_some(contexts),
            "needs": (needs != self.needs(parent)?).then_some(needs),
            "chromeOnly": parent.is_empty() && found["inBrowser"] != true,
            "kind": self.kind(path, found)?,
        })))
    }

    fn children(&self, parent: &str) -> Vec<&'a str> {
        self.members.keys().map(|path| split(path)).filter(|(of, _)| *of == parent).map(|(_, name)| name).collect()
    }

    fn contexts(&self, path: &str) -> Vec<&'static str> {
        let contexts = self.survey.contexts.iter();
        contexts.filter(|(_, found)| path.is_empty() || found.contains_key(path)).map(|(name, _)| *name).collect()
    }

    /// The grants of which any one exposes `path`; none if it is always there.
    fn needs(&self, path: &str) -> Result<Vec<&'a str>> {
        let has = |paths: &[String]| paths.iter().any(|one| one == path);
        let privileged = self.contexts(path).iter().any(|context| matches!(*context, "worker" | "page"));
        if path.is_empty() || !privileged || has(&self.survey.baseline) {
            return Ok(Vec::new());
        }
        let grants: Vec<_> =
            self.survey.grants.iter().filter(|(_, paths)| has(paths)).map(|(name, _)| &**name).collect();
        ensure!(!grants.is_empty(), "no single permission or manifest key exposes it");
        Ok(grants)
    }

    fn kind(&mut self, path: &str, found: &Value) -> Result<Value> {
        let (parent, name) = split(path);
        if matches!(name, "addRules" | "getRules" | "removeRules") {
            return self.rules_function(path);
        }
        let owner = self.owner(parent).unwrap_or(&Value::Null);
        Ok(match found["is"].as_str() {
            Some("object") => json!({ "object": self.children(path) }),
            Some("event") => {
                json!({ "event": self.event(named(&owner["events"], "name", name).context("no schema")?)? })
            }
            Some("function") => match named(&owner["functions"], "name", name) {
                Some(function) => json!({ "function": self.function(path, function, &found["label"])? }),
                None if self.type_named(path).is_some() => {
                    json!({ "constructor": self.spec(&json!({ "$ref": path }))? })
                }
                None => json!("opaque"),
            },
            _ if found["value"].is_object() => json!({ "constant": found["value"] }),
            _ if owner["properties"][name].get("value").is_none() && self.schemas.contains_key(parent) => {
                json!("variable")
            }
            _ => json!({ "constant": found["value"] }),
        })
    }

    /// The schema that declares the members of `path`: a namespace, a property, or a property's type.
    fn owner(&self, path: &str) -> Option<&'a Value> {
        self.schemas.get(path).or_else(|| {
            let property = self.property(path)?;
            property["$ref"].as_str().map_or(Some(property), |name| self.type_named(name))
        })
    }

    fn property(&self, path: &str) -> Option<&'a Value> {
        let (parent, name) = path.rsplit_once('.')?;
        self.owner(parent)?["properties"].get(name)
    }

    fn type_named(&self, name: &str) -> Option<&'a Value> {
        named(&self.schemas.get(split(name).0)?["types"], "id", name)
    }

    fn function(&mut self, path: &str, function: &Value, label: &Value) -> Result<Value> {
        let reply = match function.get("returns_async") {
            None => Value::Null,
            Some(reply) if reply.get("does_not_support_promises").is_none() => json!("promise"),
            Some(reply) if reply["optional"] == true => json!("optionalCallback"),
            Some(_) => json!("callback"),
        };
        let (parent, name) = split(path);
        let property = self.property(parent);
        let by_type = || Some(format!("{}.{name}", property?["$ref"].as_str()?));
        let label = label.as_str().map(String::from).or_else(by_type);
        // A setting declares the type of its value as its second constructor argument.
        let setting = property.and_then(|property| property["value"].get(1));
        Ok(without_defaults(json!({
            "label": label.filter(|label| label != path),
            "parameters": self.parameters(&function["parameters"])?,
            "reply": reply,
            "setting": setting.filter(|_| name == "set").map(|spec| self.spec(spec)).transpose()?,
        })))
    }

    /// A method of a declarative event. The bindings fill in its first two parameters.
    fn rules_function(&mut self, path: &str) -> Result<Value> {
        let methods = &self.type_named("events.Event").context("no events.Event")?["functions"];
        let mut function = named(methods, "name", split(path).1).context("no schema")?.clone();
        function["parameters"] = items(&function["parameters"]).skip(2).cloned().collect();
        Ok(json!({ "function": self.function(path, &function, &Value::Null)? }))
    }

    fn event(&mut self, event: &Value) -> Result<Value> {
        let options = &event["options"];
        Ok(without_defaults(json!({
            "filters": event.get("filters").is_some() || options["supportsFilters"] == true,
            "extraParameters": self.parameters(&event["extraParameters"])?,
            "maxListeners": options["maxListeners"],
        })))
    }

    fn parameters(&mut self, list: &Value) -> Result<Vec<Value>> {
        items(list).map(|parameter| Ok(json!([parameter["name"], self.spec(parameter)?]))).collect()
    }

    /// Cuts a schema down, and adds a row for each type that it refers to.
    fn spec(&mut self, schema: &Value) -> Result<Value> {
        let mut spec = Map::new();
        for (key, value) in schema.as_object().context("a schema is not an object")? {
            let value = match key.as_str() {
                "items" | "additionalProperties" => self.spec(value)?,
                "choices" => items(value).map(|choice| self.spec(choice)).collect::<Result<_>>()?,
                "enum" => items(value).map(|entry| entry.get("name").unwrap_or(entry).clone()).collect(),
                "properties" => {
                    let properties = value.as_object().into_iter().flatten();
                    properties.map(|(name, property)| Ok((name, self.spec(property)?))).collect::<Result<_>>()?
                }
                _ if PLAIN_KEYS.split_whitespace().any(|plain| plain == key) => value.clone(),
                _ => continue,
            };
            spec.insert(key.clone(), value);
        }
        if let Some(name) = schema["$ref"].as_str()
            && !self.rows.contains_key(&format!("${name}"))
        {
            // The placeholder ends the recursion of a type that contains itself.
            self.rows.insert(format!("${name}"), Value::Null);
            let target = self.spec(self.type_named(name).with_context(|| format!("no type {name}"))?)?;
            self.rows.insert(format!("${name}"), target);
        }
        Ok(Value::Object(spec))
    }
}
