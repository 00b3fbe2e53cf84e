//! The `multipart/form-data` encoding.

use super::blob::{Blob, with_line_endings};
use super::form_data::{Field, Fields};
use crate::crypto::random_bytes;
use crate::idl::charge_bytes;
use extsim_browser::net::{Part, parts_of};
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
    let field = |Part { name, file_name, content_type, content }| match file_name {
        Some(file_name) => {
            let blob = Blob::new(content.into(), content_type.as_deref().unwrap_or("text/plain"));
            (name, Field::File(blob.named(ctx, file_name), OnceCell::new()))
        }
        None => (name, Field::Text(String::from_utf8_lossy(&content).into_owned())),
    };
    Some(parts_of(body, boundary)?.into_iter().map(field).collect())
}
