//! Ctrl-C, SIGTERM and SIGHUP. Each ends the program with status 1, and leaves no draft of a file.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

const POLL: Duration = Duration::from_millis(20);
/// How long work has to stop and report by itself. It cannot if it is writing to a full pipe.
const GRACE: Duration = Duration::from_millis(1500);

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_WORKING: AtomicBool = AtomicBool::new(false);
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn listen() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Without the thread or a handler, the signal still ends the program.
        if thread::Builder::new().spawn(exit_when_interrupted).is_ok() {
            for signal in signals() {
                let _ = signal_hook::flag::register(signal, Arc::clone(&IS_INTERRUPTED));
            }
        }
    });
}

fn signals() -> Vec<i32> {
    #[cfg(unix)]
    if !is_under_nohup() {
        return vec![SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    }
    vec![SIGINT, SIGTERM]
}

/// Whether SIGHUP is ignored, and must stay so. Only Linux tells; `nohup` also leaves no terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & (1 << (signal_hook::consts::SIGHUP - 1)) != 0,
        None => !std::io::IsTerminal::is_terminal(&std::io::stderr()),
    }
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// Says whether work is under way that watches [`is_interrupted`].
pub fn set_working(is_working: bool) {
    // Work that was interrupted keeps its grace while it reports.
    if is_working || !is_interrupted() {
        IS_WORKING.store(is_working, Relaxed);
    }
}

/// The files to remove if the program is ended. It is not ended while the lock is held.
pub fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn exit_when_interrupted() {
    while !is_interrupted() {
        thread::sleep(POLL);
    }
    if IS_WORKING.load(Relaxed) {
        thread::sleep(GRACE);
    }
    let drafts = drafts();
    for draft in drafts.iter() {
        // A draft that was finished is gone already.
        let _ = fs::remove_file(draft);
    }
    process::exit(1);
}
