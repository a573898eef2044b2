mod accessibility;
mod commands;
mod large;
mod pipeline;
mod shaders;
mod shell;
mod ui;
mod users_path;
