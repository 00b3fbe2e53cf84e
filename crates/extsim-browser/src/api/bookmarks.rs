//! `chrome.bookmarks`.

use super::tabs::OneOrMany;
use super::{Answer, Call, Handler, Namespace, Reply, words};
use crate::Browser;
use crate::protocol::ApiError;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("bookmarks.create", Handler::Async(create)),
        ("bookmarks.get", Handler::Async(get)),
        ("bookmarks.getChildren", Handler::Async(get_children)),
        ("bookmarks.getRecent", Handler::Async(get_recent)),
        ("bookmarks.getSubTree", Handler::Async(get_subtree)),
        ("bookmarks.getTree", Handler::Async(|browser, _| Ok(json!([tree(browser).json(ROOT, true)]).into()))),
        ("bookmarks.move", Handler::Async(r#move)),
        ("bookmarks.remove", Handler::Async(|browser, call| remove(browser, call, false))),
        ("bookmarks.removeTree", Handler::Async(|browser, call| remove(browser, call, true))),
        ("bookmarks.search", Handler::Async(search)),
        ("bookmarks.update", Handler::Async(update)),
    ],
    events: &["bookmarks.onChanged", "bookmarks.onCreated", "bookmarks.onMoved", "bookmarks.onRemoved"],
    observe: None,
};

type Id = i64;

const ROOT: Id = 0;
const BAR: Id = 1;
const OTHER: Id = 2;
/// The two before it belong to folders that Chromium hides.
const FIRST_FREE_ID: Id = 5;
/// Keeps the tree's JSON within the stack.
const MAX_DEPTH: usize = 100;

const BUILT_IN: &str = "Can't modify the root bookmark folders.";
const NO_PARENT: &str = "Can't find parent bookmark for id.";

#[derive(Default)]
struct Node {
    parent: Option<Id>,
    title: String,
    /// `None` for a folder.
    url: Option<Url>,
    children: Vec<Id>,
    added: f64,
    /// When a folder was made, or last gained a child.
    modified: Option<f64>,
}

#[derive(Default)]
struct Tree {
    nodes: BTreeMap<Id, Node>,
    created: Id,
}

impl Browser {
    pub(crate) fn is_bookmarked(&self, url: &Url) -> bool {
        self.peek::<Tree>().is_some_and(|tree| tree.nodes.values().any(|node| node.url.as_ref() == Some(url)))
    }
}

fn tree(browser: &mut Browser) -> &mut Tree {
    let added = browser.settings.epoch_millis.floor();
    let tree = browser.state::<Tree>();
    if tree.nodes.is_empty() {
        let folder = |title: &str| Node { parent: Some(ROOT), title: title.into(), added, ..Node::default() };
        let root = Node { children: vec![BAR, OTHER], added, ..Node::default() };
        tree.nodes = [(ROOT, root), (BAR, folder("Bookmarks bar")), (OTHER, folder("Other bookmarks"))].into();
    }
    tree
}

impl Tree {
    fn find(&self, id: &str) -> Result<Id, ApiError> {
        self.find_or(id, "Can't find bookmark for id.")
    }

    fn find_or(&self, id: &str, missing: &str) -> Result<Id, ApiError> {
        let id = id.parse().map_err(|_| "Bookmark id is invalid.")?;
        if self.nodes.contains_key(&id) { Ok(id) } else { Err(missing.into()) }
    }

    fn node_mut(&mut self, id: Id) -> &mut Node {
        self.nodes.get_mut(&id).expect("the caller has found the node")
    }

    /// The parent and the index of a node that an extension may change.
    fn place_of(&self, id: Id) -> Result<(Id, usize), ApiError> {
        let parent = self.nodes[&id].parent.filter(|parent| *parent != ROOT).ok_or(BUILT_IN)?;
        Ok((parent, self.index_in(parent, id)))
    }

    fn index_in(&self, parent: Id, id: Id) -> usize {
        self.nodes[&parent].children.iter().rposition(|child| *child == id).expect("a node is listed in its parent")
    }

    /// The node, then its ancestors.
    fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |id| self.nodes[id].parent)
    }

    /// The node, then all that is below it, in the order of the tree.
    fn subtree(&self, id: Id) -> Vec<Id> {
        [id].into_iter().chain(self.nodes[&id].children.iter().flat_map(|child| self.subtree(*child))).collect()
    }

    fn height(&self, id: Id) -> usize {
        1 + self.nodes[&id].children.iter().map(|child| self.height(*child)).max().unwrap_or(0)
    }

    /// The folder and the index that `details` names, for a subtree of this height.
    fn destination(&self, details: &Value, default: Id, height: usize) -> Result<(Id, usize), ApiError> {
        let parent = details["parentId"].as_str().map_or(Ok(default), |id| self.find_or(id, NO_PARENT))?;
        let Node { url, children, .. } = &self.nodes[&parent];
        match details["index"].as_u64().map_or(children.len(), |index| index as usize) {
            _ if parent == ROOT => Err(BUILT_IN.into()),
            _ if url.is_some() => Err("Parameter 'parentId' does not specify a folder.".into()),
            index if index > children.len() => Err("Index out of bounds.".into()),
            _ if self.lineage(parent).count() + height > MAX_DEPTH => {
                Err(format!("extsim allows bookmarks to be nested {MAX_DEPTH} deep.").into())
            }
            index => Ok((parent, index)),
        }
    }

    fn attach(&mut self, id: Id, parent: Id, index: usize, date: f64) {
        self.node_mut(id).parent = Some(parent);
        let parent = self.node_mut(parent);
        parent.children.insert(index, id);
        parent.modified = Some(date);
    }

    fn json(&self, id: Id, is_deep: bool) -> Value {
        self.json_at(id, self.nodes[&id].parent.map(|parent| self.index_in(parent, id)), is_deep)
    }

    fn json_at(&self, id: Id, index: Option<usize>, is_deep: bool) -> Value {
        let node = &self.nodes[&id];
        let mut json = json!({
            "children": (is_deep && node.url.is_none()).then(|| self.children_json(id, true)),
            "dateAdded": node.added,
            "dateGroupModified": node.modified,
            "folderType": match id { BAR => Some("bookmarks-bar"), OTHER => Some("other"), _ => None },
            "id": id.to_string(),
            "index": index,
            "parentId": index.and(node.parent).map(|parent| parent.to_string()),
            "syncing": false,
            "title": node.title,
            "url": node.url,
        });
        super::drop_nulls(&mut json);
        json
    }

    fn children_json(&self, id: Id, is_deep: bool) -> Value {
        let children = self.nodes[&id].children.iter().enumerate();
        children.map(|(index, child)| self.json_at(*child, Some(index), is_deep)).collect()
    }

    fn list(&self, ids: impl IntoIterator<Item = Id>) -> Reply {
        Ok(ids.into_iter().map(|id| self.json(id, false)).collect::<Value>().into())
    }
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    let (tree, ids) = (tree(browser), call.parse::<OneOrMany<String>>(0)?);
    tree.list(ids.as_slice().iter().map(|id| tree.find(id)).collect::<Result<Vec<_>, _>>()?)
}

fn get_children(browser: &mut Browser, call: &Call) -> Reply {
    let tree = tree(browser);
    Ok(tree.children_json(tree.find(call.parse(0)?)?, false).into())
}

fn get_subtree(browser: &mut Browser, call: &Call) -> Reply {
    let tree = tree(browser);
    Ok(json!([tree.json(tree.find(call.parse(0)?)?, true)]).into())
}

fn get_recent(browser: &mut Browser, call: &Call) -> Reply {
    let tree = tree(browser);
    tree.list(tree.nodes.iter().rev().filter(|(_, node)| node.url.is_some()).map(|(id, _)| *id).take(call.parse(0)?))
}

fn search(browser: &mut Browser, call: &Call) -> Reply {
    let (tree, query) = (tree(browser), call.arg(0));
    let terms = query.as_str().or(query["query"].as_str()).map(|text| words::of(&words::without_accents(text)));
    let url = query["url"].as_str().map(Url::parse);
    let is_wanted = |id: &Id| {
        let node = &tree.nodes[id];
        let has_terms = |terms: &Vec<String>| {
            let url = node.url.as_ref().map_or("", Url::as_str);
            let decoded = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
            let text = words::without_accents(&format!("{} {url} {decoded}", node.title)).to_lowercase();
            !terms.is_empty() && terms.iter().all(|term| text.contains(term))
        };
        *id >= FIRST_FREE_ID
            && query["title"].as_str().is_none_or(|title| title == node.title)
            && url.as_ref().is_none_or(|url| url.as_ref().is_ok_and(|url| node.url.as_ref() == Some(url)))
            && terms.as_ref().is_none_or(has_terms)
    };
    let candidates = if url.is_some() { tree.nodes.keys().copied().collect() } else { tree.subtree(ROOT) };
    tree.list(candidates.into_iter().filter(is_wanted))
}

fn title_in(details: &Value) -> Option<String> {
    Some(details["title"].as_str()?.replace(['\n', '\r', '\t', '\u{2028}', '\u{2029}'], " "))
}

fn url_in(details: &Value) -> Result<Option<Url>, ApiError> {
    details["url"].as_str().filter(|url| !url.is_empty()).map(Url::parse).transpose().map_err(|_| "Invalid URL.".into())
}

fn create(browser: &mut Browser, call: &Call) -> Reply {
    let (details, added) = (call.arg(0), browser.date().floor());
    let tree = tree(browser);
    let (parent, index) = tree.destination(details, OTHER, 1)?;
    let (id, title, url) = (FIRST_FREE_ID + tree.created, title_in(details).unwrap_or_default(), url_in(details)?);
    tree.created += 1;
    tree.nodes.insert(id, Node { title, modified: url.is_none().then_some(added), url, added, ..Node::default() });
    tree.attach(id, parent, index, added);
    let node = tree.json(id, false);
    browser.emit("bookmarks.onCreated", vec![node["id"].clone(), node.clone()]);
    Ok(node.into())
}

fn update(browser: &mut Browser, call: &Call) -> Reply {
    // Chromium speaks of a parent here too.
    let id = tree(browser).find_or(call.parse(0)?, NO_PARENT)?;
    tree(browser).place_of(id)?;
    let (title, url) = (title_in(call.arg(1)), url_in(call.arg(1))?);
    if url.is_some() && tree(browser).nodes[&id].url.is_none() {
        return Err("Can't set URL of a bookmark folder.".into());
    }
    if let Some(title) = title.filter(|title| *title != tree(browser).nodes[&id].title) {
        change(browser, id, |node| node.title = title);
    }
    if url.is_some() && url != tree(browser).nodes[&id].url {
        change(browser, id, |node| node.url = url);
    }
    Ok(tree(browser).json(id, false).into())
}

fn change(browser: &mut Browser, id: Id, edit: impl FnOnce(&mut Node)) {
    let node = tree(browser).node_mut(id);
    edit(node);
    let mut details = json!({ "title": node.title, "url": node.url });
    super::drop_nulls(&mut details);
    browser.emit("bookmarks.onChanged", vec![json!(id.to_string()), details]);
}

fn r#move(browser: &mut Browser, call: &Call) -> Reply {
    let date = browser.date().floor();
    let tree = tree(browser);
    let id = tree.find(call.parse(0)?)?;
    let (old_parent, old_index) = tree.place_of(id)?;
    let (parent, index) = tree.destination(call.arg(1), old_parent, tree.height(id))?;
    if tree.lineage(parent).any(|ancestor| ancestor == id) {
        return Err("Can't move a folder to itself or its descendant.".into());
    }
    // The index counts the node in the place that it leaves.
    let index = index - usize::from(parent == old_parent && index > old_index);
    if (parent, index) != (old_parent, old_index) {
        tree.node_mut(old_parent).children.remove(old_index);
        tree.attach(id, parent, index, date);
        let details = json!({
            "index": index,
            "oldIndex": old_index,
            "oldParentId": old_parent.to_string(),
            "parentId": parent.to_string(),
        });
        browser.emit("bookmarks.onMoved", vec![json!(id.to_string()), details]);
    }
    Ok(self::tree(browser).json(id, false).into())
}

fn remove(browser: &mut Browser, call: &Call, is_recursive: bool) -> Reply {
    let tree = tree(browser);
    let id = tree.find(call.parse(0)?)?;
    let (parent, index) = tree.place_of(id)?;
    if !is_recursive && !tree.nodes[&id].children.is_empty() {
        return Err("Can't remove non-empty folder (use recursive to force).".into());
    }
    let details = json!({ "index": index, "node": tree.json_at(id, None, true), "parentId": parent.to_string() });
    tree.node_mut(parent).children.remove(index);
    for id in tree.subtree(id) {
        tree.nodes.remove(&id);
    }
    browser.emit("bookmarks.onRemoved", vec![json!(id.to_string()), details]);
    Ok(Answer::NOTHING)
}
