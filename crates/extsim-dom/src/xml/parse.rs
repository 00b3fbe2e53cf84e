//! Parses XML. As in Chromium, a document that is not well formed keeps what came before and gets a `<parsererror>`.

use crate::{Data, Document, Dom, NodeId, QualName, names};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Chromium's.
const MAX_DEPTH: usize = 5000;

struct Builder<'a> {
    dom: &'a mut Dom,
    document: NodeId,
    /// The open element, or the document.
    parent: NodeId,
    depth: usize,
}

impl Dom {
    pub fn parse_xml(&mut self, document: Document, text: &str) -> NodeId {
        let document = self.create_document(document);
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        if let Err(error) = (Builder { dom: self, document, parent: document, depth: 0 }).read(&mut reader) {
            let line = 1 + text.bytes().take(reader.buffer_position() as usize).filter(|&byte| byte == b'\n').count();
            self.add_parser_error(document, &format!("error on line {line}: {error}\n"));
        }
        document
    }

    fn add_parser_error(&mut self, document: NodeId, message: &str) {
        let mut prepend = |parent, name| {
            let element = self.create_element(document, names::html(name));
            self.move_unobserved(parent, element, self.first_child(parent).filter(|_| parent != document));
            element
        };
        let mut parent = document;
        for name in ["html", "body"] {
            parent = prepend(parent, name);
        }
        let report = prepend(parent, "parsererror");
        let text = self.create_text(document, message);
        self.move_unobserved(report, text, None);
        if let [root, scaffold] = self.child_elements(document).collect::<Vec<_>>()[..] {
            self.move_unobserved(root, report, self.first_child(root));
            self.remove(scaffold);
        }
    }
}

impl Builder<'_> {
    fn read(&mut self, reader: &mut Reader<&[u8]>) -> Outcome {
        loop {
            match reader.read_event()? {
                Event::Start(tag) | Event::Empty(tag) => self.open(&tag)?,
                Event::End(_) => {
                    self.parent = self.dom.parent(self.parent).unwrap_or(self.document);
                    self.depth = self.depth.saturating_sub(1);
                }
                Event::Text(text) => self.add_text(&text.xml10_content())?,
                Event::GeneralRef(name) => self.add_text(&escape::unescape(&format!("&{};", &*name))?)?,
                Event::CData(text) if self.parent != self.document => {
                    self.add(Data::CData(text.xml10_content().into()))
                }
                Event::CData(_) => return Err("Extra content at the end of the document".into()),
                Event::Comment(text) => self.add(Data::Comment(text.xml10_content().into())),
                Event::PI(it) => {
                    self.add(Data::Instruction { target: it.target().into(), data: it.content().trim_start().into() })
                }
                Event::DocType(text) => self.add(doctype(&text)),
                Event::Decl(_) => {}
                Event::Eof if self.parent != self.document => return Err("Premature end of data".into()),
                Event::Eof if self.dom.document_element(self.document).is_none() => {
                    return Err("Document is empty".into());
                }
                Event::Eof => return Ok(()),
            }
        }
    }

    fn add(&mut self, data: Data) {
        let node = self.dom.create(self.document, data);
        self.dom.move_unobserved(self.parent, node, None);
    }

    fn add_text(&mut self, text: &str) -> Outcome {
        let previous = self.dom.last_child(self.parent).filter(|&node| self.dom.node_type(node) == 3);
        match previous.and_then(|node| self.dom.character_data_mut(node)) {
            Some(data) => data.push_str(text),
            None if self.parent != self.document => self.add(Data::Text(text.into())),
            None if text.trim().is_empty() => {}
            None => return Err("Text outside the root element".into()),
        }
        Ok(())
    }

    fn open(&mut self, tag: &BytesStart) -> Outcome {
        if self.parent == self.document && self.dom.document_element(self.document).is_some() {
            return Err("Extra content at the end of the document".into());
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err("Excessive node nesting.".into());
        }
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            attributes.push((attribute.key.0, attribute.normalized_value(XmlVersion::Explicit1_0)?.into_owned()));
        }
        let namespace = |prefix: &str| {
            let declaration = format!("xmlns:{prefix}");
            let own = attributes.iter().find(|(name, _)| *name == declaration.trim_end_matches(':'));
            own.map(|(_, value)| value.clone())
                .or(self.dom.namespace_of_prefix(self.parent, prefix))
                .unwrap_or_default()
        };
        let prefix = |name: &str| name.split_once(':').map(|(prefix, _)| prefix.to_owned());
        let name = names::element_in(&namespace(&prefix(tag.name().0).unwrap_or_default()), tag.name().0)?;
        let resolve = |(name, value): &(&str, String)| {
            let prefix = prefix(name).or((*name == "xmlns").then(|| "xmlns".into()));
            Ok((names::attribute_in(&prefix.map(|it| namespace(&it)).unwrap_or_default(), name)?, value.clone()))
        };
        let attributes: Vec<(QualName, String)> = attributes.iter().map(resolve).collect::<crate::Result<_>>()?;

        let element = self.dom.create_element(self.document, name);
        for (name, value) in attributes {
            self.dom.add_attribute_unobserved(element, name, value);
        }
        self.dom.move_unobserved(self.parent, element, None);
        self.parent = element;
        Ok(())
    }
}

fn doctype(text: &str) -> Data {
    let text = text.split('[').next().unwrap_or_default();
    let mut words = text.split_whitespace();
    let mut quoted = text.split(['"', '\'']).skip(1).step_by(2).map(String::from);
    let name = words.next().unwrap_or_default().into();
    let public_id = if words.next() == Some("PUBLIC") { quoted.next() } else { None };
    Data::Doctype { name, public_id: public_id.unwrap_or_default(), system_id: quoted.next().unwrap_or_default() }
}
