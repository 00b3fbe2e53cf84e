//! What scripts ask about boxes: where they are in the viewport, what is at a point, and scrolling.

use super::computed::Computed;
use super::layout::{Edges, Layout, LayoutBox};
use super::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};
use crate::{Dom, NodeId, QuirksMode, Range};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub const VIEWPORT: Rect = Rect { x: 0.0, y: 0.0, width: VIEWPORT_WIDTH, height: VIEWPORT_HEIGHT };

    fn between(near: [f64; 2], far: [f64; 2]) -> Rect {
        Rect { x: near[0], y: near[1], width: far[0] - near[0], height: far[1] - near[1] }
    }

    pub fn far_corner(self) -> [f64; 2] {
        [self.x + self.width, self.y + self.height]
    }

    /// By the top, the right, the bottom and the left.
    pub fn inset(self, [top, right, bottom, left]: Edges) -> Rect {
        Rect { x: self.x + left, y: self.y + top, width: self.width - left - right, height: self.height - top - bottom }
    }

    pub(super) fn moved(self, by: [f64; 2]) -> Rect {
        Rect { x: self.x + by[0], y: self.y + by[1], ..self }
    }

    /// Rectangles that touch have one with no area.
    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let far = [0, 1].map(|axis| self.far_corner()[axis].min(other.far_corner()[axis]));
        Some(Rect::between([self.x.max(other.x), self.y.max(other.y)], far))
            .filter(|it| it.width >= 0.0 && it.height >= 0.0)
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect::between(
            [self.x.min(other.x), self.y.min(other.y)],
            [0, 1].map(|axis| self.far_corner()[axis].max(other.far_corner()[axis])),
        )
    }

    fn contains(self, x: f64, y: f64) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

/// All are empty for an element that is not rendered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// Its border box, from its offset parent.
    pub offset: Rect,
    /// Its padding box, from its border box.
    pub client: Rect,
    /// Its content box, from its padding box.
    pub content: Rect,
    /// How far it is scrolled, and the size of what scrolls.
    pub scroll: Rect,
}

#[derive(Default)]
struct Scrolled([f64; 2]);

impl Layout {
    fn of(&self, node: NodeId) -> Option<&LayoutBox> {
        self.places.get(&node).map(|&it| &self.boxes[it])
    }

    /// A box, its container, and so on.
    fn containers<'a>(&'a self, start: &'a LayoutBox) -> impl Iterator<Item = &'a LayoutBox> {
        std::iter::successors(Some(start), |it| Some(&self.boxes[it.container?]))
    }
}

impl Dom {
    pub fn scrolling_element(&self, document: NodeId) -> Option<NodeId> {
        if self.document(document).quirks == QuirksMode::Quirks {
            self.body(document)
        } else {
            self.document_element(document)
        }
    }

    /// What scrolls when a node is told to: its document for the scrolling element, and otherwise itself.
    pub fn scroller(&self, node: NodeId) -> NodeId {
        Some(self.document_of(node)).filter(|&it| self.scrolling_element(it) == Some(node)).unwrap_or(node)
    }

    fn clamp_scroll(&self, node: NodeId, wanted: [f64; 2]) -> [f64; 2] {
        if wanted == [0.0; 2] {
            return wanted;
        }
        let layout = self.layout(node);
        let (reach, window) = match layout.of(node) {
            Some(own) if own.clips => (own.reach, own.rect.inset(own.border)),
            _ if node == self.document_of(node) => (layout.reach, Rect::VIEWPORT),
            _ => return [0.0; 2],
        };
        [wanted[0].min(reach[0] - window.width).max(0.0), wanted[1].min(reach[1] - window.height).max(0.0)]
    }

    /// How far an element or a document is scrolled.
    pub fn scroll_position(&self, node: NodeId) -> [f64; 2] {
        self.clamp_scroll(node, self.node_state::<Scrolled>(node).map_or([0.0; 2], |it| it.0))
    }

    /// Goes as far as it can, and says whether it has moved. The version stays, since no style changes.
    pub fn scroll_to(&mut self, node: NodeId, wanted: [f64; 2]) -> bool {
        let (old, new) = (self.scroll_position(node), self.clamp_scroll(node, wanted.map(f64::round)));
        self.node_state_mut::<Scrolled>(node).0 = new;
        old != new
    }

    /// Scrolls each box around an element, and gives those that have moved. For each axis, `align` is 0 for the start,
    /// 1 for the end, or `None` for the least movement.
    pub fn scroll_into_view(&mut self, element: NodeId, align: [Option<f64>; 2]) -> Vec<NodeId> {
        let layout = self.layout(element);
        let chain: Vec<_> = layout.of(element).into_iter().flat_map(|it| layout.containers(it)).collect();
        let document = chain.last().filter(|it| !it.is_fixed).map(|_| self.document_of(element));
        let mut scrollers: Vec<_> =
            chain.iter().skip(1).filter(|it| it.clips).map(|it| it.node).chain(document).collect();
        scrollers.retain(|&scroller| {
            let (own, window) =
                (self.client_rect(element).unwrap_or_default(), self.scrollport(scroller).unwrap_or_default());
            let wanted = [0, 1].map(|axis| {
                let start = [own.x - window.x, own.y - window.y][axis];
                let end = own.far_corner()[axis] - window.far_corner()[axis];
                let least = 0.0_f64.max(start.min(end)).min(start.max(end));
                self.scroll_position(scroller)[axis] + align[axis].map_or(least, |it| start + (end - start) * it)
            });
            self.scroll_to(scroller, wanted)
        });
        scrollers
    }

    /// The border box of an element or a text in the viewport, if it is rendered.
    pub fn client_rect(&self, node: NodeId) -> Option<Rect> {
        self.is_connected(node).then_some(())?;
        let layout = self.layout(node);
        let own = layout.of(node)?;
        let document = layout.containers(own).last().filter(|it| !it.is_fixed).map(|_| self.document_of(node));
        let scrollers = layout.containers(own).skip(1).filter(|it| it.clips).map(|it| it.node).chain(document);
        Some(scrollers.fold(own.rect, |rect, it| rect.moved(self.scroll_position(it).map(|it| 0.0 - it))))
    }

    /// The padding box of an element in the viewport, or the viewport of a document.
    pub fn scrollport(&self, node: NodeId) -> Option<Rect> {
        if node == self.document_of(node) {
            Some(Rect::VIEWPORT)
        } else {
            Some(self.client_rect(node)?.inset(self.layout(node).of(node)?.border))
        }
    }

    /// What is left of a box once its containers inside `root` have clipped it. `None` if it is not inside `root`.
    pub fn clipped_rect(&self, node: NodeId, root: NodeId) -> Option<Rect> {
        let (layout, mut rect) = (self.layout(node), self.client_rect(node)?);
        for container in layout.containers(layout.of(node)?).skip(1) {
            if container.node == root {
                return Some(rect);
            }
            if container.clips {
                rect = rect.intersection(self.scrollport(container.node)?)?;
            }
        }
        (root == self.document_of(node)).then_some(rect)
    }

    /// The boxes of what a range holds: its outermost whole elements and all its text.
    pub fn range_rects(&self, range: &Range) -> Vec<Rect> {
        let (start, end) = (range.start().node, range.end().node);
        let is_whole = |node| !self.contains(node, start) && !self.contains(node, end);
        let counts =
            |&node: &NodeId| self.text(node).is_some() || (is_whole(node) && !self.parent(node).is_some_and(is_whole));
        let nodes = self.subtree(range.common_ancestor(self)).filter(|&it| range.intersects(self, it));
        let rects = nodes.filter(counts).filter_map(|it| self.client_rect(it));
        rects.map(|it| if range.is_collapsed() { Rect { width: 0.0, ..it } } else { it }).collect()
    }

    /// The elements at a point of the viewport, the one in front first.
    pub fn elements_at(&self, document: NodeId, x: f64, y: f64) -> Vec<NodeId> {
        let layout = self.layout(document);
        let Some(root) = layout.boxes.first().filter(|_| Rect::VIEWPORT.contains(x, y)) else { return Vec::new() };
        let is_hit = |it: &&LayoutBox| {
            self.clipped_rect(it.node, document).is_some_and(|rect| rect.contains(x, y))
                && self
                    .computed(it.node)
                    .is_some_and(|it| it.get("visibility") == "visible" && it.get("pointer-events") != "none")
                && !self.is_inert(it.node)
        };
        let mut hits: Vec<_> = layout.boxes[1..].iter().filter(is_hit).collect();
        hits.sort_by_key(|it| it.level);
        hits.into_iter().rev().chain([root]).map(|it| it.node).collect()
    }

    pub fn offset_parent(&self, element: NodeId) -> Option<NodeId> {
        let style = self.computed(element).filter(|it| self.is_rendered(element) && it.get("position") != "fixed")?;
        let is_parent = |&it: &NodeId| match self.html_name(it) {
            "body" => true,
            "table" | "td" | "th" if style.get("position") == "static" => true,
            _ => self.is_rendered(it) && self.computed(it).is_some_and(|it| it.get("position") != "static"),
        };
        let ancestors = std::iter::successors(self.flat_parent(element), |&it| self.flat_parent(it));
        ancestors.filter(|&it| !self.is_hidden_from(it, element)).find(is_parent)
    }

    pub fn metrics(&self, element: NodeId) -> Metrics {
        let layout = if self.is_rendered(element) { self.layout(element) } else { Default::default() };
        let Some(own) = layout.of(element) else { return Metrics::default() };
        let parent =
            self.offset_parent(element).filter(|&it| self.html_name(it) != "body").and_then(|it| layout.of(it));
        let origin = parent.map_or(Rect::default(), |it| it.rect.inset(it.border));
        let client = Rect { x: 0.0, y: 0.0, ..own.rect }.inset(own.border);
        let scroller = self.scroller(element);
        let (window, reach) = if scroller == element { (client, own.reach) } else { (Rect::VIEWPORT, layout.reach) };
        let [x, y] = self.scroll_position(scroller);
        Metrics {
            offset: own.rect.moved([0.0 - origin.x, 0.0 - origin.y]),
            client: window,
            content: Rect { x: 0.0, y: 0.0, ..client }.inset(own.padding),
            scroll: Rect { x, y, width: reach[0].max(window.width), height: reach[1].max(window.height) },
        }
    }

    /// The pixels that a size, a margin, a padding or an offset comes to.
    pub(super) fn used_length(&self, element: NodeId, style: &Computed, name: &str) -> Option<f64> {
        let is_offset = !name.contains('-') && !matches!(name, "width" | "height");
        (self.is_rendered(element) && !(is_offset && matches!(style.get("position"), "static" | "sticky")))
            .then_some(())?;
        let (metrics, available) = (self.metrics(element), self.layout(element).of(element)?.available);
        let size = if style.get("box-sizing") == "border-box" { metrics.offset } else { metrics.content };
        match name {
            "width" | "height"
                if style.get("display") == "inline"
                    && !matches!(self.html_name(element), "img" | "canvas" | "iframe" | "video") =>
            {
                None
            }
            "width" => Some(size.width),
            "height" => Some(size.height),
            "top" if style.is_out_of_flow() => Some(metrics.offset.y),
            "left" if style.is_out_of_flow() => Some(metrics.offset.x),
            _ => style.length(name, Some(available)).or(Some(0.0)),
        }
    }
}
