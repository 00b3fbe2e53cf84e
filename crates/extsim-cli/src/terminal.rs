//! Writing to the terminal. Text from outside goes through [`plain`], so it cannot move the cursor or change colours.

use anstyle::{AnsiColor, Style};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub const NORMAL: Style = Style::new();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Whether a terminal would obey this character, or reorder text around it, and not just show it.
pub fn is_command(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with control characters spelled out.
pub fn plain(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => line.push_str("    "),
            _ if is_command(character) => line.extend(character.escape_default()),
            _ => line.push(character),
        }
    }
    line
}

pub fn complain(message: &str) {
    tell(&paint(RED, "error:"), message);
}

pub fn note(message: &str) {
    tell("note:", message);
}

fn tell(label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(plain).collect();
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{label} {}", lines.join("\n"));
}

static IS_WRITING: AtomicBool = AtomicBool::new(false);

/// Whether standard output is being written, which waits for its reader.
pub fn is_writing() -> bool {
    IS_WRITING.load(Relaxed)
}

/// Standard output, which keeps colours only for a terminal that wants them.
pub struct Output {
    stream: anstream::Stdout,
    outcome: io::Result<()>,
}

impl Output {
    pub fn new() -> Output {
        Output { stream: anstream::stdout(), outcome: Ok(()) }
    }

    pub fn print(&mut self, text: &str) {
        if self.outcome.is_ok() {
            IS_WRITING.store(true, Relaxed);
            self.outcome = self.stream.write_all(text.as_bytes());
            IS_WRITING.store(false, Relaxed);
        }
    }

    /// Fails if output was lost, unless the reader chose to stop, as `head` does.
    pub fn finish(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.outcome, Ok(())).and_then(|()| self.stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }
}
