//! Which of the first records holds the column names.

use super::record::{Origin, Record, is_value};
use crate::notation::missing;

/// The index of the header among `head`, the first records that are not empty.
pub(super) fn find(head: &[Record]) -> usize {
    let start = (0..head.len()).find(|index| !is_comment(head, *index)).unwrap_or(0);
    // The second widest, so that one ragged row does not make the real header look like a title.
    let mut widths: Vec<usize> = head[start..].iter().map(Record::filled).collect();
    widths.sort_unstable();
    let width = widths.iter().rev().take(2).min().copied().unwrap_or(0);
    let is_wide = |index: &usize| {
        let record = &head[*index];
        let over_row_names = record.text(0).is_empty() && record.extent() == 2 && width == 2;
        !is_comment(head, *index) && (record.filled() * 2 > width || over_row_names)
    };
    let first = (start..head.len()).find(is_wide).unwrap_or(start);
    for later in first + 1..head.len() {
        if supersedes(head, later, first) {
            return later;
        }
        // Export details are a label and a value. Anything else is data, and ends the search.
        if head[later].filled() > 2 || is_value(head[later].lead()) {
            break;
        }
    }
    first
}

/// A line that starts with `#` is a comment, unless it names the values right below it.
fn is_comment(head: &[Record], index: usize) -> bool {
    let record = &head[index];
    let names = |next: &Record| {
        record.filled() == next.fields.len().min(record.fields.len()).max(next.extent())
            && !next.is_names()
    };
    record.lead().starts_with('#')
        && record.lead() != "#"
        && !head.get(index + 1).is_some_and(names)
}

/// Whether record `later` is the header, and `first` only a title or the names of column groups.
fn supersedes(head: &[Record], later: usize, first: usize) -> bool {
    let (upper, lower) = (&head[first], &head[later]);
    if !lower.is_names() || lower.repeats(upper) || is_units(lower) {
        return false;
    }
    let below = &head[later + 1..];
    let over_values = below.iter().take(3).any(|row| {
        (0..lower.extent()).any(|index| !lower.text(index).is_empty() && is_value(row.text(index)))
    });
    let after_gap = lower.number > head[later - 1].number + 1;
    let is_label = upper.lead().ends_with(':');
    if lower.filled() > upper.filled() {
        over_values || is_label || (upper.filled() == 1 && below.is_empty() && after_gap)
    } else {
        let adjacent_groups = later == first + 1 && !upper.is_names();
        lower.filled() == upper.filled()
            && !lower.lead().ends_with(':')
            && over_values
            && (after_gap || is_label || adjacent_groups)
    }
}

/// Tells repeated names apart by the names of their groups, which stand in the record just above,
/// each over its first column. Returns whether it did.
pub(super) fn join_groups(header: &mut Record, groups: &Record) -> bool {
    let mut seen = foldhash::HashSet::default();
    let repeats = !header.texts().all(|text| seen.insert(text));
    let is_needed = repeats && groups.number + 1 == header.number && groups.filled() > 1;
    let mut group = "";
    for (index, field) in header.fields.iter_mut().enumerate().filter(|_| is_needed) {
        group = Some(groups.text(index)).filter(|own| !own.is_empty()).unwrap_or(group);
        if !group.is_empty() && !field.text.is_empty() {
            field.text = format!("{group} {}", field.text).into();
        }
    }
    is_needed
}

/// Whether a record holds only units, or the rule under the header of a Markdown table.
pub(super) fn is_units(record: &Record) -> bool {
    const UNITS: &str = "% d day days wk week weeks mo month months y yr yrs year years h hours \
                         min s kg g mg cm mm m ml l mmhg mg/dl g/dl g/l mmol/l kg/m2 unit units \
                         $ € £ usd eur - yes/no y/n 0/1 1/0";
    let is_unit = |text: &str| {
        matches!(text.as_bytes(), [b'(', .., b')'] | [b'[', .., b']'])
            || (text.contains("--") && text.bytes().all(|byte| b"-:".contains(&byte)))
            || is_date_format(text)
            || UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(text))
    };
    // One letter alone is more often a category, such as M for male.
    record.texts().all(is_unit)
        && record.texts().any(|text| text.len() > 1 || matches!(text, "%" | "$" | "-"))
}

fn is_date_format(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains("yy") && text.contains("dd") && text.chars().all(|own| "ymd-/. ".contains(own))
}

/// Whether the record under the header describes the columns, as a survey's export does. A patient
/// must never be taken for it, so it has no digit and no yes or no, stands over several columns of
/// values, and is mostly phrases or the header's own words.
pub(super) fn is_labels(header: &Record, record: &Record, below: &[Record]) -> bool {
    let columns = || 0..header.extent();
    let cells = |index: usize| below.iter().map(move |row| row.text(index));
    let is_label = |index: usize| {
        let text = record.text(index).to_lowercase();
        !(missing::among_numbers(&text)
            || text.contains(|own: char| own.is_ascii_digit())
            || ["yes", "no", "y", "n"].contains(&text.as_str())
            || cells(index).any(|other| other.eq_ignore_ascii_case(&text)))
    };
    let describes = |&index: &usize| {
        let text = record.text(index).to_lowercase();
        text.contains(' ') || text.contains(&header.text(index).to_lowercase())
    };
    let holds_values =
        |&index: &usize| cells(index).filter(|text| is_value(text)).count() * 2 > below.len();
    below.len() > 2
        && record.is_names()
        && columns().all(is_label)
        && columns().filter(holds_values).count() > 1
        && columns().filter(describes).count() * 2 > header.extent()
}

/// Whether the would-be header is the first row of a table without one. Names may be numbers, as
/// the times over a table of numbers at risk are, but then the corner differs from what is below.
pub(super) fn is_data(header: &Record, body: &[Record]) -> bool {
    let like_its_column = |index: usize| {
        let text = header.text(index);
        is_value(text)
            || (index > 0 && text.is_empty())
            || body.iter().any(|row| row.text(index) == text && !row.repeats(header))
    };
    header.texts().any(is_value) && (0..header.extent()).all(like_its_column)
}

/// Whether each row starts with a name that the header leaves out, as R's `write.table` has it.
pub(super) fn omits_row_names(header: &Record, body: &[Record]) -> bool {
    let width = header.fields.len() + 1;
    let mut seen = foldhash::HashSet::default();
    let is_row_name = |(index, row): (usize, &Record)| {
        let name = row.text(0);
        let quoted = row.fields.first().is_some_and(|field| field.origin == Origin::Quoted);
        row.fields.len() == width
            && (quoted || !is_value(name) || name.parse() == Ok(index + 1))
            && seen.insert(name.to_owned())
    };
    // A separator too many in the only row is no evidence.
    body.len() > 1
        && body.iter().any(|row| row.extent() == width)
        && body.iter().enumerate().all(is_row_name)
}
