//! Which document and world a lasting realm belongs to.

use crate::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum World {
    Isolated,
    Main,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub(crate) document_id: String,
    pub(crate) world: World,
}

impl Place {
    pub fn new(document_id: &str, world: World) -> Result<Place, Error> {
        if document_id.trim().is_empty() {
            return Err(Error::new("documentId must be a non-empty string"));
        }
        Ok(Place { document_id: document_id.into(), world })
    }

    /// Reads `{documentId, world?}`.
    pub fn from_json(place: &Value) -> Result<Place, Error> {
        let isolated = Place::new(place["documentId"].as_str().unwrap_or_default(), World::Isolated)?;
        match place.get("world") {
            None => Ok(isolated),
            Some(world) if world == "ISOLATED" => Ok(isolated),
            Some(world) if world == "MAIN" => Ok(Place { world: World::Main, ..isolated }),
            Some(world) => Err(Error::new(format_args!("unsupported execution world {world}"))),
        }
    }

    /// Checks that a registry has this document, as `registered`, and that the `target` of a call is the same one.
    pub fn check_registered(&self, registered: Option<&Identity>, target: Option<&Identity>) -> Result<(), Error> {
        let document = format!("document \"{}\"", self.document_id);
        let Some(registered) = registered else {
            return Err(Error::new(format_args!("{document} does not exist in the bound registry")));
        };
        let field = match target {
            Some(target) if target.tab_id != registered.tab_id => "tabId",
            Some(target) if target.frame_id != registered.frame_id => "frameId",
            Some(target) if target.url != registered.url => "url",
            _ => return Ok(()),
        };
        Err(Error::new(format_args!("target {field} does not match {document} in the bound registry")))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let world = match self.world {
            World::Isolated => "ISOLATED",
            World::Main => "MAIN",
        };
        write!(f, "document \"{}\" world {world}", self.document_id)
    }
}

/// What tells a document from another harness's document of the same ID.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Identity {
    tab_id: Value,
    frame_id: Value,
    url: Value,
}
