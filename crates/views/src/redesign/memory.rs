//! What the store remembers.

use super::points;
use crate::registry::many;
use equipoise_registry::memory::Memory;
use equipoise_report::{Document, Table};

fn extent(redesigns: &Memory, lessons: &[String]) -> String {
    format!("{} and {} from reviews", many(redesigns.at, "redesign"), many(lessons.len(), "lesson"))
}

pub fn memory(redesigns: &Memory, lessons: &[String]) -> Document {
    let mut document = Document::new("Memory", extent(redesigns, lessons));
    let header = ["Edit", "Tried", "Gained", "Vetoed", "Mean gain in points"];
    for all in redesigns.experience.chunk_by(|a, b| a.failure == b.failure) {
        let mut table = Table::new(format!("Against a failure of {}", all[0].failure), header);
        for own in all {
            let name = format!("{}: {}", own.tactic, own.wording).trim_end_matches(": ").to_owned();
            let [tried, helped, vetoed] =
                [own.tried, own.helped, own.vetoed].map(|own| own.to_string());
            table.row([name, tried, helped, vetoed, own.mean_gain.map_or("–".to_owned(), points)]);
        }
        document.table(table);
    }
    document.list(lessons);
    document
}

pub fn forgotten(redesigns: &Memory, lessons: &[String]) -> Document {
    Document::new("Memory", format!("Cleared of {}", extent(redesigns, lessons)))
}
