//! Parts that several views use.

mod controls;
mod line;
mod pixels;
mod report;
mod splitter;
mod states;
mod virtual_list;

pub use controls::{Icon, checkbox, copy_button, icon, icon_button, search_box};
pub use line::{NoTabStops, command_link, line, link};
pub use pixels::{Bitmap, Thumbnails, bitmap};
pub use report::{entry_row, report, report_with_thumbnails};
pub use splitter::splitter;
pub use states::{answered, empty, failure, loading};
pub use virtual_list::VirtualList;
