//! The structure of a table.

use crate::{Dom, DomError, NodeId, Result, names};

impl Dom {
    /// The rows of a table or a section, or the cells of a row.
    pub fn table_items(&self, holder: NodeId) -> Vec<NodeId> {
        let rows = |section| self.children_named(section, "tr");
        match self.html_name(holder) {
            "tr" => self.children(holder).filter(|&it| matches!(self.html_name(it), "td" | "th")).collect(),
            "tbody" | "tfoot" | "thead" => rows(holder).collect(),
            "table" => {
                let mut all: Vec<_> = self.children_named(holder, "thead").flat_map(rows).collect();
                for child in self.children(holder) {
                    match self.html_name(child) {
                        "tr" => all.push(child),
                        "tbody" => all.extend(rows(child)),
                        _ => {}
                    }
                }
                all.extend(self.children_named(holder, "tfoot").flat_map(rows));
                all
            }
            _ => Vec::new(),
        }
    }

    /// Adds a row or a cell. An index of -1 is the end.
    pub fn insert_table_item(&mut self, holder: NodeId, index: i32) -> Result<NodeId> {
        let items = self.table_items(holder);
        self.check_table_index(holder, index, items.len(), true)?;
        let next = items.get(index as usize).copied();
        let parent = match next.or(items.last().copied()).and_then(|neighbour| self.parent(neighbour)) {
            Some(parent) => parent,
            None if self.html_name(holder) != "table" => holder,
            None => self.children_named(holder, "tbody").last().map_or_else(|| self.create_table_body(holder), Ok)?,
        };
        self.insert_new(parent, if self.html_name(holder) == "tr" { "td" } else { "tr" }, next)
    }

    pub fn delete_table_item(&mut self, holder: NodeId, index: i32) -> Result<()> {
        let items = self.table_items(holder);
        self.check_table_index(holder, index, items.len(), false)?;
        items.get(index as usize).or(items.last()).into_iter().for_each(|&item| self.remove(item));
        Ok(())
    }

    fn check_table_index(&self, holder: NodeId, index: i32, count: usize, allows_end: bool) -> Result<()> {
        let message = match self.html_name(holder) {
            _ if index == -1 || (index as usize) < count + usize::from(allows_end) => return Ok(()),
            "table" if index < 0 => format!("The index provided ({index}) is less than -1."),
            "table" => {
                format!("The index provided ({index}) is greater than the number of rows in the table ({count}).")
            }
            "tr" if allows_end => format!("The value provided ({index}) is outside the range [-1, {count}]."),
            "tr" => format!("The value provided ({index}) is outside the range [0, {count})."),
            _ => format!("The provided index ({index} is outside the range [-1, {count}]."),
        };
        Err(DomError::new("IndexSizeError", message))
    }

    pub fn create_table_body(&mut self, table: NodeId) -> Result<NodeId> {
        let next = self.children_named(table, "tbody").last().and_then(|last| self.next_sibling(last));
        self.insert_new(table, "tbody", next)
    }

    /// The table's `caption`, `thead` or `tfoot`, which is made if it has none.
    pub fn create_table_part(&mut self, table: NodeId, name: &str) -> Result<NodeId> {
        let existing = self.children_named(table, name).next();
        existing.map_or_else(|| self.insert_new(table, name, self.after_table_part(table, name)), Ok)
    }

    pub fn delete_table_part(&mut self, table: NodeId, name: &str) {
        let existing = self.children_named(table, name).next();
        existing.into_iter().for_each(|part| self.remove(part));
    }

    pub fn set_table_part(&mut self, table: NodeId, name: &str, new: Option<NodeId>) -> Result<()> {
        if new.is_some_and(|new| self.html_name(new) != name) {
            return Err(DomError::new("HierarchyRequestError", format!("Not a {name} element.")));
        }
        self.delete_table_part(table, name);
        new.map_or(Ok(()), |new| self.insert_before(table, new, self.after_table_part(table, name)))
    }

    fn after_table_part(&self, table: NodeId, name: &str) -> Option<NodeId> {
        match name {
            "caption" => self.first_child(table),
            "thead" => self.child_elements(table).find(|&it| !matches!(self.html_name(it), "caption" | "colgroup")),
            _ => None,
        }
    }

    pub(crate) fn insert_new(&mut self, parent: NodeId, name: &str, next: Option<NodeId>) -> Result<NodeId> {
        let new = self.create_element(self.document_of(parent), names::html(name));
        self.insert_before(parent, new, next).map(|()| new)
    }
}
