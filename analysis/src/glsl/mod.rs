//! GLSL ES source: its tokens, which lines the preprocessor keeps, and a listing for people.

mod condition;
pub mod lexer;
pub mod listing;
pub mod preprocessor;
