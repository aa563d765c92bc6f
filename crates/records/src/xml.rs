//! Paths into an XML document.

use equipoise_trial::Problem;
use itertools::Itertools;
use roxmltree::{Document, Node, ParsingOptions};

/// Deeper than any record or label, and shallow enough for the parser's recursion.
const DEEPEST: usize = 200;
const MOST_NODES: u32 = 5_000_000;

pub fn parse(text: &str) -> Result<Document<'_>, Problem> {
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).map(|rest| rest.split('>').next().unwrap_or(rest)) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !tag.ends_with('/') {
            depth += 1;
        }
        if depth > DEEPEST {
            let cause = format!("its elements are nested over {DEEPEST} deep");
            return Err(Problem::value(cause, "Give a registry record or a drug label."));
        }
    }
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|error| {
        Problem::value(format!("this is not sound XML: {error}"), "Copy the file again.")
    })
}

/// The elements at a path of names, such as "id_info/nct_alias".
pub fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let children = nodes.into_iter().flat_map(|node| node.children());
        children.filter(|child| child.tag_name().name() == name).collect()
    })
}

/// The text of the first element at a path; empty if there is none.
pub fn word<'a>(node: Node<'a, '_>, path: &str) -> &'a str {
    all(node, path).first().and_then(|own| own.text()).unwrap_or_default()
}

/// An attribute of the first element at a path; empty if there is none.
pub fn attribute<'a>(node: Node<'a, '_>, path: &str, name: &str) -> &'a str {
    all(node, path).first().and_then(|own| own.attribute(name)).unwrap_or_default()
}

/// Hard-wrapped text with each paragraph on one line, unless it is blank.
pub fn unwrapped(text: &str) -> Option<String> {
    let lines = text.lines().chunk_by(|line| line.trim().is_empty());
    let paragraphs = lines.into_iter().filter(|(is_blank, _)| !is_blank);
    let mut paragraphs = paragraphs.map(|(_, own)| own.flat_map(str::split_whitespace).join(" "));
    crate::draft::text(paragraphs.join("\n\n"))
}

/// The text of the first element at a path, unwrapped.
pub fn prose(node: Node, path: &str) -> Option<String> {
    unwrapped(word(node, path))
}

/// The texts of the elements at a path.
pub fn texts(node: Node, path: &str) -> Vec<String> {
    all(node, path).iter().filter_map(|own| unwrapped(own.text()?)).collect()
}
