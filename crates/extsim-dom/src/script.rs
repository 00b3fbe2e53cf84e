//! What a `<script>` is, and whether it may still run.

use crate::{Dom, NodeId, ns};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScriptState {
    /// It runs once it is in a document and has a source.
    #[default]
    Waiting,
    /// It runs when the parser reaches its end.
    InParser,
    /// It has had its turn, or came from markup whose scripts never run.
    Started,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptKind {
    Classic,
    Module,
    ImportMap,
}

impl Dom {
    pub fn is_script(&self, id: NodeId) -> bool {
        self.element(id).is_some_and(|it| &*it.name.local == "script" && matches!(it.name.ns, ns!(html) | ns!(svg)))
    }

    pub fn script_state(&self, script: NodeId) -> ScriptState {
        self.node_state(script).copied().unwrap_or_default()
    }

    pub fn set_script_state(&mut self, script: NodeId, state: ScriptState) {
        *self.node_state_mut(script) = state;
    }

    /// `None` for one that does not run, such as a block of data.
    pub fn script_kind(&self, script: NodeId) -> Option<ScriptKind> {
        let kind = self.attribute(script, "type").unwrap_or("").trim().to_ascii_lowercase();
        let subtype = kind.strip_prefix("text/").or(kind.strip_prefix("application/"));
        match (&*kind, subtype) {
            ("module", _) => Some(ScriptKind::Module),
            ("importmap", _) => Some(ScriptKind::ImportMap),
            _ if self.has_attribute(script, "nomodule") => None,
            ("", _) | (_, Some("javascript" | "x-javascript" | "ecmascript" | "x-ecmascript")) => {
                Some(ScriptKind::Classic)
            }
            _ => None,
        }
    }

    /// The content security policies that the `<meta>` elements in a document's head give.
    pub fn declared_policies(&self, document: NodeId) -> impl Iterator<Item = &str> {
        let metas = self.head(document).into_iter().flat_map(|head| self.children(head));
        let is_policy = |it: &str| it.eq_ignore_ascii_case("content-security-policy");
        metas
            .filter(move |&it| self.attribute(it, "http-equiv").is_some_and(is_policy))
            .filter_map(|it| self.attribute(it, "content"))
    }
}
