//! Noticing that two paths of one command name the same file.

use std::path::Path;

use anyhow::{Result, bail};

/// Refuses an output that is also another output or an input, under any spelling or link.
pub fn ensure_distinct(outputs: &[&Path], inputs: &[&Path]) -> Result<()> {
    for (index, output) in outputs.iter().enumerate() {
        if let Some(other) = outputs[..index].iter().chain(inputs).find(|other| is_same(output, other)) {
            bail!("{} and {} are the same file; name another output", other.display(), output.display());
        }
    }
    Ok(())
}

fn is_same(one: &Path, other: &Path) -> bool {
    let future_place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    // Opening a pipe to compare it could block.
    match one.is_file() && other.is_file() {
        true => same_file::is_same_file(one, other).unwrap_or(false),
        false => future_place(one).is_some_and(|place| Some(place) == future_place(other)),
    }
}
