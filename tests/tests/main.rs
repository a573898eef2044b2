//! Every browser test, in one program so that it links once.
#![cfg(test)]

mod browser;
mod cli;
mod extension;
mod findings;
mod inspector;
mod packages;
mod probes;
mod recorder;
mod regress;
mod resources;
mod shaders;
