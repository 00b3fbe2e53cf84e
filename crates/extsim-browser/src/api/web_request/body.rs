//! The `requestBody` of `onBeforeRequest`.

use crate::net::{Part, Request, parts_of};
use data_url::mime::Mime;
use extsim_schema::binary;
use serde_json::{Map, Value, json};

pub(super) fn describe(request: &Request) -> Option<Value> {
    let body = request.body.as_ref().filter(|_| matches!(request.method.as_str(), "POST" | "PUT"))?;
    let mime = request.headers.get("content-type").and_then(|text| text.parse().ok());
    let Some(fields) = mime.and_then(|mime| form_fields(&mime, body)) else {
        return Some(json!({ "raw": [{ "bytes": binary::to_value(body) }] }));
    };
    let mut form = Map::new();
    for (name, value) in fields {
        form.entry(name).or_insert(json!([])).as_array_mut()?.push(value);
    }
    Some(json!({ "formData": form }))
}

/// A file stands as its name.
fn form_fields(mime: &Mime, body: &[u8]) -> Option<Vec<(String, Value)>> {
    let field = |Part { name, file_name, content, .. }| {
        let text = file_name.map_or_else(|| String::from_utf8(content), Ok);
        (name, text.map_or_else(|error| binary::to_value(error.as_bytes()), Value::from))
    };
    match (mime.type_.as_str(), mime.subtype.as_str()) {
        ("application", "x-www-form-urlencoded") if body.split(|byte| *byte == b'&').all(|it| it.contains(&b'=')) => {
            Some(url::form_urlencoded::parse(body).map(|(name, value)| (name.into(), value.into())).collect())
        }
        ("multipart", "form-data") => {
            Some(parts_of(body, mime.get_parameter("boundary")?)?.into_iter().map(field).collect())
        }
        _ => None,
    }
}
