//! Ctrl-C as a request to stop in good order. A second one ends the process as usual.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// Set by a signal, and while nobody catches one.
static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The error of work that Ctrl-C has ended.
#[derive(Debug, thiserror::Error)]
#[error("interrupted{0}")]
pub struct Interrupted(pub String);

/// Catches Ctrl-C for as long as it lives.
pub struct Interrupt(());

impl Interrupt {
    pub fn catch() -> io::Result<Self> {
        static HANDLERS: Once = Once::new();
        let mut installed = Ok(());
        HANDLERS.call_once(|| {
            // In this order, so that a signal is fatal only if one has come before it.
            installed = flag::register_conditional_default(SIGINT, IS_FATAL.clone())
                .and_then(|_| flag::register(SIGINT, IS_FATAL.clone()))
                .map(drop);
        });
        IS_FATAL.store(false, SeqCst);
        installed.map(|()| Self(()))
    }

    pub fn has_come(&self) -> bool {
        IS_FATAL.load(SeqCst)
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        IS_FATAL.store(true, SeqCst);
    }
}
