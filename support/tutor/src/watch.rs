//! Waits for the learner to save.

use std::path::Path;
use std::thread;
use std::time::Duration;

use crate::answer::text_of;

const PAUSE: Duration = Duration::from_millis(100);

/// Returns once the file holds a text other than `judged`.
///
/// It reads by name again and again, where a file watcher would be left holding a file that the
/// editor has replaced. In the middle of a save, the file can be missing, empty or half written.
pub fn until_saved(file: &Path, judged: Option<&str>) {
    let mut earlier: Option<String> = None;
    loop {
        let text: Option<String> = text_of(file).ok();
        if text.is_some() && text.as_deref() != judged && text == earlier {
            return;
        }
        earlier = text;
        thread::sleep(PAUSE);
    }
}
