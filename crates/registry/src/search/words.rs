//! A user's words as a full-text query. Each is quoted, so none is taken for the index's syntax.

use equipoise_trial::Problem;
use itertools::Itertools;

const MOST_WORDS: usize = 100;

/// Parts of words that British and American records spell differently.
const SPELLINGS: [[&str; 2]; 10] = [
    ["aemi", "emi"],
    ["haem", "hem"],
    ["paediat", "pediat"],
    ["anaesth", "anesth"],
    ["oesoph", "esoph"],
    ["oedema", "edema"],
    ["rrhoea", "rrhea"],
    ["tumour", "tumor"],
    ["behaviour", "behavior"],
    ["randomis", "randomiz"],
];

/// A term in each of its spellings, and a code such as PD-1 with and without its hyphen.
fn spellings(term: &str) -> String {
    let lower = term.to_lowercase();
    let respelt = |from: usize| {
        SPELLINGS.iter().fold(lower.clone(), |all, pair| all.replace(pair[from], pair[1 - from]))
    };
    let (name, number) = lower.split_at(lower.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let name = name.trim_end_matches('-');
    let is_code = !number.is_empty() && name.ends_with(char::is_alphabetic);
    let codes = ["", "-"].map(|hyphen| format!("{name}{hyphen}{number}"));
    let forms = [respelt(0), respelt(1), lower.clone()].into_iter();
    let forms = forms.chain(codes.into_iter().filter(|_| is_code)).unique();
    let star = if term.ends_with('*') { "*" } else { "" };
    format!("({})", forms.map(|form| format!("\"{form}\"{star}")).join(" OR "))
}

/// The query for all of the words. `"a phrase"`, `a OR b`, `-word` and `prefix*` are understood.
pub fn query(flag: &str, words: &str) -> Result<Option<String>, Problem> {
    let words = words.replace(['“', '”'], "\"").replace(char::is_control, " ");
    let mut terms = Vec::new();
    for (index, part) in words.split('"').enumerate() {
        match index % 2 {
            0 => terms.extend(part.split_whitespace().map(|word| match word {
                "or" => ("OR", true),
                "and" => ("AND", true),
                word => (word, true),
            })),
            _ => terms.push((part, false)),
        }
    }
    if words.split(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty()).count()
        > MOST_WORDS
    {
        return Err(Problem::new(
            flag,
            format!("there are over {MOST_WORDS} words"),
            "Give fewer.",
        ));
    }
    let is_bare = |test: fn(&str) -> bool| terms.iter().any(|own| own.1 && test(own.0));
    if is_bare(|term| term.contains('(')) && is_bare(|term| matches!(term, "OR" | "NOT")) {
        let mend = "Leave them out. OR joins only the words beside it.";
        return Err(Problem::new(flag, "brackets are not understood", mend));
    }
    if is_bare(|term| term == "not") {
        let mend = "Write NOT to leave a word out, or put the phrase in quotes.";
        return Err(Problem::new(flag, "`not` may be an operator or a word", mend));
    }
    let (mut wanted, mut unwanted): (Vec<Vec<String>>, _) = (Vec::new(), Vec::new());
    let mut operator = "";
    for (term, is_bare) in terms {
        if is_bare && matches!(term, "AND" | "OR" | "NOT" | "-") {
            operator = term;
        } else if term.contains(char::is_alphanumeric) {
            let quoted = spellings(term);
            match (std::mem::take(&mut operator), wanted.last_mut()) {
                ("NOT", _) => unwanted.push(quoted),
                ("-", _) if !is_bare => unwanted.push(quoted),
                _ if is_bare && term.starts_with('-') => unwanted.push(quoted),
                ("OR", Some(choices)) => choices.push(quoted),
                _ => wanted.push(vec![quoted]),
            }
        }
    }
    if wanted.is_empty() {
        let none =
            Problem::new(flag, "there is no word to look for", "Give one, or leave this out.");
        return if words.trim().is_empty() { Ok(None) } else { Err(none) };
    }
    let all = wanted.iter().map(|choices| format!("({})", choices.join(" OR "))).join(" AND ");
    Ok(Some(unwanted.iter().fold(format!("({all})"), |all, term| format!("({all} NOT {term})"))))
}
