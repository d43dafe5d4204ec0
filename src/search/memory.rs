//! Memory for large tables: refused rather than overcommitted, and in huge pages where there are any.

use std::io;

use memmap2::MmapMut;

/// Smaller blocks are not worth asking the system about.
const ALWAYS_AFFORDABLE_BYTES: usize = 64 << 20;

/// Zeroed, page-aligned memory that is not yet resident. `reclaimed` bytes are freed before it is touched.
pub fn reserve(bytes: usize, reclaimed: usize) -> io::Result<MmapMut> {
    // An overcommitting system grants more than it has, and kills the process that touches it.
    if bytes > ALWAYS_AFFORDABLE_BYTES
        && let Some(available) = available_bytes().map(|free| free + reclaimed as u64)
        && bytes as u64 > available
    {
        return Err(io::Error::other(format!("only {} MB are available", available >> 20)));
    }
    let memory = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
        log::debug!("no huge pages: {error}");
    }
    Ok(memory)
}

/// Starts loading the cache line at which `item` begins.
#[inline(always)]
pub fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no visible effect, and every x86-64 CPU has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(_item).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

fn available_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let available = system.available_memory();
    (available > 0).then(|| available.min(in_container.unwrap_or(u64::MAX)))
}
