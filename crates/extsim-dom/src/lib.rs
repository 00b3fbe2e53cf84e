//! The DOM as a model: it knows no JavaScript engine, and runs no script.
//!
//! A [`Dom`] holds every node of every document that one engine can reach, and a [`NodeId`] names one. Each change is
//! queued as a [`Change`], for the bindings to act on once the operation has returned. No algorithm here recurses over
//! the tree, so its depth is no danger.
//!
//! ```
//! use extsim_dom::{Document, Dom, Selectors};
//!
//! let mut dom = Dom::default();
//! let document = dom.parse_document(Document::html("http://a.test/".parse()?), "<p>one<p class=last>two");
//! let last = dom.query(document, &Selectors::parse("p.last")?).next().unwrap();
//! dom.set_text_content(last, "2 > 1");
//! assert_eq!(dom.inner_html(dom.body(document).unwrap()), r#"<p>one</p><p class="last">2 &gt; 1</p>"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aria;
mod attributes;
mod change;
mod clone;
mod collect;
mod cursor;
mod custom;
mod document;
mod dom;
mod error;
mod event_path;
mod focus;
mod forms;
mod html;
mod layers;
mod meaning;
mod mutation;
pub mod names;
mod node;
mod observers;
mod range;
mod script;
mod selector;
mod shadow;
pub mod style;
mod table;
mod text;
mod walk;
mod xml;
mod xpath;

pub use aria::{aria_role, collapse_space};
pub use change::Change;
pub use collect::Pin;
pub use cursor::Cursor;
pub use custom::Customization;
pub use document::Document;
pub use dom::Dom;
pub use error::{DomError, Result};
pub use event_path::EventStep;
pub use focus::Attention;
pub use forms::{Fault, TextSelection};
pub use html::{Input, Parser, Pause};
pub use html5ever::tree_builder::QuirksMode;
pub use html5ever::{LocalName, Namespace, QualName, local_name, ns};
pub use layers::Layer;
pub use node::{Attribute, Data, Element, NodeId, Shadow};
pub use observers::{Interest, Observer, Record};
pub use range::{Point, Range, Taking};
pub use script::{ScriptKind, ScriptState};
pub use selector::Selectors;
pub use text::{utf16_len, utf16_offset};
pub use xpath::{Item, XPath, XPathValue};
