//! A registered provider: what it answers for, and what it may do.

use super::kind::Kind;
use crate::data::Field;
use crate::model::Id;
use crate::{Code, Result};

/// What a provider may do besides answer. Each is a capability of a host and an option of a registry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Resolve,
    Snippets,
    Delta,
}

impl Extra {
    pub const ALL: [Extra; 3] = [Extra::Resolve, Extra::Snippets, Extra::Delta];

    pub fn option(self) -> &'static str {
        ["resolve", "snippets", "semanticDelta"][self as usize]
    }

    /// `None` if providers of this kind cannot have it.
    pub fn capability(self, kind: Kind) -> Option<&'static str> {
        match (self, kind) {
            (Extra::Resolve, Kind::Completion) => Some("completion-resolve"),
            (Extra::Resolve, Kind::CodeActions) => Some("code-action-resolve"),
            (Extra::Snippets, Kind::Completion) => Some("completion-snippets"),
            (Extra::Delta, Kind::SemanticTokens) => Some("semantic-tokens-delta"),
            _ => None,
        }
    }
}

/// Who registers a provider.
pub struct Owner {
    pub plugin: String,
    /// `None` in a registry that has no host.
    pub activation: Option<Id>,
    pub declared: Vec<Extra>,
}

pub struct Provider {
    pub id: Id,
    pub kind: Kind,
    pub owner: Owner,
    pub languages: Vec<String>,
    pub priority: i32,
}

impl Provider {
    /// `methods` holds what JavaScript found under each method's name.
    pub fn parse(id: Id, kind: Kind, owner: Owner, selector: &Field, methods: &Field) -> Result<Provider> {
        let selector = selector.shape(&["languages", "priority"])?;
        let languages = selector.get("languages").unique(1..=16, |language| Ok(language.id()?.to_owned()))?;
        let priority = selector.maybe("priority", |priority| priority.integer(-100..=100))?.unwrap_or(0);
        let provider = Provider { id, kind, owner, languages, priority };

        let methods = methods.open_shape()?;
        methods.get(if kind == Kind::Diagnostics { "provideDiagnostics" } else { "provide" }).function()?;
        for (extra, name) in [(Extra::Resolve, "resolve"), (Extra::Delta, "provideDelta")] {
            let present = methods.maybe(name, Field::function)?.is_some();
            if present != provider.may(extra) {
                let problem = match (provider.declaration(extra), present) {
                    (None, _) => format!("has {name}(), which providers of this kind cannot have"),
                    (Some(declaration), true) => format!("has {name}(), which needs {declaration}"),
                    (Some(declaration), false) => format!("has no {name}(), which {declaration} promises"),
                };
                return Err(Code::PermissionDenied.error(format!("{} {problem}", provider.label())));
            }
        }
        Ok(provider)
    }

    pub fn may(&self, extra: Extra) -> bool {
        self.owner.declared.contains(&extra) && extra.capability(self.kind).is_some()
    }

    /// How its owner would declare an extra, for messages.
    pub fn declaration(&self, extra: Extra) -> Option<String> {
        let capability = extra.capability(self.kind)?;
        Some(match self.owner.activation {
            Some(_) => format!("the capability {capability:?}"),
            None => format!("the option {:?}", extra.option()),
        })
    }

    pub fn label(&self) -> String {
        format!("the {} provider of plugin {:?}", self.kind.name(), self.owner.plugin)
    }
}
