//! Hints for a user interface, as manifests, commands, schemas and settings carry them.

use super::Field;
use crate::Result;

impl Field<'_> {
    pub fn display(&self) -> Result<()> {
        let display = self.shape(&["label", "help", "order", "labelKey", "helpKey", "accessibility"])?;
        display.maybe("label", |label| label.text(1..=256))?;
        display.maybe("help", |help| help.text(1..=2048))?;
        display.maybe("order", |order| order.integer(-1_000_000..=1_000_000))?;
        display.maybe("labelKey", Field::key)?;
        display.maybe("helpKey", Field::key)?;
        display.maybe("accessibility", |field| {
            let accessibility = field.shape(&["name", "description", "nameKey", "descriptionKey", "shortcut"])?;
            accessibility.maybe("name", |name| name.text(1..=256))?;
            accessibility.maybe("description", |description| description.text(1..=2048))?;
            accessibility.maybe("nameKey", Field::key)?;
            accessibility.maybe("descriptionKey", Field::key)?;
            accessibility.maybe("shortcut", |shortcut| shortcut.text(1..=128))
        })?;
        Ok(())
    }
}
