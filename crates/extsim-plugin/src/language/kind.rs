//! The kinds of provider.

use crate::Result;
use crate::constants::{LANGUAGE_FEATURES, LIMITS};
use crate::data::Field;
use crate::model::Pool;

/// In the order of `LANGUAGE_FEATURES`, and then diagnostics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Completion,
    Hover,
    Definition,
    References,
    DocumentSymbols,
    SignatureHelp,
    PrepareRename,
    Rename,
    FormatDocument,
    FormatRange,
    CodeActions,
    SemanticTokens,
    FoldingRanges,
    InlayHints,
    DocumentSymbolTree,
    Diagnostics,
}

use Kind::*;

impl Kind {
    #[rustfmt::skip]
    pub const ALL: [Kind; 16] = [
        Completion, Hover, Definition, References, DocumentSymbols, SignatureHelp, PrepareRename, Rename,
        FormatDocument, FormatRange, CodeActions, SemanticTokens, FoldingRanges, InlayHints, DocumentSymbolTree,
        Diagnostics,
    ];

    /// One of `LANGUAGE_FEATURES`.
    pub fn language(field: &Field) -> Result<Kind> {
        let name = field.one_of(LANGUAGE_FEATURES)?;
        Ok(Kind::ALL.into_iter().find(|kind| kind.name() == name).expect("each feature is a kind"))
    }

    /// Also the capability that its providers need.
    pub fn name(self) -> &'static str {
        LANGUAGE_FEATURES.get(self as usize).unwrap_or(&"diagnostics")
    }

    pub fn pool(self) -> Pool {
        Pool { name: self.name(), slots: LIMITS.max_pending_requests }
    }

    /// The fields that a caller adds to a request.
    pub fn inputs(self) -> &'static [&'static str] {
        match self {
            Completion | SignatureHelp => &["position", "context"],
            Hover | Definition | PrepareRename => &["position"],
            References => &["position", "includeDeclaration"],
            Rename => &["position", "newName"],
            FormatDocument => &["path", "formatOptions"],
            FormatRange => &["path", "formatOptions", "range"],
            CodeActions => &["path", "range", "context"],
            SemanticTokens => &["previousResultId"],
            InlayHints => &["range"],
            DocumentSymbols | FoldingRanges | DocumentSymbolTree | Diagnostics => &[],
        }
    }
}
