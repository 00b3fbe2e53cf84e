//! The timeline: lanes, dots and arrows in one drawing, beside a list whose rows all have the same height.

use super::rows::{Arrow, Row, Rows, WORKER};
use super::text;
use crate::report::words;
use extsim::{Entry, Event, Length};
use std::time::Duration;

const ROW_HEIGHT: usize = 22;
/// The lanes share this width, as far as the next two allow.
const DRAWING_WIDTH: usize = 440;
const NARROWEST_LANE: usize = 56;
const WIDEST_LANE: usize = 88;
/// The space between an arrow's tip and the middle of the dot that it points at.
const TIP_GAP: f64 = 6.0;
/// A longer text is cut. `--json` has it whole.
const TEXT_LENGTH: usize = 2000;

pub fn draw(rows: &Rows) -> String {
    let lane_width = (DRAWING_WIDTH / rows.lanes.len().max(1)).clamp(NARROWEST_LANE, WIDEST_LANE);
    let (width, height) = (lane_width * rows.lanes.len(), ROW_HEIGHT * rows.rows.len());
    let names: String = rows.lanes.iter().map(|lane| format!("<span>{}</span>", text(lane))).collect();
    let list: String = rows.rows.iter().enumerate().map(|(index, row)| item(rows, index, row)).collect();
    let time_width = rows.clock(extsim::Time::ZERO).len();
    format!(
        "<main style=\"--row:{ROW_HEIGHT}px;--lane:{lane_width}px;--lanes:{width}px;--digits:{time_width}\">\n\
         <div class=\"head\">{names}</div>\n<div class=\"rows\">\n{list}\
         <svg width=\"{width}\" height=\"{height}\" aria-hidden=\"true\">\n{}</svg>\n</div>\n</main>\n",
        Drawing { rows, lane_width }.shapes(),
    )
}

fn item(rows: &Rows, index: usize, row: &Row) -> String {
    let note = |note: String| format!("<div class=\"row pause\"><span class=\"what\">{note}</span></div>\n");
    let (entry, is_accepted) = match *row {
        Row::Entry { entry, is_accepted } => (entry, is_accepted),
        Row::Pause(length) => {
            return note(format!("{} later", Length(Duration::from_secs(length.as_secs_f64().round() as u64))));
        }
        Row::LeftOut(count) => return note(format!("{count} entries are left out")),
    };
    let (label, what) = words(&entry.event, is_accepted);
    let id = match entry.event {
        Event::Step { number, .. } => format!("step-{number}"),
        _ => format!("row-{index}"),
    };
    let previous = index.checked_sub(1).map(|index| &rows.rows[index]);
    let is_same_time = matches!(previous, Some(Row::Entry { entry: before, .. }) if before.time == entry.time);
    let time_class = if is_same_time { " class=\"same\"" } else { "" };
    let mut what = what.lines().collect::<Vec<_>>().join(" · ");
    if let Some((end, _)) = what.char_indices().nth(TEXT_LENGTH) {
        what.replace_range(end.., "…");
    }
    format!(
        "<div class=\"row {}\" id=\"{id}\" title=\"{}\"><time{time_class}>{}</time><span class=\"label\">{label}</span>\
         <span class=\"what\" tabindex=\"-1\">{}</span></div>\n",
        class(entry, is_accepted),
        text(&entry.context),
        rows.clock(entry.time),
        text(&what),
    )
}

fn class(entry: &Entry, is_accepted: bool) -> &'static str {
    match entry.event {
        Event::Error(_) if !is_accepted => "error",
        Event::Error(_)
        | Event::PageError(_)
        | Event::Unsupported { .. }
        | Event::Warning { .. }
        | Event::Hazard { .. } => "warning",
        Event::Step { .. } => "step",
        Event::Storage { .. } => "storage",
        Event::WorkerStart | Event::WorkerStop { .. } => "life",
        _ if entry.channel.is_some() => "message",
        _ if entry.event.is_detail() => "detail",
        _ => "output",
    }
}

struct Drawing<'a> {
    rows: &'a Rows<'a>,
    lane_width: usize,
}

fn middle(index: usize, size: usize) -> usize {
    index * size + size / 2
}

impl Drawing<'_> {
    fn shapes(&self) -> String {
        let mut shapes = String::new();
        for (lane, name) in self.rows.lanes.iter().enumerate() {
            let x = middle(lane, self.lane_width);
            shapes += &format!("<path class=\"lane\" d=\"M{x} 0v{}\"/>\n", ROW_HEIGHT * self.rows.rows.len());
            for (first, last) in if *name == WORKER { self.rows.worker_lives() } else { Vec::new() } {
                let (x, y, height) = (x - 8, middle(first, ROW_HEIGHT) - 8, (last - first) * ROW_HEIGHT + 16);
                shapes +=
                    &format!("<rect class=\"life\" x=\"{x}\" y=\"{y}\" width=\"16\" height=\"{height}\" rx=\"8\"/>\n");
            }
        }
        for (class, arrows) in [("storage", self.rows.writes()), ("message", self.rows.messages())] {
            shapes += &format!(
                "<marker id=\"{class}\" class=\"{class}\" viewBox=\"0 0 8 8\" refX=\"7\" refY=\"4\" markerWidth=\"5\" \
                 markerHeight=\"5\" orient=\"auto\"><path d=\"M0 0 8 4 0 8z\"/></marker>\n"
            );
            shapes.extend(arrows.iter().filter_map(|arrow| self.arrow(class, arrow)));
        }
        for (row, entry, is_accepted) in self.rows.entries() {
            let Some((x, y)) = self.dot(row) else { continue };
            let class = class(entry, is_accepted);
            let radius = match class {
                "error" => 6,
                "detail" => 2,
                _ => 4,
            };
            shapes += &format!("<circle class=\"{class}\" cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"/>\n");
        }
        shapes
    }

    fn dot(&self, row: usize) -> Option<(f64, f64)> {
        Some((middle(self.rows.lane(row)?, self.lane_width) as f64, middle(row, ROW_HEIGHT) as f64))
    }

    fn arrow(&self, class: &str, &Arrow { from, to }: &Arrow) -> Option<String> {
        let ((x, y), (end_x, end_y)) = (self.dot(from)?, self.dot(to)?);
        let (bend, tip) = (x.midpoint(end_x), end_x - TIP_GAP.copysign(end_x - x));
        Some(format!(
            "<path class=\"arrow {class}\" d=\"M{x} {y}C{bend} {y} {bend} {end_y} {tip} {end_y}\" marker-end=\"url(#{class})\"/>\n"
        ))
    }
}
