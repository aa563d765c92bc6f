//! What word processors and typists do to a TOML file, where it can mean only one thing.
//!
//! Only the place at which reading fails is ever changed, so a sound file keeps every byte.

use crate::Source;
use crate::names::plain;
use serde::de::DeserializeOwned;
use std::ops::Range;

/// The bytes that may be read again in all, since each slip costs one reading.
const MOST_WORK: usize = 16 << 20;

/// Some bytes of the text, and what takes their place.
type Mend = (Range<usize>, String);

/// A quantity or a word that was typed without quotes, in the form that TOML wants. Where a longer
/// text ends and a comment starts cannot be told.
fn with_bare_value_quoted(line: &str) -> Option<String> {
    let (key, rest) = line.split_once('=')?;
    let (value, comment) = rest.split_at(rest.find(" # ").unwrap_or(rest.len()));
    let value = value.trim();
    let is_short =
        value.starts_with(|own: char| own.is_ascii_digit() || own == '.') || !value.contains(' ');
    let is_bare =
        !value.is_empty() && !value.contains(['"', '\'', '[', ']', '{', '}', '=', '#', '\\']);
    (is_short && is_bare).then(|| match value.to_lowercase() {
        truth if truth == "true" || truth == "false" => format!("{key}= {truth}{comment}"),
        _ => format!("{key}= \"{value}\"{comment}"),
    })
}

/// A Windows path with its backslashes doubled. Each must lead into a name.
fn with_path_escaped(line: &str) -> Option<String> {
    let opens_name = |own: char| own.is_alphanumeric() || own == '.' || own == '_';
    let is_path = line.split('\\').skip(1).all(|rest| rest.starts_with(opens_name));
    (is_path && line.contains(['.', ':'])).then(|| line.replace('\\', "\\\\"))
}

/// The line in which the syntax fails, in the first form in which it no longer does.
fn line_mended(text: &str, at: usize) -> Option<Mend> {
    let start = text.get(..at)?.rfind('\n').map_or(0, |end| end + 1);
    let span = start..start + text[start..].lines().next()?.len();
    let line = text[span.clone()].replace('\u{a0}', " ");
    let straight = line.replace(['“', '”', '„'], "\"");
    let outermost = line.split_once('“').and_then(|(before, rest)| {
        rest.rsplit_once('”').map(|(inner, after)| format!("{before}\"{inner}\"{after}"))
    });
    let forms = [
        Some(line.clone()),
        Some(straight.clone()),
        outermost,
        Some(straight.replace(['‘', '’'], "'")),
        with_path_escaped(&line),
        with_bare_value_quoted(&line),
    ];
    // Read alone, since the file's other lines may have slips too. It may be an item of a list.
    let is_sound = |form: &str| {
        let alone = [form.to_owned(), format!("list = [\n{form}\n]"), format!("{form}\n]")];
        alone.iter().any(|own| own.parse::<toml::Table>().is_ok())
    };
    let mut forms = forms.into_iter().flatten().filter(|_| !is_sound(&text[span.clone()]));
    forms.find(|form| is_sound(form)).map(|form| (span, form))
}

/// A key in other letters, a list's heading in single brackets, or a number that is quoted or
/// needlessly ends in `.0`, written again.
fn token_mended(text: &str, span: Range<usize>, message: &str) -> Option<Mend> {
    let token = text.get(span.clone())?;
    let mut quoted = message.split('`').skip(1).step_by(2);
    let mended = if message.starts_with("unknown field") {
        let key = plain(quoted.next()?);
        quoted.find(|known| plain(known) == key && plain(token) == key)?
    } else if message.ends_with("map, expected a sequence") && token.starts_with('[') {
        // The span of a table is its heading.
        return (!token.starts_with("[[")).then(|| (span, format!("[{token}]")));
    } else if message.ends_with("expected f64") {
        Some(token.trim_matches('"').trim()).filter(|own| own.parse().is_ok_and(f64::is_finite))?
    } else {
        let wanted = message.strip_prefix("invalid type")?.rsplit("expected ").next()?;
        let whole = token.trim_matches('"').trim().trim_end_matches(".0");
        let is_wanted = wanted.trim_start_matches("a nonzero ").starts_with('u');
        Some(whole).filter(|whole| is_wanted && whole.parse::<u64>().is_ok())?
    };
    (mended != token).then(|| (span, mended.to_owned()))
}

fn first_slip<T: DeserializeOwned>(text: &str) -> Option<Mend> {
    match toml::Deserializer::parse(text) {
        Err(error) => line_mended(text, error.span()?.start),
        Ok(document) => {
            let error = T::deserialize(document).err()?;
            token_mended(text, error.span()?, error.message())
        }
    }
}

impl Source {
    /// The file without its slips, as a `T` reads it. Every line keeps its number. What cannot be
    /// mended is left for [`Source::parse`] to report.
    #[must_use]
    pub fn without_slips<T: DeserializeOwned>(mut self) -> Self {
        if !self.text.trim_end().contains('\n') {
            self.text = self.text.replace('\r', "\n");
        }
        for _ in 0..MOST_WORK / self.text.len().max(4096) {
            let Some((span, mended)) = first_slip::<T>(&self.text) else { break };
            self.text.replace_range(span, &mended);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use crate::{Source, Trial};

    const CLEAN: &str = "format = 1\ntitle = \"The “big” trial\"\n[accrual]\npatients = 400\n\
        start = 2027-03-21\n[[endpoint]]\nname = \"OS\"\ntype = \"time-to-event\"\npower = 0.9\n\
        control_median = \"13 months\"\nhazard_ratio = 0.7\nstratified = true\n";

    fn read(text: &str) -> Result<String, String> {
        let trial = Trial::read(&Source::new("t", text).without_slips::<Trial>());
        trial.map(|own| format!("{own:?}")).map_err(|own| own.to_string())
    }

    #[test]
    fn each_slip_gives_the_clean_files_trial() {
        let slips = [
            ("\n", "\r"),
            (" = ", "\u{a0}=\u{a0}"),
            ("\"OS\"", "“OS”"),
            ("\"The “big” trial\"", "“The “big” trial”"),
            ("format = 1", "Format = \"1\""),
            ("format = 1", "format = 1.0"),
            ("[accrual]", "[Accrual]"),
            ("[[endpoint]]", "[endpoint]"),
            ("hazard_ratio", "Hazard-Ratio"),
            ("0.9", "90%  # as planned"),
            ("0.7", "0,70"),
            ("0.7", ".7"),
            ("\"13 months\"", "13 months"),
            ("true", "TRUE"),
            ("2027-03-21", "21.03.2027"),
            ("2027-03-21", "\"March 21, 2027\""),
        ];
        let clean = read(CLEAN).unwrap();
        assert!(clean.contains("The “big” trial"));
        for (was, is) in slips {
            assert_eq!(read(&CLEAN.replace(was, is)), Ok(clean.clone()), "{is}");
        }
    }

    #[test]
    fn what_could_mean_two_things_is_refused_on_its_own_line() {
        let doubts = [
            ("2027-03-21", "03/04/2027", "line 5: accrual.start: `03/04/2027` could start with"),
            ("\"The “big” trial\"", "Trial #2 of X", "line 2: this is not valid TOML"),
            ("trial\"", r#"two\nlines 50\%""#, "line 2: this is not valid TOML"),
            ("400", "1,200", "line 4: accrual.patients"),
            ("0.7", "0.6, 0.7", "line 11: endpoint.hazard_ratio"),
            (
                "power = 0.9",
                "power = 0.9\nPower = 0.8",
                "line 10: this is not valid TOML: duplicate",
            ),
        ];
        for (was, is, said) in doubts {
            let error = read(&CLEAN.replace(was, is)).unwrap_err();
            assert!(error.contains(said), "{error}");
        }
    }
}
