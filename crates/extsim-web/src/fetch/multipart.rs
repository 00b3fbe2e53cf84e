//! The `multipart/form-data` encoding.

use super::blob::{Blob, with_line_endings};
use super::form_data::{Field, Fields};
use crate::crypto::random_bytes;
use crate::encoding::utf8_text;
use crate::idl::charge_bytes;
use bstr::ByteSlice;
use rquickjs::{Ctx, Result};
use std::cell::OnceCell;

/// A body, and its content type.
pub(super) fn encode(ctx: &Ctx<'_>, fields: &Fields) -> Result<(Vec<u8>, String)> {
    let boundary = format!("----WebKitFormBoundary{:016x}", u64::from_le_bytes(random_bytes(ctx)));
    let escape = |text: &str| text.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
    let mut body = Vec::new();
    for (name, field) in fields {
        let (start, name) = (body.len(), escape(&with_line_endings(name, "\r\n")));
        body.extend(format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"").bytes());
        match field {
            Field::Text(text) => body.extend(format!("\r\n\r\n{}", with_line_endings(text, "\r\n")).bytes()),
            Field::File(Blob { bytes, mime_type, file }, _) => {
                let name = escape(file.as_ref().map_or("", |file| &file.name));
                let mime_type = if mime_type.is_empty() { "application/octet-stream" } else { mime_type };
                body.extend(format!("; filename=\"{name}\"\r\nContent-Type: {mime_type}\r\n\r\n").bytes());
                body.extend_from_slice(bytes);
            }
        }
        body.extend(b"\r\n");
        charge_bytes(ctx, body.len() - start)?;
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    Ok((body, format!("multipart/form-data; boundary={boundary}")))
}

/// `None` if the body is malformed.
pub(super) fn decode(ctx: &Ctx<'_>, body: &[u8], boundary: &str) -> Option<Fields> {
    let (body, delimiter) = ([b"\r\n", body].concat(), format!("\r\n--{boundary}"));
    let (parts, _epilogue) = body.split_once_str(&format!("{delimiter}--"))?;
    parts.split_str(&delimiter).skip(1).map(|part| decode_part(ctx, part)).collect()
}

fn decode_part(ctx: &Ctx<'_>, part: &[u8]) -> Option<(String, Field)> {
    let (head, content) = part.split_once_str("\r\n\r\n")?;
    let head = utf8_text(head);
    let header = |wanted: &str| {
        let mut headers = head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    };
    let disposition = header("content-disposition")?;
    let parameter = |wanted: &str| {
        let value = [';', ' '].iter().find_map(|before| disposition.split_once(&format!("{before}{wanted}=")))?.1;
        Some(
            value
                .strip_prefix('"')
                .map_or_else(|| value.split(';').next(), |quoted| quoted.split('"').next())?
                .to_owned(),
        )
    };
    let field = match parameter("filename") {
        Some(name) => {
            let blob = Blob::new(content.into(), header("content-type").unwrap_or("text/plain"));
            Field::File(blob.named(ctx, name), OnceCell::new())
        }
        None => Field::Text(String::from_utf8_lossy(content).into_owned()),
    };
    Some((parameter("name")?, field))
}
