//! Tests through the library and the command. They are one binary, so that they link once.

mod audit;
mod batches;
mod command;
mod common;
mod findings;
mod loading;
mod recordings;
mod rules;
mod scripts;
mod sketch;
