pub mod accessibility;
mod commands;
mod large;
mod pipeline;
mod shaders;
mod shell;
pub mod ui;
pub mod users_path;
