use warpwise_kit::prelude::*;

#[kernel]
pub fn different_barriers() {
    if me() < 32 {
        thread::sync_threads();
    }
    thread::sync_threads();
}
