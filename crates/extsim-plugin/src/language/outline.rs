//! What an editor shows beside the text: symbols, folding ranges and inlay hints.

use super::NON_EMPTY;
use super::position::{Bounds, Position, Range};
use crate::Result;
use crate::constants::{LANGUAGE_DISPLAY_LIMITS as DISPLAY, LIMITS};
use crate::data::{Field, Shape};

const SYMBOL_KINDS: &[&str] =
    &["module", "namespace", "class", "interface", "function", "method", "variable", "constant", "property", "type"];

fn symbol(shape: &Shape, bounds: Bounds) -> Result<Range> {
    shape.get("name").text_utf16(NON_EMPTY)?;
    shape.get("kind").one_of(SYMBOL_KINDS)?;
    shape.maybe("detail", Field::string)?;
    let range = bounds.range(&shape.get("range"))?;
    let field = shape.get("selectionRange");
    let selection = bounds.range(&field)?;
    field.ensure(range.contains(selection), format_args!("is {selection}, outside the symbol's range, {range}"))?;
    Ok(range)
}

pub fn symbols(field: &Field, bounds: Bounds) -> Result<()> {
    for item in field.array(0..=LIMITS.max_language_items)? {
        symbol(&item.shape(&["name", "kind", "range", "selectionRange", "detail"])?, bounds)?;
    }
    Ok(())
}

pub fn symbol_tree(field: &Field, bounds: Bounds) -> Result<()> {
    Tree { bounds, count: 0 }.level(field, None, 1)
}

struct Tree<'a> {
    bounds: Bounds<'a>,
    count: usize,
}

impl Tree<'_> {
    fn level(&mut self, field: &Field, parent: Option<Range>, depth: usize) -> Result<()> {
        let mut previous_end = Position::default();
        for item in field.array_within(DISPLAY.symbols)? {
            self.count += 1;
            if self.count > DISPLAY.symbols {
                return Err(item.over_budget(format!("is past the limit of {} symbols", DISPLAY.symbols)));
            }
            within_depth(&item, depth, DISPLAY.symbol_depth)?;
            let shape = item.shape(&["name", "kind", "range", "selectionRange", "detail", "children"])?;
            let range = symbol(&shape, self.bounds)?;
            if let Some(parent) = parent {
                item.ensure(parent.contains(range), format_args!("is at {range}, outside its parent at {parent}"))?;
            }
            item.ensure(
                previous_end <= range.start,
                format_args!("starts at {}, before the previous symbol ends at {previous_end}", range.start),
            )?;
            previous_end = range.end;
            shape.maybe("children", |children| self.level(children, Some(range), depth + 1))?;
        }
        Ok(())
    }
}

fn within_depth(item: &Field, depth: usize, limit: usize) -> Result<()> {
    if depth > limit { Err(item.over_budget(format!("is nested more than {limit} deep"))) } else { Ok(()) }
}

pub fn folding_ranges(field: &Field, bounds: Bounds) -> Result<()> {
    // The previous range, after those that enclose it.
    let mut open: Vec<Range> = Vec::new();
    for item in field.array_within(DISPLAY.folding_ranges)? {
        let shape = item.shape(&["range", "kind", "collapsedText"])?;
        let range = bounds.range(&shape.get("range"))?;
        shape.maybe("kind", |kind| kind.one_of(&["region", "comment", "imports"]))?;
        shape.maybe("collapsedText", Field::string)?;
        if let Some(&previous) = open.last() {
            item.ensure(
                previous.start < range.start || previous.contains(range),
                format_args!("is at {range}, and must come before {previous}: sort by start, outer ranges first"),
            )?;
        }
        while open.pop_if(|outer| outer.end <= range.start).is_some() {}
        if let Some(&outer) = open.last() {
            item.ensure(outer.contains(range), format_args!("is at {range}, which crosses the range at {outer}"))?;
        }
        open.push(range);
        within_depth(&item, open.len(), DISPLAY.folding_depth)?;
    }
    Ok(())
}

pub fn inlay_hints(field: &Field, bounds: Bounds, requested: Option<Range>) -> Result<()> {
    let mut previous = Position::default();
    for item in field.array_within(DISPLAY.inlay_hints)? {
        let shape = item.shape(&["position", "label", "kind", "paddingLeft", "paddingRight", "tooltip"])?;
        let position = bounds.position(&shape.get("position"))?;
        shape.get("label").text_utf16(NON_EMPTY)?;
        shape.maybe("kind", |kind| kind.one_of(&["type", "parameter"]))?;
        shape.maybe("paddingLeft", Field::boolean)?;
        shape.maybe("paddingRight", Field::boolean)?;
        shape.maybe("tooltip", Field::string)?;
        item.ensure(previous <= position, format_args!("is at {position}, before the previous hint at {previous}"))?;
        if let Some(range) = requested {
            let inside = range.contains(Range::at(position));
            item.ensure(inside, format_args!("is at {position}, outside the requested range, {range}"))?;
        }
        previous = position;
    }
    Ok(())
}
