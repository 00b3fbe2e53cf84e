//! Boxes that stand in for layout. Each element and each text is stacked below the one before it, so that a point
//! names one of them. Sizes, margins, borders, padding and offsets are honoured; lines, floats, flex and grid are not.

use super::computed::Computed;
use super::geometry::Rect;
use super::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};
use crate::{Dom, NodeId};
use std::collections::BTreeMap;
use std::rc::Rc;

const LINE_HEIGHT: f64 = 18.0;
const CHARACTER_WIDTH: f64 = 8.0;
const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

/// In the order of [`SIDES`].
pub(super) type Edges = [f64; 4];

#[derive(Clone)]
pub(super) struct LayoutBox {
    pub node: NodeId,
    /// Its border box in the document, before any scrolling.
    pub rect: Rect,
    pub border: Edges,
    pub padding: Edges,
    /// How far its content reaches from the corner of its padding box.
    pub reach: [f64; 2],
    /// The box that it scrolls with and is clipped by.
    pub container: Option<usize>,
    pub is_fixed: bool,
    pub clips: bool,
    /// A box with a greater one is in front.
    pub level: i64,
    /// What a percentage of its width is a part of.
    pub available: f64,
}

/// The boxes of a document, in the order of its flat tree.
#[derive(Default)]
pub(super) struct Layout {
    pub boxes: Vec<LayoutBox>,
    pub places: BTreeMap<NodeId, usize>,
    pub reach: [f64; 2],
}

/// A box whose children are being placed.
struct Open {
    index: Option<usize>,
    style: Option<Rc<Computed>>,
    /// The last one is next.
    children: Vec<NodeId>,
    /// Its content box so far.
    content: Rect,
    given: [Option<f64>; 2],
    margin: Edges,
    /// The right and the bottom of what is in its flow, and of all that is in it.
    filled: [f64; 2],
    reach: [f64; 2],
    /// The depth of the nearest positioned box, itself included.
    anchor: usize,
}

impl Computed {
    pub(super) fn border_width(&self, side: &str) -> f64 {
        let has_border = !matches!(self.get(&format!("border-{side}-style")), "none" | "hidden");
        if has_border { self.length(&format!("border-{side}-width"), None).unwrap_or(3.0) } else { 0.0 }
    }

    pub(super) fn scrolls(&self) -> bool {
        ["overflow-x", "overflow-y"].iter().any(|it| !matches!(self.get(it), "visible" | "clip"))
    }

    fn edges(&self, prefix: &str, whole: f64) -> Edges {
        SIDES.map(|side| self.length(&format!("{prefix}-{side}"), Some(whole)).unwrap_or(0.0))
    }

    /// A size of the content box, within its limits. `frame` is the borders and the padding.
    fn size(&self, name: &str, whole: Option<f64>, frame: f64, natural: Option<f64>) -> Option<f64> {
        let frame = if self.get("box-sizing") == "border-box" { frame } else { 0.0 };
        let length = |prefix: &str| Some(self.length(&format!("{prefix}{name}"), whole)? - frame);
        Some(
            length("").or(natural)?.min(length("max-").unwrap_or(f64::MAX)).max(length("min-").unwrap_or(0.0).max(0.0)),
        )
    }

    pub(super) fn is_inline(&self) -> bool {
        self.get("display").starts_with("inline") || self.get("display").starts_with("ruby")
    }
}

impl Dom {
    /// Whether a parent that is displayed lays out this child.
    pub(super) fn shows_child(&self, parent: NodeId, style: &Computed, child: NodeId) -> bool {
        let is_drawing_data = self.element(child).is_some_and(|it| {
            !it.is_html() && matches!(&*it.name.local, "defs" | "desc" | "metadata" | "symbol" | "clipPath" | "mask")
        });
        match self.html_name(parent) {
            _ if is_drawing_data || style.get("content-visibility") == "hidden" => false,
            "audio" | "canvas" | "iframe" | "img" | "input" | "meter" | "progress" | "select" | "textarea"
            | "video" => false,
            "details" if !self.has_attribute(parent, "open") => {
                self.children(parent).find(|&it| self.html_name(it) == "summary") == Some(child)
            }
            _ => self.html_name(child) != "noscript",
        }
    }

    /// Whether an element has a box. One with `visibility: hidden` does.
    pub fn is_rendered(&self, element: NodeId) -> bool {
        self.document(element).runs_scripts
            && self.computed(element).is_some_and(|it| it.is_displayed && it.get("display") != "contents")
    }

    /// Whether its children are laid out in its place.
    pub(crate) fn is_contents_only(&self, element: NodeId) -> bool {
        self.computed(element).is_some_and(|it| it.is_displayed && it.get("display") == "contents")
    }

    /// Whether an element is rendered, and not hidden by `visibility`.
    pub fn is_visible(&self, element: NodeId) -> bool {
        self.is_rendered(element) && self.computed(element).is_some_and(|it| it.get("visibility") == "visible")
    }

    pub(super) fn layout(&self, node: NodeId) -> Rc<Layout> {
        let document = self.document_of(node);
        if let Some(layout) = self.style_cache().layouts.get(&document) {
            return layout.clone();
        }
        let layout = Rc::new(self.lay_out(document));
        self.style_cache().layouts.insert(document, layout.clone());
        layout
    }

    fn lay_out(&self, document: NodeId) -> Layout {
        let mut layout = Layout::default();
        let children = Vec::from_iter(self.document_element(document).filter(|_| self.document(document).runs_scripts));
        let (margin, filled, reach, anchor) = Default::default();
        let given = [Some(VIEWPORT_WIDTH), Some(VIEWPORT_HEIGHT)];
        let mut stack = vec![Open {
            index: None,
            style: None,
            children,
            content: Rect::VIEWPORT,
            given,
            margin,
            filled,
            reach,
            anchor,
        }];
        while let Some(mut top) = stack.pop() {
            let Some(node) = top.children.pop() else {
                match stack.last_mut() {
                    Some(_) => close(&mut layout, top, &mut stack),
                    None => layout.reach = top.reach,
                }
                continue;
            };
            let style = self.computed(node).filter(|it| it.is_displayed);
            if let Some(text) = self.text(node).filter(|it| !it.trim_ascii().is_empty()) {
                if self
                    .flat_parent(node)
                    .zip(top.style.as_ref())
                    .is_some_and(|(parent, style)| self.shows_child(parent, style, node))
                {
                    place_text(&mut layout, &mut top, node, text);
                }
            } else if style.as_ref().is_some_and(|it| it.get("display") == "contents") {
                top.children.extend(self.flat_children(node).into_iter().rev());
            } else if let Some(style) = style {
                stack.push(top);
                top = self.open(&mut layout, &stack, node, style);
            }
            stack.push(top);
        }
        layout
    }

    fn open(&self, layout: &mut Layout, stack: &[Open], node: NodeId, style: Rc<Computed>) -> Open {
        let parent = &stack[stack.len() - 1];
        let (holder, area) = containing_block(layout, stack, &style);
        let (margin, padding) = (style.edges("margin", area.width), style.edges("padding", area.width));
        let border = SIDES.map(|side| style.border_width(side));
        let [top, right, bottom, left] = [0, 1, 2, 3].map(|side| border[side] + padding[side]);
        let whole_height = holder.given[1].map(|_| area.height);
        let [above, after, below, before] = offsets(&style, area.width, whole_height);
        let between = |start: Option<f64>, end: Option<f64>, whole: Option<f64>| {
            Some(whole? - start? - end?).filter(|_| style.is_out_of_flow())
        };
        let given = [
            style.size(
                "width",
                Some(area.width),
                left + right,
                between(before, after, Some(area.width - left - right)),
            ),
            style.size(
                "height",
                whole_height,
                top + bottom,
                between(above, below, whole_height.map(|it| it - top - bottom)),
            ),
        ];
        let room = Some(area.width - margin[1] - margin[3] - left - right);
        let width = given[0].or(style.size("width", Some(area.width), left + right, room)).unwrap_or(0.0);
        let start = |offset: Option<f64>, edge: f64, flow: f64| {
            offset.filter(|_| style.is_out_of_flow()).map_or(flow, |it| edge + it)
        };
        let (x, y) =
            (start(before, area.x, parent.content.x) + margin[3], start(above, area.y, parent.filled[1]) + margin[0]);
        let is_positioned = style.get("position") != "static";
        let outer = parent.index.map_or(0, |it| layout.boxes[it].level);
        let own_level = style.get("z-index").parse::<i32>().map_or(1, |it| i64::from(it) * 2 + 1);
        layout.places.insert(node, layout.boxes.len());
        layout.boxes.push(LayoutBox {
            node,
            rect: Rect { x, y, width: width + left + right, height: given[1].unwrap_or(0.0) + top + bottom },
            border,
            padding,
            reach: [0.0; 2],
            container: holder.index,
            is_fixed: style.get("position") == "fixed",
            // What the root and the body say of overflow is the viewport's.
            clips: (style.scrolls() || style.get("overflow-y") == "clip")
                && !matches!(self.html_name(node), "html" | "body"),
            level: if is_positioned && (0..=1).contains(&outer) { own_level } else { outer },
            available: area.width,
        });
        let content = Rect { x: x + left, y: y + top, width, height: given[1].unwrap_or(0.0) };
        let (index, corner) = (Some(layout.boxes.len() - 1), [content.x, content.y]);
        let children = self.flat_children(node).into_iter().rev().collect();
        let anchor = if is_positioned { stack.len() } else { parent.anchor };
        Open { index, style: Some(style), children, content, given, margin, filled: corner, reach: corner, anchor }
    }
}

fn containing_block<'a>(layout: &Layout, stack: &'a [Open], style: &Computed) -> (&'a Open, Rect) {
    let parent = &stack[stack.len() - 1];
    let holder = match style.get("position") {
        "fixed" => &stack[0],
        "absolute" => &stack[parent.anchor],
        _ => return (parent, parent.content),
    };
    (holder, holder.index.map_or(Rect::VIEWPORT, |it| layout.boxes[it].rect.inset(layout.boxes[it].border)))
}

fn offsets(style: &Computed, width: f64, height: Option<f64>) -> [Option<f64>; 4] {
    let is_offset = style.is_out_of_flow() || style.get("position") == "relative";
    [0, 1, 2, 3]
        .map(|side| style.length(SIDES[side], if side % 2 == 0 { height } else { Some(width) }).filter(|_| is_offset))
}

fn place_text(layout: &mut Layout, parent: &mut Open, node: NodeId, text: &str) {
    let length = text.split_ascii_whitespace().map(|word| word.chars().count() + 1).sum::<usize>() - 1;
    let whole = length as f64 * CHARACTER_WIDTH;
    let width = whole.min(parent.content.width.max(CHARACTER_WIDTH));
    let rect = Rect { x: parent.content.x, y: parent.filled[1], width, height: (whole / width).ceil() * LINE_HEIGHT };
    let (border, padding, reach, is_fixed, clips, available) = Default::default();
    let level = parent.index.map_or(0, |it| layout.boxes[it].level);
    layout.places.insert(node, layout.boxes.len());
    layout.boxes.push(LayoutBox {
        node,
        rect,
        border,
        padding,
        reach,
        container: parent.index,
        is_fixed,
        clips,
        level,
        available,
    });
    parent.filled = furthest(parent.filled, rect.far_corner());
    parent.reach = furthest(parent.reach, rect.far_corner());
}

fn furthest(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].max(b[0]), a[1].max(b[1])]
}

fn close(layout: &mut Layout, open: Open, stack: &mut [Open]) {
    let (Some(index), Some(style)) = (open.index, &open.style) else { return };
    let (holder, area) = containing_block(layout, stack, style);
    let whole_height = holder.given[1].map(|_| area.height);
    let own = &mut layout.boxes[index];
    let frame = [own.rect.width - open.content.width, own.rect.height - open.content.height];
    let [width, height] = [open.filled[0] - open.content.x, open.filled[1] - open.content.y]
        .map(|it| if it > 0.0 { it } else { LINE_HEIGHT });
    if open.given[0].is_none() && (style.is_inline() || style.is_out_of_flow()) {
        own.rect.width = style.size("width", Some(area.width), frame[0], Some(width)).unwrap_or(width) + frame[0];
    }
    let height = open.given[1].or(style.size("height", whole_height, frame[1], Some(height))).unwrap_or(height);
    (own.rect.width, own.rect.height) = (own.rect.width.max(1.0), (height + frame[1]).max(1.0));
    let inner = own.rect.inset(own.border);
    own.reach = [(open.reach[0] - inner.x).max(inner.width), (open.reach[1] - inner.y).max(inner.height)];

    let (rect, clips, is_fixed) = (own.rect, own.clips, own.is_fixed);
    let [above, after, below, before] = offsets(style, area.width, whole_height);
    let shift = |start: Option<f64>, end: Option<f64>, slack: f64| match (style.is_out_of_flow(), start, end) {
        (true, None, Some(end)) => slack - end,
        (true, ..) => 0.0,
        (false, ..) => start.or(end.map(|it| -it)).unwrap_or(0.0),
    };
    let slack = [0, 1].map(|axis| area.far_corner()[axis] - rect.far_corner()[axis] - open.margin[axis + 1]);
    let by = [
        shift(before, after, slack[0]),
        shift(above, below.filter(|_| whole_height.is_some() || !style.is_out_of_flow()), slack[1]),
    ];
    if by != [0.0; 2] {
        layout.boxes[index..].iter_mut().for_each(|it| it.rect = it.rect.moved(by));
    }
    let Some(parent) = stack.last_mut().filter(|_| !is_fixed) else { return };
    let spill = |content: [f64; 2]| if clips { rect.far_corner() } else { furthest(rect.far_corner(), content) };
    parent.reach = furthest(parent.reach, [0, 1].map(|axis| spill(open.reach)[axis] + by[axis]));
    // What has left the flow and says nothing of its place still takes room, or it would cover what follows.
    if !style.is_out_of_flow() || (above.is_none() && below.is_none()) {
        let [right, bottom] = spill(open.filled);
        parent.filled = furthest(parent.filled, [right, bottom + open.margin[2]]);
    }
}
