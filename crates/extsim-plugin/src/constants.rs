//! The SDK's public constants. `js/src/plugin/constants.js` is generated from [`exported`].

use crate::Code;
use crate::data::Value;

macro_rules! limits {
    ($($name:ident: $type:ident { $($field:ident: $value:expr),* $(,)? })*) => {
        $(
            #[non_exhaustive]
            pub struct $type { $(pub $field: usize),* }

            pub const $name: $type = $type { $($field: $value),* };

            impl $type {
                /// As JavaScript sees it, with camelCase keys.
                pub fn to_value(&self) -> Value {
                    Value::object([$((camel_case(stringify!($field)), self.$field.into())),*])
                }
            }
        )*
    };
}

limits! {
    LIMITS: Limits {
        json_bytes: 262_144, json_depth: 16, json_nodes: 10_000, json_object_properties: 128, json_array_items: 1000,
        manifest_bytes: 16_384, command_bytes: 16_384, request_bytes: 1_600_000, result_bytes: 1_600_000,
        document_bytes: 262_144, max_diagnostics: 500, max_language_items: 500, message_length: 2048, max_files: 1000,
        max_registrations: 32, max_commands: 64, max_pending_requests: 64, default_timeout_ms: 5000,
        max_timeout_ms: 30_000,
    }
    LANGUAGE_LIMITS: LanguageLimits {
        signatures: 16, parameters: 64, signature_label: 2048, documentation: 16_384, snippet_chars: 16_384,
        snippet_stops: 128, additional_edits: 32, resolve_data_bytes: 4096, resolve_tokens: 128,
        resolve_bytes: 4_194_304, resolve_ttl_ms: 60_000, resolve_pending: 4,
    }
    LANGUAGE_EDIT_LIMITS: LanguageEditLimits {
        actions: 100, diagnostic_indices: 500, title: 256, disabled_reason: 2048, tab_size: 16,
    }
    LANGUAGE_DISPLAY_LIMITS: LanguageDisplayLimits {
        semantic_tokens: 20_000, token_types: 64, token_modifiers: 16, delta_edits: 64, semantic_cache_entries: 8,
        semantic_cache_bytes: 4_194_304, semantic_cache_ttl_ms: 60_000, folding_ranges: 1000, folding_depth: 32,
        inlay_hints: 1000, symbols: 1000, symbol_depth: 16,
    }
    JOB_LIMITS: JobLimits {
        concurrent: 4, retained: 32, operations: 32, artifacts: 16, events: 256, event_bytes: 65_536,
        message_bytes: 2048, page_size: 64, default_timeout_ms: 300_000, max_timeout_ms: 1_800_000,
        retention_ms: 900_000,
    }
    BINARY_ARTIFACT_LIMITS: BinaryArtifactLimits {
        file_bytes: 1_073_741_824, chunk_bytes: 65_536, artifacts: 16, concurrent: 4,
    }
    JOB_STORE_LIMITS: JobStoreLimits {
        records: 256, record_bytes: 524_288, store_bytes: 67_108_864, retention_ms: 604_800_000, pending_writes: 32,
    }
    TEST_LIMITS: TestLimits {
        timers: 4096, steps: 10_000, pending: 64, faults: 256, files: 256, file_bytes: 262_144,
        workspace_bytes: 4_194_304, trace_events: 1024, trace_bytes: 1_048_576, resources: 1024,
    }
    DIAGNOSTIC_LIMITS: DiagnosticLimits {
        events: 256, pending: 64, export_bytes: 262_144, retention_ms: 300_000, sample_every: 1000,
        count: 1_000_000_000_000,
    }
}

pub const PROTOCOL_VERSION: u32 = 1;

/// The version of the SDK that this host is compatible with, which plugins see as `context.host.version`.
pub const SDK_VERSION: &str = "0.13.0";

pub const HOSTS: &[&str] = &["test-host", "workspace-host"];

#[rustfmt::skip]
mod lists {
    /// A version 1 manifest may request the first two, and the `ui` runtime the first four.
    pub const PERMISSIONS: &[&str] = &[
        "document.read", "diagnostics.publish", "language.provide", "settings.read", "workspace.read",
        "workspace.write", "backend.invoke", "secrets.resolve",
    ];
    pub const LANGUAGE_CAPABILITIES: &[&str] = &[
        "completion", "hover", "definition", "references", "document-symbols", "signature-help", "prepare-rename",
        "rename", "format-document", "format-range", "code-actions", "semantic-tokens", "folding-ranges",
        "inlay-hints", "document-symbol-tree",
        "completion-resolve", "completion-snippets", "code-action-resolve", "semantic-tokens-delta",
    ];
    pub const LANGUAGE_FEATURES: &[&str] = LANGUAGE_CAPABILITIES.split_at(15).0;
    pub const CODE_ACTION_KINDS: &[&str] = &[
        "quickfix", "refactor", "refactor.extract", "refactor.inline", "refactor.rewrite", "source.organizeImports",
        "source.fixAll",
    ];
    pub const SEMANTIC_STYLE_KEYS: &[&str] =
        &["plain", "keyword", "type", "function", "variable", "number", "string", "comment", "operator"];
    pub const TEST_FAULTS: &[&str] = &["delay", "deny", "disconnect", "drop", "corrupt", "exhaust"];
    pub const TEST_RESOURCE_KINDS: &[&str] = &["file-handle", "process", "subscription", "timer", "operation"];
    pub const TRACE_OPERATIONS: &[&str] =
        &["command", "language", "workspace", "project", "job", "binary", "settings", "secret", "backend"];
    pub const DIAGNOSTIC_OPERATIONS: &[&str] = &[
        "activation", "command", "language", "transport", "workspace", "project", "job", "binary", "settings",
        "secret", "backend", "dispose",
    ];
    pub const DIAGNOSTIC_RESOURCES: &[&str] = &[
        "plugins", "commands", "registrations", "pendingActivations", "pendingOperations", "providerOperations",
        "pendingJobs", "binaryOperations", "pendingCheckpoints", "retainedJobs", "resolveTokens", "semanticEntries",
        "timers", "subscriptions", "fileHandles", "processes", "memoryBytes",
    ];
}
pub use lists::*;

/// Each constant that the package exports, by name.
pub fn exported() -> Vec<(&'static str, Value)> {
    let list = |names: &[&str]| Value::array(names.iter().copied());
    vec![
        ("PROTOCOL_VERSION", PROTOCOL_VERSION.into()),
        ("ErrorCode", Value::object(Code::NAMES.map(|(_, name)| (name.to_uppercase(), name.into())))),
        ("LIMITS", LIMITS.to_value()),
        ("LANGUAGE_FEATURES", list(LANGUAGE_FEATURES)),
        ("LANGUAGE_CAPABILITIES", list(LANGUAGE_CAPABILITIES)),
        ("LANGUAGE_LIMITS", LANGUAGE_LIMITS.to_value()),
        ("LANGUAGE_EDIT_LIMITS", LANGUAGE_EDIT_LIMITS.to_value()),
        ("LANGUAGE_DISPLAY_LIMITS", LANGUAGE_DISPLAY_LIMITS.to_value()),
        ("CODE_ACTION_KINDS", list(CODE_ACTION_KINDS)),
        ("SEMANTIC_STYLE_KEYS", list(SEMANTIC_STYLE_KEYS)),
        ("JOB_LIMITS", JOB_LIMITS.to_value()),
        ("TEST_LIMITS", TEST_LIMITS.to_value()),
        ("TEST_FAULTS", list(TEST_FAULTS)),
        ("TEST_RESOURCE_KINDS", list(TEST_RESOURCE_KINDS)),
        ("TRACE_OPERATIONS", list(TRACE_OPERATIONS)),
        ("DIAGNOSTIC_LIMITS", DIAGNOSTIC_LIMITS.to_value()),
        ("DIAGNOSTIC_OPERATIONS", list(DIAGNOSTIC_OPERATIONS)),
        ("DIAGNOSTIC_RESOURCES", list(DIAGNOSTIC_RESOURCES)),
    ]
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
