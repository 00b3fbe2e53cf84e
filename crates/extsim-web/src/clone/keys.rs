//! The IndexedDB keys in a serialized value. Finding them needs no realm, so the browser can index what it stores.

use super::{Item, Node, Serialized, Shape};
use extsim_browser::web::idb::{Key, NoKey, Number, Stored};
use std::borrow::Cow;
use std::rc::Rc;

/// Also ends an array that holds itself.
const MAX_KEY_DEPTH: usize = 100;
/// Arrays that share their items could otherwise make a key far larger than its value.
const MAX_KEY_ITEMS: usize = 100_000;

fn is_named(key: &Item, name: &str) -> bool {
    matches!(key, Item::String(own) if own == name)
}

impl Node {
    fn own(&self, name: &str) -> Option<&Item> {
        let has_properties = !matches!(self.shape, Shape::Map | Shape::Set);
        self.entries.as_chunks().0.iter().find(|[key, _]| has_properties && is_named(key, name)).map(|[_, it]| it)
    }

    /// The items of an array, without its holes.
    fn items(&self) -> impl Iterator<Item = &Item> {
        let is_index = |key: &Item| matches!(key, Item::String(name) if name.parse::<u32>().is_ok());
        self.entries.as_chunks().0.iter().filter(move |[key, _]| is_index(key)).map(|[_, item]| item)
    }
}

impl Serialized {
    /// Whether a generated key could be put at `path`, which has none.
    pub fn has_room_at(&self, path: &str) -> bool {
        let mut item = &self.root;
        for name in path.split('.') {
            let Item::Object(index) = item else { return false };
            let Some(next) = self.objects[*index].own(name) else { break };
            item = next;
        }
        true
    }

    fn find(&self, path: &str) -> Option<Cow<'_, Item>> {
        path.split('.').filter(|name| !name.is_empty()).try_fold(Cow::Borrowed(&self.root), |item, name| {
            let made = match (&*item, name) {
                (Item::String(text), "length") => Item::Number(text.encode_utf16().count() as f64),
                (Item::Units(units), "length") => Item::Number(units.len() as f64),
                (Item::Object(index), _) => match (&self.objects[*index].shape, name) {
                    (Shape::Array { length }, "length") => Item::Number((*length).into()),
                    (Shape::Blob(blob), "size") => Item::Number(blob.size() as f64),
                    (Shape::Blob(blob), "type") => Item::String(blob.mime_type().into()),
                    (Shape::Blob(blob), "name") => Item::String(blob.name_and_date()?.0.into()),
                    (Shape::Blob(blob), "lastModified") => Item::Number(blob.name_and_date()?.1),
                    _ => return self.objects[*index].own(name).map(Cow::Borrowed),
                },
                _ => return None,
            };
            Some(Cow::Owned(made))
        })
    }

    fn key(&self, item: &Item, depth: usize, items_left: &mut usize) -> Option<Key> {
        *items_left = items_left.checked_sub(1)?;
        let node = match item {
            Item::Number(number) => return Number::new(*number).map(Key::Number),
            Item::String(text) => return Some(Key::String(text.encode_utf16().collect())),
            Item::Units(units) => return Some(Key::String(units.clone())),
            Item::Object(index) => &self.objects[*index],
            _ => return None,
        };
        match &node.shape {
            Shape::Date(time) => Number::new(*time).map(Key::Date),
            Shape::Buffer(bytes) => Some(Key::Binary(bytes.clone())),
            Shape::View { buffer, offset, byte_length, .. } => {
                let Shape::Buffer(bytes) = &self.objects[*buffer].shape else { return None };
                Some(Key::Binary(bytes.get(*offset as usize..)?.get(..*byte_length as usize)?.into()))
            }
            Shape::Array { length } if depth < MAX_KEY_DEPTH && node.items().count() == *length as usize => {
                node.items().map(|item| self.key(item, depth + 1, items_left)).collect::<Option<_>>().map(Key::Array)
            }
            _ => None,
        }
    }

    fn whole_key(&self, item: &Item) -> Option<Key> {
        self.key(item, 0, &mut { MAX_KEY_ITEMS })
    }
}

impl Stored for Serialized {
    fn key_at(&self, path: &str) -> Result<Key, NoKey> {
        self.whole_key(&*self.find(path).ok_or(NoKey::Missing)?).ok_or(NoKey::Invalid)
    }

    fn item_keys_at(&self, path: &str) -> Option<Vec<Key>> {
        let Item::Object(index) = *self.find(path)? else { return None };
        let node = &self.objects[index];
        matches!(node.shape, Shape::Array { .. }).then(|| node.items().filter_map(|it| self.whole_key(it)).collect())
    }

    fn with_key_at(&self, path: &str, key: f64) -> Rc<dyn Stored> {
        let (mut copy, mut item) = (self.clone(), self.root.clone());
        let mut names = path.split('.').peekable();
        while let (Some(name), Item::Object(index)) = (names.next(), item) {
            item = copy.objects[index].own(name).cloned().unwrap_or_else(|| {
                let made = if names.peek().is_some() {
                    copy.objects.push(Node { shape: Shape::Object, entries: Vec::new() });
                    Item::Object(copy.objects.len() - 1)
                } else {
                    Item::Number(key)
                };
                copy.objects[index].entries.extend([Item::String(name.into()), made.clone()]);
                made
            });
        }
        Rc::new(copy)
    }

    fn size(&self) -> usize {
        let of_item = |item: &Item| match item {
            Item::String(text) => text.len(),
            Item::Units(units) => size_of_val(&**units),
            _ => size_of::<f64>(),
        };
        let of_node = |node: &Node| match &node.shape {
            Shape::Buffer(bytes) => bytes.len(),
            Shape::Blob(blob) => blob.size(),
            _ => node.entries.iter().map(of_item).sum(),
        };
        of_item(&self.root) + self.objects.iter().map(of_node).sum::<usize>()
    }
}
