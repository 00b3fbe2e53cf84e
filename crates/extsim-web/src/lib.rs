//! What guest code sees: web and chrome.* bindings.
