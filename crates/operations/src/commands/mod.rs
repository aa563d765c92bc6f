//! The requests, a file for each command or small family. A field's doc comment is both its flag's help and its schema's.

mod analyze;
mod bench;
mod columns;
mod design;
mod doctor;
mod dose_choose;
mod dose_next;
mod dose_simulate;
mod dose_table;
mod evidence_digitize;
mod evidence_draft;
mod evidence_extract;
mod evidence_predict;
mod evidence_reconstruct;
mod examples;
mod init;
mod memory;
mod merge;
mod monitor;
mod programme;
mod redesign;
mod registry_fda;
mod registry_import;
mod registry_precedents;
mod registry_pubmed;
mod registry_risk;
mod registry_search;
mod registry_show;
mod registry_sync;
mod registry_train;
mod review;
mod schema;
mod simulate;
mod verify;

pub use analyze::Analyze;
pub use bench::{BenchGenerate, BenchRun, BenchScore};
pub use columns::ListColumns;
pub use design::Design;
pub use doctor::Doctor;
pub use dose_choose::DoseChoose;
pub use dose_next::DoseNext;
pub use dose_simulate::DoseSimulate;
pub use dose_table::DoseTable;
pub use evidence_digitize::EvidenceDigitize;
pub use evidence_draft::EvidenceDraft;
pub use evidence_extract::EvidenceExtract;
pub use evidence_predict::EvidencePredict;
pub use evidence_reconstruct::EvidenceReconstruct;
pub use examples::{EXAMPLES, Examples};
pub use init::Init;
pub use memory::{MemoryClear, MemoryList};
pub use merge::Merge;
pub use monitor::Monitor;
pub use programme::{ProgrammeDecide, ProgrammeNominate};
pub use redesign::RedesignTrial;
pub use registry_fda::RegistryFda;
pub use registry_import::RegistryImport;
pub use registry_precedents::RegistryPrecedents;
pub use registry_pubmed::RegistryPubmed;
pub use registry_risk::RegistryRisk;
pub use registry_search::RegistrySearch;
pub use registry_show::RegistryShow;
pub use registry_sync::RegistrySync;
pub use registry_train::RegistryTrain;
pub use review::ReviewTrial;
pub use schema::Schema;
pub use simulate::Simulate;
pub use verify::Verify;

const fn usual_seed() -> u64 {
    1
}

const fn usual_limit() -> u32 {
    10
}

/// Reads one string, where the command line takes its words as several arguments.
fn phrases<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    <Option<String> as serde::Deserialize>::deserialize(from).map(Vec::from_iter)
}
