use indicatif::{ProgressBar, ProgressStyle};

use warpwise::Gpu;

/// A line on standard error that says what is running. Shown only on a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    /// The bar follows the blocks of an emulated launch. A real GPU does not tell.
    pub fn watching(gpu: &Gpu) -> Self {
        let template = if gpu.is_emulated() {
            "  {msg} [{bar:24}] {pos}/{len} blocks"
        } else {
            "  {msg}"
        };
        let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(1).with_style(style.progress_chars("=> "));
        let launch = bar.clone();
        gpu.driver().on_progress(move |done, all| {
            launch.set_length(all);
            launch.set_position(done);
        });
        Self(bar)
    }

    pub fn start(&self, what: &str) {
        self.0.reset();
        self.0.set_message(what.to_owned());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
