//! The product as its users meet it. Each test names where its expected values come from.
#![cfg(test)]

mod acceptance;
mod analysis_pitfalls;
mod bad_input;
mod bench;
mod command_line;
mod dose;
mod evidence;
mod harness;
mod judgement;
mod monitoring;
mod patient_files;
mod patients;
mod pitfalls;
mod programme;
mod published;
mod redesign;
mod registry;
mod review;
mod shards;
mod simulation;
mod solving;
mod warnings;
