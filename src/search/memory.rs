//! Memory for large tables: refused rather than overcommitted, and in huge pages where there are any.

use std::io;

use memmap2::MmapMut;
use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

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
#[inline]
pub fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no visible effect, and every x86-64 CPU has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(_item).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

fn available_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let limits = own_cgroup_limits(&mut system).or_else(|| system.cgroup_limits());
    // Not `free_memory`, which takes the file cache for used.
    let in_cgroup = limits.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let available = system.available_memory();
    (available > 0).then(|| available.min(in_cgroup.unwrap_or(u64::MAX)))
}

/// The tightest among this process's cgroup and its ancestors. Slurm and systemd set none on the root.
fn own_cgroup_limits(system: &mut System) -> Option<CGroupLimits> {
    let id = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, ProcessRefreshKind::nothing());
    system.process(id)?.cgroup_limits()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn no_more_is_granted_than_the_machine_and_each_cgroup_above_this_process_allow() {
        let mut system = System::new().unwrap();
        system.refresh_memory();
        let mut limits = vec![system.total_memory()];
        for line in fs::read_to_string("/proc/self/cgroup").unwrap().lines() {
            let (mount, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
                [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
                _ => continue,
            };
            let read = |group: &Path| fs::read_to_string(format!("{mount}{}/{file}", group.display())).ok();
            limits.extend(Path::new(group).ancestors().filter_map(|it| read(it)?.trim().parse::<u64>().ok()));
        }
        let tightest = limits.into_iter().min().unwrap();
        assert!(reserve(tightest as usize + 1, 0).unwrap_err().to_string().ends_with("MB are available"));
    }
}
