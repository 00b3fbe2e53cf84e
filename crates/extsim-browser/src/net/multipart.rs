//! Reads a `multipart/form-data` body.

use bstr::ByteSlice;

#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub file_name: Option<String>,
    pub content_type: Option<String>,
    pub content: Vec<u8>,
}

/// `None` if the body is malformed.
pub fn parts_of(body: &[u8], boundary: &str) -> Option<Vec<Part>> {
    let (body, delimiter) = ([b"\r\n", body].concat(), format!("\r\n--{boundary}"));
    let (parts, _epilogue) = body.split_once_str(&format!("{delimiter}--"))?;
    parts.split_str(&delimiter).skip(1).map(read_part).collect()
}

fn read_part(part: &[u8]) -> Option<Part> {
    let (head, content) = part.split_once_str("\r\n\r\n")?;
    let head = String::from_utf8_lossy(head);
    let header = |wanted: &str| {
        let mut headers = head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    };
    let disposition = header("content-disposition")?;
    let parameter = |wanted: &str| {
        let value = [';', ' '].iter().find_map(|before| disposition.split_once(&format!("{before}{wanted}=")))?.1;
        let value = value.strip_prefix('"').map_or_else(|| value.split(';').next(), |quoted| quoted.split('"').next());
        value.map(String::from)
    };
    let content_type = header("content-type").map(String::from);
    Some(Part { name: parameter("name")?, file_name: parameter("filename"), content_type, content: content.into() })
}
