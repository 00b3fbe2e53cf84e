//! Chromium's extension API schemas and argument checks.
