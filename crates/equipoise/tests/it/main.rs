//! The product as its users meet it. Each test names where its expected values come from.
#![cfg(test)]

mod acceptance;
mod analysis_pitfalls;
mod as_saved;
mod bad_input;
mod bench;
mod command_line;
mod dose;
mod evidence;
mod faults;
mod harness;
mod home;
mod judgement;
mod limits;
mod manual;
mod monitoring;
mod patient_files;
mod patients;
mod pitfalls;
mod programme;
mod published;
mod redesign;
mod registry;
mod released;
mod review;
mod shards;
mod simulation;
mod slips;
mod solving;
mod verify;
mod warnings;
