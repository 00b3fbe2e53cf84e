//! Character data, and the text of a subtree. Offsets count UTF-16 units, as scripts do.

use crate::{Change, Data, Dom, DomError, NodeId, Point, Result};

pub fn utf16_len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// The byte at which `units` of UTF-16 end. Within a surrogate pair, that is after the pair.
pub fn utf16_offset(text: &str, units: usize) -> usize {
    let mut counted = 0;
    let mut starts = text.char_indices().filter(|(_, character)| {
        counted += character.len_utf16();
        counted - character.len_utf16() >= units
    });
    starts.next().map_or(text.len(), |(index, _)| index)
}

impl Dom {
    /// The data of a text node, a comment or the like.
    pub fn character_data(&self, id: NodeId) -> Option<&str> {
        match self.data(id) {
            Data::Text(data) | Data::CData(data) | Data::Comment(data) | Data::Instruction { data, .. } => Some(data),
            _ => None,
        }
    }

    pub(crate) fn character_data_mut(&mut self, id: NodeId) -> Option<&mut String> {
        match &mut self.node_mut(id).data {
            Data::Text(data) | Data::CData(data) | Data::Comment(data) | Data::Instruction { data, .. } => Some(data),
            _ => None,
        }
    }

    /// The data of a text node or a CDATA section.
    pub fn text(&self, id: NodeId) -> Option<&str> {
        if let Data::Text(data) | Data::CData(data) = self.data(id) { Some(data) } else { None }
    }

    pub fn node_value(&self, id: NodeId) -> Option<&str> {
        match self.data(id) {
            Data::Attr { owner: None, value, .. } => Some(value),
            Data::Attr { owner: Some(owner), name, .. } => {
                Some(&self.attribute_ns(*owner, &name.ns, &name.local)?.value)
            }
            _ => self.character_data(id),
        }
    }

    /// Does nothing to a node that has no value.
    pub fn set_node_value(&mut self, id: NodeId, text: &str) {
        match &mut self.node_mut(id).data {
            Data::Attr { owner: None, value, .. } => *value = text.into(),
            Data::Attr { owner: Some(owner), name, .. } => {
                let (owner, name) = (*owner, name.clone());
                self.set_attribute_ns(owner, name, Some(text));
            }
            _ => self.splice_data(id, 0, usize::MAX, text),
        }
    }

    /// `None` for a document or a doctype.
    pub fn text_content(&self, id: NodeId) -> Option<String> {
        match self.node_type(id) {
            1 | 11 => Some(self.descendants(id).filter_map(|node| self.text(node)).collect()),
            _ => self.node_value(id).map(String::from),
        }
    }

    pub fn set_text_content(&mut self, id: NodeId, text: &str) {
        if !matches!(self.node_type(id), 1 | 11) {
            return self.set_node_value(id, text);
        }
        let node = (!text.is_empty()).then(|| self.create_text(self.document_of(id), text));
        self.replace_all(id, node);
    }

    /// The text of the node's own text children, as a `<script>` or a `<style>` reads it.
    pub fn child_text(&self, id: NodeId) -> String {
        self.children(id).filter_map(|child| self.text(child)).collect()
    }

    pub fn substring_data(&self, id: NodeId, offset: usize, count: usize) -> Result<&str> {
        let data = self.character_data(id).unwrap_or_default();
        let length = utf16_len(data);
        if offset > length {
            let message = format!("The offset {offset} is greater than the node's length ({length}).");
            return Err(DomError::new("IndexSizeError", message));
        }
        Ok(&data[utf16_offset(data, offset)..utf16_offset(data, offset.saturating_add(count))])
    }

    pub fn replace_data(&mut self, id: NodeId, offset: usize, count: usize, text: &str) -> Result<()> {
        self.substring_data(id, offset, 0)?;
        self.splice_data(id, offset, count, text);
        Ok(())
    }

    /// Moves the text from `offset` on to a new next sibling.
    pub fn split_text(&mut self, id: NodeId, offset: usize) -> Result<NodeId> {
        let tail = self.substring_data(id, offset, usize::MAX)?.to_owned();
        let data = if matches!(self.data(id), Data::CData(_)) { Data::CData(tail) } else { Data::Text(tail) };
        let new = self.create(self.document_of(id), data);
        if let Some(parent) = self.parent(id) {
            self.insert(parent, new, self.next_sibling(id));
            self.move_boundaries(|point| match point.node {
                node if node == id && point.offset > offset => Some(Point { node: new, offset: point.offset - offset }),
                node if node == parent && point.offset == self.index_of(new) => {
                    Some(Point { node, offset: point.offset + 1 })
                }
                _ => None,
            });
        }
        self.splice_data(id, offset, usize::MAX, "");
        Ok(new)
    }

    /// Joins adjacent text nodes, and removes empty ones.
    pub fn normalize(&mut self, root: NodeId) {
        let is_text = |dom: &Dom, id| matches!(dom.data(id), Data::Text(_));
        for id in self.descendants(root).filter(|&id| is_text(self, id)).collect::<Vec<_>>() {
            let text = self.text(id).unwrap_or_default().to_owned();
            match self.previous_sibling(id).filter(|&previous| is_text(self, previous)) {
                _ if text.is_empty() => {}
                Some(previous) => {
                    let seam = self.length(previous);
                    self.splice_data(previous, seam, 0, &text);
                    self.move_boundaries(|Point { node, offset }| {
                        let is_at_seam = Some(node) == self.parent(id) && offset == self.index_of(id);
                        let past = (node == id).then_some(offset).or(is_at_seam.then_some(0))?;
                        Some(Point { node: previous, offset: seam + past })
                    });
                }
                None => continue,
            }
            self.remove(id);
        }
    }

    /// Both numbers are cut down to what the data has.
    fn splice_data(&mut self, node: NodeId, offset: usize, count: usize, text: &str) {
        let Some(data) = self.character_data_mut(node) else { return };
        let (old, length) = (data.clone(), utf16_len(data));
        let offset = offset.min(length);
        let removed = count.min(length - offset);
        data.replace_range(utf16_offset(&old, offset)..utf16_offset(&old, offset + removed), text);
        self.record(Change::Text { node, old, offset, removed, added: utf16_len(text) });
    }
}
