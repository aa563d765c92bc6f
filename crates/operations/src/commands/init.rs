//! `init`.

use super::schema::FileKind;
use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each template's name, text and kind. Its first line says what it is.
macro_rules! templates {
    ($($kind:ident in $folder:literal: $($name:literal)*;)*) => {
        [$($(($name, include_str!(concat!($folder, $name, ".toml")), FileKind::$kind),)*)*]
    };
}

const TEMPLATES: [(&str, &str, FileKind); 18] = templates! {
    Trial in "../../templates/": "survival" "non-inferiority" "strata" "switching" "cure"
        "binary" "continuous" "count" "simon" "dose" "dose-optimal";
    Trial in "../../../../examples/": "nsclc" "keynote-189" "examine" "gefitinib";
    Evidence in "../../templates/": "evidence";
    Evidence in "../../../../examples/": "first-line-lung";
    Programme in "../../../../examples/": "programme";
};

/// A request for a file to start from.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Init {
    /// The template's name.
    #[arg(default_value_t = usual_template())]
    #[serde(default = "usual_template")]
    template: String,
    /// List the templates, in place of printing one.
    #[arg(long)]
    #[serde(default)]
    list: bool,
}

fn usual_template() -> String {
    TEMPLATES[0].0.to_owned()
}

/// A file to start from.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Template {
    /// The template's name.
    template: String,
    /// Its text.
    text: String,
    /// Every template.
    templates: Vec<Listed>,
}

/// One of the templates.
#[derive(Debug, Serialize, JsonSchema)]
struct Listed {
    name: &'static str,
    summary: &'static str,
    kind: FileKind,
    /// The command to run on it first.
    command: &'static str,
}

impl Request for Init {
    const NAME: &'static str = "init";
    const SUMMARY: &'static str =
        "Print a commented trial, evidence or programme file to start from";
    type Result = Template;

    fn answer(self, _: &Context) -> Result<Answer<Template>, Error> {
        let found = TEMPLATES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&self.template));
        let &(name, text, kind) = found
            .ok_or_else(|| Problem::unknown("template", &self.template, &TEMPLATES.map(|t| t.0)))?;
        let listed = |(name, text, kind): (&'static str, &'static str, FileKind)| Listed {
            name,
            kind,
            command: match kind {
                FileKind::Evidence => "evidence predict",
                FileKind::Programme => "programme nominate",
                _ if text.contains("\n[dose]") => "dose simulate",
                _ => "design",
            },
            summary: text.lines().next().unwrap_or("").trim_start_matches("# "),
        };
        let result = Template {
            template: name.to_owned(),
            text: text.to_owned(),
            templates: TEMPLATES.map(listed).into(),
        };
        if self.list {
            let lines = result
                .templates
                .iter()
                .map(|each| format!("{:<16} {}\n", each.name, each.summary))
                .collect();
            return Ok(Answer::new(result, Shown::Verbatim(lines)));
        }
        let schema = kind.schema_file();
        let own = File {
            editable: true,
            ..File::new(
                format!("{}.toml", kind.name()),
                format!("#:schema ./{}\n{text}", schema.name),
            )
        };
        Ok(Answer {
            files: vec![own, schema],
            ..Answer::new(result, Shown::Verbatim(text.to_owned()))
        })
    }
}
