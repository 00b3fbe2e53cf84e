//! Makes up inputs that fit a command's parameters or schema.

use extsim_kernel::Random;
use serde_json::{Map, Value, json};

/// What a user might type, with the edges that code tends to forget.
pub const TEXTS: [&str; 10] =
    ["", "a", "hello world", " ", "0", "one\ntwo\n", "one\r\ntwo", "é😀", "(a.*", "__proto__"];
const NUMBERS: [f64; 8] = [0.0, 1.0, 2.0, 3.0, 10.0, 100.0, -1.0, 0.5];
const MOST_EXTRA_ITEMS: u64 = 3;

pub struct Values<'a> {
    pub random: &'a mut Random,
    /// Files of the workspace.
    pub paths: &'a [&'a str],
}

impl Values<'_> {
    /// A command that declares nothing takes null.
    pub fn input(&mut self, command: &Value) -> Value {
        let Some(parameters) = command["parameters"].as_array() else {
            return self.value("", &command["inputSchema"]["schema"]);
        };
        let fields = parameters.iter().filter_map(|it| {
            let schema = json!({ "type": it["type"], "enum": it["choices"] });
            self.field(it["name"].as_str()?, &schema, it["required"] == true)
        });
        Value::Object(fields.collect())
    }

    fn field(&mut self, name: &str, schema: &Value, is_required: bool) -> Option<(String, Value)> {
        (is_required || self.random.chance(0.6)).then(|| (name.into(), self.value(name, schema)))
    }

    fn value(&mut self, name: &str, schema: &Value) -> Value {
        if let Some(choice) = schema["enum"].as_array().and_then(|choices| self.random.pick(choices)) {
            return choice.clone();
        }
        let bound = |keyword: &str| schema[keyword].as_u64();
        match schema["type"].as_str().unwrap_or_default() {
            // Text stands for a secret that holds it.
            "object" if schema["format"].is_string() => "secret".into(),
            "object" => {
                let is_required =
                    |name: &String| schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == name));
                let properties = schema["properties"].as_object().into_iter().flatten();
                properties
                    .filter_map(|(name, schema)| self.field(name, schema, is_required(name)))
                    .collect::<Map<_, _>>()
                    .into()
            }
            "array" => {
                let length = bound("minItems").unwrap_or(0) + self.random.up_to(MOST_EXTRA_ITEMS);
                (0..length.min(bound("maxItems").unwrap_or(length)))
                    .map(|_| self.value(name, &schema["items"]))
                    .collect()
            }
            "string" => {
                let (text, shortest) = (self.text(name), bound("minLength").unwrap_or(0) as usize);
                let length =
                    text.chars().count().max(shortest).min(bound("maxLength").map_or(usize::MAX, |it| it as usize));
                text.chars().chain(std::iter::repeat('a')).take(length).collect::<String>().into()
            }
            "number" | "integer" => self.number(schema),
            "boolean" => self.random.chance(0.5).into(),
            _ => Value::Null,
        }
    }

    fn text(&mut self, name: &str) -> String {
        let sounds_like_a_path = ["path", "file"].iter().any(|word| name.to_lowercase().contains(word));
        let is_path = self.random.chance(if sounds_like_a_path { 0.85 } else { 0.2 });
        let path = self.random.pick(self.paths).copied().filter(|_| is_path);
        path.unwrap_or_else(|| self.random.one_of(TEXTS)).into()
    }

    fn number(&mut self, schema: &Value) -> Value {
        let (low, high) = (schema["minimum"].as_f64(), schema["maximum"].as_f64());
        let plain = self.random.one_of(NUMBERS);
        let number = self.random.one_of([low, high, None, None, None]).unwrap_or(plain);
        let number = number.max(low.unwrap_or(number)).min(high.unwrap_or(f64::MAX));
        let number =
            if schema["type"] == "integer" { number.ceil().min(high.unwrap_or(f64::MAX).floor()) } else { number };
        // So that a story says 1 and not 1.0.
        if number as i32 as f64 == number { (number as i32).into() } else { number.into() }
    }
}
