//! Undoing work on drop, Ctrl-C or SIGTERM, whichever comes first.

use std::{
    collections::BTreeMap,
    io, process,
    sync::{
        Mutex, Once,
        atomic::{AtomicU64, Ordering},
    },
};

use crate::lock;

/// What shells report for a program stopped by Ctrl-C.
const INTERRUPTED: i32 = 130;

static PENDING: Mutex<BTreeMap<u64, Box<dyn FnOnce() + Send>>> = Mutex::new(BTreeMap::new());

/// Runs an undo step once: when dropped, or before an interrupted program exits.
pub struct Cleanup(u64);

impl Cleanup {
    /// `make` returns a value and the step that undoes it. An interrupt waits for `make`, so nothing slips through.
    pub fn guard<T, Undo>(make: impl FnOnce() -> io::Result<(T, Undo)>) -> io::Result<(T, Self)>
    where
        Undo: FnOnce() + Send + 'static,
    {
        static HANDLER: Once = Once::new();
        static NEXT: AtomicU64 = AtomicU64::new(0);
        // This fails only when the program has a handler of its own, which then decides what an interrupt does.
        HANDLER.call_once(|| drop(ctrlc::set_handler(undo_all_and_exit)));

        let mut pending = lock(&PENDING);
        let (value, undo) = make()?;
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        pending.insert(id, Box::new(undo));
        Ok((value, Self(id)))
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        let mut pending = lock(&PENDING);
        if let Some(undo) = pending.remove(&self.0) {
            undo();
        }
    }
}

fn undo_all_and_exit() {
    // Held to the end, so that no other thread starts something new or exits half-way through.
    let mut pending = lock(&PENDING);
    while let Some((_, undo)) = pending.pop_last() {
        undo();
    }
    process::exit(INTERRUPTED);
}
