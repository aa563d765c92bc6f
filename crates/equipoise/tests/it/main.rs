//! The product as its users meet it. Each test names where its expected values come from.
#![cfg(test)]

mod acceptance;
mod bad_input;
mod command_line;
mod harness;
mod monitoring;
mod pitfalls;
mod published;
mod simulation;
mod solving;
mod warnings;
