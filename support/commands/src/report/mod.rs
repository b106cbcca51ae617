//! What the commands tell: text, JSON and charts.

mod accesses;
mod cases;
pub mod charts;
pub mod costs;
pub mod diagnostic;
mod format;
pub mod json;
pub mod mistakes;
pub mod speeds;
pub mod text;
mod times;
pub mod trace;

pub use accesses::accesses;
pub use format::{columns, figures};
pub use times::time_chart;
pub use warpwise_words::{counted, duration, grouped, one_line};
