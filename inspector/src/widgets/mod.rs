//! Parts that several views use.

mod choices;
mod controls;
mod editor;
mod line;
mod pixels;
mod report;
mod splitter;
mod stage;
mod states;
mod table;
mod virtual_list;

pub use choices::{notes, number_field, once_answered, parts, save_button, select, switch, toggle, uses_link};
pub use controls::{Icon, button, checkbox, copy_button, icon, icon_button, search_box};
pub use editor::editor;
pub use line::{NoTabStops, command_link, line, link};
pub use pixels::{Bitmap, Thumbnails, bitmap};
pub use report::{entry_row, report, report_with_thumbnails};
pub use splitter::splitter;
pub use stage::{Gesture, stage};
pub use states::{answered, empty, failure, loading};
pub use table::Table;
pub use virtual_list::VirtualList;
