// Generated from crates/extsim-plugin/src/constants.rs, so that importing loads no native code.

export const PROTOCOL_VERSION = 1;

export const ErrorCode = Object.freeze(/** @type {const} */ ({
  "INVALID_CONTRACT": "invalid_contract",
  "PERMISSION_DENIED": "permission_denied",
  "UNSUPPORTED_HOST": "unsupported_host",
  "VERSION_MISMATCH": "version_mismatch",
  "CANCELLED": "cancelled",
  "STALE_SNAPSHOT": "stale_snapshot",
  "BUDGET_EXCEEDED": "budget_exceeded",
  "DISPOSED": "disposed",
  "PROVIDER_FAILED": "provider_failed",
  "PROVIDER_UNAVAILABLE": "provider_unavailable",
  "CAPABILITY_UNAVAILABLE": "capability_unavailable",
  "CONFLICT": "conflict"
}));

export const LIMITS = Object.freeze(/** @type {const} */ ({
  "jsonBytes": 262144,
  "jsonDepth": 16,
  "jsonNodes": 10000,
  "jsonObjectProperties": 128,
  "jsonArrayItems": 1000,
  "manifestBytes": 16384,
  "commandBytes": 16384,
  "requestBytes": 1600000,
  "resultBytes": 1600000,
  "documentBytes": 262144,
  "maxDiagnostics": 500,
  "maxLanguageItems": 500,
  "messageLength": 2048,
  "maxFiles": 1000,
  "maxRegistrations": 32,
  "maxCommands": 64,
  "maxPendingRequests": 64,
  "defaultTimeoutMs": 5000,
  "maxTimeoutMs": 30000
}));

export const LANGUAGE_FEATURES = Object.freeze(/** @type {const} */ ([
  "completion",
  "hover",
  "definition",
  "references",
  "document-symbols",
  "signature-help",
  "prepare-rename",
  "rename",
  "format-document",
  "format-range",
  "code-actions",
  "semantic-tokens",
  "folding-ranges",
  "inlay-hints",
  "document-symbol-tree"
]));

export const LANGUAGE_CAPABILITIES = Object.freeze(/** @type {const} */ ([
  "completion",
  "hover",
  "definition",
  "references",
  "document-symbols",
  "signature-help",
  "prepare-rename",
  "rename",
  "format-document",
  "format-range",
  "code-actions",
  "semantic-tokens",
  "folding-ranges",
  "inlay-hints",
  "document-symbol-tree",
  "completion-resolve",
  "completion-snippets",
  "code-action-resolve",
  "semantic-tokens-delta"
]));

export const LANGUAGE_LIMITS = Object.freeze(/** @type {const} */ ({
  "signatures": 16,
  "parameters": 64,
  "signatureLabel": 2048,
  "documentation": 16384,
  "snippetChars": 16384,
  "snippetStops": 128,
  "additionalEdits": 32,
  "resolveDataBytes": 4096,
  "resolveTokens": 128,
  "resolveBytes": 4194304,
  "resolveTtlMs": 60000,
  "resolvePending": 4
}));

export const LANGUAGE_EDIT_LIMITS = Object.freeze(/** @type {const} */ ({
  "actions": 100,
  "diagnosticIndices": 500,
  "title": 256,
  "disabledReason": 2048,
  "tabSize": 16
}));

export const LANGUAGE_DISPLAY_LIMITS = Object.freeze(/** @type {const} */ ({
  "semanticTokens": 20000,
  "tokenTypes": 64,
  "tokenModifiers": 16,
  "deltaEdits": 64,
  "semanticCacheEntries": 8,
  "semanticCacheBytes": 4194304,
  "semanticCacheTtlMs": 60000,
  "foldingRanges": 1000,
  "foldingDepth": 32,
  "inlayHints": 1000,
  "symbols": 1000,
  "symbolDepth": 16
}));

export const CODE_ACTION_KINDS = Object.freeze(/** @type {const} */ ([
  "quickfix",
  "refactor",
  "refactor.extract",
  "refactor.inline",
  "refactor.rewrite",
  "source.organizeImports",
  "source.fixAll"
]));

export const SEMANTIC_STYLE_KEYS = Object.freeze(/** @type {const} */ ([
  "plain",
  "keyword",
  "type",
  "function",
  "variable",
  "number",
  "string",
  "comment",
  "operator"
]));

export const JOB_LIMITS = Object.freeze(/** @type {const} */ ({
  "concurrent": 4,
  "retained": 32,
  "operations": 32,
  "artifacts": 16,
  "events": 256,
  "eventBytes": 65536,
  "messageBytes": 2048,
  "pageSize": 64,
  "defaultTimeoutMs": 300000,
  "maxTimeoutMs": 1800000,
  "retentionMs": 900000
}));

export const TEST_LIMITS = Object.freeze(/** @type {const} */ ({
  "timers": 4096,
  "steps": 10000,
  "pending": 64,
  "faults": 256,
  "files": 256,
  "fileBytes": 262144,
  "workspaceBytes": 4194304,
  "traceEvents": 1024,
  "traceBytes": 1048576,
  "resources": 1024
}));

export const TEST_FAULTS = Object.freeze(/** @type {const} */ ([
  "delay",
  "deny",
  "disconnect",
  "drop",
  "corrupt",
  "exhaust"
]));

export const TEST_RESOURCE_KINDS = Object.freeze(/** @type {const} */ ([
  "file-handle",
  "process",
  "subscription",
  "timer",
  "operation"
]));

export const TRACE_OPERATIONS = Object.freeze(/** @type {const} */ ([
  "command",
  "language",
  "workspace",
  "project",
  "job",
  "binary",
  "settings",
  "secret",
  "backend"
]));

export const DIAGNOSTIC_LIMITS = Object.freeze(/** @type {const} */ ({
  "events": 256,
  "pending": 64,
  "exportBytes": 262144,
  "retentionMs": 300000,
  "sampleEvery": 1000,
  "count": 1000000000000
}));

export const DIAGNOSTIC_OPERATIONS = Object.freeze(/** @type {const} */ ([
  "activation",
  "command",
  "language",
  "transport",
  "workspace",
  "project",
  "job",
  "binary",
  "settings",
  "secret",
  "backend",
  "dispose"
]));

export const DIAGNOSTIC_RESOURCES = Object.freeze(/** @type {const} */ ([
  "plugins",
  "commands",
  "registrations",
  "pendingActivations",
  "pendingOperations",
  "providerOperations",
  "pendingJobs",
  "binaryOperations",
  "pendingCheckpoints",
  "retainedJobs",
  "resolveTokens",
  "semanticEntries",
  "timers",
  "subscriptions",
  "fileHandles",
  "processes",
  "memoryBytes"
]));
