//! An extension's files, manifest and locales.
