//! An error as a user sees it: the cause, the line at fault, and the mend.

use equipoise_operations::{Error, doors};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
};

/// A longer line is no line of a trial file, and is not worth showing.
const LONGEST_LINE: usize = 400;

pub fn render(error: &Error) -> String {
    let Error::Input(fault) = error else { return format!("error: {error}") };
    let diagnostic = MietteDiagnostic::new(fault.to_string()).with_help(fault.mend());
    let excerpt = doors::excerpt(fault).filter(|(_, text, _)| {
        !text.is_empty() && text.lines().all(|line| line.len() <= LONGEST_LINE)
    });
    let report = match excerpt {
        Some((name, text, span)) => {
            // Only the first line of a long value is marked. A control character would drive the
            // terminal, so it becomes as many spaces as it has bytes, which keeps the span right.
            let length =
                text.get(span.clone()).and_then(|value| value.lines().next()).map_or(0, str::len);
            let shown = |c: char| {
                if c.is_control() && !matches!(c, '\n' | '\t') {
                    " ".repeat(c.len_utf8())
                } else {
                    c.to_string()
                }
            };
            let source = NamedSource::new(
                name.replace(char::is_control, " "),
                text.chars().map(shown).collect::<String>(),
            );
            Report::new(diagnostic.with_label(LabeledSpan::underline((span.start, length))))
                .with_source_code(source)
        }
        None => Report::new(diagnostic),
    };
    let mut text = String::new();
    let mut theme = GraphicalTheme::default();
    theme.characters.error = "error:".to_owned();
    match GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .render_report(&mut text, report.as_ref())
    {
        Ok(()) => text.trim_end().to_owned(),
        Err(_) => format!("error: {error}"),
    }
}
