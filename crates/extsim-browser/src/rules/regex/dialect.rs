//! Rewrites RE2's syntax as that of the `regex` crate. They differ in escapes, in classes and in stray braces.

const MAX_REPEATS: u32 = 1000;

struct Translator<'a> {
    rest: &'a [u8],
    output: String,
}

/// `None` for what RE2 refuses and the crate might not.
pub(super) fn translate(text: &str, captures: bool) -> Option<String> {
    let mut it = Translator { rest: text.as_bytes(), output: String::new() };
    let mut follows_repetition = false;
    while let Some(byte) = it.next() {
        let counts = if byte == b'{' { it.counts() } else { None };
        let is_repetition = counts.is_some() || b"*+?".contains(&byte);
        if is_repetition && follows_repetition {
            return None;
        }
        follows_repetition = is_repetition;
        match byte {
            _ if is_repetition => {
                it.output.push(byte.into());
                if let Some(counts) = counts {
                    let is_small = |count: &str| count.is_empty() || count.parse().is_ok_and(|n: u32| n <= MAX_REPEATS);
                    counts.split(',').all(is_small).then_some(())?;
                    it.output += &format!("{counts}}}");
                }
                it.copy(b"?");
            }
            b'\\' if it.skip(b"Q") => {
                while let Some(byte) = (!it.skip(b"\\E")).then(|| it.next()).flatten() {
                    it.literal(byte);
                }
            }
            b'\\' if it.skip(b"C") => it.output += "(?s:.)",
            b'\\' if it.rest.first().is_some_and(|next| b"pP".contains(next)) => {
                let name = if it.rest.get(1) == Some(&b'{') { it.through(b"}")? } else { it.take(2)? };
                it.output += &format!("(?u:\\{name})");
            }
            b'\\' => it.escape(b"bBAz").map(drop)?,
            b'[' => it.class()?,
            b'(' => it.group(captures)?,
            b')' | b'|' | b'.' | b'^' | b'$' => it.output.push(byte.into()),
            _ => it.literal(byte),
        }
    }
    Some(it.output)
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        str::from_utf8(self.rest.split_off(..length)?).ok()
    }

    fn through(&mut self, end: &[u8]) -> Option<&'a str> {
        self.take(self.rest.windows(end.len()).position(|window| window == end)? + end.len())
    }

    fn skip(&mut self, text: &[u8]) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn copy(&mut self, text: &[u8]) -> bool {
        let is_next = self.skip(text);
        self.output.extend(text.iter().filter(|_| is_next).map(|byte| char::from(*byte)));
        is_next
    }

    fn literal(&mut self, byte: u8) {
        match byte.is_ascii_alphanumeric() {
            true => self.output.push(byte.into()),
            false => self.output += &format!("\\x{byte:02x}"),
        }
    }

    /// What is between the braces of a repetition. Any other brace is a plain character.
    fn counts(&mut self) -> Option<&'a str> {
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b',').count();
        let commas = self.rest[..length].iter().filter(|byte| **byte == b',').count();
        let is_repetition = self.rest.first()?.is_ascii_digit() && commas < 2 && self.rest.get(length) == Some(&b'}');
        is_repetition.then(|| self.take(length + 1)?.strip_suffix('}'))?
    }

    fn group(&mut self, captures: bool) -> Option<()> {
        let is_named = self.skip(b"?P<") || self.skip(b"?<");
        if is_named {
            let name = self.through(b">")?.strip_suffix('>').filter(|name| !name.is_empty())?;
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_').then_some(())?;
        } else if self.skip(b"?") {
            let flags = self.take(self.rest.iter().take_while(|byte| b"imsU-".contains(byte)).count() + 1)?;
            self.output += &format!("(?{flags}");
            return flags.ends_with([':', ')']).then_some(());
        }
        self.output += if captures || is_named { "(" } else { "(?:" };
        Some(())
    }

    /// Whether the escape stands for one character.
    fn escape(&mut self, assertions: &[u8]) -> Option<bool> {
        let is_octal = |byte: &&u8| (b'0'..=b'7').contains(*byte);
        let digits = self.rest.iter().take(3).take_while(is_octal).count();
        // A single digit would be a back reference.
        if digits > 1 || self.rest.first() == Some(&b'0') {
            let byte = u8::from_str_radix(self.take(digits)?, 8).ok()?;
            self.literal(byte);
            return Some(true);
        }
        match self.next()? {
            b'x' => {
                let digits = if self.skip(b"{") { self.through(b"}")?.strip_suffix('}')? } else { self.take(2)? };
                self.literal(u8::from_str_radix(digits, 16).ok()?);
            }
            letter if b"aftnrvdDsSwW".contains(&letter) || assertions.contains(&letter) => {
                self.output.extend(['\\', letter.into()]);
                return Some(b"aftnrv".contains(&letter));
            }
            mark if mark.is_ascii() && !mark.is_ascii_alphanumeric() => self.literal(mark),
            _ => return None,
        }
        Some(true)
    }

    fn class(&mut self) -> Option<()> {
        self.output.push('[');
        self.copy(b"^");
        loop {
            if self.member()? && !self.rest.starts_with(b"-]") && self.copy(b"-") {
                self.member()?;
            }
            if self.copy(b"]") {
                return Some(());
            }
        }
    }

    /// Whether the member of a class is one character, and so can begin a range.
    fn member(&mut self) -> Option<bool> {
        if self.rest.starts_with(b"[:")
            && let Some(name) = self.through(b":]")
        {
            self.output += name;
            return Some(false);
        }
        match self.next()? {
            b'\\' => return self.escape(b""),
            byte => self.literal(byte),
        }
        Some(true)
    }
}
