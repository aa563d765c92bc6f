//! A trial in any form: a trial file, a record, an NCT number or a protocol.

use crate::input::{Input, TrialFile};
use crate::record_input::{Lookup, described};
use crate::{Context, Error};
use equipoise_protocols::{Draft, Protocol};
use equipoise_records::Record;
use equipoise_review::Dossier;
use equipoise_trial::{Problem, Source, Trial};

/// The one trial that an input holds.
pub struct AnyTrial {
    pub record: Record,
    pub file: Option<TrialFile>,
    pub protocol: Option<(Protocol, Draft)>,
}

impl AnyTrial {
    fn of_protocol(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let named = |own: Problem| match own.cause.contains(name) {
            true => own,
            false => Problem::value(format!("{name}: {}", own.cause), own.mend),
        };
        let mut protocol = equipoise_protocols::read(name, bytes).map_err(named)?;
        let draft = equipoise_protocols::draft(&protocol).map_err(named)?;
        protocol.warnings.extend_from_slice(&draft.warnings);
        let source = Source::new("the draft trial file", draft.text.clone());
        let trial = Trial::read(&source)?;
        let record = described(&trial);
        Ok(Self {
            record,
            file: Some(TrialFile { source, trial }),
            protocol: Some((protocol, draft)),
        })
    }

    /// `None` for a file of many records.
    pub fn of(input: &Input, lookup: &Lookup, context: &Context) -> Result<Option<Self>, Error> {
        if let Some(bytes) = input.document(context)? {
            return Self::of_protocol(&input.name(), &bytes).map(Some);
        } else if input.name().to_lowercase().contains(".jsonl") && lookup.id.is_none() {
            return Ok(input.check(context).map(|()| None)?);
        } else if input.is_trial_file(context) {
            let file = input.trial(context)?;
            return Ok(Some(Self {
                record: described(&file.trial),
                file: Some(file),
                protocol: None,
            }));
        }
        let subject = input.subject(lookup, context)?;
        Ok(subject.among.is_none().then_some(Self {
            record: subject.record,
            file: None,
            protocol: None,
        }))
    }

    pub fn dossier(&self) -> Dossier<'_> {
        let trial = self.file.as_ref().map(|file| &file.trial);
        match trial.zip(self.protocol.as_ref()) {
            Some((trial, (protocol, draft))) => {
                Dossier::of_protocol(&self.record, trial, protocol, &draft.values)
            }
            None => Dossier::new(&self.record, trial),
        }
    }
}
