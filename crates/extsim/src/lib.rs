//! A deterministic simulator for browser extensions.
