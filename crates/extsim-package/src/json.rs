//! JSON as Chromium reads it in manifests and locale files, with a way back from a value to its place in the text.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Deserialize;
use serde_json::Value;
use serde_json_lenient::Deserializer;
use serde_json_lenient::de::SliceRead;
use serde_json_lenient::value::RawValue;

use crate::files::Files;
use crate::problem::{Findings, Place, Problem};

/// The size of the largest manifest or locale file.
const MAX_JSON_BYTES: u64 = 16 << 20;
/// Finding a place reads the file again, so a file with thousands of faults gets places for the first ones only.
const MAX_PLACED: usize = 30;
const AS_UTF_8: &str = "save the file as UTF-8";

/// A JSON file and the text that it came from.
pub(crate) struct Document {
    file: String,
    text: String,
    pub value: Value,
}

impl Document {
    pub fn read(files: &Files, file: &str) -> Result<Self, Problem> {
        if files.size(file).is_ok_and(|size| size > MAX_JSON_BYTES) {
            let message = format!("the file is larger than the limit of {} MiB", MAX_JSON_BYTES >> 20);
            return Err(Problem::new(file, message, "move the data to a file of its own"));
        }
        let bytes = files.fetch(file).map_err(|error| Problem::new(file, error, "put a readable file there"))?;
        let bytes = without_mark(&bytes);
        let mut parser = parser(bytes);
        match Value::deserialize(&mut parser).and_then(|value| parser.end().map(|()| value)) {
            Ok(value) => Ok(Self { text: String::from_utf8_lossy(bytes).into(), ..Self::from_value(file, value) }),
            Err(error) => Err(syntax_problem(file, bytes, error.line(), error.column(), &error)),
        }
    }

    /// Chromium keeps an object's keys sorted, and `runtime.getManifest()` shows it.
    pub fn from_value(file: &str, mut value: Value) -> Self {
        value.sort_all_objects();
        Self { file: file.into(), text: String::new(), value }
    }

    pub fn root<'a>(&'a self, findings: &'a RefCell<Findings>) -> Node<'a> {
        Node { value: Some(&self.value), path: Vec::new(), document: self, findings }
    }

    /// Where the value at `path` begins or, if there is none, the nearest value around it.
    fn place(&self, path: &[Step<'_>]) -> Option<Place> {
        let mut found = <&RawValue>::deserialize(&mut parser(self.text.as_bytes())).ok()?;
        for step in path {
            let parser = &mut parser(found.get().as_bytes());
            let child = match *step {
                Step::Key(key) => BTreeMap::<String, _>::deserialize(parser).ok().and_then(|mut map| map.remove(key)),
                Step::Index(index) => Vec::deserialize(parser).ok().and_then(|list| list.get(index).copied()),
            };
            let Some(child) = child else { break };
            found = child;
        }
        Some(Place::at(&self.text, found.get().as_ptr().addr() - self.text.as_ptr().addr()))
    }
}

/// The parser that Chromium uses, with the options that it gives for extensions.
fn parser(bytes: &[u8]) -> Deserializer<SliceRead<'_>> {
    let (replace_invalid, newlines_in_strings, controls_in_strings, v_escapes, x_escapes) =
        (false, true, false, false, true);
    let read = SliceRead::new(bytes, replace_invalid, newlines_in_strings, controls_in_strings, v_escapes, x_escapes);
    let mut parser = Deserializer::new(read);
    parser.set_allow_comments(true);
    parser.set_ignore_trailing_commas(false);
    parser
}

pub(crate) fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Explains a parser's `error`, whose `column` counts bytes.
pub(crate) fn syntax_problem(file: &str, bytes: &[u8], line: usize, column: usize, error: &dyn Display) -> Problem {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes).filter(|(it, _)| *it != encoding_rs::UTF_8) {
        return Problem::new(file, format!("the file is {}, which Chromium does not read", encoding.name()), AS_UTF_8);
    }
    let line_start: usize = bytes.split_inclusive(|&byte| byte == b'\n').take(line.max(1) - 1).map(<[u8]>::len).sum();
    let stop = (line_start + column.saturating_sub(1)).min(bytes.len());
    let (text, mut offset) = (String::from_utf8_lossy(bytes), String::from_utf8_lossy(&bytes[..stop]).len());
    offset = text.floor_char_boundary(offset);
    let error = error.to_string();
    let reason = error.rsplit_once(" at line ").map_or(&*error, |(reason, _)| reason);
    let (front, found) = (&text[..offset], text[offset..].chars().next().unwrap_or_default());
    let fix = match reason {
        "trailing comma" => {
            offset = front.trim_end().strip_suffix(',').map_or(offset, str::len);
            "remove the comma after the last item"
        }
        "invalid unicode code point" => AS_UTF_8,
        "invalid escape" => "write / in a path, or \\\\ for a backslash",
        "recursion limit exceeded" => "nest lists and objects fewer than 128 deep",
        "trailing characters" => "remove what follows the end, or the bracket that ends it too soon",
        _ if text.trim().is_empty() => "the file is empty: write its contents",
        _ if reason.starts_with("EOF") => "close the bracket, string or comment that is still open",
        _ if reason.starts_with("control character") => "close the string, or write a tab as \\t",
        _ if reason.starts_with("invalid type") => "write a list of rules, in [ and ]",
        _ if "'‘’“”„".contains(found) => "write strings in straight double quotes",
        _ if found.is_whitespace() && !found.is_ascii() => "replace this special space with a plain one",
        _ if matches!(found, '/' | '#') => "remove the comment",
        _ if found == '`' => "remove the backticks",
        _ if reason.starts_with("expected `,`") => "add the comma or the closing bracket that is missing before this",
        "key must be a string" => "put the key in double quotes",
        _ => "correct the syntax here",
    };
    Problem {
        place: Some(Box::new(Place::at(&text, offset))),
        ..Problem::new(file, format!("not valid JSON: {reason}"), fix)
    }
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A value in a document, which may be absent. Asking for it as the wrong type records an error and yields nothing.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub value: Option<&'a Value>,
    path: Vec<Step<'a>>,
    document: &'a Document,
    findings: &'a RefCell<Findings>,
}

impl<'a> Node<'a> {
    pub fn get(&self, key: &'a str) -> Self {
        self.child(Step::Key(key), self.value.and_then(|value| value.get(key)))
    }

    fn child(&self, step: Step<'a>, value: Option<&'a Value>) -> Self {
        Self { value, path: [&self.path[..], &[step]].concat(), ..*self }
    }

    pub fn is_present(&self) -> bool {
        self.value.is_some()
    }

    /// Records an error if the value is absent. `example` is a value that would do.
    pub fn required(self, example: &str) -> Self {
        if let (None, Some(Step::Key(key))) = (self.value, self.path.last()) {
            self.error("this key is required", format!("add \"{key}\": {example}"));
        }
        self
    }

    pub fn string(&self) -> Option<&'a str> {
        self.typed(Value::as_str, "a string")
    }

    pub fn nonempty_string(&self) -> Option<&'a str> {
        if self.value.is_some_and(|value| value == "") {
            self.error("this cannot be empty", "write some text here");
        }
        self.string()
    }

    pub fn flag(&self) -> Option<bool> {
        self.typed(Value::as_bool, "true or false")
    }

    pub fn object(self) -> Option<Self> {
        self.typed(Value::as_object, "an object").map(|_| self)
    }

    pub fn items(&self) -> Vec<Self> {
        let items = self.typed(Value::as_array, "a list").into_iter().flatten();
        items.enumerate().map(|(index, item)| self.child(Step::Index(index), Some(item))).collect()
    }

    /// The strings of a list, each with its node.
    pub fn strings(&self) -> Vec<(&'a str, Self)> {
        self.items().into_iter().filter_map(|item| Some((item.string()?, item))).collect()
    }

    pub fn entries(&self) -> Vec<(&'a str, Self)> {
        let entries = self.typed(Value::as_object, "an object").into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), self.child(Step::Key(key), Some(value)))).collect()
    }

    /// The meaning of a string that must be one of a few.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.string()?;
        let choice = choices.iter().find(|(name, _)| *name == text);
        if choice.is_none() {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            self.error(format!("\"{text}\" is not allowed here"), format!("write {}", names.join(" or ")));
        }
        choice.map(|(_, meaning)| *meaning)
    }

    fn typed<T>(&self, convert: fn(&'a Value) -> Option<T>, expected: &str) -> Option<T> {
        let value = self.value?;
        let converted = convert(value);
        if converted.is_none() {
            let found = match value {
                Value::Null => "null",
                Value::Bool(_) => "a boolean",
                Value::Number(_) => "a number",
                Value::String(_) => "a string",
                Value::Array(_) => "a list",
                Value::Object(_) => "an object",
            };
            self.error(format!("expected {expected}, found {found}"), format!("write {expected} here"));
        }
        converted
    }

    /// Records a fault for which Chromium refuses the extension.
    pub fn error(&self, message: impl Display, fix: impl Display) {
        let errors = &mut self.findings.borrow_mut().errors;
        errors.push(self.locate(Problem::new(&self.document.file, message, fix), errors.len()));
    }

    /// Records a fault, if there is one, in a file that this value names.
    pub fn report(&self, problem: Option<Problem>) {
        self.findings.borrow_mut().errors.extend(problem);
    }

    /// Records a fault that Chromium lets pass.
    pub fn warn(&self, message: impl Display, fix: impl Display) {
        let warnings = &mut self.findings.borrow_mut().warnings;
        warnings.push(self.locate(Problem::new(&self.document.file, message, fix), warnings.len()));
    }

    fn locate(&self, problem: Problem, earlier: usize) -> Problem {
        let key = self.path.iter().fold(String::new(), |path, step| match step {
            Step::Key(key) if path.is_empty() => (*key).into(),
            Step::Key(key) => format!("{path}.{key}"),
            Step::Index(index) => format!("{path}[{index}]"),
        });
        let place = if earlier < MAX_PLACED { self.document.place(&self.path).map(Box::new) } else { None };
        Problem { place, key: Some(key).filter(|key| !key.is_empty()), ..problem }
    }
}
