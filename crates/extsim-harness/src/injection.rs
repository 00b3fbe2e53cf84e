//! `scripting.executeScript` up to the executor: the kit's checks and words, over the model's selection of frames.

use crate::{DocumentInfo, Error, Harness};
use extsim_browser::api::{Target, TargetError};
use extsim_schema::{GuestValue, Refusal, Shape};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

type Checked<T, V> = Result<T, Refusal<<V as GuestValue>::Error>>;

/// A `scripting.ScriptInjection` with no fault outside its target. Its `args` are left to the caller.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Injection {
    pub script: Script,
    pub world: String,
    pub inject_immediately: bool,
    #[serde(skip)]
    pub target: UncheckedTarget,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Script {
    Function { source: String },
    Files { files: Vec<String> },
}

/// A `scripting.InjectionTarget`, read before the browser is looked at, since reading may run getters.
#[derive(Debug)]
pub struct UncheckedTarget(Value);

/// A document that a target names.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScriptTarget {
    #[serde(flatten)]
    pub document: DocumentInfo,
    pub context_ids: Vec<String>,
}

fn invalid<T, E>(message: impl Into<String>) -> Result<T, Refusal<E>> {
    Err(Refusal::Invalid(message.into()))
}

fn check_keys<V: GuestValue>(what: &str, object: &V, known: &[&str]) -> Checked<(), V> {
    if object.shape() != Shape::Object {
        return invalid(format!("{what} must be an object"));
    }
    match object.keys()?.into_iter().find(|key| !known.contains(&key.as_str())) {
        Some(key) => invalid(format!("unsupported {what} option \"{key}\"")),
        None => Ok(()),
    }
}

fn given<V: GuestValue>(object: &V, key: &str) -> Result<Option<V>, V::Error> {
    Ok(Some(object.property(key)?).filter(|value| value.shape() != Shape::Undefined))
}

/// What JSON cannot hold becomes null, which no check accepts.
fn json_of<V: GuestValue>(value: Option<V>) -> Checked<Option<Value>, V> {
    value.as_ref().map(extsim_schema::script_result).transpose()
}

fn non_empty_list<T: for<'a> Deserialize<'a>>(list: &Value, is_valid: impl Fn(&T) -> bool) -> Option<Vec<T>> {
    Vec::deserialize(list).ok().filter(|items: &Vec<T>| !items.is_empty() && items.iter().all(is_valid))
}

impl Injection {
    pub fn read<V: GuestValue>(injection: &V) -> Checked<Injection, V> {
        check_keys("injection", injection, &["target", "func", "args", "files", "world", "injectImmediately"])?;
        let world = match json_of(given(injection, "world")?)? {
            None => "ISOLATED".into(),
            Some(Value::String(world)) if world == "ISOLATED" || world == "MAIN" => world,
            Some(_) => return invalid("world must be \"ISOLATED\" or \"MAIN\""),
        };
        let inject_immediately = match given(injection, "injectImmediately")?.map(|flag| flag.shape()) {
            None => false,
            Some(Shape::Boolean(flag)) => flag,
            Some(_) => return invalid("injectImmediately must be a boolean"),
        };
        let args = given(injection, "args")?.map(|args| args.shape());
        let script = match (given(injection, "func")?, json_of(given(injection, "files")?)?) {
            (Some(_), None) if !matches!(args, None | Some(Shape::Array(_))) => {
                return invalid("args must be a JSON-serializable array");
            }
            (Some(func), None) => Script::Function { source: source_of(&func)? },
            (None, Some(_)) if args.is_some() => return invalid("args cannot be used with files"),
            (None, Some(files)) => match non_empty_list(&files, |path: &String| !path.is_empty()) {
                Some(files) => Script::Files { files },
                None => return invalid("files must be a non-empty array of paths"),
            },
            _ => return invalid("provide exactly one of func and files"),
        };
        let target = UncheckedTarget::read(&injection.property("target")?)?;
        Ok(Injection { script, world, inject_immediately, target })
    }
}

fn source_of<V: GuestValue>(func: &V) -> Checked<String, V> {
    if func.shape() != Shape::Function {
        return invalid("func must be a function");
    }
    let source = func.source()?;
    // No script can end so, whatever its strings and comments hold.
    let body = source.rsplit_once('{').and_then(|(_, body)| body.strip_suffix('}'));
    if body.is_some_and(|body| body.trim() == "[native code]") {
        return invalid("func must have source text, which a native or bound function lacks");
    }
    Ok(source)
}

impl UncheckedTarget {
    pub fn read<V: GuestValue>(target: &V) -> Checked<UncheckedTarget, V> {
        const KEYS: [&str; 4] = ["tabId", "allFrames", "frameIds", "documentIds"];
        check_keys("target", target, &KEYS)?;
        let mut fields = json!({});
        for key in KEYS {
            if let Some(value) = json_of(given(target, key)?)? {
                fields[key] = value;
            }
        }
        Ok(UncheckedTarget(fields))
    }
}

impl Harness {
    /// The documents that a target names, by ascending frame ID.
    pub fn select_targets(&self, UncheckedTarget(fields): &UncheckedTarget) -> Result<Vec<ScriptTarget>, Error> {
        let refuse = |message: &str| Err(Error(message.into()));
        let Some(tab) = i32::deserialize(&fields["tabId"]).ok().filter(|id| *id >= 0) else {
            return refuse("tabId must be a non-negative integer");
        };
        let frames = fields.get("frameIds").map(|list| non_empty_list(list, |id: &i32| *id >= 0));
        let documents = fields.get("documentIds").map(|list| non_empty_list(list, |id: &String| !id.is_empty()));
        // A bad list goes to the model as an empty one, because some of the model's faults are reported first.
        let target = json!({
            "tabId": tab,
            "allFrames": fields["allFrames"] == true,
            "frameIds": frames.clone().map(Option::unwrap_or_default),
            "documentIds": documents.clone().map(Option::unwrap_or_default),
        });
        let selected = self.browser.select_frames(&Target::deserialize(target).expect("each field has its type"));
        let frames = match selected {
            Err(TargetError::NoTab(_)) => return refuse(&format!("tab {tab} does not exist")),
            _ if fields.get("allFrames").is_some_and(|it| !it.is_boolean()) => {
                return refuse("allFrames must be a boolean");
            }
            Err(TargetError::AllFramesWithIds | TargetError::BothKindsOfIds) => {
                return refuse("allFrames, frameIds and documentIds are mutually exclusive");
            }
            _ if frames == Some(None) => return refuse("frameIds must be a non-empty array of non-negative integers"),
            _ if documents == Some(None) => return refuse("documentIds must be a non-empty array of document IDs"),
            Err(error) => return Err(self.no_match(tab, error)),
            Ok(frames) if frames.is_empty() => return refuse(&format!("tab {tab} has no registered documents")),
            Ok(frames) => frames,
        };
        let documents = frames.iter().filter_map(|frame| self.browser.document_info(frame.document?));
        let with_contexts = |document: DocumentInfo| {
            let context_ids = self.browser.contexts_in(document.id).map(|context| context.name.clone()).collect();
            ScriptTarget { document, context_ids }
        };
        Ok(documents.map(with_contexts).collect())
    }

    fn no_match(&self, tab: i32, error: TargetError) -> Error {
        Error(match error {
            TargetError::InvalidDocumentId(document) | TargetError::NoDocument { document, .. } => {
                format!("document \"{document}\" does not exist in tab {tab}")
            }
            TargetError::NoFrame { frame, .. } if self.documents().iter().any(|it| it.tab_id == tab) => {
                format!("frame {frame} has no registered document in tab {tab}")
            }
            TargetError::NoFrame { frame, .. } => format!(
                "frame {frame} has no registered document in tab {tab}, which has no registered documents. Add one \
                 with contexts.documents.create()"
            ),
            other => other.to_string(),
        })
    }
}
