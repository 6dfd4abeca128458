//! Tests through the library and the command. They are one binary, so that they link once.

mod command;
mod common;
mod loading;
mod recordings;
mod rules;
mod sketch;
