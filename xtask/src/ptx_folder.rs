//! A folder of PTX modules.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use warpwise_build::internal::Modules;

pub fn file(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.ptx"))
}

/// The files with this extension directly in `folder`, by their stems. A missing folder is empty.
pub fn read(folder: &Path, extension: &str) -> Result<BTreeMap<String, String>> {
    let mut texts = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        if path.is_file() && path.extension().is_some_and(|found| found == extension) {
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            texts.insert(
                name.into(),
                String::from_utf8_lossy(&bytes).replace("\r\n", "\n"),
            );
        }
    }
    Ok(texts)
}

/// Writes each module that differs from its file, whole or not at all.
pub fn write(folder: &Path, modules: &Modules) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let old = read(folder, "ptx")?;
    for (name, ptx) in modules
        .iter()
        .filter(|&(name, ptx)| old.get(name) != Some(ptx))
    {
        let file = file(folder, name);
        let draft = file.with_extension("tmp");
        let written = fs::write(&draft, ptx).and_then(|()| fs::rename(&draft, &file));
        written.with_context(|| format!("cannot write {}", file.display()))?;
        eprintln!("wrote {}", file.display());
    }
    Ok(())
}

/// Leaves `folder` with these modules and no others.
pub fn replace(folder: &Path, modules: &Modules) -> Result<()> {
    write(folder, modules)?;
    for name in read(folder, "ptx")?
        .keys()
        .filter(|name| !modules.contains_key(*name))
    {
        let file = file(folder, name);
        fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
        eprintln!("removed {}", file.display());
    }
    Ok(())
}

/// The files that [`replace`] would write or remove.
pub fn differences(folder: &Path, modules: &Modules) -> Result<Vec<PathBuf>> {
    let old = read(folder, "ptx")?;
    let changed = modules
        .keys()
        .filter(|name| old.get(*name) != modules.get(*name));
    let orphaned = old.keys().filter(|name| !modules.contains_key(*name));
    Ok(changed
        .chain(orphaned)
        .map(|name| file(folder, name))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn modules(pairs: &[(&str, &str)]) -> Modules {
        pairs
            .iter()
            .map(|&(name, ptx)| (name.into(), ptx.into()))
            .collect()
    }

    #[test]
    fn replacing_mends_exactly_the_differences() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        write(
            folder,
            &modules(&[("edited", "1"), ("orphaned", "1"), ("same", "1")]),
        )
        .unwrap();
        fs::write(folder.join("notes.txt"), "").unwrap();

        let fresh = modules(&[("added", "2"), ("edited", "2"), ("same", "1")]);
        let expected = ["added", "edited", "orphaned"].map(|name| file(folder, name));
        assert_eq!(differences(folder, &fresh).unwrap(), expected);

        replace(folder, &fresh).unwrap();
        assert_eq!(read(folder, "ptx").unwrap(), fresh);
        assert!(folder.join("notes.txt").exists());
    }
}
