//! The table of operations: each capability as a typed request and a typed result.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. Every door is a thin
//! adapter over [`operations`]. An operation is synchronous, prints nothing, and returns its files as values.

mod batch;
mod commands;
mod context;
mod desk;
pub mod doors;
mod dose_input;
mod envelope;
mod error;
mod folder;
mod input;
mod online;
mod operation;
mod reading;
mod record_input;
mod response;
mod root;
mod seal;
mod shard;
mod trial_input;

pub use commands::EXAMPLES;
pub use context::Context;
pub use equipoise_numerics::monte_carlo::Watcher;
pub use error::{Error, InputFault};
pub use operation::Operation;
pub use response::{File, Response};

use commands::{
    Analyze, BenchGenerate, BenchRun, BenchScore, Design, Doctor, DoseChoose, DoseNext,
    DoseSimulate, DoseTable, EvidenceDigitize, EvidenceDraft, EvidenceExtract, EvidencePredict,
    EvidenceReconstruct, Examples, Init, ListColumns, MemoryClear, MemoryList, Merge, Monitor,
    ProgrammeDecide, ProgrammeNominate, RedesignTrial, RegistryFda, RegistryImport,
    RegistryPrecedents, RegistryPubmed, RegistryRisk, RegistrySearch, RegistryShow, RegistrySync,
    RegistryTrain, ReviewTrial, Schema, Simulate, Verify,
};

static TABLE: [Operation; 38] = [
    Operation::of::<Init>(),
    Operation::of::<EvidenceDigitize>(),
    Operation::of::<EvidenceExtract>(),
    Operation::of::<EvidenceDraft>(),
    Operation::of::<EvidenceReconstruct>(),
    Operation::of::<EvidencePredict>(),
    Operation::of::<DoseChoose>(),
    Operation::of::<DoseSimulate>(),
    Operation::of::<DoseTable>(),
    Operation::of::<DoseNext>(),
    Operation::of::<Design>(),
    Operation::of::<ReviewTrial>(),
    Operation::of::<RedesignTrial>(),
    Operation::of::<Simulate>(),
    Operation::of::<Monitor>(),
    Operation::of::<ListColumns>(),
    Operation::of::<Analyze>(),
    Operation::of::<ProgrammeNominate>(),
    Operation::of::<ProgrammeDecide>(),
    Operation::of::<RegistryShow>(),
    Operation::of::<RegistryImport>(),
    Operation::of::<RegistrySync>(),
    Operation::of::<RegistrySearch>(),
    Operation::of::<RegistryPrecedents>(),
    Operation::of::<RegistryRisk>(),
    Operation::of::<RegistryTrain>(),
    Operation::of::<RegistryFda>(),
    Operation::of::<RegistryPubmed>(),
    Operation::of::<MemoryList>(),
    Operation::of::<MemoryClear>(),
    Operation::of::<BenchGenerate>(),
    Operation::of::<BenchRun>(),
    Operation::of::<BenchScore>(),
    Operation::of::<Merge>(),
    Operation::of::<Verify>(),
    Operation::of::<Doctor>(),
    Operation::of::<Examples>(),
    Operation::of::<Schema>(),
];

/// Every operation.
pub fn operations() -> &'static [Operation] {
    &TABLE
}

/// The operation with this name.
pub fn find(name: &str) -> Result<&'static Operation, Error> {
    let names: Vec<&str> = TABLE.iter().map(Operation::name).collect();
    let found = TABLE.iter().find(|operation| operation.name() == name);
    found.ok_or_else(|| equipoise_trial::Problem::unknown("operation", name, &names).into())
}
