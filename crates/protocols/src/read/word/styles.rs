//! How a paragraph or a run of text looks, from its own properties and its style's.

use super::{attribute, child, switch, value};
use roxmltree::Node;
use std::collections::HashMap;

/// The properties that matter here. `None` leaves one to the style.
#[derive(Clone, Copy, Default)]
pub struct Look {
    /// The outline level, counted from 0; 9 is body text.
    pub level: Option<u8>,
    pub list: Option<u32>,
    pub depth: Option<u8>,
    pub step: Option<u8>,
    pub is_contents: Option<bool>,
    pub is_bold: Option<bool>,
    pub is_raised: Option<bool>,
    pub is_shaded: Option<bool>,
    is_hidden: Option<bool>,
    is_white: Option<bool>,
    is_tiny: Option<bool>,
    is_struck_once: Option<bool>,
    is_struck_twice: Option<bool>,
}

/// Whether a colour, as RRGGBB, is white or cannot be told from it.
fn is_white(colour: &str) -> bool {
    u32::from_str_radix(colour, 16)
        .is_ok_and(|own| own.to_be_bytes()[1..].iter().all(|&part| part > 231))
}

/// Whether some properties give a ground on which white shows.
pub fn is_shaded(properties: Node) -> bool {
    let fill = child(properties, "shd").and_then(|own| attribute(own, "fill"));
    fill.is_some_and(|fill| fill != "auto" && !is_white(fill))
        || value(properties, "highlight").is_some_and(|own| !["none", "white"].contains(&own))
}

impl Look {
    /// What a style, a paragraph or a run says of itself.
    fn of(node: Node) -> Self {
        let (paragraph, run) = (child(node, "pPr"), child(node, "rPr"));
        let list = paragraph.and_then(|own| child(own, "numPr"));
        let of_run = |name| run.and_then(|own| value(own, name));
        let is_on = |name| run.and_then(|own| switch(own, name));
        Self {
            level: paragraph.and_then(|own| value(own, "outlineLvl")?.parse().ok()),
            list: list.and_then(|own| value(own, "numId")?.parse().ok()),
            depth: list.and_then(|own| value(own, "ilvl")?.parse().ok()),
            step: None,
            is_contents: None,
            is_bold: is_on("b"),
            is_raised: of_run("vertAlign").map(|own| own == "superscript"),
            is_shaded: paragraph.into_iter().chain(run).any(is_shaded).then_some(true),
            is_hidden: is_on("vanish"),
            is_white: of_run("color").map(is_white),
            is_tiny: of_run("sz")
                .and_then(|own| own.parse().ok())
                .map(|half_points: f64| half_points < 6.0),
            is_struck_once: is_on("strike"),
            is_struck_twice: is_on("dstrike"),
        }
    }

    /// What a style's name says of it.
    fn named(name: &str) -> Self {
        let name = name.to_lowercase().replace(' ', "");
        let level =
            name.strip_prefix("heading").and_then(|own| own.parse::<u8>().ok()?.checked_sub(1));
        let is_contents = name.starts_with("toc") || name == "tableoffigures";
        // "List Bullet 2" is a list of its own, set one step in.
        let step = ["listbullet", "listnumber"]
            .iter()
            .find_map(|list| name.strip_prefix(list)?.parse::<u8>().ok()?.checked_sub(1));
        Self { level, step, is_contents: is_contents.then_some(true), ..Self::default() }
    }

    /// This, with what it leaves open taken from `base`.
    pub fn over(self, base: Self) -> Self {
        Self {
            level: self.level.or(base.level),
            list: self.list.or(base.list),
            depth: self.depth.or(base.depth),
            step: self.step.or(base.step),
            is_contents: self.is_contents.or(base.is_contents),
            is_bold: self.is_bold.or(base.is_bold),
            is_raised: self.is_raised.or(base.is_raised),
            is_shaded: self.is_shaded.or(base.is_shaded),
            is_hidden: self.is_hidden.or(base.is_hidden),
            is_white: self.is_white.or(base.is_white),
            is_tiny: self.is_tiny.or(base.is_tiny),
            is_struck_once: self.is_struck_once.or(base.is_struck_once),
            is_struck_twice: self.is_struck_twice.or(base.is_struck_twice),
        }
    }

    /// Whether a line runs through it, as it does through a deletion that is not tracked.
    pub fn is_struck(self) -> bool {
        self.is_struck_once == Some(true) || self.is_struck_twice == Some(true)
    }

    /// Whether a reader would see text that looks like this.
    pub fn shows(self, is_on_shade: bool) -> bool {
        let is_lost = self.is_white == Some(true) && !is_on_shade && self.is_shaded.is_none();
        self.is_hidden != Some(true) && self.is_tiny != Some(true) && !is_lost
    }
}

/// Each style by its id, with the id of the one that it is based on.
pub struct Styles(HashMap<String, (Look, Option<String>)>);

impl Styles {
    pub fn of(root: Node) -> Self {
        let styles = root.children().filter_map(|style| {
            let look = Look::of(style).over(Look::named(value(style, "name").unwrap_or_default()));
            let base = value(style, "basedOn").map(str::to_owned);
            Some((attribute(style, "styleId")?.to_owned(), (look, base)))
        });
        Self(styles.collect())
    }

    /// The look of a paragraph or a run.
    pub fn look(&self, node: Node) -> Look {
        let id = [("pPr", "pStyle"), ("rPr", "rStyle")]
            .into_iter()
            .find_map(|(properties, style)| value(child(node, properties)?, style));
        let Some(id) = id else { return Look::of(node) };
        let chain = std::iter::successors(self.0.get(id), |style| self.0.get(style.1.as_ref()?));
        chain.take(20).fold(Look::of(node), |look, style| look.over(style.0)).over(Look::named(id))
    }
}
